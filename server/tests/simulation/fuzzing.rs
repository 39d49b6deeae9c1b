//! Fuzzes the agent, the cluster encoding, the worlds and a game with raw frames from one client. No frame may
//! close any connection but its sender's.

use serde_json::json;
use throng_share::protocol::{
    CharacterId, Credential, EntityId, Hello, LoginIntent, MoveCommand, Password, Request, TabId, Token,
    encode,
};
use throng_share::units::{MAX_COORDINATE_CM, MAX_TIME_MS};
use throng_share::{Point, Time};

use crate::chaos::for_each_seed;
use crate::harness::{
    Packet, SimSetup, SimSocket, Simulation, create_guest_credential, create_password_credential, maps,
};

const FRAME_COUNT: usize = 300;

/// Strings that a decoder, normaliser or database treats specially.
const TEXT_FRAGMENTS: [&str; 16] = [
    "",
    " ",
    "Ada",
    "a",
    "\0",
    "\u{FDFA}",
    "\u{301}",
    "\u{200D}",
    "\u{202E}",
    "📣",
    "\u{10FFFF}",
    "'",
    "\"",
    "\\",
    "$1",
    "\u{E0067}",
];

const JSON_TEXTS: [&str; 12] = [
    "null",
    "1e999",
    "-0",
    "18446744073709551616",
    r#""\u0000""#,
    r#""\ud800""#,
    r#"{"a":1,"a":2}"#,
    r#"{"a":1,"$serde_json::private::RawValue":5}"#,
    r#"{"$serde_json::private::RawValue":"[1]"}"#,
    r#"{"a":1,"$serde_json::private::Number":"x"}"#,
    "{",
    "\u{FEFF}1",
];

#[test]
fn no_frame_affects_anyone_but_its_sender() {
    for_each_seed(40, run_seed);
}

fn run_seed(seed: u64) {
    let mut rng = fastrand::Rng::with_seed(seed);
    let setup = SimSetup {
        seed,
        maps: maps::village_maps(),
        has_game: true,
        serializes_batches: true,
        ..SimSetup::default()
    };
    let mut sim = Simulation::new(setup);
    let bystander = sim.join_guest("Ada");
    // The game may move any player or change its speed, which causes corrections.
    sim[bystander].is_within_rewind_limit = false;
    let mut socket = open_raw_socket(&mut sim, &mut rng);
    let mut accepted_count = 0;
    for _ in 0..FRAME_COUNT {
        let mut frame = encode(&generate_request(&mut rng));
        if rng.u8(..6) == 0 {
            mutate_frame(&mut frame, &mut rng);
        }
        socket.lock_state().send_up(sim.now, Packet::Frame(frame));
        sim.advance(rng.i64(0..150));
        let packets: Vec<_> = std::iter::from_fn(|| socket.lock_state().down.pop_arrived(sim.now)).collect();
        if packets.iter().any(|(_, packet)| matches!(packet, Packet::Close(_))) {
            socket = open_raw_socket(&mut sim, &mut rng);
        } else {
            accepted_count += 1;
        }
    }
    assert!(accepted_count > FRAME_COUNT / 2, "only {accepted_count} frames left the connection open");
    socket
        .lock_state()
        .send_up(sim.now, Packet::Close(throng_share::protocol::DisconnectReason::Left.into()));
    sim.run_until_converged();
    assert_eq!((sim[bystander].login.as_ref().unwrap().1, &sim[bystander].close_reasons[..]), (1, &[][..]));
}

fn open_raw_socket(sim: &mut Simulation, rng: &mut fastrand::Rng) -> SimSocket {
    let credential = match rng.u8(..8) {
        0 => create_guest_credential(&generate_text(rng)),
        1 => create_password_credential(&generate_text(rng), &generate_text(rng)),
        2 => Credential::Token { token: Token(generate_text(rng)), intent: LoginIntent::Resume(u32::MAX) },
        _ => create_guest_credential("Ada"),
    };
    let socket = SimSocket::connect(sim.now, Default::default(), rng.fork());
    let client_info = Request::ClientInfo {
        browser: rng.i64(..),
        access_token: Token(generate_text(rng)),
        arrival_place: generate_text(rng),
    };
    let login = Request::Login { tab: TabId(rng.u32(..)), credential };
    for frame in [Hello::encode_frame(), encode(&client_info), encode(&login)] {
        socket.lock_state().send_up(sim.now, Packet::Frame(frame));
    }
    sim.server.listener.accept_socket(socket.clone());
    sim.advance(200);
    socket
}

fn generate_request(rng: &mut fastrand::Rng) -> Request {
    let sequence = rng.u32(..);
    match rng.u8(..24) {
        0 => Request::Ping { sent_ms: choose_value(rng, &[i64::MIN, 0, i64::MAX]) },
        1..8 => {
            let limit = MAX_COORDINATE_CM as i32;
            let coordinates = [-limit, -1, 0, 50, 550, 1999, limit];
            let waypoint_count = choose_value(rng, &[0, 1, 2, 64]);
            let waypoints = (0..waypoint_count)
                .map(|_| Point::new(choose_value(rng, &coordinates), choose_value(rng, &coordinates)))
                .collect();
            let time = Time(choose_value(rng, &[-MAX_TIME_MS, 0, MAX_TIME_MS]));
            Request::Move { command: MoveCommand { epoch: rng.u32(1..4), sequence, time, waypoints } }
        }
        8 => Request::Resync {},
        9 | 10 => Request::Say { text: generate_text(rng), sequence, origin: None },
        11..14 => {
            let character = choose_value(rng, &[None, None, Some(1), Some(i64::MIN)]).map(CharacterId);
            Request::Whisper { to: generate_text(rng), text: generate_text(rng), sequence, character }
        }
        14 | 15 => Request::FindPlayers { query: generate_text(rng) },
        16 => Request::Click { id: EntityId(choose_value(rng, &[0, 1, 63, 64, u32::MAX])) },
        17..22 => Request::Message { kind: generate_text(rng), data: generate_json(rng) },
        // Too short to be hashed, which would take most of the test's time.
        22 => {
            Request::SetPassword { current: Password(generate_text(rng)), password: Password("short".into()) }
        }
        _ => Request::LogOutEverywhere {},
    }
}

fn generate_text(rng: &mut fastrand::Rng) -> String {
    let fragment_count = rng.usize(1..3);
    (0..fragment_count)
        .map(|_| choose_value(rng, &TEXT_FRAGMENTS).repeat(choose_value(rng, &[1, 1, 1, 1, 40, 256, 600])))
        .collect()
}

fn generate_json(rng: &mut fastrand::Rng) -> String {
    let depth = choose_value(rng, &[0, 0, 1, 126, 127, 128]);
    let value = match rng.u8(..4) {
        0 => json!({ generate_text(rng): generate_text(rng) }).to_string(),
        _ => choose_value(rng, &JSON_TEXTS).into(),
    };
    format!("{}{value}{}", "[".repeat(depth), "]".repeat(depth))
}

fn mutate_frame(frame: &mut Vec<u8>, rng: &mut fastrand::Rng) {
    let index = rng.usize(..frame.len().min(24));
    match rng.u8(..3) {
        0 => frame[index] = rng.u8(..),
        1 => frame.insert(index, rng.u8(..)),
        _ => frame.truncate(index),
    }
}

fn choose_value<T: Copy>(rng: &mut fastrand::Rng, values: &[T]) -> T {
    values[rng.usize(..values.len())]
}
