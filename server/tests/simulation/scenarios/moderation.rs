//! Kicks, bans, mutes and other administrative actions.

use throng_server::admin::{AdminAction, SanctionArgs};
use throng_server::agent::{AdminRequest, ClientAddr};
use throng_share::protocol::{Credential, DisconnectReason, Notice};
use throng_share::replica::{ConnectionStatus, Input, ReplicaEvent};

use crate::harness::{ClientIndex, Simulation, create_guest_credential};

const SHARED_ADDRESS: &str = "203.0.113.7";
const OTHER_ADDRESS: &str = "198.51.100.2";
/// The ID of the first character that is created.
const OFFENDER_ID: i64 = 1;

fn create_sanction_args(minutes: Option<u32>) -> SanctionArgs {
    SanctionArgs { id: OFFENDER_ID, reason: "spam".into(), minutes, address_minutes: None }
}

#[track_caller]
fn join_from_device(sim: &mut Simulation, device: (i64, &str), credential: Credential) -> ClientIndex {
    let tab = sim.open_client_at(device, "", credential);
    sim.wait_until_online(tab)
}

#[track_caller]
fn get_ban_text(sim: &mut Simulation, device: (i64, &str), credential: Credential) -> String {
    let tab = sim.open_client_at(device, "", credential);
    assert_eq!(sim.wait_for_rejection(tab), DisconnectReason::Banned);
    get_close_text(sim, tab)
}

#[track_caller]
fn get_close_text(sim: &Simulation, tab: ClientIndex) -> String {
    let ConnectionStatus::Closed(close) = sim[tab].replica.status() else {
        panic!("tab {tab} is not closed")
    };
    close.to_string()
}

fn is_muted(sim: &mut Simulation, tab: ClientIndex) -> bool {
    sim.advance(500);
    sim[tab].clear_logs();
    sim[tab].send_chat("hello");
    sim[tab].send_input(Input::Whisper { to: "Colleague".into(), text: "psst".into() });
    sim.advance(500);
    let was_delivered = sim[tab]
        .events
        .iter()
        .any(|event| matches!(event, ReplicaEvent::Chat { .. } | ReplicaEvent::Whisper { .. }));
    assert_eq!(sim[tab].list_notices(), if was_delivered { vec![] } else { vec![Notice::Muted; 2] });
    !was_delivered
}

#[test]
fn kicked_player_receives_the_reason_and_does_not_reconnect_automatically() {
    let mut sim = Simulation::with_open_map();
    let offender = sim.join_guest("Troll");
    let kick = AdminAction::Kick { id: OFFENDER_ID, reason: "calm\ndown".into() };
    sim.server.perform_admin_action(&kick).unwrap();
    sim.advance(60_000);
    assert_eq!(get_close_text(&sim, offender), "The host has removed you: calm down");
    assert_eq!(sim.server.perform_admin_action(&kick).unwrap_err().to_string(), "Troll #1 is not online");
    let token = sim.get_token_credential(offender);
    join_from_device(&mut sim, (1, OTHER_ADDRESS), token);
}

#[test]
fn ban_covers_restarts_and_new_names_but_not_existing_characters_at_the_address() {
    let mut sim = Simulation::with_open_map();
    let [offender, same_browser] = ["Troll", "Twin"]
        .map(|name| join_from_device(&mut sim, (1, SHARED_ADDRESS), create_guest_credential(name)));
    let colleague = join_from_device(&mut sim, (2, SHARED_ADDRESS), create_guest_credential("Colleague"));
    sim.server.perform_admin_action(&AdminAction::Ban(create_sanction_args(None))).unwrap();
    assert_eq!(
        [offender, same_browser].map(|tab| sim.wait_for_rejection(tab)),
        [DisconnectReason::Banned; 2]
    );
    sim.server.restart_process();
    sim.wait_until(|sim| !sim[colleague].close_reasons.is_empty());
    sim.wait_until_online(colleague);

    for (device, credential) in [
        ((3, OTHER_ADDRESS), sim.get_token_credential(offender)),
        ((3, OTHER_ADDRESS), sim.get_token_credential(same_browser)),
        ((1, OTHER_ADDRESS), create_guest_credential("Angel")),
    ] {
        assert!(
            get_ban_text(&mut sim, device, credential).contains("You are banned until further notice: spam")
        );
    }
    let address_ban_text = get_ban_text(&mut sim, (4, SHARED_ADDRESS), create_guest_credential("Angel"));
    assert!(
        address_ban_text.contains("new characters cannot join from it for 24 hours")
            && !address_ban_text.contains("spam")
    );
    join_from_device(&mut sim, (5, OTHER_ADDRESS), create_guest_credential("Stranger"));

    sim.server.perform_admin_action(&AdminAction::Unban { id: OFFENDER_ID }).unwrap();
    let token = sim.get_token_credential(offender);
    join_from_device(&mut sim, (1, SHARED_ADDRESS), token);
    join_from_device(&mut sim, (4, SHARED_ADDRESS), create_guest_credential("Angel"));
}

#[test]
fn address_is_retained_for_an_hour_and_loopback_is_never_banned() {
    for (address, offline_ms, is_address_banned) in [
        (SHARED_ADDRESS, 3_500_000, true),
        (SHARED_ADDRESS, 3_700_000, false),
        ("127.0.0.1", 0, false),
        ("::1", 0, false),
    ] {
        let mut sim = Simulation::with_open_map();
        let offender = join_from_device(&mut sim, (1, address), create_guest_credential("Troll"));
        sim[offender].close_tab();
        sim.advance(offline_ms);
        let message =
            sim.server.perform_admin_action(&AdminAction::Ban(create_sanction_args(None))).unwrap().message;
        assert_eq!(
            message.contains("new characters from its address"),
            is_address_banned,
            "{address}: {message}"
        );
    }
}

#[test]
fn login_loaded_just_before_a_ban_is_rejected() {
    let mut sim = Simulation::with_open_map();
    let offender = sim.join_guest("Troll");
    sim[offender].close_tab();
    sim.run_until_converged();
    sim.server.store_delay_ms = 2000;
    let retry = sim.open_client(sim.get_token_credential(offender));
    sim.advance(500);
    let responses = sim.server.intercept_logins();
    assert_eq!(responses.len(), 1);
    sim.server.perform_admin_action(&AdminAction::Ban(create_sanction_args(None))).unwrap();
    sim.server.deliver_store_responses(responses);
    assert_eq!(sim.wait_for_rejection(retry), DisconnectReason::Banned);
}

#[test]
fn mute_applies_to_a_new_name_until_it_is_removed_or_expires() {
    let mut sim = Simulation::with_open_map();
    let offender = join_from_device(&mut sim, (1, SHARED_ADDRESS), create_guest_credential("Troll"));
    let colleague = join_from_device(&mut sim, (2, SHARED_ADDRESS), create_guest_credential("Colleague"));
    sim.server.perform_admin_action(&AdminAction::Mute(create_sanction_args(Some(10)))).unwrap();
    sim.wait_until(|sim| {
        sim[offender]
            .events
            .contains(&ReplicaEvent::SystemMessage("The host has muted you for 10 minutes. spam".into()))
    });
    assert!(!sim[colleague].events.iter().any(|event| matches!(event, ReplicaEvent::SystemMessage(_))));
    let renamed_offender = join_from_device(&mut sim, (1, SHARED_ADDRESS), create_guest_credential("Angel"));
    let new_player = join_from_device(&mut sim, (3, SHARED_ADDRESS), create_guest_credential("Newcomer"));
    assert_eq!(
        [offender, renamed_offender, colleague, new_player].map(|tab| is_muted(&mut sim, tab)),
        [true, true, false, false]
    );

    sim.server.perform_admin_action(&AdminAction::Unmute { id: OFFENDER_ID }).unwrap();
    assert_eq!([offender, renamed_offender].map(|tab| is_muted(&mut sim, tab)), [false, false]);
    sim.server.perform_admin_action(&AdminAction::Mute(create_sanction_args(Some(1)))).unwrap();
    assert!(is_muted(&mut sim, offender));
    sim.advance(60_000);
    assert!(!is_muted(&mut sim, offender));
}

#[test]
fn address_mute_is_shown_to_the_admin_and_to_affected_players() {
    let mut sim = Simulation::with_open_map();
    join_from_device(&mut sim, (1, SHARED_ADDRESS), create_guest_credential("Troll"));
    sim.server
        .perform_admin_action(&AdminAction::Mute(SanctionArgs {
            address_minutes: Some(30),
            ..create_sanction_args(None)
        }))
        .unwrap();
    let new_player = join_from_device(&mut sim, (2, SHARED_ADDRESS), create_guest_credential("Newcomer"));
    let explanation =
        "Someone at your address is muted, so new characters cannot chat from it for 30 minutes.";
    assert!(sim[new_player].events.contains(&ReplicaEvent::SystemMessage(explanation.into())));
    assert!(is_muted(&mut sim, new_player));
    let listed = sim.server.perform_admin_action(&AdminAction::Sanctions).unwrap().to_string();
    assert!(
        listed.contains("until further notice, and new characters from its address for 30 minutes"),
        "{listed}"
    );
    assert!(
        sim.server
            .perform_admin_action(&AdminAction::Find { name: "Newcomer".into() })
            .unwrap()
            .to_string()
            .contains("[muted]")
    );
}

#[test]
fn possible_proxy_address_is_never_sanctioned() {
    let mut sim = Simulation::with_open_map();
    let join_by_proxy = |sim: &mut Simulation, name| {
        let tab = sim.open_guest(name);
        sim[tab].configure_network(|network| {
            network.client_addr = ClientAddr::PossibleProxy(SHARED_ADDRESS.parse().unwrap())
        });
        sim.wait_until_online(tab)
    };
    join_by_proxy(&mut sim, "Troll");
    assert!(
        sim.server
            .perform_admin_action(&AdminAction::Ban(create_sanction_args(None)))
            .unwrap()
            .message
            .contains("does not cover its address")
    );
    join_by_proxy(&mut sim, "Newcomer");
}

#[test]
fn deleted_character_is_disconnected_and_its_name_is_released() {
    let mut sim = Simulation::with_open_map();
    let offender = sim.join_guest("Troll");
    sim.set_password(offender, "long enough");
    sim.server.perform_admin_action(&AdminAction::Delete { id: OFFENDER_ID }).unwrap();
    assert_eq!(sim.wait_for_rejection(offender), DisconnectReason::LoggedOut);
    let deleted = sim.open_client(sim.get_token_credential(offender));
    assert_eq!(sim.wait_for_rejection(deleted), DisconnectReason::UnknownToken);
    let new_owner = sim.join_guest("Troll");
    assert_eq!(&*sim[new_owner].own_entity().name, "Troll");
}

#[test]
fn admin_location_query_matches_the_world_position() {
    let mut sim = Simulation::with_open_map();
    let ada = sim.join_guest_at("Ada", 10.0, 10.0);
    sim[ada].click_at(40.0, 10.0);
    sim.advance(2000 - sim.now % 50);
    let positions =
        sim.server.send_admin_request(&AdminRequest::ListPositions { map: "open-ground".into() }).positions;
    assert!(
        positions == [sim.list_positions()[0].1] && (1500..3000).contains(&positions[0].x),
        "{positions:?}"
    );
    sim[ada].close_tab();
    sim.advance(500);
    assert_eq!(
        sim.server.send_admin_request(&AdminRequest::ListPositions { map: "open-ground".into() }).positions,
        []
    );
}
