//! One cluster situation per test.

use throng_server::cluster::{ClaimRequest, apply_claims, open_fenced_store, save_orphans};
use throng_server::store::{StoreRequest, StoreResponse};
use throng_server::world::WorldId;
use throng_share::protocol::{DisconnectReason, LoginIntent, Notice};
use throng_share::replica::{ConnectionStatus, Input, ReplicaEvent};

use super::harness::{
    BLOCK_COMMAND, BLOCK_DURATION_MS, ClusterSetup, ClusterSimulation, DatabaseFault, LEASE_MS,
};
use crate::harness::{ClientIndex, SimSetup, maps};

/// The client's round trip of 40 ms, the wait for the next tick, and the gateway's wait of 25 ms for a late map.
const MAX_ACK_DELAY_MS: i64 = 115;

fn count_pending_commands(sim: &ClusterSimulation, client: ClientIndex) -> usize {
    sim[client].replica.local_player().unwrap().pending_command_count()
}

fn is_closed_with(sim: &ClusterSimulation, client: ClientIndex, reason: DisconnectReason) -> bool {
    *sim[client].replica.status() == ConnectionStatus::Closed(reason.into())
}

/// Starts a cluster with one player, who has been walking along the x axis for 2 s.
fn start_with_walking_player() -> (ClusterSimulation, ClientIndex) {
    let mut sim = ClusterSimulation::start(ClusterSetup::default());
    let ada = sim.join_guest_at("Ada", 0, 1.5, 1.5);
    sim[ada].click_at(100.5, 1.5);
    sim.advance(2000);
    (sim, ada)
}

fn get_x(sim: &ClusterSimulation, client: ClientIndex) -> f64 {
    let (_, [x, _]) = sim[client].get_location();
    x
}

#[test]
fn a_hook_that_blocks_one_map_does_not_delay_another_map_on_the_same_node() {
    let node = SimSetup { maps: maps::lobby_and_cave("lobby.tmx"), ..SimSetup::default() };
    let mut sim = ClusterSimulation::start(ClusterSetup { gateway_count: 1, world_node_count: 1, node });
    let cave_player = sim.join_guest_at("Ada", 0, 7.5, 7.5);
    let lobby_player = sim.join_guest_at("Bo", 0, 1.5, 1.5);
    assert_eq!(sim[cave_player].get_location().0, "cave");

    let end = sim.now() + BLOCK_DURATION_MS - MAX_ACK_DELAY_MS;
    sim[cave_player].send_chat(BLOCK_COMMAND);
    sim.advance(100);
    sim[cave_player].click_at(6.5, 1.5);
    for x in [2.5, 1.5].into_iter().cycle() {
        sim[lobby_player].click_at(x, 1.5);
        let delay_ms = sim.wait_until(|sim| count_pending_commands(sim, lobby_player) == 0);
        assert!(delay_ms <= MAX_ACK_DELAY_MS, "the acknowledgement took {delay_ms} ms");
        if sim.now() >= end {
            break;
        }
    }
    assert_eq!(count_pending_commands(&sim, cave_player), 1, "the cave's step has not blocked");
    sim.run_until_converged();
    assert!(!sim[lobby_player].events.contains(&ReplicaEvent::MapJoined), "the lobby's link was reset");
}

#[test]
fn a_world_node_saves_the_players_of_a_killed_gateway() {
    let (mut sim, ada) = start_with_walking_player();
    let x_at_crash = get_x(&sim, ada);
    sim.machines[0].kill_process();
    sim.run_until_converged();
    // The gateway saves a moving player only every 5 s, and the walk continues until the link times out.
    assert!(get_x(&sim, ada) > x_at_crash, "Ada is back at {}, from {x_at_crash}", get_x(&sim, ada));
}

#[test]
fn a_stopped_world_node_reports_exact_positions_and_a_spare_takes_over_within_two_renewals() {
    let (mut sim, ada) = start_with_walking_player();
    let x_at_stop = get_x(&sim, ada);
    let owner = sim.find_owner(WorldId::START).unwrap();
    sim.machines[owner].stop_process();
    let elapsed_ms = sim.wait_until(|sim| sim[ada].events.contains(&ReplicaEvent::MapJoined));
    assert!(elapsed_ms < LEASE_MS / 4 + 200, "Ada rejoined after {elapsed_ms} ms");
    assert!(!sim.machines[owner].is_running());
    assert!((get_x(&sim, ada) - x_at_stop).abs() < 0.5, "Ada is at {}, from {x_at_stop}", get_x(&sim, ada));
    assert_eq!(sim[ada].close_reasons, []);
}

#[test]
fn a_paused_owner_is_replaced_after_its_lease_and_rejoins_as_a_spare() {
    let (mut sim, ada) = start_with_walking_player();
    let owner = sim.find_owner(WorldId::START).unwrap();
    sim.machines[owner].pause_process(2 * LEASE_MS);
    let elapsed_ms = sim.wait_until(|sim| sim[ada].events.contains(&ReplicaEvent::MapJoined));
    assert!((LEASE_MS * 7 / 8..LEASE_MS * 3 / 2).contains(&elapsed_ms), "Ada rejoined after {elapsed_ms} ms");
    sim.run_until_converged();
    assert_eq!(sim.machines[owner].lost_lease_count, 1);
    assert_ne!(sim.find_owner(WorldId::START), Some(owner));
    assert_eq!(sim[ada].close_reasons, []);
}

#[test]
fn a_paused_gateway_cannot_overwrite_the_save_of_a_later_session() {
    let (mut sim, ada) = start_with_walking_player();
    sim.machines[0].pause_process(3 * LEASE_MS);
    let second = sim.open_client_as(ada, LoginIntent::TakeOver, Some(1));
    sim.wait_until(|sim| sim[second].replica.is_online());
    let x = get_x(&sim, second);
    sim[second].click_at(x, 3.5);
    sim.wait_until(|sim| sim.machines[0].lost_lease_count == 1);
    sim.run_until_converged();
    assert!(is_closed_with(&sim, ada, DisconnectReason::Replaced));
    assert_eq!(sim[second].get_location().1, [x, 3.5]);
}

#[test]
fn a_node_cannot_write_once_its_lease_is_revoked() {
    let mut sim = ClusterSimulation::start(ClusterSetup::default());
    let node_id = sim.machines[0].node_id().unwrap();
    let mut store = open_fenced_store(sim.database.open_connection(), node_id);
    let mut connection = sim.database.open_connection();
    let mut try_writes = || {
        let responses = store.execute_batch(vec![StoreRequest::Save(Default::default())]);
        let request = ClaimRequest { claims: Vec::new(), releases: Vec::new() };
        [
            matches!(responses[..], [StoreResponse::Saved { succeeded: true }]),
            connection.with_transaction(|db| apply_claims(db, node_id, &request, None)).is_ok(),
            connection.with_transaction(|db| save_orphans(db, node_id, &[])).is_ok(),
        ]
    };
    assert_eq!(try_writes(), [true; 3]);
    sim.machines[0].pause_process(2 * LEASE_MS);
    sim.wait_until(|sim| !sim.database.list_nodes().contains(&node_id));
    assert_eq!(try_writes(), [false; 3]);
}

#[test]
fn a_claim_is_released_after_the_player_has_left() {
    let mut sim = ClusterSimulation::start(ClusterSetup::default());
    let ada = sim.join_guest_at("Ada", 0, 1.5, 1.5);
    assert_eq!(sim.database.list_claims().len(), 1);
    sim[ada].close_tab();
    sim.run_until_converged();
    assert_eq!(sim.database.list_claims().len(), 0);
}

#[test]
fn a_database_outage_longer_than_the_lease_revokes_no_lease() {
    let (mut sim, ada) = start_with_walking_player();
    for fault in [Some(DatabaseFault::Unreachable), None] {
        for machine in &sim.machines {
            machine.set_database_fault(fault);
        }
        sim.advance(2 * LEASE_MS);
        assert_eq!(sim.find_owner(WorldId::START).is_some(), fault.is_none());
    }
    sim.run_until_converged();
    assert!(sim.machines.iter().all(|machine| machine.lost_lease_count == 0));
    assert_eq!(sim[ada].close_reasons, []);
}

#[test]
fn the_gateway_that_holds_a_character_decides_on_a_login_at_another() {
    let mut sim = ClusterSimulation::start(ClusterSetup::default());
    let ada = sim.join_guest_at("Ada", 0, 1.5, 1.5);
    let if_free = sim.open_client_as(ada, LoginIntent::IfFree, Some(1));
    sim.run_until_converged();
    assert!(is_closed_with(&sim, if_free, DisconnectReason::InUse));

    let take_over = sim.open_client_as(ada, LoginIntent::TakeOver, Some(1));
    sim.run_until_converged();
    assert!(is_closed_with(&sim, ada, DisconnectReason::Replaced));
    assert_eq!(sim[take_over].get_location().1, [1.5, 1.5]);
}

#[test]
fn a_whisper_reaches_another_gateway_and_is_unconfirmed_if_that_does_not_respond() {
    let mut sim = ClusterSimulation::start(ClusterSetup::default());
    let ada = sim.join_guest_at("Ada", 0, 1.5, 1.5);
    let bo = sim.join_guest_at("Bo", 1, 2.5, 1.5);
    let count_whispers = |sim: &ClusterSimulation| {
        sim[bo].events.iter().filter(|event| matches!(event, ReplicaEvent::Whisper { .. })).count()
    };
    let whisper = Input::Whisper { to: "Bo".into(), text: "hello".into() };
    sim[ada].send_input(whisper.clone());
    sim.wait_until(|sim| count_whispers(sim) == 1);

    sim.machines[1].pause_process(2500);
    sim[ada].send_input(whisper);
    sim.advance(2500);
    sim.run_until_converged();
    assert_eq!(sim[ada].list_notices(), [Notice::ChatUnconfirmed]);
    assert_eq!(count_whispers(&sim), 1, "a stale request was executed after the pause");
}

#[test]
fn a_tab_reconnects_after_a_late_eviction_by_its_own_earlier_login() {
    let mut sim = ClusterSimulation::start(ClusterSetup::default());
    let ada = sim.join_guest_at("Ada", 0, 1.5, 1.5);
    // Gateway 1 asks gateway 0 to evict Ada. Before that request arrives, she has reconnected to gateway 0.
    sim.network.lock_state().stalled_until = i64::MAX;
    sim.preferred_gateways[ada] = Some(1);
    sim[ada].lose_socket(DisconnectReason::Lost.into());
    sim.wait_until(|sim| sim.machines[1].metrics.connections.get() == 1);
    sim.advance(300);
    sim.machines[1].kill_process();
    sim.wait_until(|sim| sim[ada].events.iter().any(|event| matches!(event, ReplicaEvent::LoggedIn { .. })));
    sim[ada].close_reasons.clear();
    sim.network.lock_state().stalled_until = 0;
    sim.run_until_converged();
    assert_eq!(sim[ada].close_reasons, [DisconnectReason::Lost]);
    assert!(sim[ada].replica.is_online());
}
