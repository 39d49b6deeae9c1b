//! Password changes, password resets and token revocation.

use throng_server::admin::AdminAction;
use throng_share::protocol::{DisconnectReason, Notice};
use throng_share::replica::Input;

use crate::harness::{ClientIndex, Simulation, create_password_credential};

/// Logs in to one account from two clients. Returns `(laptop, phone)`, of which the phone is online.
fn log_in_on_two_devices(sim: &mut Simulation) -> (ClientIndex, ClientIndex) {
    let laptop = sim.join_guest("Ada");
    sim.set_password(laptop, "first secret");
    let phone = sim.open_client(create_password_credential("Ada", "first secret"));
    (laptop, sim.wait_until_online(phone))
}

#[track_caller]
fn assert_token_revoked(sim: &mut Simulation, tab: ClientIndex) {
    let retry = sim.open_client(sim.get_token_credential(tab));
    assert_eq!(sim.wait_for_rejection(retry), DisconnectReason::UnknownToken);
}

#[test]
fn password_change_requires_the_current_password_and_revokes_other_tokens() {
    let mut sim = Simulation::with_open_map();
    let (laptop, phone) = log_in_on_two_devices(&mut sim);
    for current in ["", "a guess", "first secret"] {
        sim.change_password(phone, current, "second secret");
    }
    assert_eq!(
        sim[phone].list_notices(),
        [Notice::WrongPassword, Notice::WrongPassword, Notice::PasswordSet]
    );
    assert_token_revoked(&mut sim, laptop);
    let old_password_client = sim.open_client(create_password_credential("Ada", "first secret"));
    assert_eq!(sim.wait_for_rejection(old_password_client), DisconnectReason::WrongPassword);
    assert!(sim[phone].replica.is_online() && sim[phone].close_reasons.is_empty());
    let new = sim.open_client(create_password_credential("Ada", "second secret"));
    sim.wait_until_online(new);
}

#[test]
fn log_out_everywhere_revokes_all_tokens_and_is_rejected_for_a_guest() {
    let mut sim = Simulation::with_open_map();
    let (laptop, phone) = log_in_on_two_devices(&mut sim);
    let bo = sim.join_guest("Bo");
    for tab in [bo, phone] {
        sim[tab].send_input(Input::LogOutEverywhere);
    }
    assert_eq!(sim.wait_for_rejection(phone), DisconnectReason::LoggedOut);
    for tab in [laptop, phone] {
        assert_token_revoked(&mut sim, tab);
    }
    assert!(sim[bo].list_notices() == [Notice::PasswordRequired] && sim[bo].replica.is_online());
}

#[test]
fn password_reset_disconnects_the_player_and_revokes_tokens() {
    let mut sim = Simulation::with_open_map();
    let (laptop, phone) = log_in_on_two_devices(&mut sim);
    let password =
        sim.server.perform_admin_action(&AdminAction::ResetPassword { id: 1 }).unwrap().password.unwrap();
    assert_eq!(sim.wait_for_rejection(phone), DisconnectReason::LoggedOut);
    assert_token_revoked(&mut sim, laptop);
    let owner = sim.open_client(create_password_credential("Ada", &password.0));
    sim.wait_until_online(owner);
}

#[test]
fn password_attempts_from_one_address_do_not_lock_out_another() {
    let mut sim = Simulation::with_open_map();
    let ada = sim.join_guest("Ada");
    sim.set_password(ada, "first secret");
    let guesses: Vec<_> = (0..300)
        .map(|_| sim.open_client_at((0, "203.0.113.7"), "", create_password_credential("Ada", "guess")))
        .collect();
    let rejections = guesses.into_iter().map(|tab| sim.wait_for_rejection(tab));
    assert_eq!(rejections.filter(|&reason| reason == DisconnectReason::WrongPassword).count(), 10);
    let owner =
        sim.open_client_at((0, "198.51.100.2"), "", create_password_credential("Ada", "first secret"));
    sim.wait_until_online(owner);
}
