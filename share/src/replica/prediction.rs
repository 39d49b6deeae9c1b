//! Client-side prediction of the local player's walk, and reconciliation with the server's acknowledgements.

use std::collections::VecDeque;
use std::sync::Arc;

use super::pose::{Pose, VisualCorrection};
use crate::pathfinding::Navigator;
use crate::protocol::{ChatScope, Entity, MapInfo, MoveCommand};
use crate::units::{Path, Point, Time};
use crate::walk::Walk;

/// Far more commands than a player produces within the idle timeout.
const MAX_PENDING_COMMANDS: usize = 512;

/// The local player in its current map.
pub struct PredictedPlayer {
    /// Its `walk` is `confirmed_walk` with `pending_commands` applied.
    entity: Entity,
    confirmed_walk: Walk,
    pending_commands: VecDeque<MoveCommand>,
    epoch: u32,
    next_sequence: u32,
    correction: VisualCorrection,
    map: MapInfo,
    navigator: Arc<Navigator>,
}

impl PredictedPlayer {
    /// `previous` is the player before this `Welcome`, if any.
    pub(super) fn new(
        entity: Entity,
        epoch: u32,
        map: MapInfo,
        navigator: Arc<Navigator>,
        previous: Option<&PredictedPlayer>,
    ) -> PredictedPlayer {
        PredictedPlayer {
            confirmed_walk: entity.walk.clone(),
            entity,
            pending_commands: VecDeque::new(),
            epoch,
            // The sequence continues, so that a late `MoveAck` from the previous map matches no command here.
            next_sequence: previous.map_or(0, |previous| previous.next_sequence),
            correction: VisualCorrection::default(),
            map,
            navigator,
        }
    }

    /// The player's entity, with the predicted walk.
    pub fn entity(&self) -> &Entity {
        &self.entity
    }

    /// The latest authoritative walk from the server.
    pub fn confirmed_walk(&self) -> &Walk {
        &self.confirmed_walk
    }

    /// The number of move commands that the server has not acknowledged.
    pub fn pending_command_count(&self) -> usize {
        self.pending_commands.len()
    }

    pub(super) fn epoch(&self) -> u32 {
        self.epoch
    }

    /// The player's current map.
    pub fn map(&self) -> &MapInfo {
        &self.map
    }

    /// The path finder and terrain of the current map.
    pub fn navigator(&self) -> &Navigator {
        &self.navigator
    }

    /// Starts the walk that `find_path` returns for the current position, and returns the command to send.
    /// Returns `None` if the command would have no effect, or if too many are pending.
    pub(super) fn predict_move(
        &mut self,
        now: Time,
        find_path: impl FnOnce(&Navigator, Point) -> Path,
    ) -> Option<MoveCommand> {
        let walk = &self.entity.walk;
        let time = now.max(walk.start_time());
        let waypoints = find_path(&self.navigator, walk.position_at(time));
        let command = MoveCommand { epoch: self.epoch, sequence: self.next_sequence, time, waypoints };
        let next_walk = command.apply_to_walk(walk, self.navigator.terrain());
        let is_redundant_stop = next_walk.is_stationary() && walk.end_time() <= time;
        if is_redundant_stop || self.pending_commands.len() == MAX_PENDING_COMMANDS {
            return None;
        }
        self.entity.walk = next_walk;
        self.next_sequence = self.next_sequence.wrapping_add(1);
        self.pending_commands.push_back(command.clone());
        Some(command)
    }

    /// Accepts the server's `walk` for the command `sequence`, and replays the later commands on it. Returns
    /// the previous prediction if it differs from the result.
    pub(super) fn reconcile_walk(&mut self, now: Time, sequence: u32, walk: Walk) -> Option<Walk> {
        let acked_index = self.pending_commands.iter().position(|command| command.sequence == sequence)?;
        self.pending_commands.drain(..=acked_index);
        self.confirmed_walk = walk.clone();
        let terrain = self.navigator.terrain();
        let replayed =
            self.pending_commands.iter().fold(walk, |walk, command| command.apply_to_walk(&walk, terrain));
        let predicted = std::mem::replace(&mut self.entity.walk, replayed);
        self.correction.add_error(now, predicted.position_at(now), self.entity.walk.position_at(now));
        (predicted != self.entity.walk).then_some(predicted)
    }

    /// Applies a `ForceMove`. The pending commands are dropped, because the server rejects their epoch.
    pub(super) fn apply_forced_move(&mut self, now: Time, epoch: u32, walk: Walk, is_teleport: bool) {
        if is_teleport {
            self.correction = VisualCorrection::default();
        } else {
            self.correction.add_error(now, self.entity.walk.position_at(now), walk.position_at(now));
        }
        self.epoch = epoch;
        self.confirmed_walk = walk.clone();
        self.entity.walk = walk;
        self.pending_commands.clear();
    }

    /// Copies every field of `entity` except the walk, which is predicted.
    pub(super) fn update_metadata(&mut self, entity: Entity) -> &Entity {
        self.entity = Entity { walk: self.entity.walk.clone(), ..entity };
        &self.entity
    }

    pub(super) fn set_scope(&mut self, scope: ChatScope) {
        self.entity.scope = scope;
    }

    /// Switches to a reloaded `map`. The server sends a `ForceMove` if a new wall affects the walk.
    pub(super) fn replace_map(&mut self, map: MapInfo, navigator: Arc<Navigator>) {
        self.map = map;
        self.navigator = navigator;
    }

    /// Stops the predicted walk without a command, after a disconnect.
    pub(super) fn stop_locally(&mut self, now: Time) {
        self.entity.walk = self.entity.walk.continue_with(now, &[]);
        self.pending_commands.clear();
    }

    pub(super) fn sample_pose(&mut self, now: Time) -> Pose {
        self.correction.sample_pose(now, &self.entity.walk, now, self.navigator.terrain())
    }
}
