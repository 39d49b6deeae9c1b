//! The rate, size, connection and capacity limits that the server enforces.

use throng_server::agent::ClientAddr;
use throng_share::Point;
use throng_share::protocol::{
    DisconnectReason, Hello, MoveCommand, Notice, Password, Request, TabId, encode,
};
use throng_share::replica::Input;

use crate::harness::{
    ClientIndex, Packet, SimSetup, SimSocket, Simulation, create_guest_credential,
    create_password_credential, maps,
};

fn open_from_address(sim: &mut Simulation, address: &str) -> ClientIndex {
    let tab = sim.open_viewless_client("Ada");
    let source = ClientAddr::from_remote_ip(address.parse().unwrap());
    sim[tab].configure_network(|network| network.client_addr = source);
    tab
}

fn count_online(sim: &Simulation) -> usize {
    sim.clients.iter().filter(|client| !client.has_quit && client.replica.is_online()).count()
}

/// Sends `frames` to a new server on a raw socket. Returns the close reason, and its time in seconds.
fn run_new_server_until_closed(frames: &[Vec<u8>]) -> (DisconnectReason, i64) {
    run_until_closed(&mut Simulation::with_open_map(), frames)
}

fn run_until_closed(sim: &mut Simulation, frames: &[Vec<u8>]) -> (DisconnectReason, i64) {
    let socket = SimSocket::connect(sim.now, Default::default(), sim.rng.fork());
    for frame in frames {
        socket.lock_state().send_up(sim.now, Packet::Frame(frame.clone()));
    }
    sim.server.listener.accept_socket(socket.clone());
    sim.advance(60_000);
    match std::iter::from_fn(|| socket.lock_state().down.pop_arrived(sim.now)).last() {
        Some((arrival, Packet::Close(close))) => (close.reason(), arrival / 1000),
        _ => panic!("the socket is still open after 60 s"),
    }
}

#[test]
fn connection_without_a_login_times_out() {
    assert_eq!(run_new_server_until_closed(&[]), (DisconnectReason::LoginTimeout, 10));
    assert_eq!(run_new_server_until_closed(&[Hello::encode_frame()]), (DisconnectReason::LoginTimeout, 10));
}

#[test]
fn invalid_hello_or_request_before_login_closes_with_its_reason() {
    assert_eq!(
        run_new_server_until_closed(&[encode(&("throng", 999))]),
        (DisconnectReason::VersionMismatch, 0)
    );
    assert_eq!(run_new_server_until_closed(&[b"GET /".into()]), (DisconnectReason::Malformed, 0));
    assert_eq!(
        run_new_server_until_closed(&[Hello::encode_frame(), vec![0xc1]]),
        (DisconnectReason::Malformed, 0)
    );
    assert_eq!(
        run_new_server_until_closed(&[Hello::encode_frame(), encode(&Request::Resync {})]),
        (DisconnectReason::Malformed, 0)
    );
}

#[test]
fn frame_flood_closes_the_connection() {
    let create_ping_frames =
        |count| [vec![Hello::encode_frame()], vec![encode(&Request::Ping { sent_ms: 0 }); count]].concat();
    assert_eq!(run_new_server_until_closed(&create_ping_frames(999)).0, DisconnectReason::LoginTimeout);
    assert_eq!(run_new_server_until_closed(&create_ping_frames(1000)).0, DisconnectReason::RateLimited);
}

#[test]
fn moves_over_the_rate_limit_are_rejected_and_the_client_converges() {
    let mut sim = Simulation::with_open_map();
    let ada = sim.join_guest_at("Ada", 10.0, 10.0);
    let bo = sim.join_guest_at("Bo", 12.0, 10.0);
    sim[ada].is_within_rewind_limit = false;
    for click in 0..300 {
        sim[ada].click_at(10.0, 11.0 + f64::from(click) / 100.0);
    }
    sim.advance(200);
    assert_eq!(sim[bo].stream.list_message_kinds(sim[ada].own_entity().id).len(), 200);
    sim.run_until_converged();
    assert!(sim[ada].close_reasons.is_empty());
}

#[test]
fn rapid_key_presses_stay_within_the_rate_limit() {
    let mut sim = Simulation::with_open_map();
    let ada = sim.join_guest_at("Ada", 60.0, 60.0);
    for press in 0..2000 {
        sim[ada].send_input(Input::Steer([1, -1][press % 2], 0));
        sim.advance(30);
    }
    assert_eq!((sim[ada].replica.stats().correction_count, sim[ada].close_reasons.len()), (0, 0));
}

#[test]
fn five_hundred_clients_at_one_address_join_at_once() {
    let mut sim = Simulation::with_open_map();
    for _ in 0..500 {
        open_from_address(&mut sim, "203.0.113.7");
    }
    sim.advance(1000);
    assert_eq!(count_online(&sim), 500);
}

fn create_with_two_connections_per_address() -> Simulation {
    let mut setup = SimSetup::default();
    setup.settings.max_connections_per_address = 2;
    Simulation::new(setup)
}

#[test]
fn connections_are_limited_per_address_or_ipv6_network() {
    let mut sim = create_with_two_connections_per_address();
    let [first, _, third, other_network] = ["2001:db8::1", "2001:db8::2", "2001:db8::3", "2001:db8:1::1"]
        .map(|address| open_from_address(&mut sim, address));
    sim.wait_until_online(other_network);
    assert_eq!(
        (count_online(&sim), &sim[third].close_reasons[..]),
        (3, &[DisconnectReason::TooManyConnections][..])
    );
    sim[first].close_tab();
    sim.wait_until_online(third);
}

#[test]
fn sign_ups_are_rate_limited_per_address() {
    let mut sim = create_with_two_connections_per_address();
    for _ in 0..4 {
        let tab = open_from_address(&mut sim, "203.0.113.7");
        sim.wait_until_online(tab);
        sim[tab].close_tab();
    }
    let fifth = open_from_address(&mut sim, "203.0.113.7");
    sim.wait_until_online(fifth);
    assert_eq!(sim[fifth].close_reasons, [DisconnectReason::TooManySignUps]);
}

#[test]
fn max_players_holds_under_concurrent_logins() {
    let mut setup = SimSetup::default();
    setup.settings.max_players = 10;
    let mut sim = Simulation::new(setup);
    sim.server.store_delay_ms = 300;
    for _ in 0..50 {
        sim.open_guest("Ada");
    }
    for _ in 0..200 {
        sim.advance(50);
        assert!(sim.list_positions().len() <= 10);
    }
    assert_eq!((count_online(&sim), sim[49].close_reasons[0]), (10, DisconnectReason::Full));

    sim[0].lose_socket(DisconnectReason::Lost.into());
    sim[1].close_tab();
    sim.wait_until(|sim| sim[0].replica.is_online() && count_online(sim) == 10);
    assert_eq!((sim.list_positions().len(), sim[0].close_reasons.len()), (10, 0));
}

#[test]
fn server_rejects_each_oversized_field() {
    let create_text = |count: usize| "\u{FDFA}".repeat(count);
    let password = |count| Password(create_text(count));
    let whisper = |to, text| Request::Whisper { to, text, sequence: 0, character: None };
    let mut sim = Simulation::new(SimSetup { has_game: true, ..SimSetup::default() });
    let ada = sim.join_guest("Ada");
    for (request, expected) in [
        (Request::Say { text: create_text(281), sequence: 0, origin: None }, Notice::ChatTooLong),
        (whisper("Ada".into(), create_text(281)), Notice::ChatTooLong),
        // Without a size check, this name would match.
        (whisper(format!("Ada{}", "\u{200D}".repeat(254)), "hi".into()), Notice::PlayerNotFound),
        (Request::FindPlayers { query: create_text(257) }, Notice::PlayerNotFound),
        (Request::SetPassword { current: password(257), password: password(8) }, Notice::PasswordLength),
        (Request::SetPassword { current: password(0), password: password(257) }, Notice::PasswordLength),
        (
            Request::Message { kind: "k".into(), data: format!("{:?}", "x".repeat(3998)) },
            Notice::InvalidMessage,
        ),
    ] {
        sim[ada].clear_logs();
        sim[ada].forge_request(&request);
        sim.advance(500);
        assert_eq!(sim[ada].list_rejections(), [expected]);
    }

    sim.set_password(ada, "long enough");
    let padded = format!("Ada{}", "\u{200D}".repeat(254));
    for (credential, expected) in [
        (create_guest_credential(&padded), DisconnectReason::BadName),
        (create_password_credential(&padded, "long enough"), DisconnectReason::WrongPassword),
    ] {
        let login = encode(&Request::Login { tab: TabId(9), credential });
        assert_eq!(run_until_closed(&mut sim, &[Hello::encode_frame(), login]).0, expected);
    }
}

#[test]
fn request_from_a_later_protocol_revision_is_skipped() {
    let mut sim = Simulation::with_open_map();
    let ada = sim.join_guest("Ada");
    sim[ada].forge_frame(encode(&(900, "new", [1, 2])));
    sim.run_until_converged();
    assert_eq!(sim[ada].close_reasons, []);
}

#[test]
fn expensive_path_counts_as_many_moves_for_the_rate_limit() {
    let mut sim = Simulation::new(SimSetup { maps: maps::open_map_with_side(2048), ..SimSetup::default() });
    let ada = sim.join_guest("Ada");
    let corner = |index: i32| Point::new(index % 2 * 204_700, index % 2 * 204_700);
    for sequence in 0..200 {
        let waypoints = (0..63).map(corner).chain([Point::new(sequence as i32, 50)]).collect();
        let command = MoveCommand { epoch: 1, sequence, time: sim[ada].server_time(), waypoints };
        sim[ada].forge_request(&Request::Move { command });
    }
    sim.advance(200);
    let (.., entity) = sim.server.iter_entities().next().unwrap();
    assert_eq!(entity.walk.destination(), Point::new(1, 50), "only the first two moves must be applied");
}
