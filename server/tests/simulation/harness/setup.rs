//! The configuration of a simulated server.

use std::sync::Arc;

use throng_server::agent::{AccessPolicy, AgentSettings};
use throng_server::maps::Map;
use throng_server::reload::{MapSet, MapUpdate, UpdateCompletion};
use throng_server::store::SavedMap;
use throng_server::world::World;
use throng_share::protocol::FAR_DELAY_MS;

use super::fuzz_game::FuzzGame;
use super::maps;

pub struct SimSetup {
    pub seed: u64,
    pub maps: Vec<Arc<Map>>,
    pub view_cap: usize,
    pub uptime_ms: i64,
    pub has_game: bool,
    /// If true, commands and events are encoded and decoded, as on a cluster link.
    pub serializes_batches: bool,
    pub settings: AgentSettings,
}

impl SimSetup {
    pub fn create_worlds(&self) -> Vec<World> {
        self.maps.iter().map(|map| self.create_world(map)).collect()
    }

    pub fn create_world(&self, map: &Arc<Map>) -> World {
        let world = World::new(map.clone(), self.view_cap, self.seed);
        if self.has_game { world.with_game(Box::new(FuzzGame::new(self.seed))) } else { world }
    }

    pub fn create_update(&self, maps: Arc<MapSet>, saved_maps: Vec<SavedMap>) -> MapUpdate {
        let completion = UpdateCompletion::default();
        MapUpdate { maps, saved_maps, view_cap: self.view_cap, seed: self.seed, completion }
    }
}

impl Default for SimSetup {
    fn default() -> SimSetup {
        let config = throng_server::config::Config::default();
        SimSetup {
            seed: 0,
            maps: maps::open_map(),
            view_cap: config.view_cap as usize,
            uptime_ms: 0,
            has_game: false,
            serializes_batches: false,
            settings: AgentSettings {
                access_policy: AccessPolicy::Open,
                max_players: 20_000,
                max_connections_per_address: config.max_per_address as usize,
                far_delay_ms: FAR_DELAY_MS,
            },
        }
    }
}
