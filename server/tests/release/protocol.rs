//! The release's close codes, message tags, and enum variants that are serialized by name.

use std::fmt::Debug;

use regex::Regex;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use throng_share::protocol::{
    Credential, DisconnectReason, Hello, LoginIntent, Notice, Notification, Request, decode,
};
use throng_share::replica::Input;

use crate::harness::read_fixture;

/// The first close code of a range, and each code's `reason` label in `throng_disconnects_total`.
const CLOSE_CODES: [(u16, &str); 2] = [
    (
        4000,
        "version_mismatch origin_refused malformed too_large replaced in_use unknown_token wrong_password \
         bad_name too_many_attempts kicked banned logged_out code_needed not_vouched_for",
    ),
    (
        4100,
        "lost shutting_down full busy store_failed too_many_connections too_many_sign_ups too_fast \
         login_timeout silent slow_reader left",
    ),
];

/// The `(type, bytes, expected text)` of each line of a tab-separated fixture.
fn read_samples(fixture: &str) -> Vec<(String, Vec<u8>, String)> {
    let parse_line = |line: &str| {
        let [type_name, bytes, expected] = line.split('\t').collect::<Vec<_>>().try_into().unwrap();
        (type_name.into(), hex::decode(bytes).unwrap(), expected.into())
    };
    read_fixture(fixture).lines().map(parse_line).collect()
}

fn decode_to_debug_text<T: DeserializeOwned + Debug>(bytes: &[u8]) -> Result<String, String> {
    decode::<T>(bytes).map(|value| format!("{value:?}")).map_err(|error| error.to_string())
}

/// The name under which the decoded variant is serialized again.
fn decode_to_variant_name<T: DeserializeOwned + Serialize>(bytes: &[u8]) -> Result<String, String> {
    match serde_json::to_value(decode::<T>(bytes).map_err(|error| error.to_string())?).unwrap() {
        Value::String(name) => Ok(name),
        Value::Object(variant) => Ok(variant.keys().cloned().collect()),
        other => Err(format!("{other} is not an externally tagged enum")),
    }
}

#[test]
fn every_close_code_keeps_its_meaning_and_metric_label() {
    for (first_code, labels) in CLOSE_CODES {
        for (code, label) in (first_code..).zip(labels.split(' ')) {
            assert_eq!(DisconnectReason::from_repr(code).map(<&str>::from), Some(label), "close code {code}");
        }
    }
}

#[test]
fn a_version_1_message_of_each_tag_decodes() {
    assert_eq!(Hello::parse_version(b"\x92\xa6throng\x01"), Some(1));
    let token = Regex::new(r"[\w.-]+").unwrap();
    let samples = read_samples("messages.tsv");
    assert_eq!(samples.len(), 11 + 17);
    for (type_name, bytes, expected) in samples {
        let actual = match type_name.as_str() {
            "Request" => decode_to_debug_text::<Request>(&bytes),
            "Notification" => decode_to_debug_text::<Notification>(&bytes),
            other => panic!("unknown type {other}"),
        };
        let actual = actual.unwrap_or_else(|error| panic!("cannot decode {expected}: {error}"));
        // A subsequence, since later versions append fields at any depth.
        let mut actual_tokens = token.find_iter(&actual);
        let is_subsequence = (token.find_iter(&expected))
            .all(|expected| actual_tokens.any(|actual| actual.as_str() == expected.as_str()));
        assert!(is_subsequence, "expected {expected}, got {actual}");
    }
}

#[test]
fn every_variant_keeps_its_serialized_name() {
    let samples = read_samples("variants.tsv");
    assert_eq!(samples.len(), 12 + 3 + 3 + 13);
    for (type_name, bytes, expected) in samples {
        let actual = match type_name.as_str() {
            "Notice" => decode_to_variant_name::<Notice>(&bytes),
            "Credential" => decode_to_variant_name::<Credential>(&bytes),
            "Intent" => decode_to_variant_name::<LoginIntent>(&bytes),
            "Input" => decode_to_variant_name::<Input>(&bytes),
            other => panic!("unknown type {other}"),
        };
        assert_eq!(actual.as_ref(), Ok(&expected), "{type_name}::{expected}");
    }
}
