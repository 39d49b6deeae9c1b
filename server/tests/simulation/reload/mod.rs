//! Reloads in one process, while players walk, join and use portals.

pub mod venue;

use throng_server::agent::AdminRequest;
use throng_server::world::WorldId;
use throng_share::replica::ReplicaEvent;

use self::venue::{ANNEX_PORTAL, Venue};
use crate::harness::{ClientIndex, SimSetup, Simulation, maps};

fn start_with(venue: Venue) -> Simulation {
    Simulation::new(SimSetup { maps: venue.load_maps(), ..SimSetup::default() })
}

fn join_annex(sim: &mut Simulation, name: &str) -> ClientIndex {
    let [x, y] = ANNEX_PORTAL;
    let client = sim.join_guest_at(name, x, y);
    sim.walk_to(client, 4.5, 4.5);
    sim[client].clear_logs();
    client
}

/// Convergence includes that each position is saved.
#[track_caller]
fn reload_and_converge(sim: &mut Simulation, venue: Venue) {
    let completion = sim.server.reload_maps(venue.load_maps());
    sim.wait_until(|_| completion.is_complete());
    sim.run_until_converged();
    assert!(sim.clients.iter().all(|client| client.close_reasons.is_empty()));
}

#[test]
fn a_new_wall_stops_a_walk_and_moves_only_the_player_who_stands_in_it() {
    let mut sim = start_with(Venue::EMPTY);
    let bystander = sim.join_guest_at("Ada", 30.5, 2.5);
    let displaced = sim.join_guest_at("Bo", 20.5, 3.5);
    let walker = sim.join_guest_at("Cy", 1.5, 1.5);
    sim[walker].click_at(38.5, 1.5);
    sim.advance(500);
    reload_and_converge(&mut sim, Venue::EMPTY.with_wall(20));

    assert_eq!(sim[bystander].get_location().1, [30.5, 2.5]);
    assert!([[19.5, 3.5], [21.5, 3.5]].contains(&sim[displaced].get_location().1));
    assert!((19.0..20.0).contains(&sim[walker].get_location().1[0]));
    for client in &sim.clients {
        assert!(client.events.contains(&ReplicaEvent::MapReloaded));
        assert!(!client.events.contains(&ReplicaEvent::MapJoined));
    }
}

#[test]
fn the_players_of_an_unchanged_map_are_not_notified() {
    let mut sim = start_with(Venue::WITH_CAVE);
    let client = join_annex(&mut sim, "Ada");
    reload_and_converge(&mut sim, Venue::WITH_CAVE.with_wall(20));
    assert_eq!(sim[client].events, []);
}

#[test]
fn a_reload_completes_only_once_a_blocked_world_runs_its_new_map() {
    let mut sim = start_with(Venue::WITH_CAVE);
    let client = sim.join_guest_at("Ada", 3.5, 3.5);
    sim.server.blocked_world = Some(WorldId::START);
    sim.advance(100);
    let completion = sim.server.reload_maps(Venue::WITH_CAVE.with_wall(20).load_maps());
    sim.advance(1000);
    assert!(!completion.is_complete());

    sim.server.blocked_world = None;
    sim.wait_until(|_| completion.is_complete());
    assert!(sim.server.iter_entities().all(|(map, ..)| map.terrain.is_solid(20, 0)));
    sim.run_until_converged();
    assert_eq!(sim[client].get_location(), ("lobby", [3.5, 3.5]));
}

#[test]
fn a_removed_map_sends_its_players_to_the_start_map_and_an_added_one_is_reachable() {
    let mut sim = start_with(Venue::WITH_CAVE);
    let client = join_annex(&mut sim, "Ada");
    reload_and_converge(&mut sim, Venue { annex: Some("attic"), ..Venue::EMPTY });
    assert_eq!(sim[client].get_location().0, "lobby");

    sim.walk_to(client, ANNEX_PORTAL[0], ANNEX_PORTAL[1]);
    assert_eq!(sim[client].get_location().0, "attic");
    for (map, expected_count) in [("attic", 1), ("cave", 0), ("lobby", 0)] {
        let response = sim.server.send_admin_request(&AdminRequest::ListPositions { map: map.into() });
        assert_eq!(response.positions.len(), expected_count, "{map}");
    }
}

#[test]
fn a_map_can_be_added_again_at_any_time_after_its_removal() {
    for delay_ms in [0, 50, 100, 150] {
        let mut sim = start_with(Venue::WITH_CAVE);
        let client = join_annex(&mut sim, "Ada");
        sim.server.reload_maps(Venue::EMPTY.load_maps());
        sim.advance(delay_ms);
        reload_and_converge(&mut sim, Venue::WITH_CAVE);
        if delay_ms == 0 {
            assert_eq!(sim[client].get_location(), ("cave", [4.5, 4.5]));
        }
        let newcomer = join_annex(&mut sim, "Bo");
        assert_eq!(sim[newcomer].get_location(), ("cave", [4.5, 4.5]), "after {delay_ms} ms");
    }
}

#[test]
fn a_player_who_enters_a_portal_as_its_target_is_removed_ends_in_the_start_map() {
    for delay_ms in (0..1500).step_by(50) {
        let mut sim = start_with(Venue::WITH_CAVE);
        let client = sim.join_guest_at("Ada", 1.5, 4.5);
        sim[client].click_at(ANNEX_PORTAL[0], ANNEX_PORTAL[1]);
        sim.advance(delay_ms);
        reload_and_converge(&mut sim, Venue::EMPTY);
        assert_eq!(sim[client].get_location().0, "lobby", "after {delay_ms} ms");
    }
}

#[test]
fn a_player_who_is_joining_during_a_reload_gets_the_new_map() {
    for delay_ms in (0..500).step_by(50) {
        let mut sim = start_with(Venue::EMPTY);
        let client = sim.open_guest("Ada");
        sim.advance(delay_ms);
        reload_and_converge(&mut sim, Venue::EMPTY.with_wall(20));
        let terrain = sim[client].replica.local_player().unwrap().navigator().terrain();
        assert!(terrain.is_solid(20, 0), "after {delay_ms} ms");
    }
}

#[test]
fn a_position_follows_the_corner_of_an_infinite_map_through_a_reload_and_a_restart() {
    let mut sim = Simulation::new(SimSetup { maps: maps::infinite_map(0), ..SimSetup::default() });
    let client = sim.join_guest_at("Ada", 3.5, 4.5);
    sim.server.reload_maps(maps::infinite_map(-5));
    sim.run_until_converged();
    assert_eq!(sim[client].get_location().1, [8.5, 9.5]);

    sim.walk_to(client, 1.5, 2.5);
    sim.server.restart_process();
    sim.wait_until(|sim| !sim[client].close_reasons.is_empty());
    sim.run_until_converged();
    assert_eq!(sim[client].get_location().1, [1.5, 2.5]);
}

#[test]
fn no_previous_map_stays_in_memory_after_1000_reloads() {
    let mut sim = start_with(Venue::WITH_CAVE);
    sim.join_guest_at("Ada", 3.5, 3.5);
    let mut references = Vec::new();
    for index in 0..1000 {
        let maps = [Venue::EMPTY, Venue::WITH_CAVE][index % 2].with_wall(10 + index as u32 % 20).load_maps();
        references.extend(maps.iter().map(std::sync::Arc::downgrade));
        sim.server.reload_maps(maps);
        sim.advance(50);
    }
    sim.run_until_converged();
    assert_eq!(references.iter().filter(|reference| reference.strong_count() > 0).count(), 2);
}
