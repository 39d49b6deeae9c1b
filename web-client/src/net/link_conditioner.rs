//! Simulates latency, jitter and stalls on one connection.

use std::collections::VecDeque;

use throng_share::replica::LocalMs;

/// The maximum instantaneous increase of the one-way delay.
const MAX_DELAY_STEP_MS: i64 = 1000;
/// For this long after connecting, the delay is at most [`MAX_DELAY_STEP_MS`]. It covers the login and the first pings.
const HANDSHAKE_MS: i64 = 6000;

#[derive(Clone, Copy, Default)]
pub struct LinkConditions {
    /// The constant addition to the round-trip time.
    pub latency_ms: u32,
    /// The maximum random addition to the round-trip time.
    pub jitter_ms: u32,
    /// If true, frames are queued in both directions. The replica's idle timeout closes the socket after 8 s.
    pub is_stalled: bool,
}

/// Limits how fast the delay of one connection increases. A sudden increase is a gap in the traffic, which at the
/// maximum settings would exceed the replica's idle timeout (8 s) and the server's login timeout (10 s).
///
/// The limit increases by 3/4 ms per ms, so the 3 s between two digests become at most 3 × 7/4 + 1 = 6.25 s.
#[derive(Default)]
pub struct DelayRamp {
    /// At most the last sampled delay.
    floor_ms: i64,
    updated_at: LocalMs,
}

impl DelayRamp {
    pub fn new(connected_at: LocalMs) -> DelayRamp {
        DelayRamp { floor_ms: 0, updated_at: connected_at + HANDSHAKE_MS }
    }

    /// Returns the delivery time of a frame that is queued at `now`, in either direction.
    pub fn sample_due_time(&mut self, conditions: LinkConditions, now: LocalMs) -> LocalMs {
        let jitter_ms = f64::from(conditions.jitter_ms) * js_sys::Math::random();
        let delay_ms = (i64::from(conditions.latency_ms) + jitter_ms as i64) / 2;
        let elapsed_ms = (now - self.updated_at).max(0);
        self.updated_at += elapsed_ms;
        self.floor_ms = delay_ms.min(self.floor_ms + elapsed_ms * 3 / 4);
        now + delay_ms.min(self.floor_ms + MAX_DELAY_STEP_MS)
    }
}

/// A FIFO queue of items with due times. Like a WebSocket, it never reorders.
pub struct DelayQueue<T> {
    entries: VecDeque<(LocalMs, T)>,
}

impl<T> Default for DelayQueue<T> {
    fn default() -> Self {
        DelayQueue { entries: VecDeque::new() }
    }
}

impl<T> DelayQueue<T> {
    pub fn push_item(&mut self, due_at: LocalMs, item: T) {
        self.entries.push_back((due_at, item));
    }

    /// Removes the first item if it is due at `now`.
    pub fn pop_due(&mut self, now: LocalMs) -> Option<T> {
        self.entries.pop_front_if(|(due_at, _)| *due_at <= now).map(|(_, item)| item)
    }

    /// Returns `LocalMs::MAX` if the queue is empty.
    pub fn get_next_due_time(&self) -> LocalMs {
        self.entries.front().map_or(LocalMs::MAX, |(due_at, _)| *due_at)
    }
}
