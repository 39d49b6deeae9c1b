//! The virtual clock that all nodes and the database share.

use std::sync::atomic::{AtomicI64, Ordering};
use std::time::{Duration, Instant};

use throng_server::cluster::NodeClock;

pub struct VirtualClock {
    /// An arbitrary origin. Only differences between instants have any effect.
    origin: Instant,
    now_ms: AtomicI64,
}

impl VirtualClock {
    pub fn new() -> VirtualClock {
        VirtualClock { origin: Instant::now(), now_ms: AtomicI64::new(0) }
    }

    pub fn now_ms(&self) -> i64 {
        self.now_ms.load(Ordering::Relaxed)
    }

    pub fn advance(&self, duration_ms: i64) {
        self.now_ms.fetch_add(duration_ms, Ordering::Relaxed);
    }
}

impl NodeClock for VirtualClock {
    fn monotonic_now(&self) -> Instant {
        self.origin + Duration::from_millis(self.now_ms() as u64)
    }

    fn now_us(&self) -> i64 {
        self.now_ms() * 1000
    }

    fn adjust_offset(&self, delta_us: i64) {
        assert_eq!(delta_us, 0, "a clock that equals the database's needs no adjustment");
    }
}
