//! Versions of a small venue, between which the tests reload.

use std::sync::Arc;

use throng_server::maps::Map;

use crate::harness::maps::fixtures::{
    MapDirectory, build_object, build_object_layer, build_portal_layer, build_tmx,
};
use crate::harness::maps::into_shared;

/// The lobby's portal to the annex, in metres.
pub const ANNEX_PORTAL: [f64; 2] = [0.5, 5.5];

/// A lobby of 40 × 6 tiles, in which players spawn at (1.5, 1.5).
#[derive(Clone, Copy, Default)]
pub struct Venue {
    /// The column of a wall across the lobby.
    pub wall_column: Option<u32>,
    /// The name of a second map, of 8 × 8 tiles.
    pub annex: Option<&'static str>,
}

impl Venue {
    pub const EMPTY: Venue = Venue { wall_column: None, annex: None };
    pub const WITH_CAVE: Venue = Venue { wall_column: None, annex: Some("cave") };

    pub fn with_wall(self, column: u32) -> Venue {
        Venue { wall_column: Some(column), ..self }
    }

    pub fn load_maps(self) -> Vec<Arc<Map>> {
        let start = build_object_layer("", &build_object(r#"name="start""#, [1, 1, 1, 1], ""));
        let mut lobby = start.clone();
        if let Some(column) = self.wall_column {
            lobby += &build_object_layer("collision", &build_object("", [column, 0, 1, 6], ""));
        }
        let mut directory = MapDirectory::new(String::new());
        if let Some(name) = self.annex {
            let file_name = format!("{name}.tmx");
            lobby += &build_portal_layer([0, 5, 1, 1], &file_name);
            directory = directory.with_file(&file_name, build_tmx(8, 8, &start));
        }
        into_shared(
            directory.with_file("lobby.tmx", build_tmx(40, 6, &lobby)).load_maps_from("lobby.tmx").unwrap(),
        )
    }
}
