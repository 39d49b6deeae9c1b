//! A cache of path finders, keyed by terrain.

use std::sync::{Arc, Mutex, PoisonError};

use crate::pathfinding::Navigator;
use crate::terrain::PackedTerrain;

const CAPACITY: usize = 8;

/// The [`Navigator`]s of the most recently added maps. Clones share the cache.
///
/// It lets thousands of replicas in one process share one copy of a map, and avoids rebuilding the navigator
/// when a player returns through a portal.
#[derive(Clone, Default)]
pub struct NavigatorCache(Arc<Mutex<Vec<NavigatorCacheEntry>>>);

struct NavigatorCacheEntry {
    terrain: PackedTerrain,
    navigator: Arc<Navigator>,
}

impl NavigatorCache {
    /// Returns `None` if `terrain` is malformed.
    pub(super) fn get_or_build(&self, terrain: &PackedTerrain) -> Option<Arc<Navigator>> {
        let mut entries = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(entry) = entries.iter().find(|entry| entry.terrain == *terrain) {
            return Some(entry.navigator.clone());
        }
        let navigator = Arc::new(Navigator::new(terrain.to_terrain()?));
        entries.insert(0, NavigatorCacheEntry { terrain: terrain.clone(), navigator: navigator.clone() });
        entries.truncate(CAPACITY);
        Some(navigator)
    }
}
