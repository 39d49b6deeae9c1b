//! Portals, and the search for the first one along a walk.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use throng_share::places::{Place, PlaceDirectory};
use throng_share::{Point, Time, Walk};

use super::region::Region;

/// The distance that a walk covers in one interval of the search: half a tile.
const SEARCH_STEP_CM: i64 = 50;

/// The destination of a portal.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Portal {
    /// The target's [`Map::name`](super::Map::name). It may be the map that contains the portal.
    pub map: Arc<str>,
    /// The argument for the target's [`Map::random_spawn_position`](super::Map::random_spawn_position).
    pub spawn: Option<String>,
}

impl Portal {
    /// Returns the destination of a link to `place`, which is from `directory`.
    pub fn from_place(directory: &PlaceDirectory, place: &Place) -> Portal {
        let spawn = (!place.key.is_empty()).then(|| place.key.clone());
        Portal { map: directory.get_map_name(place).into(), spawn }
    }
}

/// Maps each (column, row) to the index of the portal that covers it.
#[derive(Debug, Default)]
pub struct PortalIndex(FxHashMap<(i32, i32), usize>);

impl PortalIndex {
    /// The size of an entry, including its share of the hash table's unused capacity.
    pub const BYTES_PER_TILE: usize = 40;

    /// Where portals overlap, the last one inserted applies, as it is the topmost in Tiled.
    pub fn insert_portal(&mut self, index: usize, region: &Region) {
        self.0.extend(region.tiles().iter().map(|&(column, row)| ((column.into(), row.into()), index)));
    }

    /// Returns the tiles on which each of the `portal_count` portals applies.
    pub fn list_tiles(&self, portal_count: usize) -> Vec<Region> {
        let mut tiles = vec![Vec::new(); portal_count];
        for (&(column, row), &index) in &self.0 {
            tiles[index].push((column as u16, row as u16));
        }
        tiles.into_iter().map(Region::from_iter).collect()
    }

    pub fn find_at(&self, point: Point) -> Option<usize> {
        self.0.get(&point.tile()).copied()
    }

    /// Splits `walk` into intervals of [`SEARCH_STEP_CM`], and tests each millisecond only of an interval that
    /// starts near a portal. So crossing a corner is never missed, and the result does not depend on tick times.
    pub fn find_first_on_walk(&self, walk: &Walk, from: Time, to: Time) -> Option<(usize, Time)> {
        if self.0.is_empty() {
            return None;
        }
        let speed = i64::from(walk.speed().get());
        let interval_ms = (SEARCH_STEP_CM * 1000 / speed).max(1);
        let mut start = from.max(walk.start_time());
        let search_end = to.min(walk.end_time().max(start));
        while start <= search_end {
            let end = search_end.min(start + interval_ms);
            // The positions at both ends of the interval are rounded, by up to a centimetre each.
            let radius_cm = ((end - start) * speed / 1000 + 2) as i32;
            if self.has_portal_near(walk.position_at(start), radius_cm) {
                for time in (start.0..=end.0).map(Time) {
                    if let Some(index) = self.find_at(walk.position_at(time)) {
                        return Some((index, time));
                    }
                }
            }
            if end == search_end {
                break;
            }
            start = end + 1;
        }
        None
    }

    /// Whether a portal covers a tile within `radius_cm` of `point` on both axes.
    fn has_portal_near(&self, point: Point, radius_cm: i32) -> bool {
        let offset = Point::new(radius_cm, radius_cm);
        let (left, top) = (point - offset).tile();
        let (right, bottom) = (point + offset).tile();
        (top..=bottom).any(|row| (left..=right).any(|column| self.0.contains_key(&(column, row))))
    }
}
