//! The message that gives new maps to a tick loop or to a world node's scheduler.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};

use super::map_set::{MapEntry, MapSet};
use crate::agent::{Agent, FrameSink};
use crate::maps::Map;
use crate::store::SavedMap;
use crate::world::{World, WorldId};

/// The recipient empties its queue on every tick.
const UPDATE_QUEUE_CAPACITY: usize = 16;

/// A flag that the recipient of a [`MapUpdate`] sets once its worlds run the new maps.
#[derive(Clone, Default)]
pub struct UpdateCompletion(Arc<AtomicBool>);

impl UpdateCompletion {
    pub fn mark_complete(&self) {
        self.0.store(true, Ordering::Release);
    }

    pub fn is_complete(&self) -> bool {
        self.0.load(Ordering::Acquire)
    }
}

/// The recipient adds, replaces and removes worlds until they match `maps`. It must get every update, in order.
pub struct MapUpdate {
    pub maps: Arc<MapSet>,
    /// Has at least each map that the previous update did not have.
    pub saved_maps: Vec<SavedMap>,
    /// For added worlds.
    pub view_cap: usize,
    /// For added worlds.
    pub seed: u64,
    pub completion: UpdateCompletion,
}

impl MapUpdate {
    pub fn create_queue() -> (SyncSender<MapUpdate>, Receiver<MapUpdate>) {
        sync_channel(UPDATE_QUEUE_CAPACITY)
    }

    pub fn create_world(&self, map: &Arc<Map>) -> World {
        World::new(map.clone(), self.view_cap, self.seed)
    }

    /// `map` must be one that this update adds.
    pub fn get_saved_map(&self, map: &Map) -> SavedMap {
        let saved_map = self.saved_maps.iter().find(|saved_map| *saved_map.name == *map.name);
        saved_map.expect("saved_maps has each added map").clone()
    }

    /// Adds the new worlds to `agent`, and starts removing those without a map. Returns the IDs of the latter.
    pub fn apply_to_agent(&self, agent: &mut Agent<impl FrameSink>) -> Vec<WorldId> {
        let mut world_ids = agent.active_world_ids().to_vec();
        for MapEntry { world_id, map, .. } in self.maps.entries() {
            if !world_ids.contains(world_id) {
                agent.add_world(*world_id, self.get_saved_map(map)).expect("the world is not active");
            }
            agent.set_map_origin(*world_id, map.origin);
        }
        world_ids.retain(|&world_id| !self.maps.has_world(world_id));
        for &world_id in &world_ids {
            agent.remove_world(world_id).expect("the world is active, and every set has a start map");
        }
        agent.set_place_directory(self.maps.place_directory().clone());
        world_ids
    }
}

/// The map that one world is to run. It is kept outside the world, which is inaccessible during a step.
pub struct MapAssignment {
    map: Arc<Map>,
    /// Whether `map` has yet to be passed to the world.
    is_pending: bool,
    /// Whether the current step replaces the world's map.
    is_replacing: bool,
}

impl MapAssignment {
    pub fn from_world(world: &World) -> MapAssignment {
        MapAssignment { map: world.map().clone(), is_pending: false, is_replacing: false }
    }

    /// Does nothing if `map` is already assigned.
    pub fn assign_map(&mut self, map: &Arc<Map>) {
        self.is_pending |= !Arc::ptr_eq(&self.map, map);
        self.map = map.clone();
    }

    /// Passes a pending map to `world`. The world applies it in its next step.
    pub fn begin_step(&mut self, world: &mut World) {
        self.is_replacing = std::mem::take(&mut self.is_pending);
        if self.is_replacing {
            world.replace_map(self.map.clone());
        }
    }

    pub fn finish_step(&mut self) {
        self.is_replacing = false;
    }

    pub fn is_applied(&self) -> bool {
        !self.is_pending && !self.is_replacing
    }
}
