//! Desync detection by digest, and recovery by snapshot.

use throng_share::protocol::{DIGEST_INTERVAL_MS, FAR_DELAY_MS, Notification, Request};
use throng_share::replica::{EntityDiff, ReplicaEvent};

use crate::harness::{ClientIndex, Simulation};

/// Drops the first notification to Ada that matches `filter` while Bo walks. Returns the reported difference.
fn drop_notification_and_resync(
    filter: fn(&Notification) -> bool,
    start_x: f64,
    target_x: f64,
) -> EntityDiff {
    let mut sim = Simulation::with_open_map();
    let ada = sim.join_guest_at("Ada", 10.0, 10.0);
    let bo = sim.join_guest_at("Bo", start_x, 10.0);
    sim[ada].drop_filter = Some(filter);
    sim[bo].click_at(target_x, 10.0);
    sim.wait_until(|sim| sim[ada].stream.has_dropped_notification);
    assert!(
        sim.wait_until(|sim| !list_resyncs(sim, ada).is_empty()) <= DIGEST_INTERVAL_MS + 2 * FAR_DELAY_MS
    );
    sim.run_until_converged();
    assert_eq!(sim[ada].replica.stats().desync_count, 1);
    let [diff] = list_resyncs(&sim, ada).concat().try_into().unwrap();
    assert_eq!(diff.id, sim[bo].own_entity().id);
    diff
}

fn list_resyncs(sim: &Simulation, tab: ClientIndex) -> Vec<Vec<EntityDiff>> {
    let to_diffs = |event: &ReplicaEvent| {
        if let ReplicaEvent::Resynced(diffs) = event { Some(diffs.clone()) } else { None }
    };
    sim[tab].events.iter().filter_map(to_diffs).collect()
}

#[test]
fn dropped_move_is_detected_and_reports_both_states() {
    let EntityDiff { client, server, .. } = drop_notification_and_resync(
        |notification| matches!(notification, Notification::Move { .. }),
        20.0,
        21.0,
    );
    assert_eq!([client, server].map(|entity| entity.unwrap().walk.destination().x), [2000, 2100]);
}

#[test]
fn dropped_leave_is_detected_and_the_stale_entity_is_removed() {
    let stale = drop_notification_and_resync(
        |notification| matches!(notification, Notification::Leave { .. }),
        45.0,
        60.0,
    );
    assert_eq!((&*stale.client.unwrap().name, stale.server), ("Bo", None));
}

#[test]
fn dropped_enter_is_detected_and_the_entity_is_added() {
    let missing = drop_notification_and_resync(
        |notification| matches!(notification, Notification::Enter { .. }),
        60.0,
        45.0,
    );
    assert_eq!((missing.client, &*missing.server.unwrap().name), (None, "Bo"));
}

#[test]
fn dropped_snapshot_is_requested_again() {
    let mut sim = Simulation::with_open_map();
    let ada = sim.join_guest_at("Ada", 10.0, 10.0);
    let bo = sim.join_guest_at("Bo", 20.0, 10.0);
    sim[ada].drop_filter = Some(|notification| matches!(notification, Notification::Move { .. }));
    sim[bo].click_at(21.0, 10.0);
    sim.wait_until(|sim| sim[ada].stream.has_dropped_notification);
    sim[ada].drop_filter = Some(|notification| matches!(notification, Notification::Snapshot { .. }));
    sim.run_until_converged();
    assert_eq!((list_resyncs(&sim, ada).len(), sim[ada].replica.stats().desync_count), (1, 1));
}

#[test]
fn snapshots_are_limited_to_one_per_digest_interval() {
    let mut sim = Simulation::with_open_map();
    let ada = sim.join_guest("Ada");
    for _ in 0..90 {
        sim[ada].forge_request(&Request::Resync {});
        sim.advance(100);
    }
    let snapshots = sim[ada]
        .stream
        .log
        .iter()
        .filter(|(_, notification)| matches!(notification, Notification::Snapshot { .. }));
    assert!((3..=4).contains(&snapshots.count()));
    assert!(list_resyncs(&sim, ada).is_empty(), "a snapshot that changes nothing must not count as a desync");
}
