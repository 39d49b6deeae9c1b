//! Messages between the tabs that have an open overlay for the same server.
//!
//! A message is a flat array: `[kind, query, unix_ms]`, the values of a target, and in a response those of a sample.

use gloo_events::EventListener;
use js_sys::Array;
use throng_share::protocol::PROTOCOL_VERSION;
use wasm_bindgen::{JsCast, UnwrapThrowExt};
use web_sys::{BroadcastChannel, MessageEvent};

use super::entity_sample::EntitySample;
use super::follow_target::FollowTarget;
use crate::platform::events::add_scoped_listener;

const FOLLOW_KIND: &str = "follow";
const SAMPLE_REQUEST_KIND: &str = "sample-request";
const SAMPLE_RESPONSE_KIND: &str = "sample-response";

pub enum PeerMessage {
    Follow { query: String, target: FollowTarget },
    SampleRequest { query: String, unix_ms: f64, target: FollowTarget },
    SampleResponse { unix_ms: f64, sample: EntitySample },
}

/// Dropping it closes the channel.
pub struct PeerChannel {
    channel: BroadcastChannel,
    _listener: EventListener,
}

impl PeerChannel {
    pub fn new(socket_url: &str, emit: impl Fn(PeerMessage) + 'static) -> PeerChannel {
        let channel =
            BroadcastChannel::new(&format!("throng {PROTOCOL_VERSION} {socket_url}")).unwrap_throw();
        let _listener = add_scoped_listener(&channel, "message", move |event: &MessageEvent| {
            emit(decode_message(event.data().unchecked_ref()));
        });
        PeerChannel { channel, _listener }
    }

    pub fn post_follow(&self, query: &str, target: &FollowTarget) {
        let _ = self.channel.post_message(&encode_header(FOLLOW_KIND, query, 0.0, target));
    }

    pub fn post_sample_request(&self, query: &str, unix_ms: f64, target: &FollowTarget) {
        let _ = self.channel.post_message(&encode_header(SAMPLE_REQUEST_KIND, query, unix_ms, target));
    }

    pub fn post_sample(&self, unix_ms: f64, sample: &EntitySample) {
        let message = encode_header(SAMPLE_RESPONSE_KIND, "", unix_ms, &sample.target);
        sample.write_to(&message);
        let _ = self.channel.post_message(&message);
    }
}

impl Drop for PeerChannel {
    fn drop(&mut self) {
        self.channel.close();
    }
}

fn encode_header(kind: &str, query: &str, unix_ms: f64, target: &FollowTarget) -> Array {
    let message = Array::of3(&kind.into(), &query.into(), &unix_ms.into());
    target.write_to(&message);
    message
}

fn decode_message(message: &Array) -> PeerMessage {
    let kind = message.shift().as_string().unwrap_or_default();
    let query = message.shift().as_string().unwrap_or_default();
    let unix_ms = message.shift().as_f64().unwrap_or_default();
    let target = FollowTarget::read_from(message);
    match kind.as_str() {
        FOLLOW_KIND => PeerMessage::Follow { query, target },
        SAMPLE_REQUEST_KIND => PeerMessage::SampleRequest { query, unix_ms, target },
        _ => PeerMessage::SampleResponse { unix_ms, sample: EntitySample::read_from(message, target) },
    }
}
