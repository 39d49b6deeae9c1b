//! The range of global tile ids that each of a map's tilesets has.

use std::collections::HashMap;

use crate::maps::error::{MapError, MapResult};

#[derive(Default)]
pub struct TilesetRanges {
    /// The first global tile id of each tileset, in ascending order.
    first_ids: Vec<u32>,
    /// Why a tileset could not be read, keyed by its first id.
    errors: HashMap<u32, MapError>,
}

impl TilesetRanges {
    pub fn new(first_ids: Vec<u32>) -> TilesetRanges {
        TilesetRanges { first_ids, errors: HashMap::new() }
    }

    pub fn set_error(&mut self, first_id: u32, error: MapError) {
        self.errors.insert(first_id, error);
    }

    /// Returns the index of the tileset whose range contains `global_id`, and the tile's id within that tileset.
    /// Fails if that tileset could not be read.
    pub fn find_index(&self, global_id: u32) -> MapResult<Option<(usize, u32)>> {
        let Some(index) = self.first_ids.partition_point(|&first_id| first_id <= global_id).checked_sub(1)
        else {
            return Ok(None);
        };
        let first_id = self.first_ids[index];
        match self.errors.get(&first_id) {
            Some(error) => Err(error.clone()),
            None => Ok(Some((index, global_id - first_id))),
        }
    }
}
