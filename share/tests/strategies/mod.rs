//! Proptest strategies for points and terrains, and a collision check for walks.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use throng_share::{Point, Terrain, Time, Walk};

/// Uses a fixed seed, so a failure reproduces without a persistence file.
pub fn create_seeded_config(cases: u32) -> ProptestConfig {
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() }
}

/// A point on or just off a map of `side_tiles`. Most are on a tile's edge or centre, to test rounding.
pub fn any_point(side_tiles: i32) -> impl Strategy<Value = Point> {
    let offset_cm = || prop_oneof![Just(0), Just(99), Just(50), 0..100];
    let coordinate = move || (-1..=side_tiles, offset_cm()).prop_map(|(tile, cm)| tile * 100 + cm);
    (coordinate(), coordinate()).prop_map(|(x, y)| Point::new(x, y))
}

/// A map with up to 45% of its tiles solid, and a free point on it.
pub fn any_terrain_and_start(side_tiles: u16) -> impl Strategy<Value = (Terrain, Point)> {
    let side = i32::from(side_tiles);
    (any::<u64>(), 0..45u8, any_point(side)).prop_map(move |(seed, solid_percent, start)| {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut terrain = Terrain::new_open(side_tiles, side_tiles);
        let start = terrain.clamp_point(start);
        for (column, row) in (0..side * side).map(|index| (index % side, index / side)) {
            if rng.u8(0..100) < solid_percent && (column, row) != start.tile() {
                terrain.set_solid(column, row);
            }
        }
        (terrain, start)
    })
}

/// Samples `walk` at every millisecond up to `end_time`, independently of `Terrain::clip_path`.
pub fn assert_stays_out_of_walls(terrain: &Terrain, walk: &Walk, end_time: Time) {
    let mut previous = walk.origin();
    for time in (walk.start_time().0..=end_time.0).map(Time) {
        let position = walk.position_at(time);
        assert!(terrain.is_free(position), "in a wall at {position}");
        let adjacent = [Point::new(previous.x, position.y), Point::new(position.x, previous.y)];
        assert!(adjacent.iter().any(|&point| terrain.is_free(point)), "through a diagonal gap at {position}");
        previous = position;
    }
}
