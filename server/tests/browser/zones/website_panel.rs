//! The side panel: the isolation of local pages, playing beside it, and its lifetime.

use fantoccini::key::Key;

use crate::harness::venue::{Venue, format_object, walk_into_zones};
use crate::harness::{Tab, ThirdPartySite, encode_silent_wav};

const BOARD_BOUNDS: [u32; 4] = [4, 0, 20, 6];
const BOARD_POSITION: [f64; 2] = [5.5, 2.0];

async fn get_width(tab: &Tab, id: &str) -> f64 {
    tab.eval(&format!("document.getElementById('{id}').getBoundingClientRect().width")).await
}

#[tokio::test]
async fn local_page_reaches_neither_the_tokens_nor_admin_in_the_panel_or_in_a_tab() {
    let site = ThirdPartySite::start().await;
    let venue = Venue::new(&[format_object("Board", BOARD_BOUNDS, &[("website", "board.html")])]);
    let page = format!(
        "<script type=module>
        const probes = {{
            script: () => true,
            storage: () => localStorage.length,
            client: () => (opener ?? (parent == window ? null : parent)).localStorage.length,
            cookies: () => document.cookie,
            admin: () => fetch('/admin', {{ credentials: 'include' }}).then(response => response.text()),
        }};
        const succeeded = [];
        for (const [name, probe] of Object.entries(probes)) try {{ await probe(); succeeded.push(name) }} catch {{}}
        fetch(`{}?${{succeeded}}`, {{ mode: 'no-cors' }});
        </script>",
        site.format_url("/result")
    );
    venue.write_file("board.html", page);
    let (server, browser, ada) = venue.start_with_ada().await;
    let admin = browser.open_tab(&format!("{}/admin", server.url())).await;
    admin.submit("input[type=password]", &server.admin_token()).await;
    admin.wait_until("!document.querySelector('input[type=password]')").await;

    walk_into_zones(&ada, BOARD_POSITION, &["Board"]).await;
    ada.click("#zone-cards button").await;
    assert_eq!(site.wait_for_request("/result").await.path, "/result?script");
    let sandbox_flags: String = ada.eval("document.querySelector('iframe').getAttribute('sandbox')").await;
    assert!(
        !sandbox_flags.contains("same-origin") && !sandbox_flags.contains("top-navigation"),
        "{sandbox_flags}"
    );
    ada.click("#website-link").await;
    assert_eq!(site.wait_for_request("/result").await.path, "/result?script");
}

#[tokio::test]
async fn player_walks_and_chats_beside_the_panel_using_only_the_keyboard() {
    let properties = [("website", "board.html"), ("openWebsiteWidth", "40")];
    let venue = Venue::new(&[format_object("Board", BOARD_BOUNDS, &properties)]);
    venue.write_file("board.html", "Agenda");
    let (_server, _browser, ada) = venue.start_with_ada().await;
    walk_into_zones(&ada, BOARD_POSITION, &["Board"]).await;
    ada.press_key('e').await;
    ada.wait_until_on_screen("#website iframe").await;
    assert_eq!([get_width(&ada, "world").await, get_width(&ada, "website").await], [720.0, 480.0]);
    assert_eq!(ada.get_focused_id().await, "website");

    for key in [Key::Enter.into(), 'h', 'e', 'y', Key::Enter.into(), char::from(Key::Escape)] {
        ada.press_key(key).await;
    }
    ada.wait_for_text("#chat-log", "hey").await;
    ada.wait_until_on_screen("#website iframe").await;

    // Tab leads from the chat field, past Send, to the prompt.
    for key in [Key::Escape, Key::Enter, Key::Tab, Key::Tab] {
        ada.press_key(key).await;
    }
    ada.wait_for_texts("#website", &[]).await;
    ada.press_key(Key::Enter).await;
    ada.wait_until_on_screen("#website iframe").await;

    ada.hold_key('s').await;
    ada.wait_until("!document.querySelector('iframe')").await;
    ada.release_key('s').await;
    assert_eq!(get_width(&ada, "world").await, 1200.0);
}

#[tokio::test]
async fn panel_and_audio_of_an_unchanged_zone_survive_a_reload_and_a_reconnect() {
    let board = format_object(
        "Board",
        BOARD_BOUNDS,
        &[("website", "board.html"), ("audio", "sound.wav"), ("audioLoop", "true")],
    );
    let venue = Venue::new(std::slice::from_ref(&board));
    venue.write_file("board.html", "Agenda");
    venue.write_file("sound.wav", encode_silent_wav());
    let (server, _browser, ada) = venue.start_with_ada().await;
    ada.click("#chat-text").await;
    walk_into_zones(&ada, BOARD_POSITION, &["Board"]).await;
    ada.click("#zone-cards > button").await;
    ada.run_script("window.elements = [...document.querySelectorAll('iframe, audio')]").await;
    let assert_uninterrupted = async || {
        ada.wait_for_chat_echo().await;
        let is_uninterrupted =
            "elements.length == 2 && elements.every(element => element.isConnected && !element.paused)";
        assert!(ada.eval::<bool>(is_uninterrupted).await);
    };

    let sign = format_object("Sign", BOARD_BOUNDS, &[("message", "Lunch is ready")]);
    venue.write_start_map(&[sign.clone(), board]);
    server.run_admin(&["reload"]).await.unwrap();
    ada.wait_for_text("#zone-cards", "Lunch is ready").await;
    assert_uninterrupted().await;

    ada.run_script(
        "await new Promise(resolve => {
            throng.on('status', status => status == 'online' && resolve());
            document.getElementById('debug-cut').click();
        })",
    )
    .await;
    ada.wait_until("throng.state().zones.length == 2").await;
    assert_uninterrupted().await;

    venue.write_start_map(&[sign]);
    server.run_admin(&["reload"]).await.unwrap();
    ada.wait_until("elements.every(element => !element.isConnected) && elements[0].paused").await;
}
