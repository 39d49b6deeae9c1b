//! Clock synchronization: estimates the offset of the server's clock from ping round trips.

use std::collections::VecDeque;

use crate::units::Time;

/// Milliseconds on the client's monotonic clock, from any origin.
pub type LocalMs = i64;

const MAX_SAMPLES: usize = 8;
/// A pong for an older ping is ignored.
const MAX_PING_AGE_MS: i64 = 60_000;
/// A larger error is corrected in one step. A smaller one is slewed, so that motion does not jump.
const STEP_THRESHOLD_MS: i64 = 150;
/// The threshold when there is no earlier valid sample.
const FIRST_STEP_THRESHOLD_MS: i64 = STEP_THRESHOLD_MS / 10;
/// While slewing, the clock runs fast or slow by `1 / SLEW_DIVISOR`.
const SLEW_DIVISOR: i64 = 20;

#[derive(Clone, Copy, Debug)]
struct ClockSample {
    offset_ms: i64,
    round_trip_ms: i64,
}

/// The client's estimate of the server's clock. It follows the recent sample with the shortest round trip.
#[derive(Debug, Default)]
pub struct ClockSync {
    /// Oldest first.
    samples: VecDeque<ClockSample>,
    slew_start: LocalMs,
    start_offset_ms: i64,
    target_offset_ms: i64,
}

impl ClockSync {
    /// Converts the local time `now` to the server's clock.
    pub fn server_time(&self, now: LocalMs) -> Time {
        Time(now) + self.offset_ms(now)
    }

    /// Returns the server's time minus the local time, at `now`.
    pub fn offset_ms(&self, now: LocalMs) -> i64 {
        let max_slew_ms = (now - self.slew_start).max(0) / SLEW_DIVISOR;
        self.start_offset_ms + (self.target_offset_ms - self.start_offset_ms).clamp(-max_slew_ms, max_slew_ms)
    }

    /// The latest round-trip time, or 0 if there is no sample.
    pub fn round_trip_ms(&self) -> i64 {
        self.samples.back().map_or(0, |sample| sample.round_trip_ms)
    }

    /// The shortest recent round-trip time, or 0 if there is no sample.
    pub(super) fn min_round_trip_ms(&self) -> i64 {
        self.find_best_sample().map_or(0, |sample| sample.round_trip_ms)
    }

    fn find_best_sample(&self) -> Option<ClockSample> {
        self.samples.iter().rev().min_by_key(|sample| sample.round_trip_ms).copied()
    }

    /// Makes the next pong the only sample. Call this when either clock may have jumped.
    pub(super) fn clear_samples(&mut self) {
        self.samples.clear();
    }

    /// Adds the sample of a `Pong` that arrived at `now`.
    pub(super) fn add_sample(&mut self, now: LocalMs, sent_at: LocalMs, received_at: Time, held_ms: i64) {
        if !(now - MAX_PING_AGE_MS..=now).contains(&sent_at) || !(0..=MAX_PING_AGE_MS).contains(&held_ms) {
            return;
        }
        let round_trip_ms = (now - sent_at - held_ms).max(0);
        let offset_ms = received_at - Time(sent_at + round_trip_ms / 2);
        // A sample's error is at most half its round trip. If two error intervals do not overlap, a clock has
        // jumped or drifted, and the older sample is discarded.
        self.samples
            .retain(|old| (old.offset_ms - offset_ms).abs() <= (old.round_trip_ms + round_trip_ms) / 2 + 2);
        let step_threshold_ms =
            if self.samples.is_empty() { FIRST_STEP_THRESHOLD_MS } else { STEP_THRESHOLD_MS };
        if self.samples.len() == MAX_SAMPLES {
            self.samples.pop_front();
        }
        self.samples.push_back(ClockSample { offset_ms, round_trip_ms });

        let current_offset_ms = self.offset_ms(now);
        self.target_offset_ms = self.find_best_sample().map_or(offset_ms, |best| best.offset_ms);
        let should_slew = (self.target_offset_ms - current_offset_ms).abs() <= step_threshold_ms;
        self.start_offset_ms = if should_slew { current_offset_ms } else { self.target_offset_ms };
        self.slew_start = now;
    }
}
