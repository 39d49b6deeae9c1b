//! A recording replays to the state in which it was saved, and an invalid file is rejected with the cause.

use throng_server::tools::replay::replay_recording;
use throng_share::protocol::{
    Credential, Entity, EntityId, EntityKind, Hello, Looks, MapInfo, Notification, PROTOCOL_VERSION,
    Password, TabId, Token, encode,
};
use throng_share::recording::{MAX_RECORDING_BYTES, Recorder, SIGNATURE};
use throng_share::replica::{Input, LocalMs, NavigatorCache, Replica};
use throng_share::walk::DEFAULT_SPEED;
use throng_share::{Point, Terrain, Time, Walk};

const ENTITY_COUNT: u32 = 50;
const FRAME_INTERVAL_MS: LocalMs = 200;

/// A recorded client that logs in with a password, and then moves among [`ENTITY_COUNT`] moving entities.
struct RecordedSession {
    replica: Replica,
    recorder: Recorder,
    now: LocalMs,
}

impl RecordedSession {
    fn record_for(seconds: i64, limit_bytes: usize) -> RecordedSession {
        let credential =
            Credential::Password { name: "Ada".into(), password: Password("secret word".into()) };
        let recorder = Recorder::new(TabId(7), credential.clone(), limit_bytes);
        let mut session = RecordedSession {
            replica: Replica::new(TabId(7), credential, NavigatorCache::default()),
            recorder,
            now: 0,
        };
        for input in [Input::Timer, Input::Opened, Input::Frame(Hello::encode_frame())] {
            session.handle_input(input);
        }
        let map = MapInfo {
            name: "field".into(),
            terrain: Terrain::new_open(100, 100).to_packed(),
            scenery_path: None,
            places_path: None,
        };
        session.receive_frame([
            Notification::LoggedIn {
                token: Some(Token("secret token".into())),
                login: 1,
                has_password: true,
                previous_name: None,
                nonce: 0,
            },
            Notification::Welcome { me: build_entity(0).into(), epoch: 0, map, settings: Default::default() },
        ]);
        session.receive_frame((1..=ENTITY_COUNT).map(|id| Notification::Enter { entity: build_entity(id) }));
        session.handle_input(Input::SetPassword {
            current: Password("secret word".into()),
            password: Password("secret again".into()),
        });
        for frame_index in 0..seconds * 1000 / FRAME_INTERVAL_MS {
            session.advance_frame(frame_index as u32);
        }
        session
    }

    fn advance_frame(&mut self, frame_index: u32) {
        self.now += FRAME_INTERVAL_MS;
        let target = Point::new(1000 + frame_index as i32 * 37 % 900, 1000 + frame_index as i32 * 91 % 900);
        let steps: throng_share::Path = [Point::new(frame_index as i32 % 3 - 1, 0)].into_iter().collect();
        let moving_ids = (0..5).map(|offset| EntityId(1 + (frame_index * 5 + offset) % ENTITY_COUNT));
        self.receive_frame(moving_ids.map(|id| Notification::Move {
            id,
            after_ms: 2000,
            steps: steps.clone(),
        }));
        if frame_index.is_multiple_of(10) {
            self.handle_input(Input::MoveTo(target));
            let walk = self.replica.local_player().unwrap().entity().walk.clone();
            self.receive_frame([Notification::MoveAck { sequence: frame_index / 10, walk }]);
        }
        // Rendering is not recorded, so it must not change the state.
        for _pose in self.replica.sample_poses(self.now) {}
    }

    fn receive_frame(&mut self, notifications: impl IntoIterator<Item = Notification>) {
        self.handle_input(Input::Frame(
            notifications.into_iter().flat_map(|notification| encode(&notification)).collect(),
        ));
    }

    fn handle_input(&mut self, input: Input) {
        self.recorder.handle_input(&mut self.replica, self.now, input);
        while self.replica.poll_output().is_some() {}
    }

    fn encode_file(&mut self) -> Vec<u8> {
        self.recorder.encode_file(&self.replica).0
    }
}

fn build_entity(id: u32) -> Entity {
    let walk = Walk::new_stationary(Time(0), Point::new(1000, 1000), DEFAULT_SPEED);
    Entity::new(EntityId(id), format!("player {id}").into(), EntityKind::Player, Looks(0), walk)
}

/// Returns the output of the replay, or its error message.
fn replay_to_string(file: &[u8]) -> Result<String, String> {
    let mut output = Vec::new();
    replay_recording(file, &mut output).map_err(|error| error.to_string())?;
    Ok(String::from_utf8(output).unwrap())
}

#[test]
fn a_one_hour_recording_replays_to_the_same_state() {
    let mut session = RecordedSession::record_for(3600, MAX_RECORDING_BYTES);
    let (file, hash) = session.recorder.encode_file(&session.replica);
    let expected_ending =
        format!("frames: 19803, corrections: 0, desyncs: 0\nstate {hash:016x}, the same as in the browser\n");
    assert!(replay_to_string(&file).unwrap().ends_with(&expected_ending), "{:?}", replay_to_string(&file));
}

#[test]
fn a_recording_contains_no_token_or_password() {
    let file =
        String::from_utf8_lossy_owned(RecordedSession::record_for(1, MAX_RECORDING_BYTES).encode_file());
    assert!(file.contains("player 1") && !file.contains("secret"));
}

#[test]
fn a_correction_is_printed_with_both_walks() {
    let mut session = RecordedSession::record_for(0, MAX_RECORDING_BYTES);
    session.handle_input(Input::MoveTo(Point::new(2000, 1000)));
    session.now = 100;
    session.receive_frame([Notification::MoveAck { sequence: 0, walk: build_entity(0).walk }]);
    let expected = "    0.100 s  correction of 50 cm
               predicted  (10.00, 10.00) → (20.00, 10.00) since 0.000 s at 500 cm/s
               server     (10.00, 10.00) since 0.000 s at 500 cm/s\n";
    assert!(replay_to_string(&session.encode_file()).unwrap().contains(expected));
}

#[test]
fn a_full_recording_stops_growing_and_replays_its_beginning() {
    let file = RecordedSession::record_for(60, 8000).encode_file();
    assert_eq!(file, RecordedSession::record_for(120, 8000).encode_file());
    assert!(file.len() < 8000 && replay_to_string(&file).unwrap().contains("reached its size limit"));
}

#[test]
fn truncation_at_any_offset_is_reported() {
    let file = RecordedSession::record_for(1, MAX_RECORDING_BYTES).encode_file();
    for length in 1..file.len() {
        assert!(
            replay_to_string(&file[..length]).unwrap_err().starts_with("the file is truncated"),
            "at {length}"
        );
    }
}

#[test]
fn a_modified_input_changes_the_state_hash_even_if_the_server_overrides_it() {
    let mut session = RecordedSession::record_for(0, MAX_RECORDING_BYTES);
    let click = Input::MoveTo(Point::new(1370, 1010));
    session.handle_input(click.clone());
    session.receive_frame([Notification::ForceMove {
        epoch: 1,
        walk: build_entity(0).walk,
        is_teleport: true,
    }]);
    let mut file = session.encode_file();
    let encoded_click = encode(&click);
    let end = (0..file.len()).find(|&end| file[..end].ends_with(&encoded_click)).unwrap();
    file[end - 1] += 1;
    assert!(replay_to_string(&file).unwrap_err().contains("but the browser had"));
}

#[test]
fn other_formats_and_newer_versions_are_rejected_with_the_cause() {
    assert_eq!(replay_to_string(b"").unwrap_err(), "the file is empty");
    assert!(replay_to_string(b"<!doctype html>").unwrap_err().contains("not a Throng recording"));
    let error = replay_to_string(&encode(&(SIGNATURE, PROTOCOL_VERSION + 1))).unwrap_err();
    assert!(error.contains(&format!(
        "version {}, and this binary supports up to version {PROTOCOL_VERSION}",
        PROTOCOL_VERSION + 1
    )));
}
