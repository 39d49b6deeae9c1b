//! Prediction, reconciliation and interpolation under latency and jitter.

use throng_share::Point;
use throng_share::replica::{Input, ReplicaEvent};

use crate::chaos::for_each_seed;
use crate::harness::{ClientIndex, SIXTY_DAYS_MS, SimSetup, Simulation};

const FRAME_MS: i64 = 16;

/// Returns the position at which `viewer` renders `subject` in each frame for `duration_ms`.
fn record_positions(
    sim: &mut Simulation,
    viewer: ClientIndex,
    subject: ClientIndex,
    duration_ms: i64,
) -> Vec<Point> {
    let id = sim[subject].own_entity().id;
    let render_frame = |_| {
        sim.advance(FRAME_MS);
        sim[viewer].get_rendered_pose(id).position
    };
    (0..duration_ms / FRAME_MS).map(render_frame).collect()
}

fn get_max_step_cm(positions: &[Point]) -> i64 {
    positions.windows(2).map(|pair| pair[0].distance_cm(pair[1])).max().unwrap()
}

#[test]
fn stop_overshoots_by_at_most_30_cm_at_200_ms_round_trip() {
    for_each_seed(20, |seed| {
        let mut sim = Simulation::new(SimSetup { seed, ..SimSetup::default() });
        let ada = sim.open_guest("Ada");
        let bo = sim.open_guest("Bo");
        for (tab, x) in [(ada, 60.0), (bo, 60.0 + sim.rng.f64().powi(2) * 25.0)] {
            sim[tab].configure_network(|network| {
                network.delay_ms = 90;
                network.jitter_ms = 20;
            });
            sim.wait_until_online(tab);
            sim[tab].click_at(x, 60.0);
        }
        sim.run_until_converged();
        for _ in 0..10 {
            let toward_ada = if sim[bo].get_location().1[0] > sim[ada].get_location().1[0] { -1 } else { 1 };
            let is_close = (sim[bo].get_location().1[0] - sim[ada].get_location().1[0]).abs() < 20.0;
            let direction = if is_close && sim.rng.bool() { -toward_ada } else { toward_ada };
            let walk_ms = sim.rng.i64(30..2500);
            let rest_ms = sim.rng.i64(700..1000);
            sim[bo].send_input(Input::Steer(direction, 0));
            record_positions(&mut sim, ada, bo, walk_ms);
            sim[bo].send_input(Input::STOP);
            let stop = sim[bo].own_entity().walk.destination();
            let get_overshoot_cm = |position: &Point| (position.x - stop.x) * i32::from(direction);
            let overshoot_cm =
                record_positions(&mut sim, ada, bo, rest_ms).iter().map(get_overshoot_cm).max().unwrap();
            assert!((0..=30).contains(&overshoot_cm), "overshot by {overshoot_cm} cm");
        }
    });
}

#[test]
fn interpolation_delay_adapts_to_the_latency_of_the_remote_player() {
    let mut sim = Simulation::with_open_map();
    let ada = sim.join_guest_at("Ada", 10.0, 10.0);
    let bo = sim.join_guest_at("Bo", 10.0, 11.0);
    let mut measure_delay_ms = |uplink_ms| {
        sim[bo].configure_network(|network| network.delay_ms = uplink_ms);
        let mut positions = Vec::new();
        for x in [11.0, 9.0].repeat(15) {
            sim[bo].click_at(x, 11.0);
            positions.extend(record_positions(&mut sim, ada, bo, 600));
        }
        assert!(get_max_step_cm(&positions) <= 20, "a jump of {} cm", get_max_step_cm(&positions));
        sim[ada].replica.view().get(sim[bo].own_entity().id).unwrap().delay_ms()
    };
    assert!((245..=300).contains(&measure_delay_ms(200)));
    assert!((55..=115).contains(&measure_delay_ms(10)));
}

#[test]
fn correction_is_smoothed_without_a_jump() {
    let mut sim = Simulation::with_open_map();
    let ada = sim.join_guest_at("Ada", 10.0, 10.0);
    sim[ada].stall_network(800);
    sim[ada].click_at(30.0, 10.0);
    let positions = record_positions(&mut sim, ada, ada, 2500);
    std::assert_matches!(sim[ada].events[..], [ReplicaEvent::Corrected { error_cm: 250..320, .. }]);
    assert!(get_max_step_cm(&positions) <= 9, "the correction moves faster than the walking speed");
    assert_eq!(positions.last().unwrap().metres(), sim[ada].get_location().1);
}

#[test]
fn every_click_reaches_its_target_at_600_ms_round_trip() {
    for_each_seed(20, |seed| {
        let mut sim = Simulation::new(SimSetup {
            seed,
            maps: crate::harness::maps::village_maps(),
            ..SimSetup::default()
        });
        let ada = sim.join_guest_at("Ada", 14.5, 8.5);
        sim[ada].configure_network(|network| {
            network.delay_ms = 250;
            network.jitter_ms = 100;
        });
        sim[ada].is_within_rewind_limit = false;
        let mut positions = Vec::new();
        for _ in 0..5 {
            for [x, y] in [[14.5, 10.5], [17.5, 7.5], [13.5, 7.5], [19.5, 9.5]] {
                let duration_ms = sim.rng.i64(100..900);
                sim[ada].click_at(x, y);
                positions.extend(record_positions(&mut sim, ada, ada, duration_ms));
            }
            positions.extend(record_positions(&mut sim, ada, ada, 6000));
            assert_eq!(sim[ada].get_location(), ("town", [19.5, 9.5]));
        }
        assert!(sim[ada].replica.stats().correction_count > 0);
        // A rendered position is never in a wall, so a correction across one jumps by its thickness.
        assert!(get_max_step_cm(&positions) <= 120, "a jump of {} cm", get_max_step_cm(&positions));
    });
}

#[test]
fn motion_is_identical_after_60_days_of_uptime_and_with_clock_skew() {
    let record_motion = |uptime_ms, skew_ms: i64| {
        let mut sim = Simulation::new(SimSetup { uptime_ms, ..SimSetup::default() });
        let ada = sim.open_guest("Ada");
        let bo = sim.open_guest("Bo");
        sim[ada].skew_ms = skew_ms;
        sim[bo].skew_ms = -skew_ms;
        sim.run_until_converged();
        sim[ada].click_at(60.0, 60.0);
        sim.walk_to(bo, 65.0, 60.0);
        sim[bo].click_at(51.3, 67.7);
        [record_positions(&mut sim, ada, bo, 2000), record_positions(&mut sim, bo, bo, 2000)]
    };
    assert_eq!(record_motion(SIXTY_DAYS_MS, 7 * SIXTY_DAYS_MS + 1), record_motion(0, 0));
}

#[test]
fn rapid_clicks_at_corners_and_into_an_enclosed_room_cross_no_wall() {
    let mut sim = Simulation::with_village();
    let ada = sim.join_guest_at("Ada", 14.5, 4.5);
    for _ in 0..400 {
        let corner = Point::new(sim.rng.i32(12..=17) * 100, sim.rng.i32(2..=8) * 100);
        let offset = Point::new(sim.rng.i32(-1..=0), sim.rng.i32(-1..=0));
        let wait_ms = sim.rng.i64(1..80);
        sim[ada].send_input(Input::MoveTo(corner + offset));
        sim.advance(wait_ms);
    }
    sim.walk_to(ada, 14.5, 2.7);
    let (map, [x, y]) = sim[ada].get_location();
    assert!(map == "town" && (x - 14.5).abs() < 0.5 && (4.0..5.0).contains(&y), "at {x}, {y}");
}

#[test]
fn held_key_continues_beyond_the_length_of_one_slide() {
    let mut sim = Simulation::with_open_map();
    let ada = sim.join_guest_at("Ada", 1.0, 10.0);
    sim[ada].send_input(Input::Steer(1, 0));
    sim.advance(20_000);
    assert_eq!(sim[ada].get_location().1, [101.0, 10.0]);
}
