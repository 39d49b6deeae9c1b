//! Reloads in a cluster: all nodes get the new maps or none does, whatever fails.

use throng_server::world::WorldId;
use throng_share::replica::ReplicaEvent;

use super::harness::{ClusterSetup, ClusterSimulation, DatabaseFault, LEASE_MS};
use crate::harness::{ClientIndex, SimSetup};
use crate::reload::venue::{ANNEX_PORTAL, Venue};

const FIRST_WORLD_NODE: usize = 2;
const WALL_COLUMN: u32 = 20;

/// Starts with one player on each of the two gateways.
fn start_with(venue: Venue) -> (ClusterSimulation, [ClientIndex; 2]) {
    let node = SimSetup { maps: venue.load_maps(), ..SimSetup::default() };
    let mut sim = ClusterSimulation::start(ClusterSetup { node, ..ClusterSetup::default() });
    let clients = [sim.join_guest_at("Ada", 0, 3.5, 3.5), sim.join_guest_at("Bo", 1, 5.5, 3.5)];
    (sim, clients)
}

/// Like [`start_with`], after which a wall has been added to the files.
fn start_with_edited_files() -> (ClusterSimulation, [ClientIndex; 2]) {
    let (mut sim, clients) = start_with(Venue::EMPTY);
    sim.write_map_files(Venue::EMPTY.with_wall(WALL_COLUMN).load_maps());
    (sim, clients)
}

/// For each machine, whether it is serving and its lobby has the wall.
fn list_wall_states(sim: &ClusterSimulation) -> Vec<Option<bool>> {
    let map_sets = sim.machines.iter().map(|machine| machine.get_maps());
    map_sets.map(|maps| Some(maps?.entries()[0].map.terrain.is_solid(WALL_COLUMN as i32, 0))).collect()
}

/// Also asserts that nobody has been disconnected.
#[track_caller]
fn converge_with_wall(sim: &mut ClusterSimulation, expects_wall: bool) {
    sim.run_until_converged();
    assert_eq!(list_wall_states(sim), [Some(expects_wall); 4]);
    for client in &sim.clients {
        let terrain = client.replica.local_player().unwrap().navigator().terrain();
        assert_eq!(terrain.is_solid(WALL_COLUMN as i32, 0), expects_wall);
        assert_eq!(client.close_reasons, []);
    }
}

/// Pauses the machine `index` after its vote and before the commit.
fn pause_after_vote(sim: &mut ClusterSimulation, index: usize, duration_ms: i64) {
    sim.machines[0].request_reload();
    sim.machines[0].pause_process(600);
    sim.advance(500);
    sim.machines[index].pause_process(duration_ms);
    sim.wait_until(|sim| list_wall_states(sim)[0] == Some(true));
    assert_eq!(list_wall_states(sim)[index], Some(false));
}

#[test]
fn a_reload_on_any_node_reaches_all_nodes_while_players_walk() {
    for requester in 0..4 {
        let (mut sim, [walker, bystander]) = start_with_edited_files();
        sim[walker].click_at(38.5, 3.5);
        assert_eq!(sim.reload_maps(requester), Ok(()));
        assert_eq!(list_wall_states(&sim), [Some(true); 4]);
        converge_with_wall(&mut sim, true);
        assert!((19.0..20.0).contains(&sim[walker].get_location().1[0]));
        assert_eq!(sim[bystander].get_location().1, [5.5, 3.5]);
        assert!(!sim[bystander].events.contains(&ReplicaEvent::MapJoined), "the link was reset");
    }
}

#[test]
fn an_error_or_different_files_on_one_node_change_no_node_and_name_that_node() {
    let (mut sim, _) = start_with(Venue::EMPTY);
    let old_files = sim.machines[3].map_files.clone();
    let label = format!("node {}", sim.machines[3].node_id().unwrap().0);
    sim.write_map_files(Venue::EMPTY.with_wall(WALL_COLUMN).load_maps());
    let new_files = std::mem::replace(&mut sim.machines[3].map_files, Err("lobby.tmx: truncated".into()));
    let error = sim.reload_maps(0).unwrap_err();
    assert!(error.starts_with(&format!("{label}: lobby.tmx: truncated")), "{error}");
    converge_with_wall(&mut sim, false);

    let expected = format!("the current maps {} on {label}", old_files.as_ref().unwrap().fingerprint());
    sim.machines[3].map_files = old_files;
    let error = sim.reload_maps(1).unwrap_err();
    assert!(error.contains(&expected), "{error}");
    converge_with_wall(&mut sim, false);

    sim.machines[3].map_files = new_files;
    assert_eq!(sim.reload_maps(1), Ok(()));
    converge_with_wall(&mut sim, true);
}

#[test]
fn concurrent_reloads_all_succeed() {
    let (mut sim, _) = start_with_edited_files();
    for index in 0..4 {
        sim.machines[index].request_reload();
        sim.advance(150);
    }
    sim.wait_until(|sim| sim.machines.iter().all(|machine| machine.get_reload_result() == Some(Ok(()))));
    converge_with_wall(&mut sim, true);
}

#[test]
fn an_added_map_gets_an_owner_and_a_removed_one_loses_it() {
    let (mut sim, [ada, _]) = start_with(Venue::EMPTY);
    let cave = WorldId::from_map_name("cave");
    for _ in 0..2 {
        sim.write_map_files(Venue::WITH_CAVE.load_maps());
        assert_eq!(sim.reload_maps(1), Ok(()));
        sim[ada].click_at(ANNEX_PORTAL[0], ANNEX_PORTAL[1]);
        sim.run_until_converged();
        assert_eq!(sim[ada].get_location().0, "cave");

        sim.write_map_files(Venue::EMPTY.load_maps());
        assert_eq!(sim.reload_maps(1), Ok(()));
        converge_with_wall(&mut sim, false);
        assert_eq!(sim[ada].get_location().0, "lobby");
        assert_eq!(sim.find_owner(cave), None);
    }
}

#[test]
fn a_node_that_starts_after_a_reload_needs_the_new_files_and_agrees_on_world_ids() {
    let (mut sim, [ada, _]) = start_with(Venue { annex: Some("attic"), ..Venue::EMPTY });
    let old_files = sim.machines[0].map_files.clone();
    sim.write_map_files(Venue::WITH_CAVE.load_maps());
    assert_eq!(sim.reload_maps(0), Ok(()));
    for machine in &mut sim.machines[FIRST_WORLD_NODE..] {
        machine.kill_process();
        machine.start_process();
    }
    sim.machines[3].map_files = old_files;
    sim.run_until_converged();
    assert_eq!(list_wall_states(&sim), [Some(false), Some(false), Some(false), None]);

    sim[ada].click_at(ANNEX_PORTAL[0], ANNEX_PORTAL[1]);
    sim.run_until_converged();
    assert_eq!(sim[ada].get_location().0, "cave");
}

#[test]
fn a_node_that_misses_the_commit_catches_up_with_or_without_its_lease() {
    for (pause_ms, expected_lost_count) in [(1000, 0), (2 * LEASE_MS, 1)] {
        let (mut sim, [ada, _]) = start_with_edited_files();
        let owner = sim.find_owner(WorldId::START).unwrap();
        pause_after_vote(&mut sim, owner, pause_ms);
        sim.wait_until(|sim| list_wall_states(sim)[owner] == Some(true));
        converge_with_wall(&mut sim, true);
        assert_eq!(sim.machines[0].get_reload_result(), Some(Ok(())));
        assert_eq!(sim.machines[owner].lost_lease_count, expected_lost_count);
        assert_eq!(sim[ada].get_location().1, [3.5, 3.5]);
    }
}

#[test]
fn a_reload_waits_for_the_revocation_of_a_crashed_node() {
    let (mut sim, _) = start_with_edited_files();
    sim.machines[3].kill_process();
    assert_eq!(sim.reload_maps(0), Ok(()));
    sim.machines[3].start_process();
    converge_with_wall(&mut sim, true);
}

#[test]
fn a_requester_that_crashes_before_the_commit_blocks_no_later_reload() {
    let (mut sim, _) = start_with_edited_files();
    sim.machines[3].request_reload();
    sim.machines[3].kill_process();
    sim.run_until_converged();
    assert_eq!(list_wall_states(&sim), [Some(false), Some(false), Some(false), None]);
    assert_eq!(sim.reload_maps(0), Ok(()));
}

#[test]
fn a_lost_commit_acknowledgement_still_reloads_all_nodes() {
    let (mut sim, _) = start_with_edited_files();
    sim.machines[3].request_reload();
    sim.machines[3].set_database_fault(Some(DatabaseFault::CommitAckLost));
    sim.wait_until(|sim| list_wall_states(sim) == [Some(true); 4]);
    sim.machines[3].set_database_fault(None);
    converge_with_wall(&mut sim, true);
    assert_eq!(sim.machines[3].get_reload_result(), Some(Ok(())));
}

#[test]
fn players_whose_links_are_down_during_a_reload_get_the_new_map_at_their_positions() {
    let (mut sim, clients) = start_with_edited_files();
    sim.network.lock_state().faults.loss_rate = 1.0;
    assert_eq!(sim.reload_maps(0), Ok(()));
    sim.network.lock_state().faults.loss_rate = 0.0;
    converge_with_wall(&mut sim, true);
    assert_eq!(clients.map(|client| sim[client].get_location().1), [[3.5, 3.5], [5.5, 3.5]]);
}

#[test]
fn a_node_stops_serving_if_the_database_has_maps_that_it_has_not_loaded() {
    let (mut sim, _) = start_with(Venue::EMPTY);
    let node_id = sim.machines[3].node_id().unwrap();
    let update = format!("UPDATE node_maps SET committed = 'unknown' WHERE node = {}", node_id.0);
    sim.database.open_connection().batch_execute(&update).unwrap();
    sim.wait_until(|sim| sim.machines[3].lost_lease_count == 1);
    converge_with_wall(&mut sim, false);
}
