//! The instants at which all nodes tick: the multiples of [`TICK_MS`] in cluster time.

use throng_share::Time;
use throng_share::units::TICK_MS;

pub fn round_down_to_tick(time: Time) -> Time {
    Time(time.0 / TICK_MS * TICK_MS)
}

/// The tick that follows `tick`. One that has been missed entirely at `now` is skipped.
pub fn compute_next_tick(tick: Time, now: Time) -> Time {
    round_down_to_tick(now.max(tick + TICK_MS))
}
