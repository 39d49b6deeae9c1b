//! Operates and reads the debug overlay.

use std::collections::HashMap;

use serde::Deserialize;

use super::browser::Browser;
use super::tab::Tab;
use crate::support::TestServer;

/// The selector of the overlay's message log.
pub const DEBUG_LOG: &str = "#debug-lines";

/// The table that compares the tabs, keyed by client name. The server's row has the key "Server".
pub type ComparisonTable = HashMap<String, ComparisonRow>;

/// The text of a row's cells.
#[derive(Debug, Deserialize)]
pub struct ComparisonRow {
    /// A client's connection status, or the map name in the server's row.
    pub status: String,
    /// The followed entity's position in this client's state.
    pub position: String,
    /// The distance from `position` to the server's position.
    pub gap: String,
}

/// Joins as `name` in a new tab with the overlay open. `parameters` is appended to the page's query string.
pub async fn open_overlay(browser: &Browser, server: &TestServer, name: &str, parameters: &str) -> Tab {
    let tab = browser.new_tab().await;
    tab.set_viewport([1200, 900], 1.0).await;
    tab.navigate_to(&format!("{}/?name={name}&debug{parameters}", server.url())).await;
    tab.wait_until_online().await;
    tab
}

pub async fn toggle_switch(tab: &Tab, id: &str) {
    tab.click(&format!(".switch:has(#{id})")).await;
}

/// Clicks "Save recording", and returns the file's content.
pub async fn read_recording(tab: &Tab) -> Vec<u8> {
    tab.click("#debug-save").await;
    tab.eval("[...await (await fetch(document.getElementById('debug-file').href)).bytes()]").await
}

/// Waits until the value of the gauge with `label` satisfies `is_expected`.
pub async fn wait_for_gauge(tab: &Tab, label: &str, is_expected: impl Fn(&i64) -> bool) {
    let gauges = "[...document.querySelectorAll('#debug-gauges p')]";
    tab.wait_for_expression(
        &format!("+{gauges}.find(p => p.innerText.includes({label:?})).firstChild.innerText"),
        is_expected,
    )
    .await;
}

/// Waits until the comparison table satisfies `is_expected`, and returns it.
pub async fn wait_for_table(tab: &Tab, is_expected: impl Fn(&ComparisonTable) -> bool) -> ComparisonTable {
    let table = "Object.fromEntries([...document.getElementById('debug-rows').rows]
        .map(row => [...row.cells].map(cell => cell.innerText))
        .map(([client, status, position, gap]) => [client, { status, position, gap }]))";
    tab.wait_for_expression(table, is_expected).await
}
