//! Fragmentation and reassembly of large notifications.
//!
//! A browser delivers a frame only when it is complete, so on a slow connection one large frame would exceed
//! the idle timeout.

use super::codec::encode;
use super::notification::{FragmentBytes, Notification};

/// The maximum data size of a fragment.
pub const FRAGMENT_BYTES: usize = 32 << 10;
/// Twice the size of the largest possible snapshot.
const MAX_REASSEMBLED_BYTES: usize = 96 << 20;

/// Encodes `notification` as one message, or as `Fragment`s if it is larger than [`FRAGMENT_BYTES`].
pub fn encode_fragmented(notification: &Notification) -> Vec<Vec<u8>> {
    let encoded = encode(notification);
    if encoded.len() <= FRAGMENT_BYTES {
        return vec![encoded];
    }
    let total_bytes = encoded.len() as u32;
    let chunks = (0..).step_by(FRAGMENT_BYTES).zip(encoded.chunks(FRAGMENT_BYTES));
    chunks
        .map(|(offset, chunk)| {
            encode(&Notification::Fragment { offset, total_bytes, bytes: FragmentBytes(chunk.into()) })
        })
        .collect()
}

/// Concatenates the fragments of one notification at a time.
#[derive(Default)]
pub struct Reassembler {
    buffer: Vec<u8>,
    total_bytes: usize,
}

impl Reassembler {
    /// Adds the fields of a [`Notification::Fragment`], and returns the encoded notification if it is complete.
    ///
    /// The server may abandon a notification, so an `offset` that does not continue the buffer discards it.
    pub fn push_fragment(&mut self, offset: u32, total_bytes: u32, bytes: &FragmentBytes) -> Option<Vec<u8>> {
        self.total_bytes = total_bytes as usize;
        if offset as usize != self.buffer.len() || self.total_bytes > MAX_REASSEMBLED_BYTES {
            self.buffer = Vec::new();
        }
        if offset as usize == self.buffer.len() {
            self.buffer.extend_from_slice(&bytes.0);
        }
        (self.buffer.len() >= self.total_bytes).then(|| std::mem::take(&mut self.buffer))
    }

    /// Returns `(received_bytes, total_bytes)` while a notification is incomplete.
    pub fn progress(&self) -> Option<(usize, usize)> {
        (!self.buffer.is_empty()).then_some((self.buffer.len(), self.total_bytes))
    }
}
