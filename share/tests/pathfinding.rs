//! Paths for clicks and held keys, on fixed maps and on random ones.

#[path = "../examples/pathfinding_benchmark/generated_maps.rs"]
mod generated_maps;
mod strategies;

use std::collections::HashSet;

use proptest::collection::vec;
use proptest::prelude::*;
use strategies::{any_point, any_terrain_and_start, assert_stays_out_of_walls, create_seeded_config};
use throng_share::units::MAX_WAYPOINTS;
use throng_share::walk::DEFAULT_SPEED;
use throng_share::{Navigator, Point, Terrain, Time, Walk};

/// `#` is a solid tile.
fn parse_navigator(rows: &[&str]) -> Navigator {
    let mut terrain = Terrain::new_open(rows[0].len() as u16, rows.len() as u16);
    for (row, text) in rows.iter().enumerate() {
        for (column, _) in text.match_indices('#') {
            terrain.set_solid(column as i32, row as i32);
        }
    }
    Navigator::new(terrain)
}

fn create_walk(from: Point, waypoints: &[Point]) -> Walk {
    Walk::new(Time(0), from, DEFAULT_SPEED, waypoints)
}

fn distance_to_tile_cm(point: Point, (column, row): (i32, i32)) -> i64 {
    let clamp_axis = |cm: i32, tile: i32| cm.clamp(tile * 100, tile * 100 + 99);
    point.distance_cm(Point::new(clamp_axis(point.x, column), clamp_axis(point.y, row)))
}

fn measure_min_clearance_cm(terrain: &Terrain, walk: &Walk) -> i64 {
    let clearance_cm = |position: Point| {
        let (column, row) = position.tile();
        let adjacent = (0..9).map(|index| (column + index % 3 - 1, row + index / 3 - 1));
        let walls = adjacent.filter(|&(column, row)| terrain.is_solid(column, row));
        walls.map(|wall| distance_to_tile_cm(position, wall)).min().unwrap_or(100)
    };
    (0..=walk.end_time().0).step_by(5).map(|ms| clearance_cm(walk.position_at(Time(ms)))).min().unwrap()
}

fn flood_fill(terrain: &Terrain, from: Point) -> HashSet<(i32, i32)> {
    let mut reached = HashSet::new();
    let mut stack = vec![from.tile()];
    while let Some((x, y)) = stack.pop() {
        if !terrain.is_solid(x, y) && reached.insert((x, y)) {
            stack.extend([(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)]);
        }
    }
    reached
}

/// Extends each partial path `lead_ms` before its end, as a client does. Returns every walk.
fn follow_path(navigator: &Navigator, mut from: Point, to: Point, lead_ms: i64) -> Vec<Walk> {
    let mut walks = Vec::new();
    loop {
        let path = navigator.find_path(from, to);
        assert_eq!(navigator.terrain().clip_path(from, &path), path);
        assert!(path.len() <= MAX_WAYPOINTS);
        assert!(walks.len() < 500, "the path does not terminate, near {from}");
        let walk = create_walk(from, &path);
        from = walk.position_at(walk.end_time() - lead_ms);
        walks.push(walk);
        if path.len() < MAX_WAYPOINTS {
            return walks;
        }
    }
}

/// The end may be offset from the nearest reachable point by the clearance on both axes: 43 cm.
fn assert_ends_at_nearest_reachable(navigator: &Navigator, from: Point, to: Point, lead_ms: i64) {
    let end = follow_path(navigator, from, to, lead_ms).last().unwrap().destination();
    let reachable = flood_fill(navigator.terrain(), from);
    if reachable.contains(&to.tile()) {
        assert_eq!(end, to);
    } else {
        let nearest_cm = reachable.iter().map(|&tile| distance_to_tile_cm(to, tile)).min().unwrap();
        assert_eq!(distance_to_tile_cm(to, end.tile()), nearest_cm);
        assert!(end.distance_cm(to) <= nearest_cm + 43, "{end} is not the nearest reachable point to {to}");
    }
}

#[test]
fn navigator_can_be_shared_between_threads() {
    let navigator = std::sync::Arc::new(parse_navigator(&["..#"]));
    let path = std::thread::spawn(move || navigator.find_path(Point::new(50, 50), Point::new(150, 20)))
        .join()
        .unwrap();
    assert_eq!(path[..], [Point::new(150, 20)]);
}

#[test]
fn target_outside_an_open_map_is_clamped_to_its_edge() {
    let navigator = Navigator::new(Terrain::new_open(2048, 2048));
    assert_eq!(
        navigator.find_path(Point::new(50, 50), Point::new(-900, 900_000))[..],
        [Point::new(0, 204_799)]
    );
}

#[test]
fn path_rounds_the_end_of_a_wall_with_clearance() {
    let navigator = parse_navigator(&[".........", ".........", "....#....", "....#....", "....#...."]);
    let path = navigator.find_path(Point::new(50, 450), Point::new(850, 450));
    let walk = create_walk(Point::new(50, 450), &path);
    assert!(path.len() <= 3 && walk.destination() == Point::new(850, 450), "{path:?}");
    assert!((28..=40).contains(&measure_min_clearance_cm(navigator.terrain(), &walk)), "{path:?}");
}

#[test]
fn path_to_a_solid_tile_ends_in_front_of_it() {
    let navigator = parse_navigator(&["...##", "...##", "...##"]);
    assert_eq!(navigator.find_path(Point::new(50, 50), Point::new(320, 110))[..], [Point::new(269, 110)]);
}

#[test]
fn room_with_only_a_diagonal_gap_is_unreachable() {
    let navigator = parse_navigator(&["...#.", "...#.", "....#"]);
    let end = *navigator.find_path(Point::new(50, 50), Point::new(450, 190)).last().unwrap();
    assert_eq!(end, Point::new(369, 230));
}

#[test]
fn path_from_a_solid_tile_is_empty() {
    let navigator = parse_navigator(&["#.."]);
    assert!(navigator.find_path(Point::new(90, 50), Point::new(250, 50)).is_empty());
    assert!(navigator.find_slide_path(Point::new(90, 50), 1, 0).is_empty());
}

#[test]
fn path_across_a_river_detours_directly_over_the_distant_bridge() {
    let mut terrain = Terrain::new_open(600, 100);
    for column in 0..599 {
        terrain.set_solid(column, 50);
    }
    let from = Point::new(50, 3000);
    let to = Point::new(50, 7000);
    let path = Navigator::new(terrain).find_path(from, to);
    let walk = create_walk(from, &path);
    assert!(path.len() <= 4 && walk.destination() == to, "{path:?}");
    assert!(walk.end_time() < Time(241_000), "1,200 m should take four minutes: {path:?}");
}

#[test]
fn repeated_partial_paths_solve_a_maze() {
    let (_, maze) =
        generated_maps::MAP_GENERATORS.into_iter().find(|&(name, _)| name == "perfect maze").unwrap();
    let navigator = Navigator::new(generated_maps::generate_terrain(maze, 151, 1));
    let walks = follow_path(&navigator, Point::new(150, 150), Point::new(14_950, 14_950), 0);
    assert!(walks.len() > 5);
    assert_eq!(walks.last().unwrap().destination(), Point::new(14_950, 14_950));
}

#[test]
fn long_path_ends_at_the_nearest_reachable_point_on_every_generated_map() {
    let mut rng = fastrand::Rng::with_seed(1);
    for (_, generator) in generated_maps::MAP_GENERATORS {
        let navigator = Navigator::new(generated_maps::generate_terrain(generator, 200, 2));
        for _ in 0..20 {
            let [(from, _), (_, to)] =
                [(); 2].map(|()| generated_maps::generate_click(navigator.terrain(), &mut rng));
            assert_ends_at_nearest_reachable(&navigator, from, to, rng.i64(0..1000));
        }
    }
}

#[test]
fn slide_is_limited_to_sixty_metres() {
    let navigator = Navigator::new(Terrain::new_open(100, 100));
    assert_eq!(navigator.find_slide_path(Point::new(50, 50), 1, 0)[..], [Point::new(6050, 50)]);
    assert_eq!(navigator.find_slide_path(Point::new(50, 50), 1, 1)[..], [Point::new(4292, 4292)]);
    assert!(navigator.find_slide_path(Point::new(50, 50), 0, 0).is_empty());
}

#[test]
fn slide_stops_at_clearance_from_a_wall() {
    let navigator = parse_navigator(&["...#."]);
    assert_eq!(navigator.find_slide_path(Point::new(50, 50), 1, 0)[..], [Point::new(269, 50)]);
    assert!(navigator.find_slide_path(Point::new(269, 50), 1, 0).is_empty());
    assert!(navigator.find_slide_path(Point::new(299, 50), 1, 0).is_empty());
}

#[test]
fn diagonal_slide_follows_a_wall_and_resumes_at_its_end() {
    let navigator = parse_navigator(&[".....", "###..", "....."]);
    assert_eq!(
        navigator.find_slide_path(Point::new(50, 50), 1, 1)[..],
        [Point::new(69, 69), Point::new(330, 69), Point::new(469, 208), Point::new(469, 269)]
    );
}

#[test]
fn slide_runs_along_a_wall_that_is_within_clearance() {
    let navigator = parse_navigator(&["....", "####"]);
    assert_eq!(navigator.find_slide_path(Point::new(50, 99), 1, 0)[..], [Point::new(369, 99)]);
}

#[test]
fn slide_is_steered_into_a_nearly_aligned_doorway() {
    let navigator = parse_navigator(&["..#..", ".....", "..#.."]);
    assert_eq!(
        navigator.find_slide_path(Point::new(50, 90), 1, 0)[..],
        [Point::new(169, 90), Point::new(169, 130), Point::new(469, 130)]
    );
    assert_eq!(navigator.find_slide_path(Point::new(50, 50), 1, 0)[..], [Point::new(169, 50)]);
}

proptest! {
    #![proptest_config(create_seeded_config(500))]

    #[test]
    fn path_ends_at_the_nearest_reachable_point(
        (terrain, from) in any_terrain_and_start(50),
        to in any_point(50),
    ) {
        assert_ends_at_nearest_reachable(&Navigator::new(terrain), from, to, 0);
    }

    #[test]
    fn paths_between_tile_centres_keep_their_clearance(
        (terrain, from) in any_terrain_and_start(40),
        to in any_point(40),
        (dx, dy) in (-1..=1, -1..=1),
    ) {
        let [from, to] =
            [from, terrain.clamp_point(to)].map(Point::tile).map(|(x, y)| Point::tile_centre(x, y));
        let navigator = Navigator::new(terrain);
        for path in [navigator.find_path(from, to), navigator.find_slide_path(from, dx, dy)] {
            let clearance_cm = measure_min_clearance_cm(navigator.terrain(), &create_walk(from, &path));
            prop_assert!(clearance_cm >= 28, "{path:?}");
        }
    }

    #[test]
    fn rapid_clicks_never_lead_into_a_wall(
        (terrain, from) in any_terrain_and_start(12),
        clicks in vec((any_point(12), prop_oneof![1..20i64, 1..1500i64]), 30),
    ) {
        let navigator = Navigator::new(terrain);
let mut now = Time(0);
let mut position = from;
        for (to, wait_ms) in clicks {
            let path = navigator.find_path(position, to);
            prop_assert_eq!(&navigator.terrain().clip_path(position, &path), &path);
            let walk = Walk::new(now, position, DEFAULT_SPEED, &path);
            now = now + wait_ms;
            assert_stays_out_of_walls(navigator.terrain(), &walk, now);
            position = walk.position_at(now);
        }
    }

    #[test]
    fn slide_is_collision_free_and_monotonic_and_terminates((terrain, from) in any_terrain_and_start(12)) {
        let navigator = Navigator::new(terrain);
        for (dx, dy) in (0..9).map(|index| (index % 3 - 1, index / 3 - 1)) {
            let path = navigator.find_slide_path(from, dx, dy);
            prop_assert_eq!(&navigator.terrain().clip_path(from, &path), &path);
            let walk = create_walk(from, &path);
            prop_assert!(walk.to_steps().iter().all(|step| step.x * dx >= 0 && step.y * dy >= 0));
            prop_assert!(navigator.find_slide_path(walk.destination(), dx, dy).is_empty());
        }
    }
}
