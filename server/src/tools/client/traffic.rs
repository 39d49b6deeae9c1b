//! Counts the frames and bytes that a group of clients receives.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use tokio_tungstenite::tungstenite::protocol::frame::FrameHeader;

/// A counter that any number of clients can share.
#[derive(Default)]
pub struct TrafficCounter {
    frame_count: AtomicU64,
    byte_count: AtomicU64,
}

/// The traffic of one interval.
#[derive(Default)]
pub struct TrafficTotals {
    pub frame_count: u64,
    /// Includes the websocket frame headers.
    pub byte_count: u64,
}

impl TrafficCounter {
    pub(super) fn record_frame(&self, payload: &[u8]) {
        let payload_bytes = payload.len() as u64;
        self.frame_count.fetch_add(1, Relaxed);
        self.byte_count.fetch_add(FrameHeader::default().len(payload_bytes) as u64 + payload_bytes, Relaxed);
    }

    /// Returns the totals since the last call, and resets them.
    pub fn take_totals(&self) -> TrafficTotals {
        TrafficTotals {
            frame_count: self.frame_count.swap(0, Relaxed),
            byte_count: self.byte_count.swap(0, Relaxed),
        }
    }
}
