//! Size and time limits for NATS.

use std::time::Duration;

/// The capacity of the outgoing and of the incoming message queue. A message that does not fit is dropped.
pub const QUEUE_CAPACITY: usize = 4096;
/// Below NATS's default limit of 1 MiB, so that a crowded map's batch does not delay the other links.
pub const MAX_FRAGMENT_BYTES: usize = 128 << 10;
pub const REQUEST_TIMEOUT: Duration = Duration::from_secs(2);
