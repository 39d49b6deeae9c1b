//! One generation of a server's maps.

use std::sync::Arc;

use sha2::{Digest, Sha256};
use throng_share::places::PlaceDirectory;

use crate::maps::Map;
use crate::world::WorldId;

/// Enough to rule out an accidental collision, and short enough for an error message.
const FINGERPRINT_BYTES: usize = 8;

#[derive(Clone)]
pub struct MapEntry {
    pub world_id: WorldId,
    pub map: Arc<Map>,
    /// Differs between two versions of the map.
    pub fingerprint: String,
}

/// The maps that a server runs at one time. The start map is first.
pub struct MapSet {
    entries: Vec<MapEntry>,
    fingerprint: String,
}

impl MapSet {
    /// Hashes each of `maps`, whose first element is the start map.
    pub fn new(maps: Vec<Arc<Map>>) -> MapSet {
        let mut entries = Vec::new();
        let mut hasher = Sha256::new();
        for (index, map) in maps.into_iter().enumerate() {
            let fingerprint = map.compute_fingerprint();
            let world_id = WorldId::from_map(index, &map.name);
            hasher.update(world_id.0.to_le_bytes());
            hasher.update(&fingerprint);
            hasher.update(map.to_info().places_path.as_deref().unwrap_or_default());
            entries.push(MapEntry { world_id, map, fingerprint });
        }
        MapSet { entries, fingerprint: hex::encode(&hasher.finalize()[..FINGERPRINT_BYTES]) }
    }

    /// Replaces each unchanged map with its instance in `previous`, so that its world is left alone. A map also has
    /// the places of all other maps, so a change to those reaches every world.
    pub fn reuse_unchanged(mut self, previous: &MapSet) -> MapSet {
        for entry in &mut self.entries {
            if let Some(previous_entry) = previous.find_entry(&entry.map.name)
                && previous_entry.fingerprint == entry.fingerprint
                && previous_entry.map.to_info().places_path == entry.map.to_info().places_path
            {
                entry.map = previous_entry.map.clone();
            }
        }
        self
    }

    /// Covers the content of every map. It is equal on all nodes of a cluster.
    pub fn fingerprint(&self) -> &str {
        &self.fingerprint
    }

    pub fn place_directory(&self) -> &Arc<PlaceDirectory> {
        &self.entries[0].map.places
    }

    pub fn entries(&self) -> &[MapEntry] {
        &self.entries
    }

    pub fn to_maps(&self) -> Vec<Arc<Map>> {
        self.entries.iter().map(|entry| entry.map.clone()).collect()
    }

    pub fn find_entry(&self, map_name: &str) -> Option<&MapEntry> {
        self.entries.iter().find(|entry| entry.map.name == map_name)
    }

    pub fn has_world(&self, world_id: WorldId) -> bool {
        self.entries.iter().any(|entry| entry.world_id == world_id)
    }

    /// The maps of this set for whose name `other` has no map.
    pub fn iter_maps_not_in(&self, other: &MapSet) -> impl Iterator<Item = &Arc<Map>> {
        self.entries.iter().filter(|entry| !other.has_world(entry.world_id)).map(|entry| &entry.map)
    }
}
