//! The invariants that every simulation checks, for any player actions and network faults.

mod invariants;
mod position_history;
mod stream;

pub use self::invariants::InvariantChecker;
pub use self::stream::{MEETING_PREFIX, StreamChecker, find_meeting};
