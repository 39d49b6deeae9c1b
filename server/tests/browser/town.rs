//! The built-in town.

use crate::harness::{Browser, IS_MAP_DRAWN};
use crate::support::{ConsoleProcess, TestServer};

#[tokio::test]
async fn inn_has_walls_and_a_portal_in_each_direction() {
    let (server, browser) = tokio::join!(TestServer::start(&[]), Browser::start_chromium());
    let ada = browser.join_world(&server.url(), "Ada").await;
    let wait_for_map = async |map| ada.wait_for_state(|state| state.map.as_deref() == Some(map)).await;

    ada.move_to([67.5, 53.5]).await;
    ada.wait_until_stationary().await;
    ada.hold_key('w').await;
    let at_wall = ada.wait_until_stationary().await;
    ada.release_key('w').await;
    assert!((52.0..53.0).contains(&at_wall.y), "{at_wall:?}");

    ada.click_at(ada.get_state().await.to_page_position([70.0, 51.5])).await;
    wait_for_map("inn").await;
    ada.reload().await;
    wait_for_map("inn").await;

    // A key that is held during the map change keeps the player walking.
    ada.move_to([11.0, 12.5]).await;
    ada.wait_until_stationary().await;
    ada.hold_key('s').await;
    wait_for_map("town").await;
    let outside = ada.wait_for_state(|state| state.me().y > 55.0).await;
    assert!((outside.me().x - 70.0).abs() < 3.0, "{outside:?}");
}

#[tokio::test]
async fn no_panel_covers_the_inn_exit_on_a_phone() {
    let inn = ["--map", concat!(env!("CARGO_MANIFEST_DIR"), "/town/inn.tmx")];
    let (server, browser) = tokio::join!(TestServer::start(&inn), Browser::start_chromium());
    let ada = browser.join_world(&server.url(), "Ada").await;
    let mut linus = ConsoleProcess::spawn_and_log_in(&server, "Linus").await;
    for _ in 0..3 {
        linus.send_line(&format!("whisper Ada: {}", "long line ".repeat(25)));
    }
    ada.wait_until("document.querySelectorAll('#chat-log .whisper').length == 3").await;
    ada.submit("#chat-text", "The field keeps the focus").await;
    ada.move_to([11.0, 13.0]).await;
    ada.wait_until_stationary().await;
    ada.wait_until(IS_MAP_DRAWN).await;

    // The exit is the two tiles from (10, 14) to (12, 15).
    for viewport in [[740, 340], [568, 320], [768, 1024], [360, 560], [390, 664], [390, 844]] {
        ada.set_viewport(viewport, 1.0).await;
        let state = ada.get_state().await;
        for corner in [[10.1, 14.1], [11.9, 14.1], [10.1, 14.9], [11.9, 14.9]] {
            let topmost_id = format!("document.elementFromPoint(...{:?}).id", state.to_page_position(corner));
            assert_eq!(ada.eval::<String>(&topmost_id).await, "world", "at {corner:?} on {viewport:?}");
        }
    }
    ada.tap_at(ada.get_state().await.to_page_position([11.0, 14.5])).await;
    ada.wait_for_state(|state| state.map.as_deref() == Some("town")).await;
}

#[tokio::test]
async fn invite_link_omits_per_player_parameters() {
    let (server, browser) = tokio::join!(TestServer::start(&[]), Browser::start_chromium());
    let ada = browser.open_tab(&format!("{}/?name=Ada&lang=en&latency=10", server.url())).await;
    ada.click("#open-invite").await;
    ada.wait_for_text("#invite-outcome", "Copied").await;
    let link: String = ada.eval("document.querySelector('#invite-link').value").await;
    assert_eq!(link, format!("{}/?lang=en", server.url()));
}

#[tokio::test]
async fn tapping_the_notice_board_leads_to_its_page_on_a_phone() {
    let (server, browser) = tokio::join!(TestServer::start(&[]), Browser::start_chromium());
    let ada = browser.join_world(&server.url(), "Ada").await;
    ada.set_viewport([390, 664], 1.0).await;
    ada.move_to([71.5, 55.5]).await;
    ada.wait_until_stationary().await;
    ada.tap_at(ada.get_state().await.to_page_position([72.9, 51.2])).await;
    ada.wait_for_text("#zone-cards", "Read the notice board").await;
    ada.tap("#zone-cards button").await;
    ada.wait_until_on_screen("#website iframe").await;

    ada.navigate_to(&ada.eval::<String>("document.querySelector('#website iframe').src").await).await;
    ada.wait_for_text("h1", "Welcome to town").await;
    let image_widths: Vec<u32> = ada.eval("[...document.images].map(image => image.naturalWidth)").await;
    assert_eq!(image_widths, [80; 3]);
    assert_eq!(ada.eval::<String>("getComputedStyle(document.body).margin").await, "0px");
    assert!(ada.eval::<bool>("document.documentElement.scrollWidth <= innerWidth").await);
}

#[tokio::test]
async fn each_room_explains_itself_and_the_piano_plays() {
    let (server, browser) = tokio::join!(TestServer::start(&[]), Browser::start_chromium());
    let ada = browser.join_world(&server.url(), "Ada").await;
    for (place, message) in [("Meeting room", "nobody outside does"), ("Piano", "can play music")] {
        ada.run_script(&format!("throng.goTo({place:?})")).await;
        ada.wait_for_text("#zone-cards", message).await;
    }
    // Autoplay requires a user gesture, without which the card has a Play button.
    if ada.get_text("#zone-cards button").await == "Play" {
        ada.click("#zone-cards button").await;
    }
    ada.wait_until("document.querySelector('#zone-cards audio').duration > 20").await;
}
