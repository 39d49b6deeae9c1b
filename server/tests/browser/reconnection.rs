//! The client reconnects automatically, as the same character and at the same position.

use std::time::Duration;

use serde_json::json;
use throng_share::protocol::Request;

use crate::harness::{Browser, CapturedFrame, LatencyProxy, start_open_map_server, start_with_ada};
use crate::support::ConsoleProcess;

#[tokio::test]
async fn page_reload_and_server_restart_keep_the_character_and_its_position() {
    let (mut server, _, tab) = start_with_ada().await;
    let ada = tab.walk_and_confirm().await;
    tab.reload().await;
    assert_eq!(tab.wait_until_stationary().await, ada);

    let ada = tab.walk_and_confirm().await;
    server.stop().await;
    tab.wait_for_text("#status", "Reconnecting").await;
    server.restart().await;
    assert_eq!(tab.wait_until_stationary().await, ada);
    tab.walk_by([1.0, 0.0]).await;
}

#[tokio::test]
async fn stalled_connection_times_out_within_ten_seconds_and_reconnects_with_a_fresh_view() {
    let (server, browser) = tokio::join!(start_open_map_server(), Browser::start_chromium());
    let proxy = LatencyProxy::start(&server, Duration::ZERO).await;
    let tab = browser.join_world(&proxy.url(), "Ada").await;
    let linus = ConsoleProcess::spawn_and_log_in(&server, "Linus").await;
    tab.wait_for_state(|state| state.others.len() == 1).await;
    let ada = tab.walk_and_confirm().await;

    proxy.set_stalled(true);
    // A page's timers fire in order, so this comparison with the idle timeout holds even on a slow machine.
    tab.run_script("setTimeout(() => window.isOverdue = throng.state().status == 'online', 10_000)").await;
    linus.wait_for_exit().await;
    tab.wait_for_text("#status", "Reconnecting").await;
    assert!(!tab.eval::<bool>("Boolean(window.isOverdue)").await);

    proxy.set_stalled(false);
    assert_eq!(tab.wait_until_stationary().await, ada);
    tab.wait_for_others(&[]).await;
}

#[tokio::test]
async fn navigating_away_disconnects_and_the_back_button_reconnects() {
    let (server, _, tab) = start_with_ada().await;
    let (ada, mut linus) =
        tokio::join!(tab.walk_and_confirm(), ConsoleProcess::spawn_and_log_in(&server, "Linus"));
    linus.wait_for_line("enter Ada").await;
    tab.run_script("window.isSamePage = true").await;

    tab.navigate_to(&format!("{}/healthz", server.url())).await;
    linus.wait_for_line("leave Ada").await;
    tab.lock_webdriver().await.back().await.unwrap();
    linus.wait_for_line("enter Ada").await;
    assert_eq!(tab.wait_until_stationary().await, ada);
    assert!(tab.eval::<bool>("Boolean(window.isSamePage)").await, "the back/forward cache was not used");
}

#[tokio::test]
async fn hidden_tab_stays_in_sync_and_frozen_tab_catches_up() {
    let (server, _, tab) = start_with_ada().await;
    let mut linus = ConsoleProcess::spawn_and_log_in(&server, "Linus").await;
    let wait_for_linus_at = async |x, y| {
        tab.wait_for_state(|state| state.others.first().is_some_and(|other| (other.x, other.y) == (x, y)))
            .await
    };

    tab.lock_webdriver().await.minimize_window().await.unwrap();
    tab.wait_until("document.hidden").await;
    linus.send_line("move 101.25 99.5");
    let hidden_state = wait_for_linus_at(101.25, 99.5).await;
    assert!(!hidden_state.is_drawn(&hidden_state.others[0]), "the hidden tab is still rendering");

    tab.call_devtools("Page.setWebLifecycleState", json!({ "state": "frozen" })).await;
    linus.send_line("move 99 100.75");
    linus.send_line("say Wake up");
    linus.wait_for_line("Linus says").await;
    tab.call_devtools("Page.setWebLifecycleState", json!({ "state": "active" })).await;
    assert_eq!(wait_for_linus_at(99.0, 100.75).await.desyncs, 0);
}

#[tokio::test]
async fn clock_is_resynchronized_after_system_sleep() {
    let (server, browser) = tokio::join!(start_open_map_server(), Browser::start_chromium());
    let tab = browser.new_tab().await;
    tab.capture_traffic().await;
    tab.join_world(&server.url(), "Ada").await;
    let ada = tab.walk_and_confirm().await;
    tab.run_script(
        "window.skipAnHour = clock => { const now = clock.now.bind(clock); clock.now = () => now() + 3.6e6 }",
    )
    .await;

    // On some devices, only the wall clock advances during sleep.
    let sent_frames: Vec<CapturedFrame> = tab
        .eval("capturedFrames.length = 0, skipAnHour(Date), throng.say('Morning'), [...capturedFrames]")
        .await;
    std::assert_matches!(sent_frames[0].decode_request(), Some(Request::Ping { .. }));

    tab.run_script("skipAnHour(Date); skipAnHour(performance)").await;
    assert_eq!(tab.wait_until_stationary().await, ada);
    let mut linus = ConsoleProcess::spawn_and_log_in(&server, "Linus").await;
    linus.send_line("move 130 100");
    // A clock that was an hour ahead would show every walk as finished.
    let state = tab.wait_for_state(|state| state.others.first().is_some_and(|linus| linus.moving)).await;
    assert_eq!(*state.me(), ada);
}
