//! The backend whose worlds run on the world nodes of a cluster.

use throng_share::Time;

use super::world_backend::{SHARED_EVENT_TIMEOUT_MS, WorldBackend};
use crate::agent::{Agent, FrameSink};
use crate::cluster::{Gateway, GatewayEvent, LeaseLost, compute_next_tick};
use crate::reload::MapUpdate;
use crate::store::StoreResponse;

impl WorldBackend for Gateway {
    type Event = GatewayEvent;

    fn dispatch_commands(&mut self, tick: Time, agent: &mut Agent<impl FrameSink>) {
        Gateway::dispatch_commands(self, tick, agent);
    }

    fn update_maps(&mut self, update: &MapUpdate, agent: &mut Agent<impl FrameSink>) {
        Gateway::update_maps(self, update, agent);
    }

    fn handle_event(&mut self, event: GatewayEvent, agent: &mut Agent<impl FrameSink>) {
        Gateway::handle_event(self, event, agent);
    }

    fn handle_store_response(&mut self, response: StoreResponse, agent: &mut Agent<impl FrameSink>) {
        Gateway::handle_store_response(self, response, agent);
    }

    fn event_timeout_ms(&self) -> i64 {
        if self.is_awaiting_events() { SHARED_EVENT_TIMEOUT_MS } else { 0 }
    }

    fn finish_tick(&mut self, tick: Time, now: Time) -> Time {
        compute_next_tick(tick, now)
    }

    fn check_lease(&self) -> Result<(), LeaseLost> {
        Gateway::check_lease(self)
    }
}
