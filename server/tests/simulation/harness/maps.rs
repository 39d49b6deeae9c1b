//! The maps of the simulations.

use std::sync::{Arc, LazyLock};

use throng_server::maps::{Map, Maps};
use throng_share::Terrain;

#[path = "../../maps/fixtures.rs"]
#[expect(dead_code, reason = "the `maps` test target uses the other items")]
pub mod fixtures;
use fixtures::{
    MapDirectory, build_infinite_tmx, build_object, build_object_layer, build_portal_layer, build_tile_layer,
    build_tmx,
};

/// Has an unreachable room around (14.5, 2.5), a diagonal wall and tight corners.
const TOWN: [&str; 12] = [
    "....................",
    "......#.....#####...",
    "......#.....#...#...",
    "......#.....#####...",
    "......####..........",
    ".............#......",
    "..#.#.......#...##..",
    "...#.......#....#...",
    "..#.#.....#.....#.#.",
    ".......##.......#.#.",
    ".......##.........#.",
    "....................",
];
/// The portal from the town to the inn, in metres.
pub const INN_PORTAL: [f64; 2] = [0.5, 5.5];

/// A map without walls, three times as wide as a view.
pub fn open_map() -> Vec<Arc<Map>> {
    static MAPS: LazyLock<Vec<Arc<Map>>> = LazyLock::new(|| into_shared(Maps::open_terrain(120)));
    MAPS.clone()
}

/// A town with portals to an inn, to a road that is longer than a view, and to itself.
pub fn village_maps() -> Vec<Arc<Map>> {
    static MAPS: LazyLock<Vec<Arc<Map>>> = LazyLock::new(|| {
        let portals = build_portal_layer([0, 5, 1, 1], "inn.tmx")
            + &build_portal_layer([9, 0, 3, 1], "road.tmx")
            + &build_portal_layer([5, 10, 1, 2], "#start");
        let inn = build_tile_layer("walls", &["......", "..##..", "......", "......"])
            + &build_portal_layer([5, 0, 1, 4], "town.tmx");
        let town = build_tile_layer("walls", &TOWN) + &build_start_area([2, 2, 3, 3]) + &portals;
        let road = build_portal_layer([0, 0, 1, 6], "town.tmx") + &build_start_area([1, 0, 80, 6]);
        let directory = MapDirectory::new(build_tmx(20, 12, &town))
            .with_file("inn.tmx", build_tmx(6, 4, &(inn + &build_start_area([0, 0, 2, 4]))))
            .with_file("road.tmx", build_tmx(90, 6, &road));
        into_shared(directory.load_maps().unwrap())
    });
    MAPS.clone()
}

/// A replacement for [`village_maps`]: only the town, in which only the first tile is free.
pub fn rebuilt_village_maps() -> Vec<Arc<Map>> {
    into_shared(
        MapDirectory::new(build_tmx(4, 2, &build_tile_layer("walls", &[".###", "####"])))
            .load_maps()
            .unwrap(),
    )
}

pub fn open_map_with_side(side_tiles: u16) -> Vec<Arc<Map>> {
    into_shared(Maps::open_terrain(side_tiles))
}

pub fn built_in_town() -> Vec<Arc<Map>> {
    into_shared(Maps::load_town())
}

/// The maps that are reachable from `start_file`. The lobby has a portal to the cave, which has none.
pub fn lobby_and_cave(start_file: &str) -> Vec<Arc<Map>> {
    let read_file = |path: &std::path::Path| match path.to_str() {
        Some("lobby.tmx") => Ok(build_tmx(
            8,
            8,
            &(build_start_area([0, 0, 3, 3]) + &build_portal_layer([7, 7, 1, 1], "cave.tmx")),
        )
        .into()),
        Some("cave.tmx") => Ok(build_tmx(8, 8, "").into()),
        _ => Ok(fixtures::build_png(40, 20)),
    };
    into_shared(Maps::load_with_reader(start_file, &read_file).unwrap())
}

/// An infinite map with ground from the tile (`first_tile`, `first_tile`) to (9, 9).
pub fn infinite_map(first_tile: i32) -> Vec<Arc<Map>> {
    let side = (10 - first_tile) as usize;
    let ids = vec!["1"; side * side].join(",");
    let chunk =
        format!(r#"<chunk x="{first_tile}" y="{first_tile}" width="{side}" height="{side}">{ids}</chunk>"#);
    let ground = fixtures::build_encoded_layer("ground", side, side, r#"encoding="csv""#, &chunk);
    into_shared(MapDirectory::new(build_infinite_tmx(&ground)).load_maps().unwrap())
}

/// The largest map, with random walls that maximize the size of `Welcome`. Players spawn on its first tile.
pub fn incompressible_map() -> Vec<Arc<Map>> {
    let mut map = Maps::open_terrain(1).into_start_map();
    let mut rng = fastrand::Rng::with_seed(1);
    map.terrain = Terrain::new_open(2048, 2048);
    for index in (1..2048 * 2048).filter(|_| rng.bool()) {
        map.terrain.set_solid(index % 2048, index / 2048);
    }
    vec![Arc::new(map)]
}

fn build_start_area(tiles: [u32; 4]) -> String {
    build_object_layer("spawns", &build_object(r#"name="start""#, tiles, ""))
}

pub fn into_shared(maps: Maps) -> Vec<Arc<Map>> {
    maps.into_iter().map(Arc::new).collect()
}
