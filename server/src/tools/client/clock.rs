//! The local time of native clients.

use std::sync::LazyLock;
use std::time::Duration;

use throng_share::replica::LocalMs;
use tokio::time::Instant;

/// Shared by the whole process, so that the timestamps of different bots are comparable.
static EPOCH: LazyLock<Instant> = LazyLock::new(Instant::now);

/// Milliseconds since the first use of this clock in the process.
pub fn now_ms() -> LocalMs {
    EPOCH.elapsed().as_millis() as LocalMs
}

/// The inverse of [`now_ms`]. A negative `time` is clamped to 0.
pub fn to_instant(time: LocalMs) -> Instant {
    *EPOCH + Duration::from_millis(time.max(0) as u64)
}
