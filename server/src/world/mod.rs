//! The world service: owns every entity of one map, and decides which players receive each notification.
//!
//! A [`World`] does no I/O and never blocks. [`World::step`] takes the time and a batch of [`WorldCommand`]s, and
//! returns a batch of [`WorldEvent`]s.
//!
//! - `game` defines the [`Game`] hooks and the [`Handle`] through which they change the state.
//! - `chat` routes chat, `zones` tracks who is in which zone, and `chat_groups` lists the members of each.
//! - `map_reload` adapts the entities to a new version of the map.
//! - `state` holds the entities, and emits the notification for each change to them.
//! - `entity`, `player` and `walk_history` are the state of one entity; `area_index` finds the areas at a position.
//! - `visibility` is interest management: which entities each player sees.
//! - `message` defines the commands and events, and `entity_set` the bitsets that address them.
//! - `registry` defines [`WorldId`], and a collection with one value per world.

mod area_index;
mod chat;
mod chat_groups;
mod entity;
mod entity_set;
mod game;
mod map_reload;
mod message;
mod player;
mod registry;
mod state;
mod visibility;
mod walk_history;
mod zones;

use std::sync::Arc;

use rustc_hash::FxHashMap;
pub use throng_share::protocol::CharacterId;
use throng_share::protocol::{
    Entity, EntityId, EntityKind, MoveCommand, Notice, Notification, WorldSettings,
};
use throng_share::walk::DEFAULT_SPEED;
use throng_share::{Point, Time, Walk};

use self::area_index::AreaIndex;
use self::chat::{HeldChat, PendingChat};
pub use self::entity::Id;
pub use self::entity_set::{EntityBlock, EntitySet, iter_set_bits};
use self::game::HookRunner;
pub use self::game::{Game, Handle};
pub use self::message::{ChatRequest, CommandKind, SpawnTarget, WorldCommand, WorldEvent};
use self::player::{PlayerState, Trigger};
pub use self::registry::{WorldId, WorldRegistry};
use self::state::WorldState;
use crate::maps::{Map, Portal};

/// The simulation of one map.
pub struct World {
    state: WorldState,
    /// The map that the next step switches to.
    pending_map: Option<Arc<Map>>,
    held_chat: HeldChat,
    hooks: HookRunner,
    /// `None` without a game, as only hooks observe areas.
    area_index: Option<AreaIndex>,
    entity_ids: FxHashMap<CharacterId, EntityId>,
    previous_tick_time: Time,
}

impl World {
    /// Creates an empty world. `view_cap` is the maximum number of entities in one view, and `seed` seeds all
    /// random choices.
    pub fn new(map: Arc<Map>, view_cap: usize, seed: u64) -> World {
        // Compresses the terrain, which would otherwise delay the first join.
        map.to_info();
        World {
            pending_map: None,
            held_chat: HeldChat::default(),
            state: WorldState::new(map, view_cap, seed),
            hooks: HookRunner::default(),
            area_index: None,
            entity_ids: FxHashMap::default(),
            previous_tick_time: Time::default(),
        }
    }

    /// Sets the game. Its `start` hook runs in the next step.
    pub fn with_game(self, game: Box<dyn Game>) -> World {
        World {
            hooks: HookRunner::new(game),
            area_index: Some(AreaIndex::new(&self.state.map.areas)),
            ..self
        }
    }

    /// The map that this world simulates.
    pub fn map(&self) -> &Arc<Map> {
        &self.state.map
    }

    /// Switches to `map`, a new version of the current one, at the start of the next step. The game keeps running,
    /// and each entity keeps its position unless that is now a wall.
    pub fn replace_map(&mut self, map: Arc<Map>) {
        self.pending_map = Some(map);
    }

    pub fn has_players(&self) -> bool {
        !self.entity_ids.is_empty()
    }

    /// Whether a step without commands would do nothing: there is no player, no game and no new map.
    pub fn is_idle(&self) -> bool {
        self.entity_ids.is_empty() && !self.hooks.has_game() && self.pending_map.is_none()
    }

    /// Runs the tick at time `now`: applies `commands` in order, runs the hooks and refreshes the views.
    pub fn step(&mut self, now: Time, commands: Vec<WorldCommand>) -> Vec<WorldEvent> {
        if commands.is_empty() && self.is_idle() {
            return Vec::new();
        }
        self.previous_tick_time = self.state.now;
        self.state.begin_tick(now);
        if let Some(map) = self.pending_map.take() {
            self.apply_map(map);
        }
        self.hooks.ensure_started(&mut self.state);
        for command in commands {
            self.handle_command(command);
        }
        let triggers = self.state.finalize_walks(self.area_index.as_ref());
        self.dispatch_triggers(triggers);
        for (speaker, request) in self.held_chat.take_due(now) {
            self.deliver_chat(speaker, request);
        }
        self.hooks.call_hook(&mut self.state, "tick", |game, world| game.tick(world));
        zones::send_group_sizes(&mut self.state);
        for id in self.state.update_views().iter() {
            self.resend_map_state(id);
        }
        self.state.finish_tick()
    }

    /// Iterates over all entities, each with its character if it is a player.
    #[cfg(feature = "internals")]
    pub fn iter_entities(&self) -> impl Iterator<Item = (Option<CharacterId>, &Entity)> {
        self.state
            .iter_entities()
            .map(|state| (state.player.as_ref().map(|player| player.character), &state.entity))
    }

    /// Returns the handle that hooks receive, for use between two steps.
    pub fn game_handle(&mut self) -> Handle<'_> {
        Handle::new(&mut self.state)
    }

    /// Returns the game API's id for `character`, or `None` if it is not in this world.
    pub fn find_player(&self, character: CharacterId) -> Option<Id> {
        self.entity_ids.get(&character).map(|&id| self.state.entity(id).id())
    }

    fn apply_map(&mut self, map: Arc<Map>) {
        if self.hooks.has_game() {
            let area_index = AreaIndex::new(&map.areas);
            let triggers = map_reload::leave_missing_areas(&mut self.state, &map, &area_index);
            self.dispatch_triggers(triggers);
            self.area_index = Some(area_index);
        }
        map_reload::replace_map(&mut self.state, map);
        tracing::debug!(map = ?self.state.map.name, "map replaced");
    }

    /// Follows a snapshot to player `id` with the rest of what it may have lost.
    fn resend_map_state(&mut self, id: EntityId) {
        let has_seen_reload = self.state.player_mut(id).has_seen_reload;
        if has_seen_reload {
            let map = self.state.map.to_info();
            self.state.send_notification(EntitySet::from_id(id), Notification::MapChanged { map });
        }
        if has_seen_reload || !self.state.map.zones.zones().is_empty() {
            zones::resend_zones(&mut self.state, id);
        }
    }

    fn handle_command(&mut self, WorldCommand { character, kind }: WorldCommand) {
        let Some(player) = self.find_player(character) else {
            // Any command but `Join` was sent before the agent received the `Left` event for a portal.
            if let CommandKind::Join { name, looks, epoch, spawn_target: arrival, data } = kind {
                let position = self.choose_spawn_position(&arrival);
                let walk = Walk::new_stationary(self.state.now, position, DEFAULT_SPEED);
                let player = PlayerState::new(character, epoch, data, self.state.now);
                let id = self.state.allocate_id();
                let entity = Entity::new(id, name, EntityKind::Player, looks, walk);
                self.add_player(Entity { character: Some(character), ..entity }, player);
            } else if kind.is_forwardable() {
                self.state.events.push(WorldEvent::Undelivered(WorldCommand { character, kind }));
            }
            return;
        };
        let id = player.entity_id();
        match kind {
            CommandKind::Join { .. } => {
                unreachable!("Join for {character:?}, which is in the world: the agent must wait for Left")
            }
            CommandKind::Leave => self.handle_leave(player),
            CommandKind::Move { command, received } => self.apply_move(id, command, received),
            CommandKind::RejectMove { sequence } => self.send_move_ack(id, sequence),
            CommandKind::Resync => self.state.snapshot_requests.insert(id),
            CommandKind::Say(request) => {
                let request = PendingChat::from_request(&self.state, id, request);
                if let Some(request) = self.held_chat.hold_if_crossing(&self.state, player, request) {
                    self.deliver_chat(player, request);
                }
            }
            CommandKind::Click(target) => self.handle_click(player, target),
            CommandKind::Message { kind, data } => {
                self.hooks.call_hook(&mut self.state, "message", |game, world| {
                    let data = serde_json::from_str(&data).expect("the agent has validated data as JSON");
                    game.message(world, player, &kind, data);
                });
            }
        }
    }

    fn handle_leave(&mut self, player: Id) {
        // No command can follow, so the walk is final up to `now`. Otherwise a reconnect could skip a portal.
        let now = self.state.now;
        let map = self.state.map.clone();
        let mut triggers = Vec::new();
        let entity = self.state.entity_mut(player.entity_id());
        entity.finalize_walk(now, now, &map, self.area_index.as_ref(), &mut triggers);
        self.dispatch_triggers(triggers);
        if self.state.resolve_id(player).is_some() {
            self.remove_player(player, None);
        }
    }

    fn deliver_chat(&mut self, player: Id, request: PendingChat) {
        let id = player.entity_id();
        let PendingChat { ref text, sequence, .. } = request;
        let result = request.check_meeting(&self.state, id).and_then(|()| {
            match self.hooks.call_hook(&mut self.state, "chat", |game, world| game.chat(world, player, text))
            {
                None if self.hooks.has_game() => Err(Notice::GameFailed),
                // The hook has consumed the text, possibly as a command.
                Some(false) => Ok(()),
                // The hook may have teleported the player.
                None | Some(true) => request
                    .check_meeting(&self.state, id)
                    .and_then(|()| chat::send_chat(&mut self.state, id, text.clone())),
            }
        });
        let ack = Notification::ChatAck { sequence, rejection: result.err() };
        self.state.send_notification(EntitySet::from_id(id), ack);
    }

    fn handle_click(&mut self, player: Id, target: EntityId) {
        let id = player.entity_id();
        let is_visible = target == id || self.state.interest.view(id).contains(target);
        // A view may still contain an entity that was removed on this tick.
        if is_visible && let Some(target) = self.state.find_entity(target).map(|target| target.id()) {
            self.hooks.call_hook(&mut self.state, "click", |game, world| game.click(world, player, target));
        }
    }

    fn choose_spawn_position(&mut self, target: &SpawnTarget) -> Point {
        let WorldState { map, rng, .. } = &mut self.state;
        match target {
            SpawnTarget::SavedPosition(saved) => Some(saved.to_point(map.origin))
                .filter(|&position| map.terrain.is_free(position))
                .unwrap_or_else(|| map.random_spawn_position(None, rng)),
            SpawnTarget::Named(name) => map.random_spawn_position(name.as_deref(), rng),
        }
    }

    fn add_player(&mut self, entity: Entity, player_state: PlayerState) {
        let id = entity.id;
        let PlayerState { character, epoch, .. } = player_state;
        tracing::debug!(map = ?self.state.map.name, character = character.0, entity = id.0, "player joined world");
        self.entity_ids.insert(character, id);
        self.state.events.push(WorldEvent::Joined { character, id });
        let player = self.state.add_entity(entity.clone(), Some(player_state));
        let welcome = Notification::Welcome {
            me: Box::new(entity),
            epoch,
            map: self.state.map.to_info(),
            settings: WorldSettings::default(),
        };
        self.state.send_notification(EntitySet::from_id(id), welcome);
        zones::apply_current_zones(&mut self.state, id);
        self.hooks.call_hook(&mut self.state, "join", |game, world| game.join(world, player));
    }

    fn remove_player(&mut self, player: Id, portal: Option<Portal>) {
        let id = player.entity_id();
        for request in self.held_chat.take_all(player) {
            self.deliver_chat(player, request);
        }
        for area in std::mem::take(&mut self.state.player_mut(id).current_areas) {
            self.dispatch_trigger(player, Trigger::LeftArea(area));
        }
        self.hooks.call_hook(&mut self.state, "leave", |game, world| game.leave(world, player));
        let &mut PlayerState { character, epoch, .. } = self.state.player_mut(id);
        let position = self.state.get_file_position(id);
        self.state.remove_entity(id);
        self.entity_ids.remove(&character);
        tracing::debug!(map = ?self.state.map.name, character = character.0, ?portal, "player left world");
        self.state.events.push(WorldEvent::Left { character, position, epoch, portal });
    }

    fn apply_move(&mut self, id: EntityId, command: MoveCommand, received: Time) {
        let sequence = command.sequence;
        if command.epoch == self.state.player_mut(id).epoch {
            // A command that was delayed inside the server must not rewind into the finalized part of the walk.
            let command = command.clamp_time(received.max(self.previous_tick_time));
            let walk = command.apply_to_walk(&self.state.entity(id).entity.walk, &self.state.map.terrain);
            self.state.continue_walk(id, walk);
        }
        self.send_move_ack(id, sequence);
    }

    fn send_move_ack(&mut self, id: EntityId, sequence: u32) {
        let walk = self.state.entity(id).entity.walk.clone();
        self.state.send_notification(EntitySet::from_id(id), Notification::MoveAck { sequence, walk });
    }

    fn dispatch_triggers(&mut self, triggers: Vec<(Id, Trigger)>) {
        for (id, trigger) in triggers {
            // An earlier trigger or its hook may have removed the entity.
            if self.state.resolve_id(id).is_some() {
                self.dispatch_trigger(id, trigger);
            }
        }
    }

    fn dispatch_trigger(&mut self, id: Id, trigger: Trigger) {
        let state = &mut self.state;
        match trigger {
            Trigger::EnteredArea(index) => {
                let map = state.map.clone();
                let area = &map.areas[index];
                self.hooks.call_hook(state, "enter_area", |game, world| game.enter_area(world, id, area));
            }
            Trigger::LeftArea(index) => {
                let map = state.map.clone();
                let area = &map.areas[index];
                self.hooks.call_hook(state, "leave_area", |game, world| game.leave_area(world, id, area));
            }
            Trigger::EndOfWalk => {
                if !state.continue_to_goal(id.entity_id()) {
                    self.hooks.call_hook(state, "arrive", |game, world| game.arrive(world, id));
                }
            }
            // A hook has teleported the player since the trigger was recorded.
            Trigger::EnteredZones { teleport_count, .. } | Trigger::Portal { teleport_count, .. }
                if state.player_mut(id.entity_id()).teleport_count != teleport_count => {}
            Trigger::EnteredZones { set, .. } => zones::set_zones(state, id.entity_id(), set),
            Trigger::Portal { portal, .. } => self.remove_player(id, Some(portal)),
        }
    }
}
