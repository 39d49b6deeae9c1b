//! The link conditioner: added latency and jitter, stalls and forced disconnects.

use crate::harness::overlay::{
    ComparisonRow, DEBUG_LOG, open_overlay, toggle_switch, wait_for_gauge, wait_for_table,
};
use crate::harness::{Browser, start_open_map_server, start_small_map_server};
use crate::support::ConsoleProcess;

const COUNT_SOCKETS_SCRIPT: &str = "
    window.socketCount = 0;
    window.WebSocket = class extends WebSocket { constructor(url) { super(url); socketCount += 1; } };";

#[tokio::test]
async fn link_conditioner_delays_stalls_and_disconnects_without_reordering() {
    let (server, browser) = tokio::join!(start_small_map_server(), Browser::start_chromium());
    let ada = open_overlay(&browser, &server, "Ada", "&jitter=200").await;
    let mut linus = ConsoleProcess::spawn_and_log_in(&server, "Linus").await;
    ada.run_script(
        "const slider = document.getElementById('debug-latency');
         slider.value = 300;
         slider.dispatchEvent(new Event('input', { bubbles: true }))",
    )
    .await;
    wait_for_gauge(&ada, "round trip", |&ms| ms >= 300).await;

    toggle_switch(&ada, "debug-stall").await;
    ada.run_script(
        "for (const y of [2, 5, 8]) throng.moveTo(throng.state().me.x < 5 ? 9 : 1, y);
         for (const word of ['one', 'two', 'three']) throng.say(word)",
    )
    .await;
    wait_for_gauge(&ada, "unanswered", |&command_count| command_count == 3).await;
    // The walk lasts longer than the latency plus the jitter, so only the stall can delay the acknowledgements.
    ada.wait_until("!throng.state().me.moving").await;
    wait_for_gauge(&ada, "unanswered", |&command_count| command_count == 3).await;
    toggle_switch(&ada, "debug-stall").await;
    for word in ["one", "two", "three"] {
        linus.wait_for_line(word).await;
    }
    wait_for_gauge(&ada, "correction", |&cm| cm > 0).await;
    ada.wait_for_text("#debug-lines .diagnostic", "Correction").await;

    ada.click("#debug-cut").await;
    ada.wait_for_text(DEBUG_LOG, "Resume(").await;
    assert_eq!(ada.wait_until_online().await.me().name, "Ada");
}

#[tokio::test]
async fn maximum_latency_and_jitter_cause_no_reconnect() {
    let (server, browser) = tokio::join!(start_small_map_server(), Browser::start_chromium());
    let mut tabs = Vec::new();
    for (name, parameters) in [("Ada", "latency=10000"), ("Bob", "latency=10000&jitter=10000")] {
        let tab = browser.new_tab().await;
        tab.preload_script(COUNT_SOCKETS_SCRIPT).await;
        tab.navigate_to(&format!("{}/?name={name}&debug&{parameters}", server.url())).await;
        tabs.push(tab);
    }
    for tab in &tabs {
        tab.wait_until_online().await;
        wait_for_gauge(tab, "round trip", |&ms| ms >= 4000).await;
        tab.run_script("throng.say('echo from ' + throng.state().me.name); throng.moveTo(0.5, 0.5)").await;
    }
    for (tab, name) in tabs.iter().zip(["Ada", "Bob"]) {
        tab.wait_for_text("#chat-log", &format!("echo from {name}")).await;
        wait_for_gauge(tab, "unanswered", |&command_count| command_count == 0).await;
        wait_for_gauge(tab, "round trip", |&ms| ms >= 9900).await;
        assert_eq!(tab.eval::<u32>("socketCount").await, 1, "{name} reconnected");
    }
}

#[tokio::test]
async fn stall_raises_rtt_and_offline_client_is_not_used_for_server_row() {
    let (server, browser) = tokio::join!(start_open_map_server(), Browser::start_chromium());
    let ada = open_overlay(&browser, &server, "Ada", "").await;
    ada.move_to([5.0, 5.0]).await;
    ada.wait_for_text(DEBUG_LOG, "MoveAck").await;
    toggle_switch(&ada, "debug-stall").await;
    wait_for_gauge(&ada, "round trip", |&ms| ms >= 1500).await;

    // The stall also blocks the reconnect.
    ada.click("#debug-cut").await;
    let is_offline = |row: &ComparisonRow| row.status == "reconnecting";
    let table = wait_for_table(&ada, |table| table.get("Ada").is_some_and(is_offline)).await;
    assert_eq!([&table["Server"].position, &table["Ada"].gap], ["in nobody's view", ""]);
    ada.wait_for_text("#debug-gauges p:first-child b", "–").await;
}
