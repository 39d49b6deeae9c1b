//! One world and its links to the gateways. Like the world, it does no I/O.

#[cfg(test)]
mod tests;

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use rustc_hash::FxHashMap;
use slab::Slab;
use throng_share::Time;
use throng_share::protocol::{EntityId, encode_into};
use throng_share::units::TICK_MS;

use super::routes::{LinkKey, LinkRoutes};
use crate::cluster::claims::OrphanedSave;
use crate::cluster::context::NodeClock;
use crate::cluster::link::{BatchHeader, Fragment, FragmentCodec, LinkCommand, LinkError, SaveVersion};
use crate::cluster::membership::NodeId;
use crate::store::SavedMap;
use crate::world::{CharacterId, CommandKind, World, WorldCommand, WorldEvent};

/// The world node's side of a link.
struct Downlink {
    /// The header of the last complete batch from the gateway.
    last_header: BatchHeader,
    codec: FragmentCodec,
    /// Encoded [`WorldEvent`]s.
    outgoing_batch: Vec<u8>,
}

/// A character's time in the world, from its join command until its `Left` event.
struct ShardSession {
    /// `None` once the link is closed.
    link: Option<LinkKey>,
    gateway: NodeId,
    save_version: SaveVersion,
    entity: Option<EntityId>,
    game_data: Option<Arc<str>>,
}

/// The result of [`MapShard::step_world`].
#[derive(Default)]
pub struct StepOutput {
    /// Each with its recipient.
    pub fragments: Vec<(NodeId, Fragment)>,
    pub orphaned_saves: Vec<OrphanedSave>,
    pub hook_panics: Vec<String>,
    /// Includes routing and encoding.
    pub duration: Duration,
}

pub struct MapShard {
    pub world: World,
    pub saved_map: SavedMap,
    links: Slab<Downlink>,
    routes: LinkRoutes,
    /// Oldest first. Events belong to a character's first session, and commands to its last.
    sessions: FxHashMap<CharacterId, VecDeque<ShardSession>>,
    pending_commands: Vec<WorldCommand>,
}

impl MapShard {
    pub fn new(world: World) -> MapShard {
        MapShard {
            saved_map: SavedMap::new(world.map()),
            world,
            links: Slab::new(),
            routes: LinkRoutes::default(),
            sessions: FxHashMap::default(),
            pending_commands: Vec::new(),
        }
    }

    pub(super) fn player_count(&self) -> usize {
        self.sessions.len()
    }

    /// Whether a gateway that sent a batch for one of the two ticks before `tick` has not yet sent one for `tick`.
    pub(super) fn is_awaiting_commands(&self, tick: Time) -> bool {
        self.links.iter().any(|(_, link)| (1..=2 * TICK_MS).contains(&(tick - link.last_header.tick)))
    }

    pub(super) fn handle_fragment(&mut self, fragment: &Fragment) {
        if let Some(link) = self.find_or_open_link(fragment)
            && let Err(error) = self.read_fragment(link, fragment)
        {
            self.close_link(link, &error);
        }
    }

    /// Closes the links whose last batch is from before `min_tick`, for the reason `error`. Returns their count.
    pub(super) fn close_links_before(&mut self, min_tick: Time, error: &LinkError) -> usize {
        let expired = self.links.iter().filter(|(_, link)| link.last_header.tick < min_tick);
        let expired: Vec<_> = expired.map(|(key, _)| key).collect();
        for &link in &expired {
            self.close_link(link, error);
        }
        expired.len()
    }

    /// Removes every player in the next step, whose `Left` events give the gateways the exact positions.
    pub(super) fn remove_all_players(&mut self) {
        let leave = |&character| WorldCommand { character, kind: CommandKind::Leave };
        self.pending_commands.extend(self.sessions.keys().map(leave));
    }

    /// Runs one tick of the world, and builds one batch from `sender` for each link.
    pub(super) fn step_world(
        &mut self,
        sender: NodeId,
        tick: Time,
        max_fragment_bytes: usize,
        clock: &dyn NodeClock,
    ) -> StepOutput {
        let started_at = clock.monotonic_now();
        let events = self.world.step(tick, std::mem::take(&mut self.pending_commands));
        let step_us = (clock.monotonic_now() - started_at).as_micros() as u32;
        let mut output = StepOutput::default();
        self.route_events(events, &mut output);
        for (_, Downlink { last_header, codec, outgoing_batch }) in &mut self.links {
            let header = BatchHeader { sender, tick, acked_tick: last_header.tick, step_us, ..*last_header };
            let batch = std::mem::replace(outgoing_batch, Vec::with_capacity(outgoing_batch.len()));
            for fragment in codec.split_batch(header, batch, max_fragment_bytes) {
                output.fragments.push((last_header.sender, fragment));
            }
        }
        output.duration = clock.monotonic_now() - started_at;
        output
    }

    /// Returns `None` if `fragment` must be ignored.
    fn find_or_open_link(&mut self, fragment: &Fragment) -> Option<LinkKey> {
        let BatchHeader { sender, incarnation, .. } = fragment.header;
        if let Some((key, link)) = self.links.iter().find(|(_, link)| link.last_header.sender == sender) {
            if incarnation <= link.last_header.incarnation {
                return (incarnation == link.last_header.incarnation).then_some(key);
            }
            self.close_link(key, &LinkError::Superseded { incarnation });
        }
        // If the first fragment was lost, the gateway gets no response, times out and starts another incarnation.
        if fragment.sequence > 0 {
            return None;
        }
        tracing::debug!(map = ?self.saved_map.name, gateway = sender.0, incarnation, "opened a link");
        let link = Downlink {
            last_header: fragment.header,
            codec: FragmentCodec::default(),
            outgoing_batch: Vec::new(),
        };
        Some(self.links.insert(link))
    }

    fn read_fragment(&mut self, link: LinkKey, fragment: &Fragment) -> Result<(), LinkError> {
        if let Some(commands) = self.links[link].codec.push_fragment(fragment)? {
            self.links[link].last_header = fragment.header;
            for command in commands {
                self.enqueue_command(link, command)?;
            }
        }
        Ok(())
    }

    fn enqueue_command(&mut self, link: LinkKey, link_command: LinkCommand) -> Result<(), LinkError> {
        let LinkCommand { command, save_version } = link_command;
        let character = command.character;
        let session_link = self.sessions.get(&character).and_then(|sessions| sessions.back()?.link);
        if let CommandKind::Join { data, .. } = &command.kind {
            match session_link {
                Some(other) if other == link => return Err(LinkError::DuplicateJoin(character)),
                // The claim has moved, so the previous gateway has abandoned that link.
                Some(other) => self.close_link(other, &LinkError::CharacterMoved(character)),
                None => {}
            }
            let session = ShardSession {
                link: Some(link),
                gateway: self.links[link].last_header.sender,
                save_version: save_version.ok_or(LinkError::MissingSaveVersion(character))?,
                entity: None,
                game_data: data.clone(),
            };
            self.sessions.entry(character).or_default().push_back(session);
        } else if session_link != Some(link) {
            if command.kind.is_forwardable() {
                encode_into(&mut self.links[link].outgoing_batch, &WorldEvent::Undelivered(command));
            }
            return Ok(());
        }
        self.pending_commands.push(command);
        Ok(())
    }

    /// The link's players leave in the next step, which returns an [`OrphanedSave`] for each.
    fn close_link(&mut self, link: LinkKey, error: &LinkError) {
        let gateway = self.links.remove(link).last_header.sender;
        tracing::info!(map = ?self.saved_map.name, gateway = gateway.0, reason = %error, "closed a link");
        for (&character, sessions) in &mut self.sessions {
            if let Some(session) = sessions.back_mut().filter(|session| session.link == Some(link)) {
                session.link = None;
                if let Some(id) = session.entity.take() {
                    self.routes.remove_route(id);
                }
                self.pending_commands.push(WorldCommand { character, kind: CommandKind::Leave });
            }
        }
    }

    /// Appends each event to the outgoing batch of every link that it concerns.
    fn route_events(&mut self, events: Vec<WorldEvent>, output: &mut StepOutput) {
        let mut subsets = Vec::new();
        for mut event in events {
            if let WorldEvent::Notify(recipients, _) | WorldEvent::Flush(recipients) = &event {
                self.routes.split_by_link(recipients, &mut subsets);
            } else if let Some(link) = self.update_session(&event, output) {
                encode_into(&mut self.links[link].outgoing_batch, &event);
            }
            for (link, subset) in subsets.drain(..) {
                if let WorldEvent::Notify(recipients, _) | WorldEvent::Flush(recipients) = &mut event {
                    *recipients = subset;
                }
                encode_into(&mut self.links[link].outgoing_batch, &event);
            }
        }
    }

    /// Applies an event about one character to its session. Returns the link to forward the event on, if any.
    fn update_session(&mut self, event: &WorldEvent, output: &mut StepOutput) -> Option<LinkKey> {
        let character = match event {
            WorldEvent::Joined { character, .. }
            | WorldEvent::SavePosition { character, .. }
            | WorldEvent::SaveData { character, .. }
            | WorldEvent::Left { character, .. } => *character,
            WorldEvent::HookPanicked(message) => {
                output.hook_panics.push(message.clone());
                return None;
            }
            // `enqueue_command` returns undelivered commands itself, except after `remove_all_players`.
            WorldEvent::Notify(..) | WorldEvent::Flush(_) | WorldEvent::Undelivered(_) => return None,
        };
        let sessions = self.sessions.get_mut(&character)?;
        let session = sessions.front_mut()?;
        let link = session.link;
        match (event, link) {
            (&WorldEvent::Joined { id, .. }, Some(link)) => {
                session.entity = Some(id);
                self.routes.add_route(id, link);
            }
            (WorldEvent::SaveData { data, .. }, _) => session.game_data = data.clone(),
            (&WorldEvent::Left { position, .. }, _) => {
                let ShardSession { gateway, save_version, entity, game_data, .. } = sessions.pop_front()?;
                if sessions.is_empty() {
                    self.sessions.remove(&character);
                }
                if let Some(id) = entity {
                    self.routes.remove_route(id);
                }
                if link.is_none() {
                    let state = save_version.into_state(self.saved_map.to_saved(position), game_data);
                    output.orphaned_saves.push(OrphanedSave { character, gateway, state });
                }
            }
            _ => {}
        }
        link
    }
}
