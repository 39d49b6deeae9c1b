//! [`Replica`], which routes each input and notification to the component that owns the affected state.

use std::sync::Arc;

use super::clock_sync::{ClockSync, LocalMs};
use super::event::ReplicaEvent;
use super::input::Input;
use super::interpolation::{InterpolatedEntity, InterpolationContext};
use super::login_state::LoginState;
use super::movement_goal::{GoalTracker, MovementGoal};
use super::navigator_cache::NavigatorCache;
use super::output::{Output, OutputQueue};
use super::pending_requests::{PendingRequests, to_failure_event};
use super::pose::Pose;
use super::prediction::PredictedPlayer;
use super::reconnect::{ConnectionStatus, ReconnectState, TimerEvent};
use super::view::{DesyncError, View};
use super::zone_membership::ZoneMembership;
use crate::pathfinding::Navigator;
use crate::protocol::{
    ChatOrigin, ChatScope, Close, Credential, DecodeError, DisconnectReason, Entity, EntityId, Hello,
    MAX_FIELD_CHARS, MapInfo, Notice, Notification, PROTOCOL_VERSION, Reach, Reassembler, Request, TabId,
    Token, WorldSettings, Zone, decode, decode_each,
};
use crate::units::Path;
use crate::walk::Walk;

/// Totals since a replica was created.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ReplicaStats {
    /// The acknowledgements that changed the predicted walk.
    pub correction_count: u32,
    /// The times that the view was found to differ from the server's.
    pub desync_count: u32,
    /// The frames received.
    pub frame_count: u64,
    /// The bytes received.
    pub byte_count: u64,
}

#[derive(Clone, Copy)]
enum ViewMode {
    Full,
    Empty,
    UnicastOnly,
}

/// The complete state of one client: its connection, its clock, its predicted player and its view.
///
/// The [module documentation](crate::replica) shows how to drive it.
pub struct Replica {
    protocol_version: u32,
    connection: ReconnectState,
    login: LoginState,
    clock: ClockSync,
    settings: WorldSettings,
    reassembler: Reassembler,
    pending_requests: PendingRequests,
    player: Option<PredictedPlayer>,
    goal_tracker: GoalTracker,
    membership: ZoneMembership,
    view: View,
    view_mode: ViewMode,
    is_awaiting_snapshot: bool,
    navigator_cache: NavigatorCache,
    stats: ReplicaStats,
    outputs: OutputQueue,
}

impl Replica {
    /// Creates a replica that connects on its first input and logs in with `credential`.
    pub fn new(tab: TabId, credential: Credential, navigator_cache: NavigatorCache) -> Replica {
        Replica {
            protocol_version: PROTOCOL_VERSION,
            connection: ReconnectState::new(tab.0.into()),
            login: LoginState::new(tab, credential),
            clock: ClockSync::default(),
            settings: WorldSettings::default(),
            reassembler: Reassembler::default(),
            pending_requests: PendingRequests::default(),
            player: None,
            goal_tracker: GoalTracker::new(MovementGoal::Direction(0, 0)),
            membership: ZoneMembership::default(),
            view: View::default(),
            view_mode: ViewMode::Full,
            is_awaiting_snapshot: false,
            navigator_cache,
            stats: ReplicaStats::default(),
            outputs: OutputQueue::default(),
        }
    }

    /// Skips all notifications that are not unicast, so that one core can run thousands of bots. Prediction and
    /// reconciliation still work.
    pub fn without_view(self) -> Replica {
        Replica { view_mode: ViewMode::UnicastOnly, ..self }
    }

    /// Like [`Replica::without_view`], but decodes whole frames and skips only what concerns the view. So zones,
    /// chat from a stage and reloads still work.
    pub fn without_other_entities(self) -> Replica {
        Replica { view_mode: ViewMode::Empty, ..self }
    }

    /// Expects `protocol_version` in the server's handshake, to replay a recording from that version.
    pub fn with_protocol_version(self, protocol_version: u32) -> Replica {
        Replica { protocol_version, ..self }
    }

    /// Sends a [`Request::ClientInfo`] with these fields before every login.
    pub fn with_client_info(mut self, browser: i64, access_token: Token) -> Replica {
        self.login.browser = browser;
        self.login.access_token = access_token;
        self
    }

    /// Makes the first login arrive at `place`, which is `NAME` or `MAP#NAME`.
    pub fn with_arrival_place(mut self, place: &str) -> Replica {
        self.login.arrival_place = place.chars().take(MAX_FIELD_CHARS).collect();
        self
    }

    /// Enables or disables [`ReplicaEvent::RequestSent`], with which a traffic log needs no request decoder.
    pub fn set_request_echo(&mut self, is_enabled: bool) {
        self.outputs.is_echo_enabled = is_enabled;
    }

    /// Processes `input`, and every timer that is due at `now`. Drain [`Replica::poll_output`] afterwards.
    pub fn handle_input(&mut self, now: LocalMs, input: &Input) {
        match input {
            Input::Opened => self.send_handshake(now),
            Input::Frame(frame) => self.handle_frame(now, frame),
            Input::Closed(close) => self.handle_close(now, close.clone()),
            Input::Resumed => self.handle_resume(now),
            Input::MoveTo(target) => self.move_toward_goal(now, MovementGoal::Position(*target)),
            Input::MoveAlong(path) => self.move_along_path(now, path),
            Input::Steer(dx, dy) => {
                self.move_toward_goal(now, MovementGoal::Direction(dx.signum(), dy.signum()))
            }
            _ => self.send_user_request(now, input),
        }
        // Browsers throttle timers in a hidden tab, so every input also runs them.
        self.run_timers(now);
    }

    /// Removes and returns the oldest output.
    pub fn poll_output(&mut self) -> Option<Output> {
        self.outputs.pop_output()
    }

    /// Returns the deadline for the next [`Input::Timer`], or `LocalMs::MAX` if there is none. Any input may
    /// change it.
    pub fn poll_timeout(&self, now: LocalMs) -> LocalMs {
        self.connection.poll_timeout().min(self.get_path_extension_deadline(now).unwrap_or(LocalMs::MAX))
    }

    /// The state of the connection.
    pub fn status(&self) -> &ConnectionStatus {
        self.connection.status()
    }

    /// Whether the player is connected and in a map.
    pub fn is_online(&self) -> bool {
        matches!(self.status(), ConnectionStatus::Online)
    }

    /// The credential for the next login. After a successful login, it is a session token.
    pub fn credential(&self) -> &Credential {
        &self.login.credential
    }

    /// Whether the character has a password.
    pub fn has_password(&self) -> bool {
        self.login.has_password
    }

    /// Distinguishes the player's character from one with the same ID in another database.
    pub fn character_nonce(&self) -> u32 {
        self.login.character_nonce
    }

    /// The settings from the latest `Welcome`, or the defaults before it.
    pub fn settings(&self) -> WorldSettings {
        self.settings
    }

    /// Returns `(received_bytes, total_bytes)` while a fragmented map or snapshot is arriving.
    pub fn download_progress(&self) -> Option<(usize, usize)> {
        self.reassembler.progress()
    }

    /// The estimate of the server's clock.
    pub fn clock(&self) -> &ClockSync {
        &self.clock
    }

    /// The local player. It is `None` until the first `Welcome`, and keeps its last state while disconnected.
    pub fn local_player(&self) -> Option<&PredictedPlayer> {
        self.player.as_ref()
    }

    /// The other entities that the player can see.
    pub fn view(&self) -> &View {
        &self.view
    }

    /// Returns the entity with `id`, if it is the local player or is in the view.
    pub fn find_entity(&self, id: EntityId) -> Option<&Entity> {
        let own_entity = self.local_player().map(PredictedPlayer::entity).filter(|entity| entity.id == id);
        own_entity.or_else(|| self.view.get(id).map(InterpolatedEntity::entity))
    }

    /// The zones that the player is in. They keep their last state while disconnected.
    pub fn zones(&self) -> &[Zone] {
        &self.membership.zones
    }

    /// Whether `listener`, from the view, is a player who would receive a chat message sent at `now`.
    pub fn can_be_heard_by(&self, listener: &Entity, now: LocalMs) -> bool {
        self.get_reach(listener, now) != Reach::Blocked
    }

    /// Counts the other players who would receive a chat message sent at `now`, also those outside the view.
    pub fn count_listeners(&self, now: LocalMs) -> usize {
        let scope = self.local_player().map_or_default(|player| player.entity().scope);
        let has_group = scope.iter_distant_scopes().next().is_some();
        let group_count = if has_group { self.membership.group_size.saturating_sub(1) } else { 0 };
        let nearby = self.view.entities().filter(|listener| self.get_reach(listener, now) == Reach::Nearby);
        group_count as usize + nearby.count()
    }

    /// Like [`ChatScope::get_reach`], but `Nearby` only if `listener` is within the chat radius.
    fn get_reach(&self, listener: &Entity, now: LocalMs) -> Reach {
        let Some(player) = self.local_player().filter(|_| listener.character.is_some()) else {
            return Reach::Blocked;
        };
        let now = self.clock.server_time(now);
        let distance_squared =
            player.entity().walk.position_at(now).distance_squared(listener.walk.position_at(now));
        let radius_cm = i64::from(self.settings.chat_radius_cm);
        match player.entity().scope.get_reach(listener.scope) {
            Reach::Nearby if distance_squared > radius_cm.saturating_mul(radius_cm) => Reach::Blocked,
            reach => reach,
        }
    }

    /// The totals of traffic, corrections and desyncs.
    pub fn stats(&self) -> ReplicaStats {
        self.stats
    }

    /// Returns every entity to render at `now` with its pose, starting with the local player.
    pub fn sample_poses(&mut self, now: LocalMs) -> impl Iterator<Item = (&Entity, Pose)> {
        let context = self.get_interpolation_context(now);
        let poses = self.player.as_mut().map(|player| {
            let own_pose = player.sample_pose(context.now);
            let other_poses = self.view.sample_poses(context, player.navigator().terrain());
            std::iter::once((player.entity(), own_pose)).chain(other_poses)
        });
        poses.into_iter().flatten()
    }

    fn get_interpolation_context(&self, now: LocalMs) -> InterpolationContext {
        let now = self.clock.server_time(now);
        InterpolationContext {
            now,
            player_position: self
                .local_player()
                .map_or_default(|player| player.entity().walk.position_at(now)),
            round_trip_ms: self.clock.min_round_trip_ms(),
            settings: self.settings,
        }
    }

    // Timers

    fn run_timers(&mut self, now: LocalMs) {
        self.expire_requests(now);
        match self.connection.poll_timer(now) {
            Some(TimerEvent::Connect) => match self.login.credential.check_length() {
                Ok(()) => self.outputs.push_output(Output::Connect),
                Err(close) => self.handle_close(now, close),
            },
            Some(TimerEvent::Ping) => self.send_ping(now),
            Some(TimerEvent::IdleTimeout) => self.close_connection(now, DisconnectReason::Lost.into()),
            None => {}
        }
        if self.get_path_extension_deadline(now).is_some_and(|deadline| deadline <= now) {
            self.move_toward_goal(now, self.goal_tracker.goal);
        }
    }

    fn get_path_extension_deadline(&self, now: LocalMs) -> Option<LocalMs> {
        let extension_time = self.goal_tracker.get_extension_time(self.local_player()?)?;
        Some(now.saturating_add(extension_time - self.clock.server_time(now)))
    }

    fn expire_requests(&mut self, now: LocalMs) {
        while let Some(event) = self.pending_requests.pop_expired(now) {
            self.outputs.push_event(event);
        }
    }

    // User input

    fn move_toward_goal(&mut self, now: LocalMs, goal: MovementGoal) {
        self.goal_tracker = GoalTracker::new(goal);
        if self.is_online()
            && let Some(player) = &mut self.player
            && let Some(command) = self.goal_tracker.plan_move(self.clock.server_time(now), player)
        {
            self.outputs.push_request(&Request::Move { command });
        }
    }

    fn move_along_path(&mut self, now: LocalMs, path: &Path) {
        let Some(&destination) = path.last() else { return };
        self.goal_tracker = GoalTracker::new(MovementGoal::Position(destination));
        if self.is_online()
            && let Some(player) = &mut self.player
            && let Some(command) = player.predict_move(self.clock.server_time(now), |_, _| path.clone())
        {
            self.outputs.push_request(&Request::Move { command });
        }
    }

    /// Sends the request for `input`, if it has one. It fails immediately if it is too large or the player is
    /// offline.
    fn send_user_request(&mut self, now: LocalMs, input: &Input) {
        let origin = self.local_player().map(|player| ChatOrigin {
            meeting: self.membership.meeting,
            epoch: player.epoch(),
            position: player.entity().walk.position_at(self.clock.server_time(now)),
        });
        let Some(request) = input.to_request(self.pending_requests.next_sequence(), origin) else { return };
        if let Err(notice) = request.check_size().and(self.is_online().ok_or(Notice::Offline)) {
            return self.outputs.push_event(to_failure_event(input.clone(), notice));
        }
        let expects_response = !matches!(request, Request::Message { .. } | Request::Click { .. });
        if expects_response {
            self.pending_requests.add_request(now, input);
        }
        self.outputs.push_request(&request);
    }

    // Connection lifecycle

    fn send_handshake(&mut self, now: LocalMs) {
        self.connection.handle_open(now);
        // The peer may be a different server process, with a different clock.
        self.clock.clear_samples();
        self.outputs.push_output(Output::Send(Hello::encode_frame()));
        self.send_ping(now);
        self.login.send_login(&mut self.outputs);
    }

    fn send_ping(&mut self, now: LocalMs) {
        self.connection.record_ping(now);
        self.outputs.push_request(&Request::Ping { sent_ms: now });
    }

    fn handle_resume(&mut self, now: LocalMs) {
        self.connection.handle_resume(now);
        if self.connection.is_open() {
            self.clock.clear_samples();
            self.send_ping(now);
        }
    }

    fn close_connection(&mut self, now: LocalMs, close: Close) {
        self.outputs.push_output(Output::Disconnect);
        self.handle_close(now, close);
    }

    fn handle_close(&mut self, now: LocalMs, close: Close) {
        if !self.connection.has_socket() {
            return;
        }
        if close.reason() == DisconnectReason::LoggedOut {
            // This close is the response to `LogOutEverywhere`.
            self.pending_requests.complete_account_change();
        }
        self.connection.handle_close(now, close);
        self.expire_requests(LocalMs::MAX);
        self.reassembler = Reassembler::default();
        self.clear_map_state();
        if let Some(player) = &mut self.player {
            player.stop_locally(self.clock.server_time(now));
        }
        self.outputs.push_event(ReplicaEvent::StatusChanged);
    }

    fn clear_map_state(&mut self) {
        if self.view.entities().len() > 0 {
            self.outputs.push_event(ReplicaEvent::ViewCleared(self.view.entities().cloned().collect()));
        }
        self.view = View::default();
        self.goal_tracker.is_path_partial = false;
        self.is_awaiting_snapshot = false;
    }

    // Frames from the server. An `Err(Close)` closes the connection.

    fn handle_frame(&mut self, now: LocalMs, frame: &[u8]) {
        if !self.connection.is_open() {
            return;
        }
        self.connection.reset_idle_timeout(now);
        self.stats.frame_count += 1;
        self.stats.byte_count += frame.len() as u64;
        let result = if self.connection.is_awaiting_hello() {
            self.handle_hello(frame)
        } else {
            self.handle_notifications(now, frame)
        };
        if let Err(close) = result {
            self.close_connection(now, close);
        }
    }

    fn handle_hello(&mut self, frame: &[u8]) -> Result<(), Close> {
        match Hello::parse_version(frame) {
            Some(version) if version == self.protocol_version => self.connection.handle_hello(),
            Some(version) => return Err(Close::version_mismatch(self.protocol_version, version)),
            None => return Err(DisconnectReason::Malformed.with_detail("this is not a Throng server")),
        }
        Ok(())
    }

    fn handle_notifications(&mut self, now: LocalMs, frame: &[u8]) -> Result<(), Close> {
        let to_close = |error: DecodeError| DisconnectReason::Malformed.with_detail(error);
        for decoded in decode_each::<Notification>(frame) {
            let (mut notification, _) = decoded.map_err(to_close)?;
            if let Notification::Fragment { offset, total_bytes, bytes } = &notification {
                let Some(encoded) = self.reassembler.push_fragment(*offset, *total_bytes, bytes) else {
                    continue;
                };
                notification = decode(&encoded).map_err(to_close)?;
            }
            match self.view_mode {
                // Unicast notifications come first, so the rest of the frame need not be decoded.
                ViewMode::UnicastOnly if !notification.is_unicast() => break,
                ViewMode::Empty if self.concerns_view(&notification) => continue,
                _ => {}
            }
            if let Some(event) = self.handle_notification(now, notification)? {
                self.outputs.push_event(event);
            }
        }
        Ok(())
    }

    fn concerns_view(&self, notification: &Notification) -> bool {
        use Notification::*;
        match notification {
            Changed { entity } => self.find_entity(entity.id).is_none(),
            Enter { .. }
            | Leave { .. }
            | Move { .. }
            | Stop { .. }
            | Chat { .. }
            | Digest { .. }
            | Snapshot { .. } => true,
            _ => false,
        }
    }

    fn handle_notification(
        &mut self,
        now: LocalMs,
        notification: Notification,
    ) -> Result<Option<ReplicaEvent>, Close> {
        let context = self.get_interpolation_context(now);
        Ok(match notification {
            Notification::Enter { entity } => self.update_view(|view| view.add_entity(entity, context)),
            Notification::Leave { id } => self.update_view(|view| view.remove_entity(id, context.now)),
            Notification::Move { id, after_ms, steps } => {
                let build_walk =
                    |previous: &Walk| previous.continue_with_steps(previous.start_time() + after_ms, &steps);
                self.update_view(|view| view.update_walk(id, context, build_walk))
            }
            Notification::Stop { id, after_ms, at } => {
                let build_walk = |previous: &Walk| {
                    Walk::new_stationary(previous.start_time() + after_ms, at, previous.speed())
                };
                self.update_view(|view| view.update_walk(id, context, build_walk))
            }
            Notification::Changed { entity } => match &mut self.player {
                Some(player) if player.entity().id == entity.id => {
                    Some(ReplicaEvent::Changed(player.update_metadata(entity).clone()))
                }
                _ => {
                    // A change of scope has a notification of its own, and is no event.
                    let has_same_scope =
                        self.find_entity(entity.id).is_some_and(|old| old.scope == entity.scope);
                    self.update_view(|view| view.update_entity(entity, context)).filter(|_| has_same_scope)
                }
            },
            Notification::Digest { sum } => {
                self.check_digest(sum);
                None
            }
            Notification::Snapshot { entities } => {
                let diffs = self.view.apply_snapshot(entities, context);
                // A snapshot that was requested in the previous map may arrive in this one, and change nothing.
                let was_requested = std::mem::take(&mut self.is_awaiting_snapshot);
                (was_requested || !diffs.is_empty()).then_some(ReplicaEvent::Resynced(diffs))
            }
            Notification::Chat { id, text } => match self.find_entity(id) {
                Some(sender) => Some(ReplicaEvent::Chat {
                    id: Some(id),
                    scope: ChatScope::Open,
                    character: sender.character,
                    name: sender.name.clone(),
                    text,
                }),
                None => {
                    self.handle_desync();
                    None
                }
            },
            Notification::ZoneChat { id, character, name, text, scope } => Some(ReplicaEvent::Chat {
                id: self.find_entity(id).map(|_| id),
                scope,
                character,
                name,
                text,
            }),
            Notification::Zones { zones, scope, meeting } => {
                if let Some(player) = &mut self.player {
                    player.set_scope(scope);
                }
                self.membership.replace_zones(zones, meeting)
            }
            Notification::GroupSize { player_count } => {
                self.membership.group_size = player_count;
                None
            }
            Notification::MapChanged { map } => {
                let navigator = self.get_navigator(&map)?;
                // After a snapshot, the server may repeat a map that the player has.
                self.player.as_mut().filter(|player| *player.map() != map).map(|player| {
                    player.replace_map(map, navigator);
                    ReplicaEvent::MapReloaded
                })
            }
            Notification::Message { kind, data } => Some(ReplicaEvent::Message { kind, data }),
            Notification::SystemMessage { text } => Some(ReplicaEvent::SystemMessage(text)),
            Notification::Pong { sent_ms, received, held_ms } => {
                self.clock.add_sample(now, sent_ms, received, held_ms);
                None
            }
            Notification::LoggedIn { token, login, has_password, previous_name, nonce } => {
                self.login.character_nonce = nonce;
                self.login.has_password = has_password;
                self.login.previous_name = previous_name.or(self.login.previous_name.take());
                Some(self.login.complete_login(token, login)?)
            }
            Notification::Welcome { me, epoch, map, settings } => {
                self.settings = settings;
                self.join_map(*me, epoch, map)?
            }
            Notification::MoveAck { sequence, walk } => self.handle_move_ack(now, sequence, walk),
            Notification::ForceMove { epoch, walk, is_teleport } => {
                self.handle_forced_move(now, epoch, walk, is_teleport)
            }
            Notification::Notice { notice } => {
                self.login.has_password |= notice == Notice::PasswordSet;
                if notice.is_account_change_result() {
                    self.pending_requests.complete_account_change();
                }
                Some(ReplicaEvent::Notice(notice))
            }
            Notification::Whisper { from, to, text, from_character, to_character } => {
                Some(ReplicaEvent::Whisper { from, to, text, from_character, to_character })
            }
            Notification::ChatAck { sequence, rejection } => {
                self.pending_requests.complete_chat(sequence, rejection)
            }
            Notification::PlayersFound { query, players, rejection } => {
                self.pending_requests.complete_search(query, players, rejection)
            }
            Notification::Sanctioned { sanction } => match Close::from_sanction(&sanction) {
                Some(close) => return Err(close),
                None => Some(ReplicaEvent::SystemMessage(sanction.to_string().into())),
            },
            Notification::Fragment { .. } | Notification::Unknown { .. } => None,
        })
    }

    fn get_navigator(&self, map: &MapInfo) -> Result<Arc<Navigator>, Close> {
        let navigator = self.navigator_cache.get_or_build(&map.terrain);
        navigator.ok_or_else(|| {
            DisconnectReason::Malformed.with_detail("the map's terrain cannot be decompressed")
        })
    }

    /// Returns a [`ReplicaEvent::Renamed`] if the player's name changed.
    fn join_map(&mut self, entity: Entity, epoch: u32, map: MapInfo) -> Result<Option<ReplicaEvent>, Close> {
        let navigator = self.get_navigator(&map)?;
        self.login.arrival_place.clear();
        let name = entity.name.clone();
        let replaced_name = self.login.previous_name.take();
        let previous_name = self.local_player().map(|player| player.entity().name.clone()).or(replaced_name);
        self.player = Some(PredictedPlayer::new(entity, epoch, map, navigator, self.local_player()));
        self.clear_map_state();
        if !self.is_online() {
            self.connection.handle_join();
            self.outputs.push_event(ReplicaEvent::StatusChanged);
        }
        self.outputs.push_event(ReplicaEvent::MapJoined);
        if let Some(event) = self.membership.replace_zones(Vec::new(), None) {
            self.outputs.push_event(event);
        }
        Ok(previous_name
            .filter(|previous| *previous != name)
            .map(|previous| ReplicaEvent::Renamed { previous, name }))
    }

    fn handle_move_ack(&mut self, now: LocalMs, sequence: u32, walk: Walk) -> Option<ReplicaEvent> {
        let now = self.clock.server_time(now);
        let player = self.player.as_mut()?;
        let predicted = player.reconcile_walk(now, sequence, walk)?;
        let corrected = player.entity().walk.clone();
        self.stats.correction_count += 1;
        // The destination differs if the server rejected the command, or clipped its path from another origin.
        self.goal_tracker.is_path_partial |= corrected.destination() != predicted.destination();
        let error_cm = predicted.position_at(now).distance_cm(corrected.position_at(now));
        Some(ReplicaEvent::Corrected { predicted, corrected, error_cm })
    }

    fn handle_forced_move(
        &mut self,
        now: LocalMs,
        epoch: u32,
        walk: Walk,
        is_teleport: bool,
    ) -> Option<ReplicaEvent> {
        let player = self.player.as_mut()?;
        let had_pending_commands = player.pending_command_count() > 0;
        player.apply_forced_move(self.clock.server_time(now), epoch, walk, is_teleport);
        if is_teleport {
            self.goal_tracker.is_path_partial = false;
            return Some(ReplicaEvent::Teleported);
        }
        // The server rejects the pending commands, so the goal is planned again in the new epoch.
        if had_pending_commands {
            self.move_toward_goal(now, self.goal_tracker.goal);
        }
        None
    }

    // Desync detection

    fn update_view(
        &mut self,
        update: impl FnOnce(&mut View) -> Result<ReplicaEvent, DesyncError>,
    ) -> Option<ReplicaEvent> {
        let result = update(&mut self.view);
        if result.is_err() {
            self.handle_desync();
        }
        result.ok()
    }

    fn check_digest(&mut self, sum: u32) {
        if sum == self.view.digest() {
            return;
        }
        if self.is_awaiting_snapshot {
            // The snapshot may have been lost, like the notification that caused the desync.
            self.outputs.push_request(&Request::Resync {});
        } else {
            self.handle_desync();
        }
    }

    /// Requests a snapshot, unless one is already pending.
    fn handle_desync(&mut self) {
        if !self.is_awaiting_snapshot {
            self.is_awaiting_snapshot = true;
            self.stats.desync_count += 1;
            self.outputs.push_request(&Request::Resync {});
        }
    }
}
