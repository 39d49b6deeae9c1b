//! The part of a character that changes during play, and the choice of its position at login.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use throng_share::Point;
use throng_share::protocol::TabId;

use super::saved_map::{BUILT_IN_PREFIX, MapPosition, SavedMap};
use crate::world::CharacterId;

const MAX_RETAINED_POSITIONS: usize = 8;

/// The newest unwritten state of each character.
pub type SaveBatch = FxHashMap<CharacterId, CharacterState>;

/// The mutable state of a character. `(login, counter)` is its version: a save never overwrites a newer one.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct CharacterState {
    /// The number of logins so far.
    pub login: u32,
    /// Orders the saves of one login.
    pub counter: i64,
    /// The browser tab that made this login.
    pub tab: TabId,
    /// `None` until the character has joined a map.
    pub position: Option<MapPosition>,
    /// The game's data for this character, as a JSON object.
    pub data: Option<Arc<str>>,
    /// Positions in maps that are not served, as a JSON array. See [`CharacterState::select_position`].
    pub retained_positions: Option<Arc<str>>,
    /// The display name of a guest, once it differs from the stored name.
    pub new_name: Option<Arc<str>>,
}

/// A position that is retained because its map was not served. The field names are stored in the database.
#[derive(Serialize, Deserialize)]
struct RetainedPosition {
    map: Arc<str>,
    x_cm: i32,
    y_cm: i32,
    /// The start map of the server run that retained it.
    displaced_by: Arc<str>,
}

impl CharacterState {
    /// The `counter` reserved for a world node that saves the character after its gateway has timed out.
    /// A gateway that is still running continues from a higher value.
    pub fn get_max_session_counter(&self) -> i64 {
        self.counter | i64::from(u32::MAX)
    }

    /// Selects the position for a login. Returns its map's index in `maps` and the position in that map.
    /// A saved position whose map is not in `maps` is retained until that map is served again.
    pub fn select_position(&mut self, maps: &[SavedMap]) -> Option<(usize, Option<Point>)> {
        let find_map = |key: &str| maps.iter().position(|map| *map.key == *key);
        let start_map = &maps[0].key;
        let retained = self.retained_positions.as_deref().and_then(|json| serde_json::from_str(json).ok());
        let mut retained: Vec<RetainedPosition> = retained.unwrap_or_default();
        let unserved = self.position.take_if(|current| find_map(&current.map).is_none());
        if let Some(MapPosition { map, point }) = unserved.clone() {
            retained.retain(|position| position.map != map);
            retained.insert(
                0,
                RetainedPosition { map, x_cm: point.x, y_cm: point.y, displaced_by: start_map.clone() },
            );
        }
        // A run with another start map may share maps with this one, so a position that it retained overrides the
        // one that it saved. A map that was only removed from this world and added again does not get its former
        // players back.
        let restorable_index = retained.iter().position(|position| {
            find_map(&position.map).is_some()
                && (self.position.is_none() || position.displaced_by != *start_map)
        });
        if let Some(index) = restorable_index {
            let RetainedPosition { map, x_cm, y_cm, .. } = retained.remove(index);
            self.position = Some(MapPosition { map, point: Point::new(x_cm, y_cm) });
        }
        retained.truncate(MAX_RETAINED_POSITIONS);
        self.retained_positions = (!retained.is_empty()).then(|| {
            serde_json::to_string(&retained).expect("strings and integers serialize as JSON").into()
        });

        // Falls back to the map's name, because schema 1 saved the built-in town without the prefix, and an admin
        // may serve an edited copy of it.
        let MapPosition { map, point } = self.position.as_ref().or(unserved.as_ref())?;
        let name = map.strip_prefix(BUILT_IN_PREFIX).unwrap_or(map);
        let index = find_map(map).or_else(|| maps.iter().position(|map| *map.name == *name))?;
        Some((index, maps[index].to_loaded(*point)))
    }
}
