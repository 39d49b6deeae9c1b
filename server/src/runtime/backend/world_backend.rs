//! The interface between the tick loop and the worlds.

use throng_share::Time;

use crate::agent::{Agent, FrameSink};
use crate::reload::MapUpdate;
use crate::store::StoreResponse;

/// A flush waits this far into the tick for a late world, when that also delays the players of other worlds.
pub const SHARED_EVENT_TIMEOUT_MS: i64 = 25;

/// Carries commands from an agent to its worlds, and their events back. No method blocks.
pub trait WorldBackend {
    /// What the backend's threads or sockets deliver to [`WorldBackend::handle_event`].
    type Event;

    /// Sends the agent's queued commands to the worlds. Called once per tick.
    fn dispatch_commands(&mut self, tick: Time, agent: &mut Agent<impl FrameSink>);

    /// Starts adding, replacing and removing worlds, here and in `agent`, so that they match `update`.
    fn update_maps(&mut self, update: &MapUpdate, agent: &mut Agent<impl FrameSink>);

    /// Whether each world of this process has completed a step with its map of the last update.
    fn has_applied_maps(&self) -> bool {
        true
    }

    fn handle_event(&mut self, event: Self::Event, agent: &mut Agent<impl FrameSink>);

    fn handle_store_response(&mut self, response: StoreResponse, agent: &mut Agent<impl FrameSink>) {
        agent.handle_store_response(response);
    }

    /// How far into the tick the flush should wait for world events. 0 if none is outstanding.
    fn event_timeout_ms(&self) -> i64;

    /// Called at `now`, after the flush of `tick`. Returns the time of the next tick, skipping any that were missed.
    fn finish_tick(&mut self, tick: Time, now: Time) -> Time;

    /// Fails once other cluster nodes have taken over from this one.
    #[cfg(feature = "cluster")]
    fn check_lease(&self) -> Result<(), crate::cluster::LeaseLost> {
        Ok(())
    }
}
