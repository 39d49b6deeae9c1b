//! The server-side state of one player, NPC or object, and its id in the game API.

use std::sync::Arc;

use serde::{Serialize, Serializer};
use serde_json::Value;
use throng_share::protocol::{Entity, EntityId};
use throng_share::{Point, Time, Walk};

use super::area_index::AreaIndex;
use super::player::{PlayerState, Trigger};
use crate::maps::Map;

pub type JsonObject = serde_json::Map<String, Value>;

/// Identifies an entity for as long as it is in its map, and never identifies another one afterwards.
///
/// It serializes as the entity's `id` in page scripts, which is reused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Id {
    /// Unique within the world, unlike `entity`.
    serial: u64,
    entity: EntityId,
}

impl Id {
    pub(crate) fn entity_id(self) -> EntityId {
        self.entity
    }
}

impl Serialize for Id {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.entity.serialize(serializer)
    }
}

pub struct EntityState {
    /// The part that is replicated to clients.
    pub entity: Entity,
    /// Not boxed, as each tick reads it for every moving entity.
    pub player: Option<PlayerState>,
    /// The current values. `entity.properties` is their JSON text as last sent.
    pub properties: JsonObject,
    /// Whether [`Trigger::EndOfWalk`] is yet to be emitted for the current walk.
    pub is_arrival_pending: bool,
    /// The final destination, while the walk covers only part of a path longer than `MAX_WAYPOINTS`.
    pub goal: Option<Point>,
    serial: u64,
}

impl EntityState {
    pub fn new(entity: Entity, player: Option<PlayerState>, serial: u64) -> EntityState {
        EntityState {
            entity,
            player,
            properties: JsonObject::new(),
            is_arrival_pending: false,
            goal: None,
            serial,
        }
    }

    /// Finalizes a player's walk up to `until`, or another entity's up to `now`, and appends the resulting
    /// triggers to `triggers`. Returns whether the whole walk is final.
    pub fn finalize_walk(
        &mut self,
        now: Time,
        until: Time,
        map: &Map,
        area_index: Option<&AreaIndex>,
        triggers: &mut Vec<(Id, Trigger)>,
    ) -> bool {
        let id = self.id();
        let walk = &self.entity.walk;
        let is_final = match &mut self.player {
            Some(player) => {
                player.finalize_until(walk, until, map, area_index, |trigger| triggers.push((id, trigger)))
            }
            None => now >= walk.end_time(),
        };
        if is_final && std::mem::take(&mut self.is_arrival_pending) {
            triggers.push((id, Trigger::EndOfWalk));
        }
        is_final
    }

    /// Returns the latest position of a player that no command can change. Panics for another entity.
    pub fn get_final_position(&self) -> Point {
        self.player
            .as_ref()
            .expect("only a player has a history")
            .history
            .get_final_position(&self.entity.walk)
    }

    /// Iterates over the walks that the entity is still on, or that a late command can return it to.
    pub fn iter_open_walks(&self) -> impl Iterator<Item = &Walk> {
        let replaced_walks = self.player.iter().flat_map(|player| player.history.iter_replaced());
        replaced_walks.chain(self.is_arrival_pending.then_some(&self.entity.walk))
    }

    pub fn id(&self) -> Id {
        Id { serial: self.serial, entity: self.entity.id }
    }
}

/// Returns the JSON text of `object`, or `None` if it is empty.
pub fn serialize_object(object: &JsonObject) -> Option<Arc<str>> {
    (!object.is_empty()).then(|| serde_json::to_string(object).expect("a JSON object serializes").into())
}
