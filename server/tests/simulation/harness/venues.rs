//! The maps with zones, and the edited versions that simulations reload.

use std::sync::{Arc, LazyLock};

use throng_server::maps::Map;

use super::maps::fixtures::{
    MapDirectory, build_object, build_object_layer, build_property, build_tile_layer, build_tmx,
};
use super::maps::into_shared;

/// Returns an object layer with one object called `name`, which has the property `key`.
pub fn build_marker(name: &str, rect_tiles: [u32; 4], key: &str, value: &str) -> String {
    build_object_layer(
        name,
        &build_object(&format!(r#"name="{name}""#), rect_tiles, &build_property(key, value)),
    )
}

pub fn build_place(name: &str, rect_tiles: [u32; 4]) -> String {
    build_marker(name, rect_tiles, "note", "")
}

/// Returns a tile layer in which each of `rows` is padded with free tiles to `width`.
pub fn build_walls(width: usize, rows: &[&str]) -> String {
    let rows: Vec<_> = rows.iter().map(|row| format!("{row:.<width$}")).collect();
    build_tile_layer("walls", &Vec::from_iter(rows.iter().map(String::as_str)))
}

/// The start map is called `town`. Each of `other_files` is a file name and its TMX text.
pub fn load_maps(start_map: String, other_files: &[(&str, String)]) -> Vec<Arc<Map>> {
    let directory = other_files
        .iter()
        .fold(MapDirectory::new(start_map), |directory, (name, tmx)| directory.with_file(name, tmx.clone()));
    into_shared(directory.load_maps().unwrap())
}

/// A hall of 120 × 40 m without walls, in horizontal bands from the top:
///
/// | Rows | Columns |
/// |---|---|
/// | 0 to 9 | The meeting `board` from 10 to 109, with a portal to `garden` at (50, 0). The meeting `side` from 110. |
/// | 10 to 19 | The spawn at 0. A silent zone from 20 to 29. |
/// | 20 to 29 | The stage `hall` from 0 to 4, and its audience from 5 to 109 |
/// | 30 to 39 | The audience of the stage `annex` |
pub fn conference_maps() -> Vec<Arc<Map>> {
    static MAPS: LazyLock<Vec<Arc<Map>>> = LazyLock::new(|| {
        let markers = [
            build_place("start", [0, 12, 3, 3]),
            build_marker("boardroom", [10, 0, 100, 10], "meeting", "board"),
            build_marker("exit", [50, 0, 1, 1], "portal", "garden.tmx"),
            build_marker("side room", [110, 0, 10, 10], "meeting", "side"),
            build_marker("library", [20, 10, 10, 10], "silent", "true"),
            build_marker("podium", [0, 20, 5, 10], "stage", "hall"),
            build_marker("seats", [5, 20, 105, 10], "audience", "Hall"),
            build_marker("annex seats", [0, 30, 120, 10], "audience", "annex"),
        ];
        let garden = build_marker("lawn", [0, 0, 6, 6], "meeting", "board");
        load_maps(build_tmx(120, 40, &markers.concat()), &[("garden.tmx", build_tmx(6, 6, &garden))])
    });
    MAPS.clone()
}

pub const OFFICE_VERSION_COUNT: usize = 3;

/// Small rooms, so that random walks cross boundaries all the time. The versions differ in size, walls, zones and
/// portals, and only two have the map `yard`.
pub fn office_maps(version: usize) -> Vec<Arc<Map>> {
    static VERSIONS: LazyLock<[Vec<Arc<Map>>; OFFICE_VERSION_COUNT]> = LazyLock::new(|| {
        let start = build_place("start", [5, 3, 3, 2]);
        let yard = build_marker("gate", [5, 0, 1, 4], "portal", "town.tmx")
            + &build_marker("bench", [0, 0, 3, 4], "meeting", "a");
        let yard = [("yard.tmx", build_tmx(6, 4, &yard))];
        let first = [
            build_walls(12, &["", "", "....#", "", "", "........#", "........#", ""]),
            build_marker("room a", [0, 0, 4, 8], "meeting", "a"),
            build_marker("room b", [4, 0, 5, 2], "meeting", "b"),
            build_marker("quiet", [9, 0, 3, 2], "silent", "true"),
            build_marker("podium", [4, 6, 2, 2], "stage", "hall"),
            build_marker("seats", [6, 5, 6, 3], "audience", "hall"),
            build_marker("door", [0, 7, 1, 1], "portal", "yard.tmx"),
        ];
        let second = [
            build_walls(30, &["..#", "..#", "..#...###", "", "..#", "..#......#", ".......#"]),
            build_marker("room b", [0, 0, 6, 4], "meeting", "b"),
            build_marker("room a", [6, 0, 24, 3], "meeting", "a"),
            build_marker("sign", [0, 2, 9, 4], "message", "Hello"),
            build_marker("door", [10, 6, 1, 1], "portal", "yard.tmx"),
        ];
        let third = build_marker("room a", [0, 0, 3, 5], "meeting", "a")
            + &build_marker("hatch", [7, 0, 1, 1], "portal", "#room a");
        [
            load_maps(build_tmx(12, 8, &(first.concat() + &start)), &yard),
            load_maps(build_tmx(30, 7, &(second.concat() + &start)), &yard),
            load_maps(build_tmx(8, 5, &(third + &start)), &[]),
        ]
    });
    VERSIONS[version].clone()
}
