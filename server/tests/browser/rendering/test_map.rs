//! Generates a map from the swatch tileset, and serves it.

use std::path::PathBuf;

use tempfile::TempDir;

use super::palette::build_swatch_bitmap;
use crate::harness::{Browser, Tab};
use crate::support::TestServer;

/// The global ids of the swatch tileset.
pub const FOUR_COLOUR_TILE: u32 = 1;
pub const WHITE_TILE: u32 = 2;
pub const CYAN_TILE: u32 = 3;

/// A black map of 16 px tiles.
pub struct TestMap {
    pub size_tiles: [usize; 2],
    /// Players spawn on this tile, or on the one to its right.
    pub spawn_tile: [usize; 2],
    /// Further attributes of the `<map>` element.
    pub attributes: &'static str,
    pub layers: String,
}

impl TestMap {
    fn write_to(&self, directory: &TempDir) -> PathBuf {
        let TestMap { size_tiles: [width, height], attributes, layers, .. } = self;
        let [spawn_x, spawn_y] = self.spawn_tile.map(|tile| tile * 16);
        let tmx = format!(
            r##"<map version="1.10" orientation="orthogonal" width="{width}" height="{height}" tilewidth="16"
     tileheight="16" backgroundcolor="#000000" {attributes}>
 <tileset firstgid="1" name="swatches" tilewidth="16" tileheight="16" margin="1" spacing="2" tilecount="4" columns="4">
  <image source="swatches.bmp" width="72" height="18"/>
 </tileset>
 {layers}
 <objectgroup name="spawns"><object name="start" x="{spawn_x}" y="{spawn_y}" width="32" height="16"/></objectgroup>
</map>"##
        );
        let path = directory.path().join("test.tmx");
        std::fs::write(&path, tmx).unwrap();
        std::fs::write(directory.path().join("swatches.bmp"), build_swatch_bitmap()).unwrap();
        // Its left half is magenta at 40% opacity, and its right half is transparent.
        std::fs::write(directory.path().join("translucent.png"), include_bytes!("translucent.png")).unwrap();
        path
    }

    /// Starts a server and Chromium, and joins as "Ada" in a viewport of 800 × 576, which is 25 × 18 tiles.
    /// `preload_script` runs before the page's scripts.
    pub async fn join_map(&self, preload_script: &str) -> MapSession {
        let directory = TempDir::new().unwrap();
        let path = self.write_to(&directory);
        let flags = ["--map", path.to_str().unwrap()];
        let (server, browser) = tokio::join!(TestServer::start(&flags), Browser::start_chromium());
        let ada = browser.new_tab().await;
        ada.set_viewport([800, 576], 1.0).await;
        ada.preload_script(preload_script).await;
        ada.join_world(&server.url(), "Ada").await;
        MapSession { ada, server, browser, directory }
    }
}

pub struct MapSession {
    pub ada: Tab,
    pub server: TestServer,
    pub browser: Browser,
    directory: TempDir,
}

impl MapSession {
    /// Walks Ada to `position`, and waits until she is rendered there.
    pub async fn walk_to(&self, position: [f64; 2]) {
        self.ada.move_to(position).await;
        self.ada.wait_until_stationary().await;
    }

    /// Replaces the map's file, and reloads it.
    pub async fn reload_map(&self, map: &TestMap) {
        map.write_to(&self.directory);
        self.server.run_admin(&["reload"]).await.unwrap();
    }
}

/// Returns a layer with further `attributes`. `get_id` returns the global id at a column and a row.
pub fn build_tile_layer(
    attributes: &str,
    [width, height]: [usize; 2],
    mut get_id: impl FnMut(usize, usize) -> u32,
) -> String {
    let ids =
        Vec::from_iter((0..width * height).map(|index| get_id(index % width, index / width).to_string()));
    let data = ids.join(",");
    format!(
        r#"<layer {attributes} width="{width}" height="{height}"><data encoding="csv">{data}</data></layer>"#
    )
}
