//! Captures and decodes a page's websocket frames.

use serde::Deserialize;
use throng_share::protocol::{Notification, Request, decode, decode_each};

/// Appends each frame to `window.capturedFrames`. The message listener is added after the client's own, so it runs
/// after the client has applied the frame.
pub(super) const CAPTURE_SCRIPT: &str = "
    window.capturedFrames = [];
    const recordFrame = (is_sent, data) => capturedFrames.push({
        is_sent, at_ms: performance.now(), bytes: [...new Uint8Array(data)],
        corrections: is_sent ? 0 : throng.state().corrections,
    });
    window.WebSocket = class extends WebSocket {
        constructor(url) { super(url); setTimeout(() => this.onmessage = event => recordFrame(false, event.data)); }
        send(data) { recordFrame(true, data); super.send(data); }
    };";

#[derive(Deserialize)]
pub struct CapturedFrame {
    is_sent: bool,
    pub at_ms: f64,
    bytes: Vec<u8>,
    /// The client's correction count after it applied this frame, or 0 for a sent frame.
    pub corrections: u32,
}

impl CapturedFrame {
    pub fn decode_request(&self) -> Option<Request> {
        decode(&self.bytes).ok().filter(|_| self.is_sent)
    }

    pub fn decode_notifications(&self) -> impl Iterator<Item = Notification> {
        decode_each(&self.bytes).flatten().map(|(notification, _)| notification).filter(|_| !self.is_sent)
    }
}
