//! Properties of walks and of path clipping, on random terrains.

mod strategies;

use proptest::collection::vec;
use proptest::prelude::*;
use strategies::{any_point, any_terrain_and_start, assert_stays_out_of_walls, create_seeded_config};
use throng_share::walk::{DEFAULT_SPEED, Speed};
use throng_share::{Point, Terrain, Time, Walk};

const SIXTY_DAYS_MS: i64 = 60 * 24 * 60 * 60 * 1000;

fn any_speed() -> impl Strategy<Value = Speed> {
    prop_oneof![Just(500), 1..2000u16, 1..=u16::MAX].prop_map(|cm| Speed::new(cm).unwrap())
}

fn any_waypoints() -> impl Strategy<Value = Vec<Point>> {
    vec(any_point(8), 0..6)
}

fn any_walk() -> impl Strategy<Value = Walk> {
    (0..100_000i64, any_point(8), any_speed(), any_waypoints())
        .prop_map(|(start, from, speed, waypoints)| Walk::new(Time(start), from, speed, &waypoints))
}

proptest! {
    #![proptest_config(create_seeded_config(1000))]

    #[test]
    fn no_sequence_of_commands_exceeds_the_speed(
        mut walk in any_walk(),
        commands in vec((prop_oneof![Just(1), 0..10i64, 0..3000i64], any_waypoints()), 1..30),
    ) {
        // If each segment is within the speed limit, so is their sum.
        for (wait_ms, waypoints) in commands {
            let next = walk.continue_with(walk.start_time() + wait_ms, &waypoints);
            let max_cm_ms = i128::from(walk.speed().get()) * i128::from(wait_ms);
            let moved_squared = i128::from(walk.origin().distance_squared(next.origin()));
            prop_assert!(moved_squared * 1_000_000 <= max_cm_ms.pow(2), "{walk:?} after {wait_ms} ms");
            walk = next;
        }
    }

    #[test]
    fn walk_ends_exactly_at_its_last_waypoint(
        from in any_point(8),
        speed in any_speed(),
        waypoints in any_waypoints(),
    ) {
        let walk = Walk::new(Time(7), from, speed, &waypoints);
        let last = waypoints.last().copied().unwrap_or(from);
        prop_assert_eq!(walk.position_at(Time(7)), from);
        prop_assert_eq!(walk.destination(), last);
        prop_assert_eq!([walk.position_at(walk.end_time()), walk.position_at(Time(i64::MAX))], [last; 2]);
    }

    #[test]
    fn walk_round_trips_through_its_encoding(walk in any_walk()) {
        let bytes = rmp_serde::to_vec(&walk).unwrap();
        prop_assert_eq!(rmp_serde::from_slice::<Walk>(&bytes).unwrap(), walk);
    }

    #[test]
    fn steps_reconstruct_a_walk(previous in any_walk(), wait_ms in 0..5000i64, waypoints in any_waypoints()) {
        let time = previous.start_time() + wait_ms;
        let walk = previous.continue_with(time, &waypoints);
        prop_assert_eq!(previous.continue_with_steps(time, &walk.to_steps()), walk);
    }

    #[test]
    fn clipped_path_never_enters_a_wall(
        (terrain, from) in any_terrain_and_start(8),
        waypoints in any_waypoints(),
    ) {
        let clipped = terrain.clip_path(from, &waypoints);
        let walk = Walk::new(Time(0), from, DEFAULT_SPEED, &clipped);
        assert_stays_out_of_walls(&terrain, &walk, walk.end_time());
        prop_assert_eq!(terrain.clip_path(from, &clipped), clipped);
    }

    #[test]
    fn exact_diagonal_never_passes_between_walls((terrain, from) in any_terrain_and_start(8)) {
        let from = Point::tile_centre(from.tile().0, from.tile().1);
        for (dx, dy) in [(-800, -800), (-800, 800), (800, -800), (800, 800)] {
            let clipped = terrain.clip_path(from, &[from + Point::new(dx, dy)]);
            let walk = Walk::new(Time(0), from, DEFAULT_SPEED, &clipped);
            assert_stays_out_of_walls(&terrain, &walk, walk.end_time());
        }
    }

    #[test]
    fn terrain_round_trips_through_packing((terrain, _) in (1..40u16).prop_flat_map(any_terrain_and_start)) {
        prop_assert_eq!(terrain.to_packed().to_terrain(), Some(terrain));
    }

    #[test]
    fn motion_is_identical_after_sixty_days_of_uptime(
        from in any_point(8),
        speed in any_speed(),
        waypoints in any_waypoints(),
        elapsed in vec(0..10_000i64, 20),
    ) {
        let [early, late] = [0, SIXTY_DAYS_MS].map(|start| Walk::new(Time(start), from, speed, &waypoints));
        prop_assert_eq!(late.end_time() - early.end_time(), SIXTY_DAYS_MS);
        for ms in elapsed {
            let expected = early.position_at(early.start_time() + ms);
            prop_assert_eq!(late.position_at(late.start_time() + ms), expected);
        }
    }
}

#[test]
fn path_exactly_through_a_diagonal_gap_is_clipped_before_it() {
    let mut terrain = Terrain::new_open(2, 2);
    terrain.set_solid(1, 0);
    terrain.set_solid(0, 1);
    let clipped = terrain.clip_path(Point::tile_centre(0, 0), &[Point::tile_centre(1, 1)]);
    assert_eq!(clipped[..], [Point::new(99, 99)]);
}
