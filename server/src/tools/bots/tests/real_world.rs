//! The view check against a real [`World`] on a simulated clock, where no mismatch can be caused by load.

use std::collections::VecDeque;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use throng_share::protocol::{
    CharacterId, Entity, EntityId, FAR_DELAY_MS, Looks, MoveCommand, Notification, WorldSettings,
};
use throng_share::units::TICK_MS;
use throng_share::{Path, Point, Time, Walk};

use crate::maps::{FilePosition, Maps};
use crate::tools::bots::ground_truth::GroundTruth;
use crate::tools::bots::summary::BotStats;
use crate::world::{CommandKind, EntitySet, SpawnTarget, World, WorldCommand, WorldEvent};

const BOT_COUNT: usize = 192;
const OBSERVER_COUNT: usize = 64;
const TICK_COUNT: i64 = 300;
const TICKS_PER_CLICK: u32 = 40;

type ObserverView = FxHashMap<EntityId, Entity>;

fn apply_notification(view: &mut ObserverView, notification: &Notification) {
    match notification {
        Notification::Enter { entity } => _ = view.insert(entity.id, entity.clone()),
        Notification::Leave { id } => _ = view.remove(id),
        Notification::Move { id, after_ms, steps } => {
            let walk = &mut view.get_mut(id).unwrap().walk;
            *walk = walk.continue_with_steps(walk.start_time() + *after_ms, steps);
        }
        Notification::Stop { id, after_ms, at } => {
            let walk = &mut view.get_mut(id).unwrap().walk;
            *walk = Walk::new_stationary(walk.start_time() + *after_ms, *at, walk.speed());
        }
        _ => {}
    }
}

/// Bots roam a square, and every notification takes [`FAR_DELAY_MS`] to arrive. Bots join in index order, so
/// a bot's index is also its character id and its entity id. At `departure_tick` half of them leave.
fn simulate_bots(side_m: u16, view_cap: usize, departure_tick: Option<i64>) -> BotStats {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut world = World::new(Arc::new(Maps::open_terrain(side_m).into_start_map()), view_cap, 1);
    let mut truth = GroundTruth::new(view_cap);
    let mut views = vec![ObserverView::default(); OBSERVER_COUNT];
    let mut in_flight: VecDeque<(Time, EntitySet, Notification)> = VecDeque::new();
    for tick in 1..=TICK_COUNT {
        let now = Time(tick * TICK_MS);
        let mut commands = Vec::new();
        let has_crowd_left = departure_tick.is_some_and(|departure_tick| tick > departure_tick);
        let online_count = if has_crowd_left { BOT_COUNT / 2 } else { BOT_COUNT };
        for bot_index in 0..online_count {
            let side_cm = i32::from(side_m) * 100;
            let position = Point::new(rng.i32(0..side_cm), rng.i32(0..side_cm));
            let kind = if tick == 1 {
                let arrival =
                    SpawnTarget::SavedPosition(FilePosition::from_point(position, Point::default()));
                CommandKind::Join {
                    name: "bot".into(),
                    looks: Looks(0),
                    epoch: 0,
                    spawn_target: arrival,
                    data: None,
                }
            } else if departure_tick == Some(tick) && bot_index >= BOT_COUNT / 2 {
                truth.record_departure(bot_index, now.0);
                CommandKind::Leave
            } else if rng.u32(..TICKS_PER_CLICK) == 0 {
                let waypoints = Path([position].into_iter().collect());
                CommandKind::Move {
                    command: MoveCommand { epoch: 0, sequence: 0, time: now, waypoints },
                    received: now,
                }
            } else {
                continue;
            };
            commands.push(WorldCommand { character: CharacterId(bot_index as i64), kind });
        }

        for event in world.step(now, commands) {
            if let WorldEvent::Notify(targets, notification) = event {
                in_flight.push_back((now + FAR_DELAY_MS, targets, notification));
            }
        }
        for (_, entity) in world.iter_entities() {
            if tick == 1 {
                truth.record_arrival(entity.id.index(), entity, &world.map().to_info().name, now.0);
            }
            truth.record_walk(entity.id.index(), &entity.walk, now.0);
        }

        while let Some((_, targets, notification)) =
            in_flight.pop_front_if(|(arrival_time, ..)| *arrival_time <= now)
        {
            for observer in targets.iter().map(EntityId::index).filter(|&index| index < OBSERVER_COUNT) {
                apply_notification(&mut views[observer], &notification);
            }
        }
        for (observer, view) in views.iter().enumerate() {
            truth.verify_view(
                observer,
                &view.values().collect::<Vec<_>>(),
                WorldSettings::default(),
                now,
                now.0,
            );
        }
    }
    truth.take_stats(i64::MAX)
}

fn get_full_view_fraction(stats: &BotStats, view_cap: usize) -> f64 {
    stats.view_sizes.iter().filter(|&&size| size == view_cap).count() as f64 / stats.view_sizes.len() as f64
}

#[test]
fn a_full_view_drops_members_beyond_the_leave_distance_in_time() {
    for view_cap in [20, 80] {
        let stats = simulate_bots(100, view_cap, None);
        assert!(get_full_view_fraction(&stats, view_cap) > 0.3, "view_cap {view_cap} is rarely reached");
        assert_eq!(stats.view_mismatch_count, 0, "view_cap {view_cap}");
    }
}

#[test]
fn a_full_view_is_refilled_in_time_after_a_crowd_leaves() {
    // The tick after the observers' once-a-second refresh.
    let stats = simulate_bots(25, 80, Some(101));
    assert!(get_full_view_fraction(&stats, 80) > 0.9);
    assert_eq!(stats.view_mismatch_count, 0);
}
