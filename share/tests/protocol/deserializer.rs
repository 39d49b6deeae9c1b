//! The protocol's MessagePack deserializer, compared with `rmp_serde`.

use proptest::prelude::*;
use serde::de::IgnoredAny;
use throng_share::protocol::*;

use crate::message_strategies::{any_notification, any_request, with_corrupted_bytes};
use crate::strategies::create_seeded_config;

proptest! {
    #![proptest_config(create_seeded_config(5000))]

    #[test]
    fn corrupted_request_decodes_as_in_rmp_serde(bytes in with_corrupted_bytes(any_request())) {
        if let Ok(request) = decode::<Request>(&bytes) {
            prop_assert_eq!(rmp_serde::from_slice::<Request>(&bytes).ok(), Some(request));
        }
    }

    #[test]
    fn corrupted_notification_decodes_as_in_rmp_serde(bytes in with_corrupted_bytes(any_notification())) {
        if let Ok(notification) = decode::<Notification>(&bytes) {
            prop_assert_eq!(rmp_serde::from_slice::<Notification>(&bytes).ok(), Some(notification));
        }
    }

    /// A length byte of 0 keeps the value within the input, and small bytes make nested values likely.
    #[test]
    fn every_marker_is_skipped_as_in_rmp_serde(
        marker: u8,
        rest in proptest::collection::vec(prop_oneof![Just(0), 0..4u8], 0..40),
    ) {
        let bytes = [&[marker], &rest[..]].concat();
        let mut remaining = &bytes[..];
        let expected = rmp_serde::from_read::<_, IgnoredAny>(&mut remaining).ok().map(|_| bytes.len() - remaining.len());
        let skipped = decode_each::<IgnoredAny>(&bytes).next().unwrap().ok().map(|(_, byte_count)| byte_count);
        prop_assert_eq!(skipped, expected);
    }

    #[test]
    fn integer_of_any_width_round_trips(value: i64, shift in 0..64u32) {
        let value = value >> shift;
        prop_assert_eq!(decode::<i64>(&encode(&value)).unwrap(), value);
        prop_assert_eq!(decode::<u16>(&encode(&value)).ok(), u16::try_from(value).ok());
    }
}

#[test]
fn variant_with_named_fields_decodes() {
    let credential = Credential::Guest { name: "Ada".into(), looks: Looks(3) };
    assert_eq!(decode::<Credential>(&rmp_serde::to_vec_named(&credential).unwrap()).unwrap(), credential);
}

#[test]
fn mismatch_names_the_expectation() {
    for (frame, expected) in [
        (encode(&"text"), "invalid type, expected a tuple of size 1"),
        (encode(&(300,)), "invalid value 300, expected u8"),
        (encode(&(1, 2, 3)), "2 more elements than expected"),
        (vec![0x91], "the message is truncated"),
    ] {
        assert_eq!(decode::<(u8,)>(&frame).unwrap_err().to_string(), expected);
    }
}
