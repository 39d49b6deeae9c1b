//! The entities of one map. Each method that changes an entity also emits the notification for that change.

use std::cell::OnceCell;
use std::collections::VecDeque;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use throng_share::protocol::{
    ChatScope, DIGEST_INTERVAL_MS, Entity, EntityId, EntityKind, MAX_REWIND_MS, NEAR_CM, Notification,
};
use throng_share::units::{MAX_WAYPOINTS, TICK_MS};
use throng_share::walk::Speed;
use throng_share::{Navigator, Point, Time, Walk};

use super::area_index::AreaIndex;
use super::chat_groups::ChatGroups;
use super::entity::{EntityState, Id, serialize_object};
use super::entity_set::{DenseBitSet, EntityBlock, EntitySet};
use super::message::WorldEvent;
use super::player::{PlayerState, Trigger};
use super::visibility::InterestManager;
use crate::maps::{FilePosition, Map};

/// Added to `NEAR_CM`. A move command is up to one tick old, and two entities separate by 50 cm in that time.
const NEAR_MARGIN_CM: i64 = 60;
/// How long a freed id stays unused, so that a late request with that id cannot address a new entity.
const ID_QUARANTINE_MS: i64 = 10_000;

/// An index beyond every sprite table, for which clients draw nothing.
const MISSING_SPRITE: u32 = i32::MAX as u32;

struct QuarantinedId {
    id: EntityId,
    freed_at: Time,
}

pub struct WorldState {
    pub map: Arc<Map>,
    pub rng: fastrand::Rng,
    pub now: Time,
    pub interest: InterestManager,
    pub chat_groups: ChatGroups,
    /// The `sprite` property of each object. Its index may change with the map.
    pub sprite_names: FxHashMap<EntityId, Box<str>>,
    /// The output of the current tick.
    pub events: Vec<WorldEvent>,
    /// The entities whose label or properties have changed on this tick.
    pub dirty_entities: EntitySet,
    /// The players who have requested a snapshot.
    pub snapshot_requests: EntitySet,
    /// The entities whose walk is not yet final. A tick does no work for the others.
    active_entities: EntitySet,
    tick: u64,
    /// Indexed by entity id, like `fingerprints`.
    entities: Vec<Option<EntityState>>,
    fingerprints: Vec<u32>,
    /// Oldest first.
    quarantined_ids: VecDeque<QuarantinedId>,
    last_serial: u64,
    /// The recipients of this tick's [`WorldEvent::Flush`].
    flush_recipients: DenseBitSet,
    /// Built on first use: clients compute their own paths, so only a game needs it.
    navigator: OnceCell<Navigator>,
}

impl WorldState {
    pub fn new(map: Arc<Map>, view_cap: usize, seed: u64) -> WorldState {
        WorldState {
            interest: InterestManager::new(&map.terrain, view_cap),
            map,
            rng: fastrand::Rng::with_seed(seed),
            now: Time::default(),
            chat_groups: ChatGroups::default(),
            sprite_names: FxHashMap::default(),
            events: Vec::new(),
            dirty_entities: EntitySet::default(),
            snapshot_requests: EntitySet::default(),
            active_entities: EntitySet::default(),
            tick: 0,
            entities: Vec::new(),
            fingerprints: Vec::new(),
            quarantined_ids: VecDeque::new(),
            last_serial: 0,
            flush_recipients: DenseBitSet::default(),
            navigator: OnceCell::new(),
        }
    }

    pub fn entity_count(&self) -> usize {
        self.entities.len() - self.quarantined_ids.len()
    }

    pub fn list_player_ids(&self) -> Vec<EntityId> {
        self.interest.viewers().iter().filter(|&id| self.find_entity(id).is_some()).collect()
    }

    /// Returns the current position of entity `id`, as the agent saves it.
    pub fn get_file_position(&self, id: EntityId) -> FilePosition {
        FilePosition::from_point(self.entity(id).entity.walk.position_at(self.now), self.map.origin)
    }

    pub fn iter_entities(&self) -> impl Iterator<Item = &EntityState> {
        self.entities.iter().flatten()
    }

    pub fn find_entity(&self, id: EntityId) -> Option<&EntityState> {
        self.entities.get(id.index())?.as_ref()
    }

    /// Returns `None` if the entity was removed, even if its [`EntityId`] has been reused.
    pub fn resolve_id(&self, id: Id) -> Option<&EntityState> {
        self.find_entity(id.entity_id()).filter(|state| state.id() == id)
    }

    /// Panics if no entity has `id`.
    pub fn entity(&self, id: EntityId) -> &EntityState {
        self.find_entity(id).expect("id belongs to an existing entity")
    }

    /// Panics if no entity has `id`.
    pub fn entity_mut(&mut self, id: EntityId) -> &mut EntityState {
        self.entities[id.index()].as_mut().expect("id belongs to an existing entity")
    }

    /// Panics if no player has `id`.
    pub fn player_mut(&mut self, id: EntityId) -> &mut PlayerState {
        self.entity_mut(id).player.as_mut().expect("id belongs to a player")
    }

    /// Returns an unused id, which the caller must pass to [`WorldState::add_entity`] next.
    pub fn allocate_id(&mut self) -> EntityId {
        let is_reusable = |entry: &mut QuarantinedId| self.now - entry.freed_at >= ID_QUARANTINE_MS;
        if let Some(entry) = self.quarantined_ids.pop_front_if(is_reusable) {
            return entry.id;
        }
        self.entities.push(None);
        self.fingerprints.push(0);
        self.flush_recipients.grow_to(self.entities.len());
        EntityId(self.entities.len() as u32 - 1)
    }

    pub fn add_entity(&mut self, entity: Entity, player: Option<PlayerState>) -> Id {
        let index = entity.id.index();
        self.interest.add_entity(entity.id, entity.walk.origin(), player.is_some());
        self.fingerprints[index] = entity.fingerprint();
        self.active_entities.insert(entity.id);
        self.last_serial += 1;
        self.entities[index].insert(EntityState::new(entity, player, self.last_serial)).id()
    }

    pub fn remove_entity(&mut self, id: EntityId) {
        self.chat_groups.move_player(id, self.entity(id).entity.scope, ChatScope::Open);
        self.sprite_names.remove(&id);
        self.quarantined_ids.push_back(QuarantinedId { id, freed_at: self.now });
        self.flush_nearby_observers(id);
        let observers = self.interest.remove_entity(id);
        self.send_notification(observers, Notification::Leave { id });
        self.entities[id.index()] = None;
    }

    /// Replaces the map, and returns the previous one. The caller must adapt each entity, and set each player's zones.
    pub fn swap_map(&mut self, map: Arc<Map>) -> Arc<Map> {
        self.interest.grow_grid(&map.terrain);
        self.navigator = OnceCell::new();
        std::mem::replace(&mut self.map, map)
    }

    /// Looks up the sprite of an object again. One that the map no longer has is invisible until it returns.
    pub fn refresh_sprite(&mut self, id: EntityId) {
        let Some(name) = self.sprite_names.get(&id) else { return };
        let kind = EntityKind::Object {
            sprite: self.map.named_sprites.get(&**name).copied().unwrap_or(MISSING_SPRITE),
        };
        if std::mem::replace(&mut self.entity_mut(id).entity.kind, kind) != kind {
            self.dirty_entities.insert(id);
        }
    }

    /// Makes player `id` trigger the areas and portals at its position, even if it stands still.
    pub fn reopen_walk(&mut self, id: EntityId) {
        self.player_mut(id).history.reopen();
        self.active_entities.insert(id);
    }

    /// Replaces the entity's walk with `walk`, which must start on the previous one and have the same speed.
    pub fn continue_walk(&mut self, id: EntityId, walk: Walk) {
        let after_ms = walk.start_time() - self.entity(id).entity.walk.start_time();
        let notification = if walk.is_stationary() {
            Notification::Stop { id, after_ms, at: walk.origin() }
        } else {
            Notification::Move { id, after_ms, steps: walk.to_steps() }
        };
        self.set_walk(id, walk);
        self.entity_mut(id).is_arrival_pending = true;
        self.send_notification(self.interest.observers(id).clone(), notification);
        self.flush_nearby_observers(id);
    }

    /// Starts a walk along the path to `goal`, or along its first `MAX_WAYPOINTS` waypoints.
    pub fn walk_to_goal(&mut self, id: EntityId, goal: Point) {
        let navigator = self.navigator.get_or_init(|| Navigator::new(self.map.terrain.clone()));
        let previous = &self.entity(id).entity.walk;
        let start_time = self.now.max(previous.start_time());
        let path = navigator.find_path(previous.position_at(start_time), goal);
        self.continue_walk(id, previous.continue_with(start_time, &path));
        self.entity_mut(id).goal = (path.len() == MAX_WAYPOINTS).then_some(goal);
        self.begin_epoch(id, false);
    }

    /// Starts the next part of a truncated path. Returns `false` if the path was complete.
    pub fn continue_to_goal(&mut self, id: EntityId) -> bool {
        let Some(goal) = self.entity(id).goal else { return false };
        self.walk_to_goal(id, goal);
        true
    }

    /// Ends the entity's walk before the first wall, and keeps late commands from rewinding to before now.
    pub fn clip_walk(&mut self, id: EntityId) {
        self.set_speed(id, self.entity(id).entity.walk.speed());
    }

    /// Replaces the entity's walk by its remainder at `speed`, clipped to the terrain.
    pub fn set_speed(&mut self, id: EntityId, speed: Speed) {
        let &EntityState { entity: Entity { walk: ref previous, .. }, goal, .. } = self.entity(id);
        let start_time = self.now.max(previous.start_time());
        let origin = previous.position_at(start_time);
        let waypoints: Vec<_> = previous.waypoints_after(start_time).collect();
        let path = self.map.terrain.clip_path(origin, &waypoints);
        self.set_walk(id, Walk::new(start_time, origin, speed, &path));
        self.entity_mut(id).goal = goal;
        self.send_changed(id);
        self.begin_epoch(id, false);
    }

    pub fn teleport_entity(&mut self, id: EntityId, destination: Point) {
        self.flush_nearby_observers(id);
        let observers = self.interest.hide_from_all(id);
        self.send_notification(observers, Notification::Leave { id });
        let now = self.now;
        self.set_walk(id, Walk::new_stationary(now, destination, self.entity(id).entity.walk.speed()));
        let state = self.entity_mut(id);
        state.is_arrival_pending = false;
        if let Some(player) = &mut state.player {
            player.record_teleport(now);
        }
        self.begin_epoch(id, true);
    }

    fn set_walk(&mut self, id: EntityId, walk: Walk) {
        let now = self.now;
        self.interest.set_position(id, walk.position_at(now));
        self.active_entities.insert(id);
        let state = self.entity_mut(id);
        let replaced = std::mem::replace(&mut state.entity.walk, walk);
        state.goal = None;
        if let Some(player) = &mut state.player {
            player.record_replaced_walk(replaced, now);
        }
        self.fingerprints[id.index()] = self.entity(id).entity.fingerprint();
    }

    /// Invalidates a player's in-flight move commands, after the server has changed the walk. Does nothing for
    /// other entities.
    fn begin_epoch(&mut self, id: EntityId, is_teleport: bool) {
        let EntityState { entity, player: Some(player), .. } = self.entity_mut(id) else { return };
        player.epoch = player.epoch.wrapping_add(1);
        let notification =
            Notification::ForceMove { epoch: player.epoch, walk: entity.walk.clone(), is_teleport };
        self.send_notification(EntitySet::from_id(id), notification);
    }

    fn send_changed(&mut self, id: EntityId) {
        let entity = self.entity(id).entity.clone();
        self.send_urgent_notification(self.collect_recipients(id), Notification::Changed { entity });
    }

    /// Returns the observers of the entity, and the entity itself if it is a player.
    pub fn collect_recipients(&self, id: EntityId) -> EntitySet {
        let mut recipients = self.interest.observers(id).clone();
        if self.entity(id).player.is_some() {
            recipients.insert(id);
        }
        recipients
    }

    pub fn send_notification(&mut self, recipients: EntitySet, notification: Notification) {
        if !recipients.is_empty() {
            self.events.push(WorldEvent::Notify(recipients, notification));
        }
    }

    /// Like [`WorldState::send_notification`], but skips the coalescing delay.
    pub fn send_urgent_notification(&mut self, recipients: EntitySet, notification: Notification) {
        self.flush_recipients.union_with(&recipients);
        self.send_notification(recipients, notification);
    }

    fn flush_nearby_observers(&mut self, id: EntityId) {
        for block in self.interest.observers(id).blocks() {
            // In a dense crowd the first few moves mark every observer, so later moves compute no distances.
            for observer in block.subtract_set(&self.flush_recipients).iter_ids() {
                if self.interest.is_within_radius(NEAR_CM + NEAR_MARGIN_CM, id, observer) {
                    self.flush_recipients.insert_block(EntityBlock::from_id(observer));
                }
            }
        }
    }

    /// Advances the time to `now`, and updates the positions of the active entities.
    pub fn begin_tick(&mut self, now: Time) {
        self.now = now;
        self.tick += 1;
        for state in self.active_entities.iter().filter_map(|id| self.entities[id.index()].as_ref()) {
            self.interest.set_position(state.entity.id, state.entity.walk.position_at(now));
        }
    }

    /// Emits the position saves that are due, and returns the triggers that no late command can undo.
    pub fn finalize_walks(&mut self, area_index: Option<&AreaIndex>) -> Vec<(Id, Trigger)> {
        let mut triggers = Vec::new();
        let rewind_limit = self.now - MAX_REWIND_MS;
        for id in std::mem::take(&mut self.active_entities).iter() {
            let Some(state) = &mut self.entities[id.index()] else { continue };
            if !state.finalize_walk(self.now, rewind_limit, &self.map, area_index, &mut triggers) {
                self.active_entities.insert(id);
            }
            let walk = &state.entity.walk;
            if let Some(player) = &mut state.player
                && player.poll_save(walk, self.now)
            {
                let position = FilePosition::from_point(walk.position_at(self.now), self.map.origin);
                self.events.push(WorldEvent::SavePosition { character: player.character, position });
            }
        }
        triggers
    }

    /// Emits the changed properties, view changes and snapshots. Returns the players who were sent a snapshot.
    pub fn update_views(&mut self) -> EntitySet {
        for id in std::mem::take(&mut self.dirty_entities).iter() {
            if let Some(EntityState { entity, properties, .. }) = &mut self.entities[id.index()] {
                entity.properties = serialize_object(properties);
                self.send_changed(id);
            }
        }
        self.refresh_views();
        self.send_snapshots()
    }

    /// Emits the digests, and returns the tick's events.
    pub fn finish_tick(&mut self) -> Vec<WorldEvent> {
        self.send_digests();
        let mut flush_recipients = EntitySet::default();
        self.flush_recipients.drain_blocks(|block| flush_recipients.insert_block(block));
        self.events.push(WorldEvent::Flush(flush_recipients));
        let next_events = Vec::with_capacity(self.events.len());
        std::mem::replace(&mut self.events, next_events)
    }

    fn refresh_views(&mut self) {
        self.interest.refresh_views(|id, diff| {
            if !diff.lost.is_empty() {
                self.events.push(WorldEvent::Notify(diff.lost, Notification::Leave { id }));
            }
            if !diff.gained.is_empty()
                && let Some(state) = &self.entities[id.index()]
            {
                let entity = state.entity.clone();
                self.events.push(WorldEvent::Notify(diff.gained, Notification::Enter { entity }));
            }
        });
    }

    /// Sends each player one digest per `DIGEST_INTERVAL_MS`, staggered over the ticks by entity id.
    fn send_digests(&mut self) {
        let period_ticks = (DIGEST_INTERVAL_MS / TICK_MS) as usize;
        for index in (self.tick as usize % period_ticks..self.entities.len()).step_by(period_ticks) {
            if let Some(EntityState { player: Some(player), .. }) = &mut self.entities[index] {
                player.is_snapshot_allowed = true;
                let id = EntityId(index as u32);
                let view = self.interest.view(id).iter();
                let sum = view.map(|member| self.fingerprints[member.index()]).fold(0, u32::wrapping_add);
                self.send_notification(EntitySet::from_id(id), Notification::Digest { sum });
            }
        }
    }

    fn send_snapshots(&mut self) -> EntitySet {
        let mut recipients = EntitySet::default();
        for id in std::mem::take(&mut self.snapshot_requests).iter() {
            let Some(EntityState { player: Some(player), .. }) = &mut self.entities[id.index()] else {
                continue;
            };
            if !std::mem::take(&mut player.is_snapshot_allowed) {
                self.snapshot_requests.insert(id);
                continue;
            }
            recipients.insert(id);
            let view = self.interest.view(id).iter();
            let entities = view.map(|member| self.entity(member).entity.clone()).collect();
            self.send_urgent_notification(EntitySet::from_id(id), Notification::Snapshot { entities });
            // The lost updates may have included the player's own properties.
            let entity = &self.entity(id).entity;
            if entity.properties.is_some() {
                self.send_notification(
                    EntitySet::from_id(id),
                    Notification::Changed { entity: entity.clone() },
                );
            }
        }
        recipients
    }
}
