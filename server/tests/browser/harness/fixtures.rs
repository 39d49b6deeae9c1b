//! Servers and initial states that several tests share.

use super::browser::Browser;
use super::tab::Tab;
use crate::support::TestServer;

/// A JavaScript condition. The left 200 pixels of the canvas contain no avatar, so they have one colour until the
/// map's images are drawn.
pub const IS_MAP_DRAWN: &str = "new Set(new Uint32Array(world.getContext('2d').getImageData(0, 0, 200, innerHeight).data.buffer)).size > 5";

/// Starts a server whose map has no walls. Players spawn within a metre of (100, 100).
pub async fn start_open_map_server() -> TestServer {
    TestServer::start(&["--map", concat!(env!("CARGO_MANIFEST_DIR"), "/tests/browser/harness/open_map.tmx")])
        .await
}

/// Starts a server whose map is a 10 m square, so that all players are in each other's views.
pub async fn start_small_map_server() -> TestServer {
    TestServer::start(&["--open-ground", "10"]).await
}

/// Starts Chromium and a server with the open map, and joins as "Ada" in one tab.
pub async fn start_with_ada() -> (TestServer, Browser, Tab) {
    let (server, browser) = tokio::join!(start_open_map_server(), Browser::start_chromium());
    let ada = browser.join_world(&server.url(), "Ada").await;
    (server, browser, ada)
}
