//! Maps with zones and places, which a test writes to a temporary directory and serves.

use std::fs;

use tempfile::TempDir;

use super::browser::Browser;
use super::tab::Tab;
use crate::support::TestServer;

const TILE_PX: u32 = 16;
const START_MAP_FILE: &str = "lobby.tmx";
/// Inside the spawn area of every map.
pub const START_POSITION: [f64; 2] = [2.0, 2.0];

/// Returns a TMX rectangle at `[x, y, width, height]`, in tiles. The values of `properties` are strings.
pub fn format_object(name: &str, bounds: [u32; 4], properties: &[(&str, &str)]) -> String {
    let escape = |text: &str| html_escape::encode_double_quoted_attribute(text).into_owned();
    let [x, y, width, height] = bounds.map(|tiles| tiles * TILE_PX);
    let properties: String = properties
        .iter()
        .map(|(name, value)| format!(r#"<property name="{name}" value="{}"/>"#, escape(value)))
        .collect();
    format!(
        r#"<object name="{}" x="{x}" y="{y}" width="{width}" height="{height}"><properties>{properties}</properties></object>"#,
        escape(name)
    )
}

/// A directory of maps. The start map is `lobby`.
pub struct Venue(TempDir);

impl Venue {
    /// `objects` are those of the start map.
    pub fn new(objects: &[String]) -> Venue {
        let venue = Venue(TempDir::new().unwrap());
        venue.write_start_map(objects);
        venue
    }

    pub fn write_start_map(&self, objects: &[String]) {
        self.write_map(START_MAP_FILE, objects);
    }

    /// Writes a map of 40 × 20 tiles with `objects`, a spawn area, and a wall that seals the columns from 36.
    pub fn write_map(&self, file_name: &str, objects: &[String]) {
        let [start, wall] = [("start", [1, 1, 2, 2]), ("", [35, 0, 1, 20])]
            .map(|(name, bounds)| format_object(name, bounds, &[]));
        let content = format!(
            r#"<map version="1.10" orientation="orthogonal" width="40" height="20" tilewidth="{TILE_PX}" tileheight="{TILE_PX}">
            <objectgroup name="collision">{wall}</objectgroup><objectgroup name="objects">{start}{}</objectgroup></map>"#,
            objects.concat()
        );
        self.write_file(file_name, content);
    }

    pub fn write_file(&self, file_name: &str, content: impl AsRef<[u8]>) {
        fs::write(self.0.path().join(file_name), content).unwrap();
    }

    pub async fn start_server(&self, flags: &[&str]) -> TestServer {
        let map_path = self.0.path().join(START_MAP_FILE);
        TestServer::start(&[&["--map", map_path.to_str().unwrap()], flags].concat()).await
    }

    /// Starts a server and Chromium, and joins as "Ada" in a desktop-sized tab.
    pub async fn start_with_ada(&self) -> (TestServer, Browser, Tab) {
        let (server, browser) = tokio::join!(self.start_server(&[]), Browser::start_chromium());
        let ada = browser.new_tab().await;
        ada.set_viewport([1200, 700], 1.0).await;
        ada.join_world(&server.url(), "Ada").await;
        (server, browser, ada)
    }
}

/// Walks to `position`, and waits until `state().zones` has exactly the names `expected`.
pub async fn walk_into_zones(tab: &Tab, position: [f64; 2], expected: &[&str]) {
    tab.move_to(position).await;
    tab.wait_until_stationary().await;
    tab.wait_for_expression("throng.state().zones", |zones: &Vec<String>| zones == expected).await;
}
