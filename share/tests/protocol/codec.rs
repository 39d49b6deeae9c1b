//! Encoding and decoding: round trips, limits, malformed input and forward compatibility.

use proptest::collection::vec;
use proptest::prelude::*;
use throng_share::protocol::*;
use throng_share::units::MAX_WAYPOINTS;
use throng_share::{Path, Point, Time};

use crate::message_strategies::{any_notification, any_request, with_corrupted_bytes};
use crate::strategies::create_seeded_config;

proptest! {
    #![proptest_config(create_seeded_config(2000))]

    #[test]
    fn every_request_round_trips_and_fits_in_a_frame(request in any_request()) {
        let bytes = encode(&request);
        prop_assert!(bytes.len() <= MAX_REQUEST_BYTES);
        prop_assert_eq!(decode::<Request>(&bytes).unwrap(), request);
    }

    #[test]
    fn frame_of_notifications_round_trips(sent in vec(any_notification(), 0..4)) {
        let frame: Vec<u8> = sent.iter().flat_map(encode).collect();
        let (received, sizes): (Vec<Notification>, Vec<_>) = decode_each(&frame).map(Result::unwrap).unzip();
        prop_assert_eq!((received, sizes.iter().sum()), (sent, frame.len()));
    }

    #[test]
    fn request_that_is_truncated_or_has_trailing_bytes_is_rejected(
        request in any_request(),
        cut: prop::sample::Index,
    ) {
        let bytes = encode(&request);
        prop_assert!(decode::<Request>(&bytes[..cut.index(bytes.len())]).is_err());
        prop_assert!(decode::<Request>(&[bytes, vec![0]].concat()).is_err());
    }

    #[test]
    fn arbitrary_bytes_are_rejected_or_decode_to_a_valid_message(
        bytes in prop_oneof![
            vec(any::<u8>(), 0..40),
            with_corrupted_bytes(any_request()),
            with_corrupted_bytes(any_notification()),
        ],
    ) {
        if let Ok(request) = decode::<Request>(&bytes) {
            prop_assert_eq!(decode::<Request>(&encode(&request)).unwrap(), request);
        }
        for (notification, _) in decode_each::<Notification>(&bytes).flatten() {
            prop_assert_eq!(decode::<Notification>(&encode(&notification)).unwrap(), notification);
        }
    }
}

#[track_caller]
fn assert_rejected_within_allocation<T: serde::de::DeserializeOwned>(frame: &[u8], max_bytes: u64) {
    let allocations = allocation_counter::measure(|| assert!(decode::<T>(frame).is_err()));
    assert!(allocations.bytes_max <= max_bytes, "{} bytes for {frame:x?}", allocations.bytes_max);
}

#[test]
fn huge_declared_length_is_rejected_without_a_large_allocation() {
    for marker in [0xdb, 0xc6, 0xdd, 0xdf, 0xc9] {
        let with_huge_length = |prefix: &[u8]| [prefix, &[marker, 0xff, 0xff, 0xff, 0xff, 1, 1]].concat();
        for prefix in [&[][..], &[0x92, 5], &[0x93, 1, 0], &[0x92, 2], &[0x92, 2, 0x94, 0, 0, 0]] {
            assert_rejected_within_allocation::<Request>(&with_huge_length(prefix), 4096);
        }
        // Serde preallocates up to 1 MiB for a snapshot's entities.
        assert_rejected_within_allocation::<Notification>(&with_huge_length(&[0x92, 5]), 2 << 20);
    }
}

#[test]
fn deep_nesting_is_rejected() {
    // The fields of an unknown tag are skipped recursively, whatever their structure.
    let mut frame = vec![0x92, 99];
    frame.extend([0x91; 1_000_000]);
    assert_rejected_within_allocation::<Request>(&frame, 4096);
}

fn encode_move(time: i64, waypoints: Path) -> Vec<u8> {
    encode(&Request::Move { command: MoveCommand { epoch: 1, sequence: 2, time: Time(time), waypoints } })
}

#[test]
fn out_of_range_value_is_rejected_with_its_value_and_limit() {
    for (frame, expected) in [
        (
            encode_move(0, [Point::new(1, 1); MAX_WAYPOINTS + 1].into_iter().collect()),
            "more than 64 waypoints",
        ),
        (
            encode_move(0, Path::from_iter([Point::new(i32::MIN, 0)])),
            "point (-2147483648, 0) cm is outside ±4194304 cm",
        ),
        (
            encode_move(i64::MAX, Path::default()),
            "time 9223372036854775807 ms is outside ±1125899906842624 ms",
        ),
        (vec![0x91, 5], "missing field `text`"),
    ] {
        let error = decode::<Request>(&frame).unwrap_err().to_string();
        assert!(error.contains(expected), "{error}");
    }
}

#[test]
fn hello_frame_format_is_stable() {
    assert_eq!(Hello::encode_frame(), [b"\x92\xa6throng", &[PROTOCOL_VERSION as u8][..]].concat());
    assert_eq!(Hello::parse_version(b"\x92\xa6throng\xcd\x01\x00"), Some(256));
    assert_eq!(Hello::parse_version(b"\x92\xa6thrice\x01"), None);
}

/// A change to these bytes requires a new [`PROTOCOL_VERSION`].
#[test]
fn move_encoding_is_stable_in_both_directions() {
    let steps = Path::from_iter([Point::new(300, -5)]);
    assert_eq!(encode_move(1000, steps.clone()), b"\x92\x02\x94\x01\x02\xcd\x03\xe8\x92\xcd\x01\x2c\xfb");
    let notification = Notification::Move { id: EntityId(7), after_ms: 1000, steps };
    assert_eq!(encode(&notification), b"\x94\x02\x07\xcd\x03\xe8\x92\xcd\x01\x2c\xfb");
}

#[test]
fn appended_fields_default_when_missing_and_extra_ones_are_skipped() {
    let expected = Request::Say { text: "hi".into(), sequence: 0, origin: None };
    assert_eq!(decode::<Request>(&encode(&(5, "hi"))).unwrap(), expected);
    assert_eq!(decode::<Request>(&encode(&(5, "hi", 0, (), ["extra"], 1.5))).unwrap(), expected);

    let walk = (0, (1, 2), 500, [0; 0]);
    let short: Entity = decode(&encode(&(7, "Ada", 0, 3, walk, ()))).unwrap();
    let long: Entity = decode(&encode(&(7, "Ada", 0, 3, walk, (), 12, 0, "extra"))).unwrap();
    assert_eq!((short.character, long), (None, Entity { character: Some(CharacterId(12)), ..short }));
}

#[test]
fn fragments_reassemble_and_an_abandoned_notification_is_discarded() {
    let notification = Notification::SystemMessage { text: "x".repeat(3 * FRAGMENT_BYTES).into() };
    let fragments = encode_fragmented(&notification);
    let mut reassembler = Reassembler::default();
    let mut completed = Vec::new();
    for index in [0, 1, 3, 2, 3, 0, 1, 0, 1, 2, 3] {
        let Ok(Notification::Fragment { offset, total_bytes, bytes }) = decode(&fragments[index]) else {
            panic!("message {index} is not a fragment")
        };
        completed.extend(reassembler.push_fragment(offset, total_bytes, &bytes));
    }
    assert!(completed == [encode(&notification)] && reassembler.progress().is_none());
}

#[test]
fn debug_output_redacts_secrets() {
    let password =
        Request::SetPassword { current: Password("hunter2".into()), password: Password("hunter2".into()) };
    let client_info = Request::ClientInfo {
        browser: 0,
        access_token: Token("hunter2".into()),
        arrival_place: String::new(),
    };
    let token = Credential::Token { token: Token("hunter2".into()), intent: LoginIntent::IfFree };
    assert!(!format!("{password:?} {client_info:?} {token:?}").contains("hunter2"));
}
