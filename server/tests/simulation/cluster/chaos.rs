//! Random inputs and cluster faults. The seed determines the whole run.

use throng_share::Point;
use throng_share::protocol::{DisconnectReason, LoginIntent};
use throng_share::replica::{Input, ReplicaEvent};

use super::harness::{
    BLOCK_COMMAND, ClusterSetup, ClusterSimulation, DatabaseFault, LEASE_MS, NetworkFaults,
};
use crate::chaos::for_each_seed;
use crate::harness::{ClientIndex, SimClient, SimSetup, maps};
use crate::reload::venue::Venue;

const FAULT_PHASE_MS: i64 = 20_000;
const MAX_CLIENT_COUNT: usize = 14;

#[test]
fn invariants_hold_and_the_cluster_converges_after_random_faults() {
    for_each_seed(16, |seed| drop(run_seed(seed)));
}

#[test]
fn all_nodes_converge_on_the_same_maps_after_random_reloads_and_faults() {
    for_each_seed(12, run_seed_with_reloads);
}

#[test]
fn a_seed_gives_the_same_run_every_time() {
    let summarize = |sim: ClusterSimulation| {
        let client_stats: Vec<_> = sim.clients.iter().map(|client| client.replica.stats()).collect();
        format!("{} {:?} {client_stats:?}", sim.now(), sim.database.list_characters())
    };
    for seed in 0..2 {
        assert_eq!(summarize(run_seed(seed)), summarize(run_seed(seed)));
    }
}

#[test]
fn random_runs_cover_lost_leases_link_resets_and_takeovers() {
    let sims: Vec<_> = (0..8).map(run_seed).collect();
    let machines = || sims.iter().flat_map(|sim| &sim.machines);
    let clients = || sims.iter().flat_map(|sim| &sim.clients);
    for role in [throng_server::config::Role::Gateway, throng_server::config::Role::World] {
        assert!(machines().any(|machine| machine.role == role && machine.lost_lease_count > 0), "{role:?}");
        assert!(machines().any(|machine| machine.role == role && machine.metrics.broken_links.get() > 0));
    }
    for reason in [DisconnectReason::Replaced, DisconnectReason::ShuttingDown] {
        assert!(clients().any(|client| client.close_reasons.contains(&reason)), "{reason:?}");
    }
    assert!(
        clients()
            .flat_map(|client| &client.events)
            .any(|event| matches!(event, ReplicaEvent::Whisper { .. }))
    );
    // Without a game, the first two clients are the idle ones.
    let mut idle_clients =
        sims.iter().filter(|sim| !sim.idle_characters.is_empty()).flat_map(|sim| &sim.clients[..2]);
    assert!(idle_clients.any(|client| client.close_reasons.contains(&DisconnectReason::Replaced)));
}

fn run_seed(seed: u64) -> ClusterSimulation {
    let mut rng = fastrand::Rng::with_seed(!seed);
    let has_game = seed % 4 == 3;
    let mut sim = ClusterSimulation::start(ClusterSetup {
        gateway_count: rng.usize(2..=3),
        world_node_count: rng.usize(1..=3),
        node: SimSetup {
            seed,
            maps: maps::village_maps(),
            view_cap: [3, 100][rng.usize(..2)],
            has_game,
            ..SimSetup::default()
        },
    });
    for _ in 0..rng.usize(4..9) {
        open_guest(&mut sim, &mut rng);
    }
    sim.run_until_converged();
    // These clients reconnect and are taken over like the others, but never move. A game could move them.
    let mut idle_clients: Vec<ClientIndex> = if has_game { Vec::new() } else { vec![0, 1] };
    let saved_positions = sim.database.list_characters();
    for &index in &idle_clients {
        let character = sim[index].own_entity().character.unwrap();
        sim.idle_characters.insert(character, saved_positions[&character].clone().unwrap());
    }

    let fault_rate = [0.03, 0.08, 0.2][rng.usize(..3)];
    let end = sim.now() + FAULT_PHASE_MS;
    while sim.now() < end {
        sim.advance(rng.i64(0..100));
        let index = rng.usize(..sim.clients.len());
        if rng.f64() < fault_rate {
            inject_cluster_fault(&mut sim, &mut rng);
        } else if rng.u8(..15) == 0 {
            let second_client = change_session(&mut sim, index, &mut rng);
            idle_clients.extend(second_client.filter(|_| idle_clients.contains(&index)));
        } else if !idle_clients.contains(&index) {
            send_random_input(&mut sim[index], &mut rng);
        }
    }
    clear_faults_and_restart(&mut sim);
    sim.run_until_converged();
    sim
}

fn run_seed_with_reloads(seed: u64) {
    let mut rng = fastrand::Rng::with_seed(!seed);
    let node = SimSetup { seed, maps: Venue::WITH_CAVE.load_maps(), ..SimSetup::default() };
    let mut sim = ClusterSimulation::start(ClusterSetup { node, ..ClusterSetup::default() });
    for _ in 0..6 {
        open_guest(&mut sim, &mut rng);
    }
    let end = sim.now() + FAULT_PHASE_MS;
    while sim.now() < end {
        sim.advance(rng.i64(0..100));
        let client = rng.usize(..sim.clients.len());
        match rng.u8(..100) {
            ..4 => inject_cluster_fault(&mut sim, &mut rng),
            4..8 => {
                let annex = [None, Some("cave"), Some("attic")][rng.usize(..3)];
                sim.write_map_files(Venue { annex, wall_column: Some(rng.u32(3..12)) }.load_maps());
                sim.machines[rng.usize(..4)].request_reload();
            }
            8..30 => sim[client].send_input(Input::MoveTo(Point::new(50, 550))),
            _ => send_random_input(&mut sim[client], &mut rng),
        }
    }
    clear_faults_and_restart(&mut sim);
    sim.advance(3 * LEASE_MS);
    // A node that has restarted with newer files is admitted only after another reload.
    let requester = sim.machines.iter().position(|machine| machine.get_maps().is_some()).unwrap();
    assert_eq!(sim.reload_maps(requester), Ok(()));
    sim.run_until_converged();
    let expected = sim.machines[0].map_files.clone().unwrap();
    for machine in &sim.machines {
        assert_eq!(machine.get_maps().unwrap().fingerprint(), expected.fingerprint());
    }
}

fn clear_faults_and_restart(sim: &mut ClusterSimulation) {
    clear_faults(sim);
    sim.wait_until(|sim| !sim.machines.iter().any(|machine| machine.is_stopping()));
    clear_faults(sim);
}

fn open_guest(sim: &mut ClusterSimulation, rng: &mut fastrand::Rng) {
    let index = sim.open_guest(["Ada", "ada", "Bo", "Cy"][rng.usize(..4)], None);
    let delay_ms = rng.i64(0..150);
    sim[index].configure_network(|network| network.delay_ms = delay_ms);
}

fn send_random_input(client: &mut SimClient, rng: &mut fastrand::Rng) {
    let Some(player) = client.replica.local_player().filter(|_| client.replica.is_online()) else { return };
    let terrain = player.navigator().terrain();
    let goal = Point::new(rng.i32(0..terrain.width().min(25) * 100), rng.i32(0..terrain.height() * 100));
    client.send_input(match rng.u8(..100) {
        ..70 => Input::MoveTo(goal),
        70..80 => Input::STOP,
        80..89 => Input::Say("hello".into()),
        89 => Input::Say(BLOCK_COMMAND.into()),
        90..96 => Input::Whisper { to: "Ada".into(), text: "hello".into() },
        _ => Input::FindPlayers("A".into()),
    });
}

/// Starts or ends a session. Returns the new client if that logs in to the character of the client `index`.
fn change_session(
    sim: &mut ClusterSimulation,
    index: ClientIndex,
    rng: &mut fastrand::Rng,
) -> Option<ClientIndex> {
    let can_add_client = sim.clients.len() < MAX_CLIENT_COUNT;
    match (rng.u8(..8), &sim[index].login) {
        (0, _) if can_add_client => open_guest(sim, rng),
        (1..4, &Some((_, login))) if can_add_client => {
            let intent =
                [LoginIntent::TakeOver, LoginIntent::IfFree, LoginIntent::Resume(login)][rng.usize(..3)];
            return Some(sim.open_client_as(index, intent, None));
        }
        (4, _) if rng.bool() => sim[index].close_tab(),
        _ => sim[index].lose_socket(DisconnectReason::Lost.into()),
    }
    None
}

fn inject_cluster_fault(sim: &mut ClusterSimulation, rng: &mut fastrand::Rng) {
    let now = sim.now();
    let index = rng.usize(..sim.machines.len());
    let machine = &mut sim.machines[index];
    match rng.u8(..16) {
        0 => machine.kill_process(),
        1 => machine.stop_process(),
        2 | 3 => machine.pause_process(rng.i64(0..2 * LEASE_MS)),
        4 => {
            machine.set_database_fault(rng.choice([DatabaseFault::Unreachable, DatabaseFault::CommitAckLost]))
        }
        5 => machine.max_database_delay_ms = rng.i64(0..1000),
        6 => sim.network.lock_state().isolated_node = machine.node_id(),
        7 => sim.network.lock_state().stalled_until = now + rng.i64(0..2500),
        8..11 => {
            let mut pick_rate = || [0.0, 0.0, 0.01, 0.05, 0.5][rng.usize(..5)];
            sim.network.lock_state().faults =
                NetworkFaults { loss_rate: pick_rate(), late_rate: pick_rate(), duplicate_rate: pick_rate() };
        }
        11 => {
            for machine in &sim.machines {
                machine.set_database_fault(Some(DatabaseFault::Unreachable));
            }
        }
        _ => clear_faults(sim),
    }
}

/// Also restarts each process that has exited.
fn clear_faults(sim: &mut ClusterSimulation) {
    let mut network = sim.network.lock_state();
    network.faults = NetworkFaults::default();
    network.isolated_node = None;
    for machine in &mut sim.machines {
        machine.set_database_fault(None);
        machine.max_database_delay_ms = 0;
        machine.start_process();
    }
}
