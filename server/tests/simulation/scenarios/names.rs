//! Name conflicts, reserved names, lookalikes and name search.

use throng_server::admin::AdminAction;
use throng_share::protocol::{DisconnectReason, Notice};
use throng_share::replica::{Input, ReplicaEvent};

use crate::harness::{ClientIndex, Simulation, create_password_credential};

fn open_with_password(sim: &mut Simulation, name: &str, password: &str) -> ClientIndex {
    sim.open_client(create_password_credential(name, password))
}

fn join_and_get_name(sim: &mut Simulation, requested_name: &str) -> String {
    let tab = sim.join_guest(requested_name);
    sim[tab].own_entity().name.to_string()
}

#[test]
fn name_that_is_online_gets_a_number_suffix() {
    let mut sim = Simulation::with_open_map();
    assert_eq!(
        ["Ada", "ADA", "Ada"].map(|name| join_and_get_name(&mut sim, name)),
        ["Ada", "ADA 2", "Ada 3"]
    );
    sim[0].close_tab();
    assert_eq!(join_and_get_name(&mut sim, "Ada"), "Ada");
}

#[test]
fn password_reserves_the_name_and_logs_in_from_another_device() {
    let mut sim = Simulation::with_open_map();
    let zoe = sim.join_guest_at("Zoë", 10.0, 10.0);
    sim.set_password(zoe, "short");
    sim.set_password(zoe, "long enough");
    assert_eq!(sim[zoe].list_notices(), [Notice::PasswordLength, Notice::PasswordSet]);
    sim[zoe].close_tab();
    assert_eq!(join_and_get_name(&mut sim, "ZOE\u{308}"), "ZOË 2");

    let phone = open_with_password(&mut sim, "zoë", "long enough");
    sim.wait_until_online(phone);
    assert_eq!((&*sim[phone].own_entity().name, sim[phone].get_location().1), ("Zoë", [10.0, 10.0]));
    assert!(sim[phone].replica.has_password());
}

#[test]
fn wrong_password_and_unknown_name_get_the_same_rejection() {
    let mut sim = Simulation::with_open_map();
    let ada = sim.join_guest("Ada");
    let _guest = sim.join_guest("Guest");
    sim.set_password(ada, "long enough");
    let long_text = "é".repeat(5000);
    for (name, password) in
        [("Ada", "wrong"), ("Nobody", "long enough"), ("Guest", ""), ("Ada", &long_text), (&long_text, "x")]
    {
        let tab = open_with_password(&mut sim, name, password);
        assert_eq!(sim.wait_for_rejection(tab), DisconnectReason::WrongPassword);
    }
    assert!(sim[ada].replica.is_online());
}

#[test]
fn password_attempts_are_rate_limited_per_name() {
    let mut sim = Simulation::with_open_map();
    let try_wrong_password = |sim: &mut Simulation| {
        let tab = open_with_password(sim, "Ada", "a guess");
        sim.wait_for_rejection(tab)
    };
    for _ in 0..10 {
        assert_eq!(try_wrong_password(&mut sim), DisconnectReason::WrongPassword);
    }
    assert_eq!(try_wrong_password(&mut sim), DisconnectReason::TooManyAttempts);
    sim.advance(6000);
    assert_eq!(try_wrong_password(&mut sim), DisconnectReason::WrongPassword);
}

#[test]
fn invalid_name_of_any_length_is_rejected_as_bad_name() {
    let mut sim = Simulation::with_open_map();
    for name in [" ".into(), "A\u{7}da".into(), "a".repeat(41), "a".repeat(5000)] {
        let tab = sim.open_guest(&name);
        assert_eq!(sim.wait_for_rejection(tab), DisconnectReason::BadName);
    }
}

fn get_name(sim: &Simulation, tab: ClientIndex) -> &str {
    &sim[tab].own_entity().name
}

fn list_renames(sim: &Simulation, tab: ClientIndex) -> Vec<(&str, &str)> {
    let renames = sim[tab].events.iter().filter_map(|event| match event {
        ReplicaEvent::Renamed { previous, name } => Some((&**previous, &**name)),
        _ => None,
    });
    renames.collect()
}

fn reopen_client(sim: &mut Simulation, tab: ClientIndex) -> ClientIndex {
    let reopened = sim.open_client(sim.get_token_credential(tab));
    sim.wait_until_online(reopened)
}

#[test]
fn guests_with_one_name_keep_their_suffixes_in_any_login_order() {
    for is_crash in [false, true] {
        let mut sim = Simulation::with_open_map();
        let [first, second] = [(); 2].map(|()| sim.join_guest("Fox"));
        assert_eq!([first, second].map(|tab| list_renames(&sim, tab)), [vec![], vec![("Fox", "Fox 2")]]);
        for tab in [first, second] {
            sim[tab].close_tab();
        }
        if is_crash {
            sim.server.kill_process(sim.now)
        } else {
            sim.server.restart_process()
        }
        sim.advance(2000);
        let [second, first] = [second, first].map(|tab| reopen_client(&mut sim, tab));
        assert_eq!([first, second].map(|tab| get_name(&sim, tab)), ["Fox", "Fox 2"]);
        assert!([first, second].iter().all(|&tab| list_renames(&sim, tab).is_empty()));
    }
}

#[test]
fn new_guest_does_not_get_the_suffix_of_an_offline_guest() {
    let mut sim = Simulation::with_open_map();
    let [_, second] = [(); 2].map(|()| sim.join_guest("Fox"));
    sim[second].close_tab();
    sim.run_until_converged();
    assert_eq!(join_and_get_name(&mut sim, "Fox"), "Fox 3");
}

#[test]
fn guest_whose_name_was_taken_while_offline_is_notified_and_keeps_the_new_name() {
    let mut sim = Simulation::with_open_map();
    let original = sim.join_guest("Fox");
    sim[original].close_tab();
    sim.run_until_converged();
    let new_guest = sim.join_guest("Fox");
    let reconnected = reopen_client(&mut sim, original);
    assert_eq!(list_renames(&sim, reconnected), [("Fox", "Fox 2")]);
    for tab in [new_guest, reconnected] {
        sim[tab].close_tab();
    }
    sim.run_until_converged();
    let reconnected_again = reopen_client(&mut sim, reconnected);
    assert_eq!(get_name(&sim, reconnected_again), "Fox 2");
}

#[test]
fn password_reset_of_a_guest_never_takes_the_name_of_another() {
    // The target is online with a suffix, offline with a suffix, or offline since before the name was taken.
    for (is_concurrent, is_online) in [(true, true), (true, false), (false, false)] {
        let mut sim = Simulation::with_open_map();
        let holder = is_concurrent.then(|| sim.join_guest("Fox"));
        let target = sim.join_guest("Fox");
        if !is_online {
            sim[target].close_tab();
            sim.run_until_converged();
        }
        let holder = holder.unwrap_or_else(|| sim.join_guest("Fox"));
        let id = sim[target].own_entity().character.unwrap().0;
        let password =
            sim.server.perform_admin_action(&AdminAction::ResetPassword { id }).unwrap().password.unwrap();
        let owner = open_with_password(&mut sim, "Fox 2", &password.0);
        sim.wait_until_online(owner);
        sim[holder].close_tab();
        sim.advance(2000);
        let holder = reopen_client(&mut sim, holder);
        assert_eq!([holder, owner].map(|tab| get_name(&sim, tab)), ["Fox", "Fox 2"]);
    }
}

#[test]
fn lookalike_of_a_reserved_name_gets_a_suffix() {
    let mut sim = Simulation::with_open_map();
    let early_lookalike = sim.join_guest("\u{391}da");
    for name in ["Ada", "Ada", "Ian"] {
        let owner = sim.join_guest(name);
        sim.set_password(owner, "long enough");
        sim[owner].close_tab();
    }
    sim.set_password(early_lookalike, "long enough");
    assert_eq!(sim[early_lookalike].list_notices(), [Notice::NameReserved]);
    let assigned_names = ["\u{410}da", "Ad\u{430} 2", "Lan"].map(|name| join_and_get_name(&mut sim, name));
    assert_eq!(assigned_names, ["\u{410}da 3", "Ad\u{430} 2 2", "Lan"]);
}

#[test]
fn search_lists_names_that_prefix_the_query_longest_first_and_then_completions() {
    let mut sim = Simulation::with_village();
    let [fox, ..] = ["Fox", "Fox", "Foxglove", "Ada"].map(|name| sim.join_guest(name));
    for (query, expected) in [
        ("fox 2 hello", vec![("Fox 2", true), ("Fox", true)]),
        ("ＦＯＸ", vec![("Fox", true), ("Fox 2", false), ("Foxglove", false)]),
        ("Fox 22", vec![("Fox", true)]),
        ("Bo", vec![]),
    ] {
        sim[fox].clear_logs();
        sim[fox].send_input(Input::FindPlayers(query.into()));
        sim.advance(200);
        let found = sim[fox].events.iter().find_map(|event| match event {
            ReplicaEvent::PlayersFound { players, .. } => Some(players),
            _ => None,
        });
        let found: Vec<_> =
            found.unwrap().iter().map(|player| (&*player.name, player.is_prefix_of_query)).collect();
        assert_eq!(found, expected, "{query}");
    }
}

#[test]
fn reserving_a_lookalike_does_not_affect_the_guest_with_the_original_name() {
    let mut sim = Simulation::with_open_map();
    let [ada, imitator] = ["Ada", "\u{410}da"].map(|name| sim.join_guest(name));
    sim.set_password(imitator, "long enough");
    sim[ada].close_tab();
    sim.run_until_converged();
    let ada = reopen_client(&mut sim, ada);
    sim.set_password(ada, "long enough");
    assert_eq!((get_name(&sim, ada), sim[ada].list_notices()), ("Ada", vec![Notice::PasswordSet]));
}
