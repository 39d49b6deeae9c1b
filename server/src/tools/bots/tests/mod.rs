//! Deterministic tests of the view check: on constructed views here, and on a real world's in `real_world`.

mod real_world;

use throng_share::protocol::{CharacterId, Entity, EntityId, EntityKind, Looks, WorldSettings};
use throng_share::replica::LocalMs;
use throng_share::walk::DEFAULT_SPEED;
use throng_share::{Point, Time, Walk};

use super::ground_truth::GroundTruth;

const NOW: LocalMs = 5000;
const LARGE_VIEW_CAP: usize = 2000;

fn build_walk(x_m: f64) -> Walk {
    Walk::new_stationary(Time(0), Point::from_metres(x_m, 0.0), DEFAULT_SPEED)
}

fn build_bot(index: usize, x_m: f64) -> Entity {
    let name = format!("bot{index}").into();
    let entity = Entity::new(EntityId(index as u32), name, EntityKind::Player, Looks(0), build_walk(x_m));
    Entity { character: Some(CharacterId(100 + index as i64)), ..entity }
}

/// Bot 0 is the observer, and stands at 0. The others have stood at `positions_m` since time 0.
fn build_ground_truth(view_cap: usize, positions_m: &[f64]) -> GroundTruth {
    let mut truth = GroundTruth::new(view_cap);
    for (index, &x_m) in [0.0].iter().chain(positions_m).enumerate() {
        truth.record_arrival(index, &build_bot(index, x_m), &"town".into(), 0);
    }
    truth
}

/// Verifies `view` at [`NOW`], then applies `later_events`.
fn count_desyncs(
    mut truth: GroundTruth,
    view: &[Entity],
    later_events: impl FnOnce(&mut GroundTruth),
) -> u64 {
    truth.verify_view(0, &view.iter().collect::<Vec<_>>(), WorldSettings::default(), Time(NOW), NOW);
    later_events(&mut truth);
    truth.take_stats(NOW + 9000).view_mismatch_count
}

#[test]
fn an_extra_entity_and_a_wrong_or_stale_walk_are_counted_whether_or_not_the_view_is_full() {
    for view_cap in [1, LARGE_VIEW_CAP] {
        let count_mismatches = |x_m, viewed_x_m, earlier_events: &dyn Fn(&mut GroundTruth)| {
            let mut truth = build_ground_truth(view_cap, &[x_m]);
            earlier_events(&mut truth);
            count_desyncs(truth, &[build_bot(1, viewed_x_m)], |_| {})
        };
        assert_eq!(count_mismatches(45.0, 45.0, &|_| {}), 0);
        assert_eq!(count_mismatches(45.01, 45.01, &|_| {}), 1);
        assert_eq!(count_mismatches(5.0, 6.0, &|_| {}), 1);
        for (age_ms, expected) in [(599, 0), (601, 1)] {
            let time = NOW - age_ms;
            assert_eq!(count_mismatches(5.0, 5.0, &|truth| _ = truth.record_departure(1, time)), expected);
            assert_eq!(
                count_mismatches(5.0, 5.0, &|truth| truth.record_disconnect(1, String::new(), time)),
                expected
            );
            assert_eq!(
                count_mismatches(5.0, 5.0, &|truth| truth.record_walk(1, &build_walk(6.0), time)),
                expected
            );
            let enter_inn =
                |truth: &mut GroundTruth| truth.record_arrival(1, &build_bot(1, 5.0), &"inn".into(), time);
            assert_eq!(count_mismatches(5.0, 5.0, &enter_inn), expected);
        }
    }
}

#[test]
fn a_missing_entity_is_counted() {
    for (x_m, expected) in [(39.0, 1), (39.01, 0)] {
        assert_eq!(count_desyncs(build_ground_truth(LARGE_VIEW_CAP, &[x_m]), &[], |_| {}), expected);
    }
}

#[test]
fn a_teleported_entity_has_600_ms_to_enter_views_again() {
    for (age_ms, expected) in [(599, 0), (600, 1)] {
        let mut truth = build_ground_truth(LARGE_VIEW_CAP, &[5.0]);
        truth.record_teleport(1, &build_walk(6.0), NOW - age_ms);
        assert_eq!(count_desyncs(truth, &[], |_| {}), expected);
    }
}

#[test]
fn a_full_view_must_contain_the_nearest_entities() {
    for (x_m, expected) in [(23.99, 1), (24.0, 0), (35.0, 0)] {
        let truth = build_ground_truth(1, &[30.0, x_m]);
        assert_eq!(count_desyncs(truth, &[build_bot(1, 30.0)], |_| {}), expected, "entity at {x_m} m");
    }
}

#[test]
fn a_view_that_was_full_has_600_ms_to_refill() {
    for (age_ms, expected) in [(599, 0), (600, 1)] {
        let mut truth = build_ground_truth(10, &[5.0]);
        truth.record_view_size(0, 10, 0);
        truth.record_view_size(0, 0, NOW - age_ms);
        assert_eq!(count_desyncs(truth, &[], |_| {}), expected);
    }
}

#[test]
fn an_observer_may_learn_of_a_portal_a_disconnect_or_a_correction_before_the_bot_does() {
    let count_mismatches = |view: &[Entity], later_events: &dyn Fn(&mut GroundTruth)| {
        count_desyncs(build_ground_truth(LARGE_VIEW_CAP, &[5.0]), view, later_events)
    };
    let moved = [build_bot(1, 6.0)];
    for (delay_ms, expected) in [(600, 0), (601, 1)] {
        let time = NOW + delay_ms;
        let enter_inn =
            |truth: &mut GroundTruth| truth.record_arrival(1, &build_bot(1, 5.0), &"inn".into(), time);
        assert_eq!(count_mismatches(&[], &enter_inn), expected);
        assert_eq!(count_mismatches(&[], &|truth| truth.record_disconnect(1, String::new(), time)), expected);
        assert_eq!(count_mismatches(&moved, &|truth| truth.record_walk(1, &build_walk(6.0), time)), expected);

        // Neither a portal nor another walk explains a wrong walk.
        assert_eq!(count_mismatches(&moved, &enter_inn), 1);
        assert_eq!(count_mismatches(&moved, &|truth| truth.record_walk(1, &build_walk(7.0), time)), 1);
    }
}

#[test]
fn a_bot_is_identified_by_character_and_not_by_name_or_entity_id() {
    let renamed = Entity { id: EntityId(9), name: "bot1 2".into(), ..build_bot(1, 5.0) };
    let other_player = Entity { character: Some(CharacterId(7)), ..build_bot(1, 20.0) };
    let count_mismatches =
        |view: &[Entity]| count_desyncs(build_ground_truth(LARGE_VIEW_CAP, &[5.0]), view, |_| {});
    assert_eq!(count_mismatches(&[renamed, other_player.clone()]), 0);
    assert_eq!(count_mismatches(&[Entity { walk: build_walk(5.0), ..other_player }]), 1);
}
