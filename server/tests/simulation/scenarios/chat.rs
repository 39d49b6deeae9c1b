//! The delivery and the limits of chat, whispers and announcements.

use throng_server::agent::AdminRequest;
use throng_share::protocol::{DisconnectReason, Notice};
use throng_share::replica::{Input, ReplicaEvent};

use crate::harness::Simulation;
use crate::harness::maps::INN_PORTAL;

#[test]
fn chat_radius_is_fifteen_metres() {
    let mut sim = Simulation::with_open_map();
    let near = sim.join_guest_at("Near", 25.0, 10.0);
    let far = sim.join_guest_at("Far", 25.1, 10.0);
    let ada = sim.join_guest_at("Ada", 10.0, 10.0);
    sim[ada].send_chat(" <b>你好</b>\n👋 ");
    sim.advance(20 + 50 + 20);
    assert_eq!([sim[ada].list_chat_lines(), sim[near].list_chat_lines()], [["Ada: <b>你好</b> 👋"]; 2]);
    sim.run_until_converged();
    assert!(sim[far].list_chat_lines().is_empty());
}

#[test]
fn chat_sent_just_before_a_disconnect_is_delivered() {
    let mut sim = Simulation::with_village();
    let ada = sim.join_guest("Ada");
    let bo = sim.join_guest("Bo");
    sim.run_until_converged();
    sim[ada].send_chat("bye");
    sim[ada].close_tab();
    sim.run_until_converged();
    assert_eq!(sim[bo].list_chat_lines(), ["Ada: bye"]);
}

#[test]
fn chat_from_a_new_player_is_delivered_before_the_next_view_refresh() {
    // The recipient's view is refreshed on every fourth tick.
    for ticks in 0..4 {
        let mut sim = Simulation::with_village();
        let bo = sim.join_guest("Bo");
        sim.advance(1000 + ticks * 50);
        let ada = sim.open_guest("Ada");
        sim.wait_until_online(ada);
        sim[ada].send_chat("hello");
        sim.run_until_converged();
        assert_eq!(sim[bo].list_chat_lines(), ["Ada: hello"]);
    }
}

#[test]
fn chat_during_a_portal_transfer_is_delivered_in_exactly_one_map() {
    for (wait_ms, late_ticks) in (400..700).step_by(25).flat_map(|wait_ms| [(wait_ms, 0), (wait_ms, 4)]) {
        let mut sim = Simulation::with_village();
        let inside = sim.join_guest_at("Bo", INN_PORTAL[0], INN_PORTAL[1]);
        let outside = sim.join_guest("Cy");
        let ada = sim.join_guest_at("Ada", 2.0, 5.5);
        sim[ada].click_at(INN_PORTAL[0], INN_PORTAL[1]);
        sim.advance(wait_ms);
        sim.server.late_ticks = late_ticks;
        sim[ada].send_chat("hello");
        sim.run_until_converged();
        assert_eq!(
            [sim[inside].list_chat_lines(), sim[outside].list_chat_lines()].concat(),
            ["Ada: hello"],
            "{wait_ms} ms"
        );
    }
}

#[test]
fn whisper_reaches_only_its_recipient_in_any_map() {
    let mut sim = Simulation::with_village();
    let ada = sim.join_guest("Ada");
    let nearby = sim.join_guest("Cy");
    let bo = sim.join_guest_at("Bo", 0.5, 5.5);
    for to in ["BO", "Nobody"] {
        sim[ada].send_input(Input::Whisper { to: to.into(), text: "psst".into() });
    }
    sim.run_until_converged();
    assert_eq!([sim[ada].list_chat_lines(), sim[bo].list_chat_lines()], [["Ada to Bo: psst"]; 2]);
    assert_eq!(
        (sim[nearby].list_chat_lines().len(), sim[ada].list_notices()),
        (0, vec![Notice::PlayerNotFound])
    );
}

#[test]
fn chat_over_the_length_or_rate_limit_is_rejected_with_a_notice() {
    let mut sim = Simulation::with_open_map();
    let ada = sim.open_guest("Ada");
    sim[ada].send_chat("too early");
    sim.wait_until_online(ada);
    sim[ada].send_chat(&"👋".repeat(5000));
    for _ in 0..9 {
        sim[ada].send_chat(&"👋".repeat(280));
    }
    sim.advance(1100);
    sim[ada].send_chat("again");
    sim.run_until_converged();
    assert_eq!(sim[ada].list_notices(), [Notice::Offline, Notice::ChatTooLong, Notice::ChatTooFast]);
    assert_eq!(sim[ada].list_chat_lines().len(), 8 + 1);
}

#[test]
fn announcement_is_delivered_during_a_portal_transfer() {
    for wait_ms in (300..700).step_by(50) {
        let mut sim = Simulation::with_village();
        let ada = sim.join_guest_at("Ada", 2.0, 5.5);
        sim[ada].click_at(INN_PORTAL[0], INN_PORTAL[1]);
        sim.advance(wait_ms);
        sim.server.send_admin_request(&AdminRequest::Announce { text: "Welcome".into() });
        sim.run_until_converged();
        assert!(sim[ada].events.contains(&ReplicaEvent::SystemMessage("Welcome".into())), "{wait_ms} ms");
    }
}

#[test]
fn whisper_by_character_id_never_reaches_another_player_with_that_name() {
    let mut sim = Simulation::with_open_map();
    let ada = sim.join_guest("Ada");
    let fox = sim.join_guest("Fox");
    let input = Input::WhisperTo { character: sim[fox].own_entity().character.unwrap(), text: "psst".into() };
    sim[ada].send_input(input.clone());
    sim.run_until_converged();
    assert_eq!(sim[fox].list_chat_lines(), ["Ada to Fox: psst"]);
    sim[fox].close_tab();
    sim.run_until_converged();
    let other_fox = sim.join_guest("Fox");
    sim[ada].send_input(input.clone());
    sim.run_until_converged();
    assert!(sim[other_fox].list_chat_lines().is_empty());
    assert!(sim[ada].events.contains(&ReplicaEvent::ChatFailed { input, notice: Notice::RecipientOffline }));
}

#[test]
fn requests_pending_at_a_disconnect_fail_as_unconfirmed() {
    let mut sim = Simulation::with_open_map();
    let ada = sim.join_guest("Ada");
    sim[ada].send_chat("delivered");
    sim.run_until_converged();
    sim[ada].configure_network(|network| network.is_cut = true);
    sim[ada].send_chat("lost");
    sim.set_password(ada, "long enough");
    sim[ada].lose_socket(DisconnectReason::Lost.into());
    assert_eq!(sim[ada].list_notices(), [Notice::ChatUnconfirmed, Notice::AccountChangeUnconfirmed]);
    let failure =
        ReplicaEvent::ChatFailed { input: Input::Say("lost".into()), notice: Notice::ChatUnconfirmed };
    assert!(sim[ada].events.contains(&failure) && sim[ada].events.contains(&ReplicaEvent::ChatDelivered));
}
