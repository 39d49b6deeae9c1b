//! The distances and delays of a world. `Welcome` carries them, so a client need not compile them in.

use super::codec::record;
use crate::units::TICK_MS;

/// The maximum time by which a move command's start may precede its receipt.
pub const MAX_REWIND_MS: i64 = 250;
/// The maximum time by which a move command's start may follow its receipt.
pub const MAX_LEAD_MS: i64 = 50;
/// Moves within this distance of a player are sent to it on the next tick.
pub const NEAR_CM: i64 = 1000;
/// The maximum time for which all other updates are delayed, to be coalesced into one frame.
pub const FAR_DELAY_MS: i64 = 200;
/// The distance within which an entity enters a player's view.
pub const ENTER_CM: i64 = 4000;
/// The distance beyond which an entity leaves a player's view. The gap from [`ENTER_CM`] is hysteresis.
pub const LEAVE_CM: i64 = 4400;
/// The distance within which players receive a chat message.
pub const CHAT_RADIUS_CM: i64 = 1500;
/// The side length of a cell in the server's spatial grid.
pub const CELL_CM: i32 = 2200;
/// The interval between digests, and so the maximum interval between frames to a player in a map.
pub const DIGEST_INTERVAL_MS: i64 = 3000;

record! {
    /// The server's distances and delays. The default is this build's constants.
    #[derive(Copy)]
    pub struct WorldSettings {
        /// The server's [`NEAR_CM`].
        pub near_cm: u32,
        /// The server's [`ENTER_CM`].
        pub enter_cm: u32,
        /// The server's [`LEAVE_CM`].
        pub leave_cm: u32,
        /// The server's [`CHAT_RADIUS_CM`].
        pub chat_radius_cm: u32,
        /// The server's [`CELL_CM`].
        pub cell_cm: u32,
        /// The server's [`TICK_MS`].
        pub tick_ms: u32,
        /// The server's [`FAR_DELAY_MS`].
        pub far_delay_ms: u32,
        /// The server's [`MAX_REWIND_MS`].
        pub max_rewind_ms: u32,
        /// The server's [`MAX_LEAD_MS`].
        pub max_lead_ms: u32,
        /// The server's [`DIGEST_INTERVAL_MS`].
        pub digest_interval_ms: u32,
    }
}

impl Default for WorldSettings {
    fn default() -> WorldSettings {
        WorldSettings {
            near_cm: NEAR_CM as u32,
            enter_cm: ENTER_CM as u32,
            leave_cm: LEAVE_CM as u32,
            chat_radius_cm: CHAT_RADIUS_CM as u32,
            cell_cm: CELL_CM as u32,
            tick_ms: TICK_MS as u32,
            far_delay_ms: FAR_DELAY_MS as u32,
            max_rewind_ms: MAX_REWIND_MS as u32,
            max_lead_ms: MAX_LEAD_MS as u32,
            digest_interval_ms: DIGEST_INTERVAL_MS as u32,
        }
    }
}
