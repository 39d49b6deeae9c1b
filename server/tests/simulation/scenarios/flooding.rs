//! Traffic at the maximum that the rate limits allow, and slow map downloads.

use throng_share::Point;
use throng_share::protocol::{MoveCommand, Notice, Request};
use throng_share::replica::{Input, ReplicaEvent};

use crate::harness::{ClientIndex, SimSetup, Simulation, create_guest_credential, maps};

fn join_senders(sim: &mut Simulation, count: usize) -> Vec<ClientIndex> {
    let senders: Vec<_> =
        (0..count).map(|index| sim.open_viewless_client(&format!("Sender {index}"))).collect();
    sim.wait_until(|sim| senders.iter().all(|&tab| sim[tab].replica.is_online()));
    sim.advance(1000);
    senders
}

#[track_caller]
fn assert_never_reconnected(sim: &Simulation, tab: ClientIndex) {
    assert!(sim[tab].replica.is_online());
    assert_eq!((sim[tab].login.as_ref().unwrap().1, &sim[tab].close_reasons[..]), (1, &[][..]));
}

#[test]
fn slow_connection_survives_a_whisper_flood_and_each_whisper_is_delivered_or_rejected() {
    let mut sim = Simulation::with_open_map();
    let ada = sim.join_guest("Ada");
    let senders = join_senders(&mut sim, 250);
    sim[ada].configure_network(|network| network.bytes_per_ms = 20);
    for burst in [8].into_iter().chain([1; 20]) {
        for &tab in senders.iter().flat_map(|tab| std::iter::repeat_n(tab, burst)) {
            sim[tab].send_input(Input::Whisper { to: "Ada".into(), text: "📣".repeat(280) });
        }
        sim.advance(1000);
    }
    sim.advance(10_000);
    assert_never_reconnected(&sim, ada);
    let received_count =
        sim[ada].events.iter().filter(|event| matches!(event, ReplicaEvent::Whisper { .. })).count();
    let notices: Vec<_> = senders.iter().flat_map(|&tab| sim[tab].list_notices()).collect();
    assert!(received_count > 100 && notices.iter().all(|&notice| notice == Notice::RecipientBusy));
    assert_eq!(received_count + notices.len(), 250 * 28);
}

#[test]
fn burst_of_long_paths_resyncs_a_bystander_without_a_disconnect() {
    let mut sim = Simulation::new(SimSetup { maps: maps::open_map_with_side(20), ..SimSetup::default() });
    let ada = sim.join_guest("Ada");
    let senders = join_senders(&mut sim, 60);
    sim[ada].stream.may_overflow = true;
    for &tab in &senders {
        for sequence in 0..200 {
            let waypoints = (0..64).map(|index| Point::new(index % 2 * 290, 190 - index % 2 * 190)).collect();
            let command = MoveCommand { epoch: 1, sequence, time: sim[tab].server_time(), waypoints };
            sim[tab].forge_request(&Request::Move { command });
        }
    }
    sim.advance(5000);
    assert_never_reconnected(&sim, ada);
    assert!(
        sim[ada].events.iter().any(|event| matches!(event, ReplicaEvent::Resynced(_))),
        "the burst must overflow the send backlog"
    );
    for (.., entity) in
        sim.server.iter_entities().filter(|(.., entity)| entity.id != sim[ada].own_entity().id)
    {
        assert_eq!(sim[ada].replica.view().get(entity.id).unwrap().entity(), entity);
    }
}

#[test]
fn largest_map_downloads_at_50_kb_per_second_with_progress() {
    let mut sim = Simulation::new(SimSetup { maps: maps::incompressible_map(), ..SimSetup::default() });
    let ada = sim.open_guest("Ada");
    sim[ada].configure_network(|network| network.bytes_per_ms = 50);
    sim.wait_until(|sim| {
        sim[ada].replica.download_progress().is_some_and(|(received, total)| received > total / 2)
    });
    sim.wait_until_online(ada);
    assert!(sim.now > 8000, "the download must take longer than the idle timeout");
    assert_never_reconnected(&sim, ada);
    assert_eq!(sim[ada].replica.download_progress(), None);
}

#[test]
fn one_address_cannot_exhaust_the_whisper_limit_of_a_recipient() {
    let mut sim = Simulation::with_open_map();
    sim.join_guest("Ada");
    let friend = sim.open_client_at((1, "198.51.100.2"), "", create_guest_credential("Friend"));
    let senders: Vec<_> = (0..100)
        .map(|_| sim.open_client_at((2, "203.0.113.7"), "", create_guest_credential("Sender")))
        .collect();
    sim.advance(1000);
    for _ in 0..20 {
        for &tab in &senders {
            sim[tab].send_input(Input::Whisper { to: "Ada".into(), text: "x".into() });
        }
        sim.advance(10);
        sim[friend].send_input(Input::Whisper { to: "Ada".into(), text: "é".repeat(280) });
        sim.advance(990);
    }
    assert_eq!(sim[friend].events.iter().filter(|&event| *event == ReplicaEvent::ChatDelivered).count(), 20);
}
