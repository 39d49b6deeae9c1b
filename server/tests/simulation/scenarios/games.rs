//! Game hooks, custom messages and persistent player data.

use throng_server::agent::AdminRequest;
use throng_share::protocol::Notice;
use throng_share::replica::{Input, ReplicaEvent};

use crate::harness::{ClientIndex, SimSetup, Simulation, maps};

fn start_game_and_join() -> (Simulation, ClientIndex) {
    let mut sim = Simulation::new(SimSetup { has_game: true, ..SimSetup::default() });
    let ada = sim.join_guest("Ada");
    (sim, ada)
}

/// Sends a custom message, and returns the `data` of the game's responses.
fn exchange_message(sim: &mut Simulation, tab: ClientIndex, kind: &str, data: &str) -> Vec<String> {
    sim[tab].clear_logs();
    sim[tab].send_input(Input::Message { kind: kind.into(), data: data.into() });
    sim.run_until_converged();
    let to_data = |event: &ReplicaEvent| {
        if let ReplicaEvent::Message { data, .. } = event { Some(data.to_string()) } else { None }
    };
    sim[tab].events.iter().filter_map(to_data).collect()
}

#[test]
fn player_data_persists_across_a_server_crash() {
    let (mut sim, ada) = start_game_and_join();
    assert_eq!(exchange_message(&mut sim, ada, "count", "null"), ["1"]);
    sim.server.kill_process(sim.now);
    sim.run_until_converged();
    assert_eq!(exchange_message(&mut sim, ada, "count", "null"), ["2"]);
}

#[test]
fn hook_panic_is_counted_and_the_world_keeps_running() {
    let (mut sim, ada) = start_game_and_join();
    assert_eq!(exchange_message(&mut sim, ada, "crash", "null"), [""; 0]);
    assert!(sim.server.metrics.encode_text().contains("throng_hook_panics_total 1\n"));
    assert_eq!(exchange_message(&mut sim, ada, "count", "null"), ["2"]);
    sim[ada].send_chat("crash");
    sim.run_until_converged();
    assert_eq!(sim[ada].list_notices(), [Notice::GameFailed]);
    assert_eq!(sim[ada].close_reasons, []);
}

#[test]
fn invalid_or_too_deeply_nested_json_is_rejected_with_a_notice() {
    let (mut sim, ada) = start_game_and_join();
    for data in ["{".to_owned(), "[".repeat(200) + &"]".repeat(200)] {
        assert_eq!(exchange_message(&mut sim, ada, "count", &data), [""; 0]);
        assert_eq!(sim[ada].list_notices(), [Notice::InvalidMessage]);
    }
}

#[test]
fn game_messages_are_delivered_across_a_portal_even_with_a_backlog() {
    for has_backlog in [false, true] {
        let mut sim =
            Simulation::new(SimSetup { maps: maps::village_maps(), has_game: true, ..SimSetup::default() });
        let ada = sim.join_guest("Ada");
        if has_backlog {
            sim[ada].configure_network(|network| network.bytes_per_ms = 20);
            for _ in 0..200 {
                sim.server.send_admin_request(&AdminRequest::Announce { text: "é".repeat(280) });
            }
        }
        sim.walk_to(ada, maps::INN_PORTAL[0], maps::INN_PORTAL[1]);
        assert_eq!(sim[ada].get_location().0, "inn");
        let message = ReplicaEvent::Message { kind: "farewell".into(), data: "null".into() };
        for event in [ReplicaEvent::SystemMessage("farewell".into()), message] {
            assert!(
                sim[ada].events.contains(&event),
                "{event:?} is missing, with has_backlog = {has_backlog}"
            );
        }
    }
}
