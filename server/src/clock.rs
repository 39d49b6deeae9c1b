//! The monotonic clock that timestamps walks. In a cluster, each node synchronizes it with the database's clock.

use std::sync::atomic::{AtomicI64, Ordering};
use std::time::{Duration, Instant};

use throng_share::Time;

/// The time since [`ServerClock::start`] plus an offset, which all copies share.
#[derive(Clone, Copy)]
pub struct ServerClock {
    started_at: Instant,
    /// Leaked once per call to `start`, so that the clock is `Copy`.
    offset_us: &'static AtomicI64,
}

impl ServerClock {
    pub fn start() -> ServerClock {
        ServerClock { started_at: Instant::now(), offset_us: Box::leak(Box::default()) }
    }

    pub fn now(self) -> Time {
        Time(self.now_us() / 1000)
    }

    pub fn now_us(self) -> i64 {
        self.started_at.elapsed().as_micros() as i64 + self.offset_us.load(Ordering::Relaxed)
    }

    /// Zero if `time` has passed.
    pub fn duration_until(self, time: Time) -> Duration {
        Duration::from_micros((time.0 * 1000 - self.now_us()).max(0) as u64)
    }

    /// Adds `delta_us` to this clock and all its copies.
    pub fn adjust_offset(self, delta_us: i64) {
        self.offset_us.fetch_add(delta_us, Ordering::Relaxed);
    }
}
