//! The log and the comparison table keep following the same entity when entity ids change or are reused.

use crate::harness::Browser;
use crate::harness::overlay::{DEBUG_LOG, open_overlay, toggle_switch, wait_for_table};
use crate::support::{ConsoleProcess, TestServer, example_command};

const INN_PORTAL_POSITION: [f64; 2] = [70.0, 51.5];

async fn enter_inn(console: &mut ConsoleProcess) {
    console.send_line(&format!("move {} {}", INN_PORTAL_POSITION[0], INN_PORTAL_POSITION[1]));
    console.wait_for_line("inn").await;
}

#[tokio::test]
async fn player_is_followed_through_a_portal_and_compared_within_one_map() {
    let (server, browser) = tokio::join!(TestServer::start(&[]), Browser::start_chromium());
    // Grace is #0 in the town, and Linus is #0 in the inn.
    let mut grace = ConsoleProcess::spawn_and_log_in(&server, "Grace").await;
    let mut linus = ConsoleProcess::spawn_and_log_in(&server, "Linus").await;
    enter_inn(&mut linus).await;
    let ada = open_overlay(&browser, &server, "Ada", "").await;
    ada.fill("#debug-follow", "Grace").await;
    toggle_switch(&ada, "debug-only").await;
    grace.send_line("say in the town");
    ada.wait_for_text(DEBUG_LOG, "in the town").await;

    ada.move_to(INN_PORTAL_POSITION).await;
    ada.wait_for_state(|state| state.others.iter().any(|other| other.name == "Linus")).await;
    linus.send_line("say same id");
    ada.wait_for_text("#chat-log", "same id").await;
    grace.send_line("whisper Ada: from another map");
    let log = ada.wait_for_text(DEBUG_LOG, "from another map").await;
    assert!(log.contains("in the town") && !log.contains("same id") && !log.contains("Linus"), "{log}");

    let bob = open_overlay(&browser, &server, "Bob", "").await;
    ada.fill("#debug-follow", "#0").await;
    let log = ada.wait_for_text(DEBUG_LOG, "same id").await;
    assert!(!log.contains("in the town"), "{log}");
    let table =
        wait_for_table(&bob, |table| table.get("Server").is_some_and(|row| row.status == "inn")).await;
    assert_eq!([&table["Bob"].position, &table["Bob"].gap], ["other map: town", ""]);
    assert_eq!(table["Ada"].position, table["Server"].position);

    ada.fill("#debug-follow", "Grace").await;
    enter_inn(&mut grace).await;
    ada.wait_for_state(|state| state.others.len() == 2).await;
    grace.send_line("say in the inn");
    let log = ada.wait_for_text(DEBUG_LOG, "in the inn").await;
    assert!(log.contains("in the town") && !log.contains("same id"), "{log}");
}

#[tokio::test]
async fn npc_is_followed_until_it_leaves_the_view() {
    let (server, browser) = tokio::join!(
        TestServer::start_with_command(example_command("coins"), &[]),
        Browser::start_chromium()
    );
    let ada = open_overlay(&browser, &server, "Ada", "").await;
    ada.fill("#debug-follow", "Guard").await;
    ada.fill("#debug-filter", "enter").await;
    toggle_switch(&ada, "debug-only").await;
    wait_for_table(&ada, |table| table.get("Server").is_some_and(|row| row.position.starts_with('('))).await;

    // After a reconnect the id may belong to another entity, as the server may have restarted.
    // The table is collapsed, because refreshing it while offline would also stop following the entity.
    ada.click("#debug-tabs summary").await;
    ada.run_script("throng.on('enter', other => window.isGuardBack ||= other.name == 'Guard')").await;
    ada.click("#debug-cut").await;
    ada.wait_until("window.isGuardBack").await;
    ada.click("#debug-tabs summary").await;
    wait_for_table(&ada, |table| table.get("Server").is_some_and(|row| row.position == "left the view"))
        .await;
    let first_log: String = ada.wait_for_text(DEBUG_LOG, "Guard").await;
    assert_eq!(first_log.matches("Enter").count(), 1, "{first_log}");

    ada.fill("#debug-follow", "Guard").await;
    wait_for_table(&ada, |table| table.get("Server").is_some_and(|row| row.position.starts_with('('))).await;
    let second_log = ada.wait_for_text(DEBUG_LOG, "Guard").await;
    assert_eq!(second_log.matches("Enter").count(), 1, "{second_log}");
    assert_ne!(second_log, first_log);
}
