//! The overlay retains none of a session's data after the session ends.

use crate::harness::overlay::{DEBUG_LOG, open_overlay, read_recording, toggle_switch};
use crate::harness::{Browser, Tab, start_small_map_server};
use crate::support::ConsoleProcess;

/// The overlay's markup and the values of its fields, whether visible or not.
const OVERLAY_CONTENT: &str = "document.getElementById('debug').outerHTML
    + [...document.querySelectorAll('#debug input')].map(field => field.value) + bubbles.outerHTML";

/// Fills the log, the reports, the table and the fields with `name`, Linus and `secret`.
async fn fill_overlay(tab: &Tab, linus: &mut ConsoleProcess, name: &str, secret: &str) {
    tab.wait_for_state(|state| state.others.len() == 1).await;
    linus.send_line(&format!("whisper {name}: {secret}"));
    tab.wait_for_text(DEBUG_LOG, secret).await;
    toggle_switch(tab, "debug-drop").await;
    linus.send_line(&format!("move {} 1", name.len()));
    tab.wait_for_text("#debug-desyncs", "Linus").await;
    tab.wait_for_text("#debug-rows", name).await;
    tab.fill("#debug-follow", "Linus").await;
    tab.fill("#debug-filter", secret).await;
    assert!(String::from_utf8_lossy(&read_recording(tab).await).contains(secret));
    tab.run_script("window.recordingUrl = document.getElementById('debug-file').href").await;
    tab.run_script(&format!("throng.say('{secret}')")).await;
    tab.wait_for_text("#bubbles", secret).await;
}

async fn assert_overlay_is_clear(tab: &Tab, name: &str, secret: &str) {
    tab.wait_until("join.open").await;
    tab.wait_for_frame().await;
    // A script can press the button behind the dialog.
    tab.run_script("document.getElementById('debug-save').click()").await;
    let content: String = tab.eval(OVERLAY_CONTENT).await;
    for private_text in [name, "Linus", secret, "blob:"] {
        assert!(!content.contains(private_text), "{private_text} remains in {content}");
    }
    assert!(
        tab.eval::<bool>("fetch(recordingUrl).then(() => false, () => true)").await,
        "the recording's blob URL was not revoked"
    );
}

#[tokio::test]
async fn switching_character_or_being_kicked_clears_the_overlay_and_the_recording() {
    let (server, browser) = tokio::join!(start_small_map_server(), Browser::start_chromium());
    let mut linus = ConsoleProcess::spawn_and_log_in(&server, "Linus").await;
    let tab = open_overlay(&browser, &server, "Adaline", "").await;
    fill_overlay(&tab, &mut linus, "Adaline", "rosebud").await;
    tab.click("#open-account").await;
    tab.click("#switch").await;
    assert_overlay_is_clear(&tab, "Adaline", "rosebud").await;

    tab.submit("#join-name", "Bob").await;
    tab.wait_until_online().await;
    assert!(!String::from_utf8_lossy(&read_recording(&tab).await).contains("rosebud"));
    fill_overlay(&tab, &mut linus, "Bob", "swordfish").await;
    // Bob is the third character.
    server.run_admin(&["kick", "3"]).await.unwrap();
    assert_overlay_is_clear(&tab, "Bob", "swordfish").await;
}
