//! The load generator behind `throng bots` and `throng bench`: many simulated players in one process.
//!
//! The first few bots are observers. They compare their views with the `ground_truth` of what all bots did.

mod behavior;
mod bot;
mod config;
mod ground_truth;
mod pool;
mod progress;
mod record;
mod summary;
#[cfg(test)]
mod tests;
mod view_check;

pub use self::behavior::{BotBehavior, PORTAL_POSITION, SPEAKER_PLACE, SPEECH_INTERVAL_MS};
pub use self::config::{BotConfig, read_jwts};
pub use self::pool::BotPool;
pub use self::summary::{BotSummary, round_to_thousandths};
