//! Each client sees other players enter its view, walk, stop and leave.

use crate::harness::{Browser, start_with_ada};
use crate::support::{ConsoleProcess, TestServer};

async fn assert_two_tabs_see_each_other(browser: Browser, [ada_server, grace_server]: [&TestServer; 2]) {
    let ada = browser.join_world(&ada_server.url(), "Ada").await;
    let grace = browser.join_world(&grace_server.url(), "Grace").await;

    let start = ada.wait_until_online().await;
    ada.click_at(start.to_page_position([start.me().x + 1.3, start.me().y + 1.7])).await;
    let ada_stopped = ada.wait_until_stationary().await;
    let grace_stopped = grace.walk_by([-1.11, 2.07]).await;
    assert_ne!(ada_stopped, *start.me());
    assert_eq!([&ada_stopped.name, &grace_stopped.name], ["Ada", "Grace"]);
    for (tab, other) in [(&ada, &grace_stopped), (&grace, &ada_stopped)] {
        tab.wait_for_others(&[other]).await;
        assert_eq!(tab.wait_for_state(|state| state.is_drawn(other)).await.desyncs, 0);
        tab.wait_for_text("#nearby-count", "1 nearby").await;
    }

    ada.fill("#chat-text", "/w gr").await;
    ada.wait_for_texts("#chat-options li", &["Grace"]).await;
    ada.submit("#chat-text", "/w grace hello").await;
    grace.wait_for_text("#chat-log .whisper", "hello").await;

    grace.lock_webdriver().await.close_window().await.unwrap();
    ada.wait_for_others(&[]).await;
    ada.wait_for_state(|state| state.drawn.len() == 1).await;
}

#[tokio::test]
async fn two_chromium_tabs_agree_on_positions_to_the_centimetre() {
    assert_two_tabs_see_each_other(Browser::start_chromium().await, [&TestServer::start(&[]).await; 2]).await;
}

#[tokio::test]
async fn two_firefox_tabs_agree_on_positions_to_the_centimetre() {
    assert_two_tabs_see_each_other(Browser::start_firefox().await, [&TestServer::start(&[]).await; 2]).await;
}

#[cfg(feature = "cluster-tests")]
#[tokio::test]
async fn two_tabs_on_different_gateways_see_each_other_walk() {
    let (browser, cluster) = tokio::join!(Browser::start_chromium(), crate::support::TestCluster::start(&[]));
    assert_two_tabs_see_each_other(browser, cluster.gateways.each_ref()).await;
}

#[tokio::test]
async fn console_player_enters_and_leaves_the_view_by_distance() {
    let (server, _, ada) = start_with_ada().await;
    let mut linus = ConsoleProcess::spawn_and_log_in(&server, "Linus").await;
    ada.move_to([77.0, 100.0]).await;
    linus.send_line("move 123 100");
    ada.wait_until_stationary().await;
    ada.wait_for_others(&[]).await;

    linus.send_line("move 116 100");
    let state_in_range =
        ada.wait_for_state(|state| state.drawn.len() == 2 && state.drawn[1].player.x == 116.0).await;
    assert_eq!(state_in_range.others[0].name, "Linus");

    linus.send_line("move 123 100");
    ada.wait_for_state(|state| state.others.is_empty() && state.drawn.len() == 1).await;
}
