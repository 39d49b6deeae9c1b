//! Idle timeouts, keep-alives, suspends and slow connections.

use throng_server::agent::AdminRequest;
use throng_share::protocol::DisconnectReason;
use throng_share::replica::{ConnectionStatus, Input, ReplicaEvent};

use crate::harness::{ClientIndex, Simulation};

const TEN_MINUTES_MS: i64 = 600_000;

#[test]
fn tab_hidden_for_ten_minutes_stays_online_and_in_sync() {
    let mut sim = Simulation::with_open_map();
    let ada = sim.join_guest_at("Ada", 10.0, 10.0);
    let bo = sim.join_guest_at("Bo", 20.0, 10.0);
    sim[ada].is_hidden = true;
    for y in [20.0, 10.0].repeat(30) {
        sim[bo].click_at(20.0, y);
        sim.advance(TEN_MINUTES_MS / 60);
    }
    let id = sim[bo].own_entity().id;
    assert_eq!(sim[ada].get_rendered_pose(id).position.metres(), [20.0, 10.0]);
    assert_eq!(sim[ada].login.as_ref().unwrap().1, 1);
}

#[test]
fn network_outage_is_detected_within_ten_seconds_and_the_client_reconnects() {
    let mut sim = Simulation::with_open_map();
    let ada = sim.join_guest_at("Ada", 10.0, 10.0);
    let bo = sim.join_guest_at("Bo", 20.0, 10.0);
    sim[ada].configure_network(|network| network.is_cut = true);
    assert!(
        sim.wait_until(|sim| matches!(sim[ada].replica.status(), ConnectionStatus::Reconnecting(_)))
            <= 10_000
    );
    assert!(sim[ada].list_visible_names().is_empty());
    sim.wait_until(|sim| sim[bo].list_visible_names().is_empty());
    sim[ada].configure_network(|network| network.is_cut = false);
    sim.run_until_converged();
    assert_eq!((sim[ada].get_location().1, sim[ada].list_visible_names()), ([10.0, 10.0], vec!["Bo"]));
}

#[test]
fn keep_alives_prevent_a_proxy_idle_timeout() {
    let mut sim = Simulation::with_open_map();
    let ada = sim.join_guest("Ada");
    sim[ada].is_hidden = true;
    let socket = sim[ada].socket.clone().unwrap();
    sim.advance(TEN_MINUTES_MS);
    let state = socket.lock_state();
    assert!(state.up.max_idle_ms < 15_000 && state.down.max_idle_ms < 4000);
    assert_eq!((sim[ada].replica.is_online(), sim[ada].login.as_ref().unwrap().1), (true, 1));
}

#[test]
fn moves_are_not_corrected_after_a_suspend_that_stopped_the_clock() {
    for sleep_ms in [2000, TEN_MINUTES_MS] {
        let mut sim = Simulation::with_open_map();
        let ada = sim.join_guest("Ada");
        sim[ada].suspend_device(sleep_ms, true);
        sim.advance(sleep_ms + 1000);
        sim[ada].is_within_rewind_limit = true;
        sim.walk_to(ada, 10.0, 10.0);
        assert_eq!(sim[ada].get_location().1, [10.0, 10.0]);
    }
}

/// Joins `size` clients that have no view, like bots.
fn join_crowd(sim: &mut Simulation, size: usize) -> Vec<ClientIndex> {
    let crowd: Vec<_> = (0..size).map(|index| sim.open_viewless_client(&format!("Extra {index}"))).collect();
    sim.wait_until(|sim| crowd.iter().all(|&tab| sim[tab].replica.is_online()));
    crowd
}

#[test]
fn slow_reader_is_disconnected_without_affecting_others() {
    let mut sim = Simulation::with_village();
    let slow_reader = sim.join_guest("Stuck");
    let bo = sim.join_guest("Bo");
    let crowd = join_crowd(&mut sim, 40);
    // The replica is suspended so that it does not time out, and the test sends pings on its socket.
    sim[slow_reader].suspend_device(TEN_MINUTES_MS, false);
    let start = sim.now;
    while sim[bo].list_visible_names().contains(&"Stuck") {
        assert!(sim.now - start < 15_000);
        let turn = Input::Steer(0, [1, -1][(sim.now / 50 % 2) as usize]);
        for &tab in &crowd {
            sim[tab].send_input(turn.clone());
        }
        sim[slow_reader].forge_request(&throng_share::protocol::Request::Ping { sent_ms: 0 });
        sim.advance(50);
    }
    assert!(sim.server.metrics.encode_text().contains(r#"disconnects_total{reason="slow_reader"} 1"#));
    assert!(sim.clients.iter().all(|client| client.close_reasons.is_empty()));
}

#[test]
fn initial_view_of_a_large_crowd_does_not_trigger_the_slow_reader_limit() {
    let mut sim = Simulation::with_village();
    join_crowd(&mut sim, 2000);
    let ada = sim.open_guest("Ada");
    sim[ada].configure_network(|network| network.bytes_per_ms = 32);
    assert!(
        sim.wait_until(|sim| sim[ada].list_visible_names().len() == 2000) > 1000,
        "the bandwidth must be the bottleneck"
    );
    sim.advance(12_000);
    assert_eq!(
        (sim[ada].list_visible_names().len(), &sim[ada].close_reasons[..]),
        (2000, &[] as &[DisconnectReason])
    );
    assert_eq!(sim[ada].login.as_ref().unwrap().1, 1);
}

#[test]
fn long_burst_on_a_slow_connection_does_not_trigger_the_idle_timeout() {
    let mut sim = Simulation::with_village();
    let ada = sim.join_guest("Ada");
    sim[ada].configure_network(|network| network.bytes_per_ms = 10);
    for _ in 0..200 {
        sim.server.send_admin_request(&AdminRequest::Announce { text: "é".repeat(280) });
    }
    let count_system_messages = |sim: &Simulation| {
        sim[ada].events.iter().filter(|event| matches!(event, ReplicaEvent::SystemMessage(_))).count()
    };
    assert!(
        sim.wait_until(|sim| count_system_messages(sim) == 200) > 10_000,
        "the bandwidth must be the bottleneck"
    );
    assert_eq!(sim[ada].login.as_ref().unwrap().1, 1);
}
