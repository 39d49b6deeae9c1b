//! World IDs, and the collection that holds one value per world.

use std::fmt;
use std::ops::{Index, IndexMut};

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::World;

/// Identifies a world. It depends only on the map, so all nodes of a cluster agree on it across reloads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct WorldId(pub u64);

impl WorldId {
    /// The world in which new characters start.
    pub const START: WorldId = WorldId(0);

    /// The ID of the map `name`, which is at `index` in a map list whose first element is the start map.
    pub fn from_map(index: usize, name: &str) -> WorldId {
        if index == 0 { WorldId::START } else { WorldId::from_map_name(name) }
    }

    /// Pairs each of `worlds`, of which the first is the start world, with its ID.
    pub fn assign_ids(worlds: Vec<World>) -> impl Iterator<Item = (WorldId, World)> {
        worlds
            .into_iter()
            .enumerate()
            .map(|(index, world)| (WorldId::from_map(index, &world.map().name), world))
    }

    /// The ID of the map `name`, which is not the start map.
    pub fn from_map_name(name: &str) -> WorldId {
        let hash = Sha256::digest(name);
        WorldId(u64::from_le_bytes(*hash.first_chunk().expect("a SHA-256 hash has 32 bytes")))
    }
}

impl fmt::Display for WorldId {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{:x}", self.0)
    }
}

/// A map from [`WorldId`] to `T` that iterates in ID order. Indexing with an absent ID panics.
#[derive(Clone, Debug)]
pub struct WorldRegistry<T> {
    /// Sorted by ID.
    entries: Vec<(WorldId, T)>,
}

impl<T> WorldRegistry<T> {
    /// Adds the value of world `id`, and returns the one that it replaces.
    pub fn insert(&mut self, id: WorldId, value: T) -> Option<T> {
        match self.find_index(id) {
            Ok(index) => Some(std::mem::replace(&mut self.entries[index].1, value)),
            Err(index) => {
                self.entries.insert(index, (id, value));
                None
            }
        }
    }

    /// Removes the value of world `id`, and returns it.
    pub fn remove(&mut self, id: WorldId) -> Option<T> {
        Some(self.entries.remove(self.find_index(id).ok()?).1)
    }

    /// Removes the entries for which `should_keep` returns `false`.
    pub fn retain(&mut self, mut should_keep: impl FnMut(WorldId, &mut T) -> bool) {
        self.entries.retain_mut(|(id, value)| should_keep(*id, value));
    }

    /// Returns the value of world `id`.
    #[inline]
    pub fn get(&self, id: WorldId) -> Option<&T> {
        Some(&self.entries[self.find_index(id).ok()?].1)
    }

    /// Like [`WorldRegistry::get`], but mutable.
    #[inline]
    pub fn get_mut(&mut self, id: WorldId) -> Option<&mut T> {
        let index = self.find_index(id).ok()?;
        Some(&mut self.entries[index].1)
    }

    /// Iterates over the entries in ID order.
    pub fn iter(&self) -> impl Iterator<Item = (WorldId, &T)> {
        self.entries.iter().map(|(id, value)| (*id, value))
    }

    /// Like [`WorldRegistry::iter`], but mutable.
    pub fn iter_mut(&mut self) -> impl Iterator<Item = (WorldId, &mut T)> {
        self.entries.iter_mut().map(|(id, value)| (*id, value))
    }

    /// Iterates over the values in ID order.
    pub fn values(&self) -> impl Iterator<Item = &T> {
        self.entries.iter().map(|(_, value)| value)
    }

    /// Like [`WorldRegistry::values`], but mutable.
    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.entries.iter_mut().map(|(_, value)| value)
    }

    /// Returns the index of `id`, or else the index at which to insert it.
    #[inline]
    fn find_index(&self, id: WorldId) -> Result<usize, usize> {
        // The agent calls this for every event. The start world, which is often the only one, sorts first.
        match self.entries.first() {
            Some((first_id, _)) if *first_id == id => Ok(0),
            _ => self.entries.binary_search_by_key(&id, |(entry_id, _)| *entry_id),
        }
    }
}

impl<T> Default for WorldRegistry<T> {
    fn default() -> WorldRegistry<T> {
        WorldRegistry { entries: Vec::new() }
    }
}

impl<T> FromIterator<(WorldId, T)> for WorldRegistry<T> {
    fn from_iter<I: IntoIterator<Item = (WorldId, T)>>(entries: I) -> WorldRegistry<T> {
        let mut registry = WorldRegistry::default();
        for (id, value) in entries {
            registry.insert(id, value);
        }
        registry
    }
}

impl<T> Index<WorldId> for WorldRegistry<T> {
    type Output = T;

    #[inline]
    fn index(&self, id: WorldId) -> &T {
        self.get(id).unwrap_or_else(|| panic!("no world has the ID {id}"))
    }
}

impl<T> IndexMut<WorldId> for WorldRegistry<T> {
    #[inline]
    fn index_mut(&mut self, id: WorldId) -> &mut T {
        self.get_mut(id).unwrap_or_else(|| panic!("no world has the ID {id}"))
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;

    #[test]
    fn random_insertions_and_removals_match_a_btree_map() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut expected: BTreeMap<_, _> = (0..4).map(|value| (WorldId(value), value)).collect();
        let mut registry: WorldRegistry<_> = expected.clone().into_iter().rev().collect();
        for value in 0..1000 {
            let id = WorldId(rng.u64(..8));
            match rng.u8(..3) {
                0 => assert_eq!(registry.insert(id, value), expected.insert(id, value)),
                1 => assert_eq!(registry.remove(id), expected.remove(&id)),
                _ => assert_eq!(registry.get(id), expected.get(&id)),
            }
            assert!(registry.iter().eq(expected.iter().map(|(id, value)| (*id, value))));
        }
    }
}
