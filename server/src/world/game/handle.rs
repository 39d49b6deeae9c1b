//! The operations that a game can perform on its world, and their limits.

use std::ops::RangeInclusive;
use std::sync::Arc;
use std::time::Duration;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use throng_share::protocol::{Entity, EntityId, EntityKind, Looks, MAX_CHAT_CHARS, Notification};
use throng_share::walk::{DEFAULT_SPEED, Speed};
use throng_share::{Point, Walk};

use crate::maps::Area;
use crate::text::clean_chat;
use crate::world::chat::send_chat;
use crate::world::entity::{Id, JsonObject, serialize_object};
use crate::world::entity_set::EntitySet;
use crate::world::message::WorldEvent;
use crate::world::state::WorldState;
use crate::world::zones::apply_current_zones;

const MAX_ENTITIES: usize = 200_000;
const MAX_LABEL_CHARS: usize = 64;
const MAX_PROPERTIES_BYTES: usize = 1 << 10;
const MAX_DATA_BYTES: usize = 16 << 10;
const MAX_MESSAGE_BYTES: usize = 64 << 10;
const SPEED_RANGE_M_PER_S: RangeInclusive<f64> = 0.1..=50.0;
const MAX_RANDOM_POSITION_ATTEMPTS: usize = 100;

/// A game's access to the world of one map.
///
/// Given the [`Id`] of a removed entity, a method returns `None` or does nothing. If a call exceeds a documented
/// limit, it panics with the cause before it changes anything. The panic ends the hook and is logged.
pub struct Handle<'a> {
    state: &'a mut WorldState,
}

/// Queries.
impl Handle<'_> {
    /// Returns the time since the server started.
    pub fn now(&self) -> Duration {
        Duration::from_millis(self.state.now.0.max(0) as u64)
    }

    /// Returns the map's named objects, as drawn in Tiled.
    pub fn areas(&self) -> &[Area] {
        &self.state.map.areas
    }

    /// Returns a random position outside the walls and within `metres` of `centre`, or `centre` if 100 attempts
    /// find none.
    pub fn random_place(&mut self, centre: Point, metres: f64) -> Point {
        let WorldState { map, rng, .. } = &mut *self.state;
        std::iter::repeat_with(|| centre + Point::random_within(metres, rng))
            .take(MAX_RANDOM_POSITION_ATTEMPTS)
            .find(|&position| map.terrain.is_free(position))
            .unwrap_or(centre)
    }

    /// Returns all players in this map.
    pub fn players(&self) -> Vec<Id> {
        self.state.list_player_ids().into_iter().map(|id| self.state.entity(id).id()).collect()
    }

    /// Returns the players, NPCs and objects within `metres` of `centre`, nearest first.
    pub fn near(&mut self, centre: Point, metres: f64) -> Vec<Id> {
        let radius_cm = Point::from_metres(metres, 0.0).x.max(0);
        let ids = self.state.interest.find_nearby(centre, radius_cm).into_iter();
        ids.filter_map(|id| self.state.find_entity(id)).map(|state| state.id()).collect()
    }

    /// Returns whether `id` is a player who is in this map.
    pub fn is_player(&self, id: Id) -> bool {
        self.state.resolve_id(id).is_some_and(|state| state.player.is_some())
    }

    /// Returns a player's name, or the label of an NPC or object.
    pub fn name(&self, id: Id) -> Option<&str> {
        Some(&self.state.resolve_id(id)?.entity.name)
    }

    /// Returns the entity's current position. A player's in-flight command may still change the last 250 ms.
    pub fn position(&self, id: Id) -> Option<Point> {
        Some(self.state.resolve_id(id)?.entity.walk.position_at(self.state.now))
    }
}

/// Spawning and movement.
impl Handle<'_> {
    /// Spawns an NPC with the avatar `looks` at the position `at`. An NPC inside a wall cannot walk.
    ///
    /// A map holds at most 200,000 entities, and `label` at most 64 characters.
    #[track_caller]
    pub fn spawn_npc(&mut self, label: &str, looks: Looks, at: Point) -> Id {
        self.spawn_entity(label, EntityKind::Npc, Looks(looks.0 % Looks::COUNT), at)
    }

    /// Spawns an object at the position `at`. It is drawn as the tile, in any of the map's tilesets, whose `sprite`
    /// property equals `sprite`. Panics if there is none. The limits of [`Handle::spawn_npc`] apply.
    #[track_caller]
    pub fn spawn_object(&mut self, label: &str, sprite: &str, at: Point) -> Id {
        let map = &self.state.map;
        let Some(&sprite_index) = map.named_sprites.get(sprite) else {
            panic!("the map {} has no sprite {sprite:?}, only {:?}", map.name, map.named_sprites.keys());
        };
        let id = self.spawn_entity(label, EntityKind::Object { sprite: sprite_index }, Looks::default(), at);
        self.state.sprite_names.insert(id.entity_id(), sprite.into());
        id
    }

    /// Removes an NPC or an object. Does nothing for a player.
    pub fn remove(&mut self, id: Id) {
        if let Some(id) = self.resolve_non_player(id) {
            self.state.remove_entity(id);
        }
    }

    /// Starts a walk around the walls to `goal`, or to the nearest reachable position. A player's next command
    /// replaces it.
    pub fn walk(&mut self, id: Id, goal: Point) {
        if self.state.resolve_id(id).is_some() {
            self.state.walk_to_goal(id.entity_id(), self.state.map.terrain.clamp_point(goal));
        }
    }

    /// Moves the entity to the position `to` in this map. Returns `false`, and changes nothing, if `to` is solid.
    ///
    /// A teleport cancels a portal that the player entered within the last 250 ms.
    pub fn teleport(&mut self, id: Id, to: Point) -> bool {
        let is_valid = self.state.resolve_id(id).is_some() && self.state.map.terrain.is_free(to);
        if is_valid {
            self.state.teleport_entity(id.entity_id(), to);
            if self.is_player(id) {
                apply_current_zones(self.state, id.entity_id());
            }
        }
        is_valid
    }

    /// Sets the entity's speed, from 0.1 to 50 m/s. Every entity joins or spawns with 5 m/s.
    #[track_caller]
    pub fn set_speed(&mut self, id: Id, metres_per_second: f64) {
        assert!(
            SPEED_RANGE_M_PER_S.contains(&metres_per_second),
            "metres_per_second is {metres_per_second}; it must be in {SPEED_RANGE_M_PER_S:?}"
        );
        let speed =
            Speed::new((metres_per_second * 100.0).round() as u16).expect("the minimum speed is 10 cm/s");
        if self.state.resolve_id(id).is_some_and(|state| state.entity.walk.speed() != speed) {
            self.state.set_speed(id.entity_id(), speed);
        }
    }

    /// Sets the label of an NPC or an object, of at most 64 characters. Does nothing for a player.
    #[track_caller]
    pub fn set_label(&mut self, id: Id, label: &str) {
        let label = sanitize_text("label", label, MAX_LABEL_CHARS);
        if let Some(id) = self.resolve_non_player(id)
            && self.state.entity(id).entity.name != label
        {
            self.state.entity_mut(id).entity.name = label;
            self.state.dirty_entities.insert(id);
        }
    }
}

/// Properties and saved data. Setting a key to `None` or `()` removes it.
impl Handle<'_> {
    /// Returns the entity's property `key`. Panics if it exists but does not deserialize as `T`.
    #[track_caller]
    pub fn property<T: DeserializeOwned>(&self, id: Id, key: &str) -> Option<T> {
        read_value(&self.state.resolve_id(id)?.properties, key)
    }

    /// Sets a property, which every player who sees the entity can read. An entity's properties hold at most
    /// 1 KiB of JSON, and are not saved.
    #[track_caller]
    pub fn set_property(&mut self, id: Id, key: &str, value: impl Serialize) {
        let Some(state) = self.state.resolve_id(id) else { return };
        if let Some(properties) = copy_with_value(&state.properties, key, value, MAX_PROPERTIES_BYTES) {
            self.state.entity_mut(id.entity_id()).properties = properties;
            self.state.dirty_entities.insert(id.entity_id());
        }
    }

    /// Returns the value of `key` in the player's saved data. Panics if it exists but does not deserialize as `T`,
    /// so that it is not treated as missing and overwritten.
    #[track_caller]
    pub fn data<T: DeserializeOwned>(&self, player: Id, key: &str) -> Option<T> {
        read_value(&self.parse_data(player)?, key)
    }

    /// Sets a private value that is saved with the character and shared by all maps. A character's data holds at
    /// most 16 KiB of JSON.
    #[track_caller]
    pub fn set_data(&mut self, player: Id, key: &str, value: impl Serialize) {
        let Some(old_data) = self.parse_data(player) else { return };
        if let Some(new_data) = copy_with_value(&old_data, key, value, MAX_DATA_BYTES) {
            let player = self.state.player_mut(player.entity_id());
            player.data = serialize_object(&new_data);
            let event = WorldEvent::SaveData { character: player.character, data: player.data.clone() };
            self.state.events.push(event);
        }
    }
}

/// Chat and custom messages. `text` holds at most 280 characters, and `kind` and `data` together at most 64 KiB.
impl Handle<'_> {
    /// Sends a chat message from `speaker` to the players in earshot, with a speech bubble. The map's zones apply,
    /// so nobody hears a speaker in a `silent` zone.
    #[track_caller]
    pub fn say(&mut self, speaker: Id, text: &str) {
        if self.state.resolve_id(speaker).is_some() {
            let _ = send_chat(self.state, speaker.entity_id(), sanitize_text("text", text, MAX_CHAT_CHARS));
        }
    }

    /// Adds a system message to the chat log of `player`.
    #[track_caller]
    pub fn tell(&mut self, player: Id, text: &str) {
        if self.is_player(player) {
            let text = sanitize_text("text", text, MAX_CHAT_CHARS);
            let recipients = EntitySet::from_id(player.entity_id());
            self.state.send_urgent_notification(recipients, Notification::SystemMessage { text });
        }
    }

    /// Sends a custom message to the page of `player`.
    #[track_caller]
    pub fn send(&mut self, player: Id, kind: &str, data: impl Serialize) {
        if self.is_player(player) {
            let recipients = EntitySet::from_id(player.entity_id());
            self.state.send_urgent_notification(recipients, build_message(kind, data));
        }
    }

    /// Sends a custom message to every player who sees the entity `around`, and to that entity if it is a player.
    #[track_caller]
    pub fn broadcast(&mut self, around: Id, kind: &str, data: impl Serialize) {
        if self.state.resolve_id(around).is_some() {
            let recipients = self.state.collect_recipients(around.entity_id());
            self.state.send_urgent_notification(recipients, build_message(kind, data));
        }
    }
}

impl Handle<'_> {
    pub(in crate::world) fn new(state: &mut WorldState) -> Handle<'_> {
        Handle { state }
    }

    #[track_caller]
    fn spawn_entity(&mut self, label: &str, kind: EntityKind, looks: Looks, position: Point) -> Id {
        assert!(self.state.entity_count() < MAX_ENTITIES, "a map holds at most {MAX_ENTITIES} entities");
        let name = sanitize_text("label", label, MAX_LABEL_CHARS);
        let walk =
            Walk::new_stationary(self.state.now, self.state.map.terrain.clamp_point(position), DEFAULT_SPEED);
        let id = self.state.allocate_id();
        self.state.add_entity(Entity::new(id, name, kind, looks, walk), None)
    }

    fn resolve_non_player(&self, id: Id) -> Option<EntityId> {
        self.state.resolve_id(id).filter(|state| state.player.is_none()).map(|_| id.entity_id())
    }

    fn parse_data(&self, player: Id) -> Option<JsonObject> {
        let text = self.state.resolve_id(player)?.player.as_ref()?.data.as_deref().unwrap_or("{}");
        Some(serde_json::from_str(text).expect("a character's data is a JSON object"))
    }
}

#[track_caller]
fn read_value<T: DeserializeOwned>(object: &JsonObject, key: &str) -> Option<T> {
    match T::deserialize(object.get(key)?) {
        Ok(value) => Some(value),
        Err(error) => panic!("cannot read {key:?}: {error}"),
    }
}

/// Returns a copy of `object` with `key` set to `value`, or `None` if that equals `object`.
#[track_caller]
fn copy_with_value(
    object: &JsonObject,
    key: &str,
    value: impl Serialize,
    max_bytes: usize,
) -> Option<JsonObject> {
    let mut updated = object.clone();
    match serde_json::to_value(value) {
        Ok(Value::Null) => updated.remove(key),
        Ok(value) => updated.insert(key.into(), value),
        Err(error) => panic!("cannot write {key:?} as JSON: {error}"),
    };
    if updated == *object {
        return None;
    }
    let text = serialize_object(&updated).unwrap_or("{}".into());
    let byte_count = text.len();
    assert!(
        byte_count <= max_bytes,
        "setting {key:?} needs {byte_count} bytes of JSON; the maximum is {max_bytes}"
    );
    // serde_json limits the nesting depth when it parses, but not when it serializes.
    assert!(
        serde_json::from_str::<Value>(&text).is_ok(),
        "the value of {key:?} is nested more than 127 levels deep"
    );
    Some(updated)
}

#[track_caller]
fn build_message(kind: &str, data: impl Serialize) -> Notification {
    let data = serde_json::to_string(&data).expect("data must be serializable as JSON");
    let byte_count = kind.len() + data.len();
    assert!(
        byte_count <= MAX_MESSAGE_BYTES,
        "kind and data have {byte_count} bytes together; the maximum is {MAX_MESSAGE_BYTES}"
    );
    Notification::Message { kind: kind.into(), data: data.into() }
}

/// Returns `text` as one line without control characters. Panics, naming `parameter`, if it exceeds `max_chars`.
#[track_caller]
fn sanitize_text(parameter: &str, text: &str, max_chars: usize) -> Arc<str> {
    let char_count = text.chars().count();
    assert!(char_count <= max_chars, "{parameter} has {char_count} characters; the maximum is {max_chars}");
    clean_chat(text).into()
}
