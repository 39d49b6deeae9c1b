//! Logins, and conflicts between tabs that use one character.

use throng_share::protocol::{Credential, DisconnectReason, LoginIntent, Token};
use throng_share::replica::ConnectionStatus;

use crate::harness::Simulation;

#[test]
fn disconnect_at_any_stage_of_a_login_leaves_no_entity() {
    let mut sim = Simulation::with_village();
    let observer = sim.join_guest("Witness");
    let ada = sim.join_guest("Ada");
    sim[ada].close_tab();
    sim.server.store_delay_ms = 100;
    let mut joined_count = 0;
    for quit_after_ms in (0..400).step_by(10) {
        let tabs = [sim.open_guest("Bo"), sim.open_client_as(ada, LoginIntent::TakeOver)];
        sim.advance(quit_after_ms);
        joined_count += usize::from(sim[tabs[0]].replica.is_online());
        for tab in tabs {
            sim[tab].close_tab();
        }
        sim.advance(1000);
        assert_eq!((sim.list_positions().len(), sim[observer].list_visible_names().len()), (1, 0));
        assert_eq!(sim.server.metrics.connections.get(), 1);
    }
    assert!(
        (1..35).contains(&joined_count),
        "the first client must quit before it joins, and the last after"
    );
}

#[test]
fn late_close_of_the_old_socket_does_not_affect_the_new_one() {
    let mut sim = Simulation::with_village();
    let ada = sim.join_guest("Ada");
    let bo = sim.join_guest("Bo");
    let old_socket = sim[ada].socket.clone().unwrap();
    sim[ada].lose_socket(DisconnectReason::Lost.into());
    sim.wait_until_online(ada);
    let login = sim[ada].login.clone();
    old_socket.lock_state().send_up(sim.now, crate::harness::Packet::Close(DisconnectReason::Lost.into()));
    sim.advance(60_000);
    assert_eq!((&sim[ada].login, sim[bo].list_visible_names()), (&login, vec!["Ada"]));
    assert!(sim[ada].replica.is_online());
}

#[test]
fn duplicated_tab_and_its_original_do_not_replace_each_other_repeatedly() {
    let mut sim = Simulation::with_open_map();
    let original = sim.join_guest("Ada");
    let copy = sim.open_client_as(original, LoginIntent::Resume(1));
    sim.advance(60_000);
    assert_eq!(
        (&sim[original].close_reasons[..], &sim[copy].close_reasons[..]),
        (&[][..], &[DisconnectReason::Replaced][..])
    );
    assert!(sim[original].replica.is_online());
}

#[test]
fn if_free_login_is_rejected_while_the_character_is_online() {
    let mut sim = Simulation::with_open_map();
    let first = sim.join_guest("Ada");
    let second = sim.open_client_as(first, LoginIntent::IfFree);
    sim.run_until_converged();
    assert_eq!(sim[second].replica.status(), &ConnectionStatus::Closed(DisconnectReason::InUse.into()));
    sim[first].close_tab();
    let third = sim.open_client_as(first, LoginIntent::IfFree);
    sim.wait_until_online(third);
}

#[test]
fn take_over_closes_the_older_tab_permanently() {
    let mut sim = Simulation::with_open_map();
    let laptop = sim.join_guest_at("Ada", 10.0, 10.0);
    let phone = sim.open_client_as(laptop, LoginIntent::TakeOver);
    sim.advance(60_000);
    assert_eq!(sim[laptop].replica.status(), &ConnectionStatus::Closed(DisconnectReason::Replaced.into()));
    assert_eq!((sim[phone].get_location().1, sim[phone].close_reasons.len()), ([10.0, 10.0], 0));
}

#[test]
fn resume_after_a_suspend_does_not_replace_a_newer_login() {
    let mut sim = Simulation::with_open_map();
    let laptop = sim.join_guest("Ada");
    sim[laptop].suspend_device(120_000, true);
    sim.wait_until(|sim| sim.list_positions().is_empty());
    let phone = sim.open_client_as(laptop, LoginIntent::IfFree);
    sim.advance(120_000);
    assert_eq!(sim[laptop].close_reasons, [DisconnectReason::IdleTimeout, DisconnectReason::Replaced]);
    assert!(sim[phone].replica.is_online() && sim[phone].close_reasons.is_empty());
}

#[test]
fn unknown_token_is_a_fatal_rejection() {
    let mut sim = Simulation::with_open_map();
    for length in [48, 5000] {
        let tab = sim.open_client(Credential::Token {
            token: Token("0".repeat(length)),
            intent: LoginIntent::TakeOver,
        });
        assert_eq!(sim.wait_for_rejection(tab), DisconnectReason::UnknownToken);
    }
}

#[test]
fn sign_up_is_confirmed_only_after_it_is_saved() {
    let mut sim = Simulation::with_open_map();
    sim.server.disk_is_full = true;
    let ada = sim.open_guest("Ada");
    sim.advance(5000);
    assert_eq!((&sim[ada].login, sim[ada].close_reasons[0]), (&None, DisconnectReason::StoreFailed));
    sim.server.disk_is_full = false;
    sim.wait_until_online(ada);
}
