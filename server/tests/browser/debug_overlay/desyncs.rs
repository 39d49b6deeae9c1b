//! Desync reports after a dropped notification, and the replay of their recording.

use crate::harness::overlay::{DEBUG_LOG, open_overlay, read_recording, toggle_switch};
use crate::harness::{Browser, start_small_map_server};
use crate::support::{ConsoleProcess, throng_command};

#[tokio::test]
async fn dropped_move_is_reported_and_recording_replays_without_secrets() {
    const PASSWORD: &str = "correct horse battery";
    let (server, browser) = tokio::join!(start_small_map_server(), Browser::start_chromium());
    let ada = open_overlay(&browser, &server, "Ada", "").await;
    let mut linus = ConsoleProcess::spawn_and_log_in(&server, "Linus").await;
    ada.wait_for_state(|state| state.others.len() == 1).await;
    toggle_switch(&ada, "debug-drop").await;
    linus.send_line("move 4 7");
    ada.wait_for_text("#debug-lines .dropped", "Move").await;
    ada.click("#open-account").await;
    ada.submit("#password", PASSWORD).await;
    ada.wait_for_text("#account-outcome", "is set").await;
    ada.run_script("account.close()").await;

    ada.wait_for_text("#debug-desyncs b", "\"Linus\" differs").await;
    assert!(ada.get_text("#debug-desyncs [title=server]").await.contains("→ (4.00, 7.00)"));
    assert!(!ada.get_text("#debug-desyncs [title=client]").await.contains('→'));
    let resynced_state = ada.wait_for_state(|state| !state.others[0].moving).await;
    assert_eq!((resynced_state.others[0].x, resynced_state.desyncs), (4.0, 1));

    ada.move_to([5.0, 5.0]).await;
    ada.wait_for_text(DEBUG_LOG, "MoveAck").await;
    let recording = read_recording(&ada).await;
    let token: String =
        ada.eval("Object.entries(sessionStorage).find(([key]) => key.endsWith(' token'))[1]").await;
    let log = ada.wait_for_text(DEBUG_LOG, "SetPassword").await;
    assert!(log.contains("LoggedIn"), "{log}");
    for secret in [&token, PASSWORD] {
        assert!(
            !log.contains(secret) && !String::from_utf8_lossy(&recording).contains(secret),
            "{secret} leaked"
        );
    }

    let path = server.temp_directory().join("throng.recording");
    std::fs::write(&path, recording).unwrap();
    let replay = throng_command().arg("replay").arg(path).output().unwrap();
    let stdout = String::from_utf8_lossy(&replay.stdout);
    assert!(replay.status.success(), "{replay:?}");
    assert!(stdout.contains("\"Linus\" differs"), "{stdout}");
    assert!(stdout.contains(&format!("state {}, the same", ada.get_text("#debug-hash").await)), "{stdout}");
}

#[tokio::test]
async fn desync_of_followed_entity_is_logged_and_can_be_dismissed() {
    let (server, browser) = tokio::join!(start_small_map_server(), Browser::start_chromium());
    let ada = open_overlay(&browser, &server, "Ada", "").await;
    let mut linus = ConsoleProcess::spawn_and_log_in(&server, "Linus").await;
    ada.wait_for_state(|state| state.others.len() == 1).await;
    ada.fill("#debug-follow", "Linus").await;
    toggle_switch(&ada, "debug-only").await;
    ada.wait_for_text(DEBUG_LOG, "passed").await;

    toggle_switch(&ada, "debug-drop").await;
    linus.send_line("move 0.7 0.7");
    let log = ada.wait_for_text(DEBUG_LOG, "differs").await;
    let offsets = ["passed", "Move", "failed", "Resync", "Snapshot", "differs"].map(|word| log.find(word));
    assert!(offsets[0].is_some() && offsets.is_sorted(), "{log}");
    assert_eq!(log.matches("failed").count(), 1, "{log}");

    ada.click("#debug-dismiss").await;
    assert_eq!(ada.get_text("#debug-reports").await, "");

    toggle_switch(&ada, "debug-pause").await;
    toggle_switch(&ada, "debug-drop").await;
    linus.send_line("move 9.3 9.3");
    ada.wait_until("document.querySelectorAll('#debug-lines .dropped').length == 2").await;
    ada.wait_until("document.querySelectorAll('#debug-lines .diagnostic').length == 2").await;
    ada.wait_for_text("#debug-reports", "(9.30, 9.30)").await;
}
