//! The movement command, which client-side prediction and the server apply with the same code.

use super::codec::record;
use super::settings::{MAX_LEAD_MS, MAX_REWIND_MS};
use crate::terrain::Terrain;
use crate::units::{Path, Time};
use crate::walk::Walk;

record! {
    /// A request to walk through `waypoints`, starting at `time`.
    pub struct MoveCommand {
        /// The epoch of the latest `Welcome` or `ForceMove`. The server rejects a command from an earlier one.
        pub epoch: u32,
        /// Identifies the command in its `MoveAck`.
        pub sequence: u32,
        /// The start of the walk, by the client's estimate of the server's clock.
        pub time: Time,
        /// Absolute positions. An empty path stops the player.
        pub waypoints: Path,
    }
}

impl MoveCommand {
    /// Clamps `time` to between [`MAX_REWIND_MS`] before `received_at` and [`MAX_LEAD_MS`] after it.
    pub fn clamp_time(self, received_at: Time) -> MoveCommand {
        MoveCommand { time: self.time.clamp(received_at - MAX_REWIND_MS, received_at + MAX_LEAD_MS), ..self }
    }

    /// Returns the walk that replaces `walk`. It starts no earlier than `walk`, and ends before the first
    /// solid tile of `terrain`.
    pub fn apply_to_walk(&self, walk: &Walk, terrain: &Terrain) -> Walk {
        let time = self.time.max(walk.start_time());
        walk.continue_with(time, &terrain.clip_path(walk.position_at(time), &self.waypoints))
    }
}
