//! Opening the overlay, and its markers and message log.

use crate::harness::overlay::{DEBUG_LOG, toggle_switch};
use crate::harness::{Browser, start_small_map_server};
use crate::support::ConsoleProcess;

/// Counts the canvas pixels that have the colour of the markers for server positions.
const SERVER_MARKER_PIXEL_COUNT: &str =
    "new Uint32Array(world.getContext('2d').getImageData(0, 0, world.width, world.height).data.buffer)
        .filter(pixel => pixel == 0xffffe15e).length";

#[tokio::test]
async fn backtick_opens_overlay_and_log_can_filter_follow_and_pause() {
    let (server, browser) = tokio::join!(start_small_map_server(), Browser::start_chromium());
    let ada = browser.new_tab().await;
    ada.set_viewport([1200, 900], 1.0).await;
    ada.join_world(&server.url(), "Ada").await;
    assert_eq!(ada.get_text("#debug").await, "");
    assert_eq!(ada.eval::<u32>(SERVER_MARKER_PIXEL_COUNT).await, 0);
    ada.press_key('`').await;
    ada.wait_until(SERVER_MARKER_PIXEL_COUNT).await;
    assert!(ada.wait_for_text("#debug-legend", "10 m near").await.contains("44 m leave"));

    let mut linus = ConsoleProcess::spawn_and_log_in(&server, "Linus").await;
    let mut grace = ConsoleProcess::spawn_and_log_in(&server, "Grace").await;
    ada.wait_for_state(|state| state.others.len() == 2).await;
    ada.move_to([5.0, 5.0]).await;
    linus.send_line("say <b>hello</b>");
    grace.send_line("say good morning");
    ada.wait_for_text(DEBUG_LOG, "<b>hello</b>").await;
    ada.wait_for_text(DEBUG_LOG, "good morning").await;
    ada.wait_for_text("#debug-lines .sent", "command: MoveCommand { epoch:").await;
    assert!(ada.wait_for_text("#debug-lines .received", "MoveAck").await.contains(" B"));

    ada.fill("#debug-filter", "CHAT enter -morning").await;
    let log = ada.wait_for_text(DEBUG_LOG, "hello").await;
    assert_eq!(["Enter", "MoveAck", "morning"].map(|word| log.contains(word)), [true, false, false]);

    ada.fill("#debug-filter", "chat enter").await;
    ada.fill("#debug-follow", "Grace").await;
    toggle_switch(&ada, "debug-only").await;
    assert!(!ada.wait_for_text(DEBUG_LOG, "good morning").await.contains("hello"));

    toggle_switch(&ada, "debug-pause").await;
    grace.send_line("say while paused");
    ada.wait_for_text("#chat-log", "while paused").await;
    toggle_switch(&ada, "debug-pause").await;
    grace.send_line("say after resuming");
    assert!(!ada.wait_for_text(DEBUG_LOG, "after resuming").await.contains("while paused"));

    ada.click("#debug-close").await;
    ada.wait_until(&format!("!{SERVER_MARKER_PIXEL_COUNT}")).await;
}
