//! Random player actions and fault injection. The seed determines the whole run.

use std::sync::Arc;

use throng_server::maps::Map;
use throng_share::protocol::{
    DisconnectReason, EntityKind, LoginIntent, MoveCommand, Notice, Notification, Request,
};
use throng_share::replica::{Input, ReplicaEvent, ReplicaStats};
use throng_share::{Point, Time};

use crate::checks::{MEETING_PREFIX, find_meeting};
use crate::harness::venues::{OFFICE_VERSION_COUNT, office_maps};
use crate::harness::{ClientIndex, SIXTY_DAYS_MS, SimClient, SimSetup, Simulation, maps};

const RUN_DURATION_MS: i64 = 25_000;
const MAX_CLIENTS: usize = 24;

#[test]
fn every_check_holds_under_random_actions_and_faults() {
    for_each_seed(100, |seed| drop(run_random_simulation(seed)));
}

#[test]
fn no_message_crosses_a_meeting_boundary_under_random_actions_and_faults() {
    for_each_seed(60, |seed| drop(run_office_simulation(seed)));
}

#[test]
fn every_check_holds_under_random_reloads() {
    for_each_seed(60, |seed| drop(run_reload_simulation(seed)));
}

#[test]
fn random_reloads_reach_connected_clients() {
    for sim in (0..4).map(run_reload_simulation) {
        assert!(sim.clients.iter().any(|client| client.events.contains(&ReplicaEvent::MapReloaded)));
    }
}

#[test]
fn random_office_runs_cover_the_edge_cases() {
    let sims: Vec<_> = (0..8).map(run_office_simulation).collect();
    assert!(sims.iter().any(|sim| sim.server.invariant_checker.meeting_message_count > 50));
    let notices: Vec<_> =
        sims.iter().flat_map(|sim| &sim.clients).flat_map(SimClient::list_notices).collect();
    assert!(notices.contains(&Notice::MeetingChanged) && notices.contains(&Notice::SilentZone));
}

#[test]
fn same_seed_gives_the_same_result() {
    let format_result = |sim: Simulation| {
        let stats: Vec<ReplicaStats> = sim.clients.iter().map(|client| client.replica.stats()).collect();
        format!("{} {:?} {stats:?}", sim.now, sim.list_positions())
    };
    for seed in 0..3 {
        assert_eq!(format_result(run_random_simulation(seed)), format_result(run_random_simulation(seed)));
    }
}

#[test]
fn random_runs_cover_the_edge_cases() {
    let sims: Vec<_> = (0..12).map(run_random_simulation).collect();
    let clients = || sims.iter().flat_map(|sim| &sim.clients);
    assert!(sims.iter().any(|sim| sim.server.invariant_checker.portal_use_count > 5));
    assert!(sims.iter().any(|sim| sim[0].stream.max_view_size == sim.server.setup.view_cap));
    assert!(clients().filter(|client| client.is_within_rewind_limit).count() > 20);
    assert!(clients().any(|client| client.replica.stats().correction_count > 0));
    assert!(clients().any(|client| client.replica.stats().desync_count > 0));
    assert!(clients().any(|client| client.events.contains(&ReplicaEvent::Teleported)));
    for reason in [DisconnectReason::Replaced, DisconnectReason::ShuttingDown, DisconnectReason::Lost] {
        assert!(clients().any(|client| client.close_reasons.contains(&reason)), "{reason:?}");
    }
}

/// Calls `run` with the seed in the environment variable `SEED`, or else with `SEEDS` or `default_count` seeds.
pub fn for_each_seed(default_count: u64, run: fn(u64)) {
    let read_env_integer = |name| {
        std::env::var(name).ok().map(|text| text.parse::<u64>().expect("SEED and SEEDS must be integers"))
    };
    let seeds = read_env_integer("SEED")
        .map_or(0..read_env_integer("SEEDS").unwrap_or(default_count), |seed| seed..seed + 1);
    let failed_seeds: Vec<_> =
        seeds.filter(|&seed| std::panic::catch_unwind(|| run(seed)).is_err()).take(5).collect();
    if let Some(first) = failed_seeds.first() {
        let test = std::thread::current().name().unwrap_or_default().to_owned();
        panic!(
            "seeds {failed_seeds:?} failed. Repeat one with: SEED={first} cargo test --test simulation {test}"
        );
    }
}

fn run_random_simulation(seed: u64) -> Simulation {
    let mut rng = fastrand::Rng::with_seed(!seed);
    let maps = if rng.u8(..3) == 0 { maps::open_map() } else { maps::village_maps() };
    run_simulation(seed, maps, rng, |sim, tab, _| check_rendered_positions(&mut sim[tab]))
}

fn run_office_simulation(seed: u64) -> Simulation {
    run_simulation(seed, office_maps(0), fastrand::Rng::with_seed(!seed), |sim, tab, rng| {
        send_random_chat(sim, tab, rng);
        check_rendered_positions(&mut sim[tab]);
    })
}

/// Rendered positions are not checked: for a moment, a client draws walks from before a reload on the new walls.
fn run_reload_simulation(seed: u64) -> Simulation {
    run_simulation(seed, office_maps(0), fastrand::Rng::with_seed(!seed), |sim, tab, rng| {
        send_random_chat(sim, tab, rng);
        if rng.u8(..30) == 0 {
            sim.server.reload_maps(office_maps(rng.usize(..OFFICE_VERSION_COUNT)));
            // A move that was predicted on the old walls may be corrected.
            for client in &mut sim.clients {
                client.is_within_rewind_limit = false;
            }
        }
    })
}

/// A message from a meeting names it, so that each recipient's stream check can tell whether it has left it.
fn send_random_chat(sim: &mut Simulation, tab: ClientIndex, rng: &mut fastrand::Rng) {
    if rng.bool() {
        let meeting = find_meeting(sim[tab].replica.zones());
        let text = meeting.map_or("outside".into(), |name| format!("{MEETING_PREFIX}{name}"));
        sim[tab].send_chat(&text);
    }
}

/// Calls `add_action` after each random action or fault, with the client that it concerned.
fn run_simulation(
    seed: u64,
    maps: Vec<Arc<Map>>,
    mut rng: fastrand::Rng,
    add_action: fn(&mut Simulation, ClientIndex, &mut fastrand::Rng),
) -> Simulation {
    let mut sim = Simulation::new(SimSetup {
        seed,
        maps,
        view_cap: [2, 4, 100][rng.usize(..3)],
        uptime_ms: [0, SIXTY_DAYS_MS][rng.usize(..2)],
        has_game: seed % 3 == 2,
        serializes_batches: seed % 2 == 1,
        ..SimSetup::default()
    });
    // A low fault rate keeps clients within the rewind limit for long. A high one makes faults overlap.
    let fault_percent = [1, 4, 15][rng.usize(..3)];
    for _ in 0..rng.usize(3..12) {
        add_random_client(&mut sim, &mut rng);
    }
    let mut tab = 0;
    while sim.now < RUN_DURATION_MS {
        // Half of the actions follow the previous one in the same client within 10 ms, to provoke races.
        if rng.bool() {
            sim.advance(rng.i64(0..150));
            tab = rng.usize(..sim.clients.len());
        }
        sim.advance(rng.i64(0..10));
        match rng.u8(..100) < fault_percent {
            true if rng.u8(..5) == 0 => inject_server_fault(&mut sim, &mut rng),
            true => inject_client_fault(&mut sim, tab, &mut rng),
            false => perform_random_action(&mut sim[tab], tab, &mut rng),
        }
        add_action(&mut sim, tab, &mut rng);
    }
    sim.server.store_delay_ms = 0;
    sim.server.disk_is_full = false;
    for client in &mut sim.clients {
        client.configure_network(|network| network.is_cut = false);
        client.is_hidden = false;
        client.drop_filter = None;
    }
    sim.run_until_converged();
    sim
}

fn add_random_client(sim: &mut Simulation, rng: &mut fastrand::Rng) {
    let tab = sim.open_guest(["Ada", "ada", "Bo", "Cy"][rng.usize(..4)]);
    randomize_conditions(&mut sim[tab], rng);
}

fn randomize_conditions(client: &mut SimClient, rng: &mut fastrand::Rng) {
    client.is_within_rewind_limit = rng.u8(..4) > 0;
    let (max_delay_ms, max_jitter_ms) = if client.is_within_rewind_limit { (160, 50) } else { (400, 300) };
    let delay_ms = rng.i64(0..=max_delay_ms);
    let jitter_ms = rng.i64(0..=max_jitter_ms);
    client.configure_network(|network| {
        network.delay_ms = delay_ms;
        network.jitter_ms = jitter_ms;
    });
    client.skew_ms = rng.i64(-SIXTY_DAYS_MS..SIXTY_DAYS_MS);
    client.drift_ppm = rng.i64(-200..=200);
}

fn perform_random_action(client: &mut SimClient, tab: ClientIndex, rng: &mut fastrand::Rng) {
    let Some(player) = client.replica.local_player().filter(|_| client.replica.is_online()) else { return };
    let terrain = player.navigator().terrain();
    let width_cm = terrain.width() * 100;
    let height_cm = terrain.height() * 100;
    let random_point =
        |rng: &mut fastrand::Rng| Point::new(rng.i32(-200..width_cm + 200), rng.i32(-200..height_cm + 200));
    match rng.u8(..20) {
        // Every fifth client cheats, with forged times, epochs and paths.
        ..10 if tab % 5 == 4 => {
            let claimed_ms =
                [rng.i64(-3..3), rng.i64(-2000..2000), rng.i64(-1 << 49..1 << 49)][rng.usize(..3)];
            let time: Time = client.server_time() + claimed_ms;
            let epoch = client.stream.epoch - u32::from(rng.u8(..10) == 0);
            let sequence = u32::MAX;
            let waypoints = (0..rng.usize(..4)).map(|_| random_point(rng)).collect();
            client
                .forge_request(&Request::Move { command: MoveCommand { epoch, sequence, time, waypoints } });
        }
        ..10 => client.send_input(Input::MoveTo(random_point(rng))),
        10..15 => client.send_input(Input::Steer(rng.i8(-1..=1), rng.i8(-1..=1))),
        15..18 => client.send_input(Input::STOP),
        18 => client.send_chat("hello"),
        _ => client.send_input(Input::Whisper { to: "Ada".into(), text: "psst".into() }),
    }
}

fn inject_client_fault(sim: &mut Simulation, tab: ClientIndex, rng: &mut fastrand::Rng) {
    let can_add_client = sim.clients.len() < MAX_CLIENTS;
    match (rng.u8(..12), sim[tab].login.clone()) {
        (0 | 1, _) if can_add_client => add_random_client(sim, rng),
        (2 | 3, Some((_, login))) if can_add_client => {
            let second_client = sim.open_client_as(
                tab,
                [LoginIntent::TakeOver, LoginIntent::IfFree, LoginIntent::Resume(login)][rng.usize(..3)],
            );
            randomize_conditions(&mut sim[second_client], rng);
        }
        (4, _) => sim[tab].close_tab(),
        (5, _) => sim[tab].stall_network(rng.i64(100..4000)),
        (6, _) => sim[tab].lose_socket(DisconnectReason::Lost.into()),
        (7, _) => sim[tab].configure_network(|network| network.is_cut = true),
        (8, _) => sim[tab].suspend_device(rng.i64(100..30_000), rng.bool()),
        (9, _) => sim[tab].is_hidden ^= true,
        // Digests cover ids and walks, and not labels, properties, zones or the map.
        (10, _) => {
            sim[tab].drop_filter = Some(|notification| {
                use Notification::*;
                !notification.is_unicast()
                    && !matches!(
                        notification,
                        Changed { .. } | Zones { .. } | GroupSize { .. } | MapChanged { .. }
                    )
            })
        }
        _ => sim[tab].configure_network(|network| network.is_cut = false),
    }
}

fn inject_server_fault(sim: &mut Simulation, rng: &mut fastrand::Rng) {
    match rng.u8(..10) {
        0 => sim.server.restart_process(),
        1 => sim.server.kill_process(sim.now),
        2 | 3 => sim.server.disk_is_full ^= true,
        4 | 5 => sim.server.store_delay_ms = rng.i64(0..3000),
        _ => sim.server.late_ticks = rng.u32(1..6),
    }
}

fn check_rendered_positions(client: &mut SimClient) {
    let Some(terrain) = client.replica.local_player().map(|player| player.navigator().terrain().clone())
    else {
        return;
    };
    let is_in_sync = !client.stream.has_dropped_notification;
    for (entity, pose) in client.replica.sample_poses(client.local_ms()).filter(|_| is_in_sync) {
        // A game may position an NPC inside a wall.
        assert!(
            terrain.is_free(pose.position) || entity.kind != EntityKind::Player,
            "rendered in a wall at {}: {entity:?}",
            pose.position
        );
    }
}
