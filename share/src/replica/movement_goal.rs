//! The movement that the user asked for. One command may cover only a part of it, and is then extended.

use super::prediction::PredictedPlayer;
use crate::protocol::MoveCommand;
use crate::units::{MAX_WAYPOINTS, Path, Point, Time};

/// A partial path is extended this long before it ends, and no sooner than this after it starts.
const EXTENSION_LEAD_MS: i64 = 400;
/// A slide of at least this length is assumed to have ended at the length limit, and not at a wall.
const MIN_PARTIAL_SLIDE_CM: i64 = 3000;

#[derive(Clone, Copy)]
pub(super) enum MovementGoal {
    Position(Point),
    /// `(dx, dy)`, each -1, 0 or 1.
    Direction(i8, i8),
}

pub(super) struct GoalTracker {
    pub goal: MovementGoal,
    /// Whether the player's current walk may end before the goal.
    pub is_path_partial: bool,
}

impl GoalTracker {
    pub fn new(goal: MovementGoal) -> GoalTracker {
        GoalTracker { goal, is_path_partial: false }
    }

    /// Starts a predicted walk of `player` toward the goal, and returns the command to send, if any.
    pub fn plan_move(&mut self, now: Time, player: &mut PredictedPlayer) -> Option<MoveCommand> {
        let command = player.predict_move(now, |navigator, from| match self.goal {
            MovementGoal::Position(target) => navigator.find_path(from, target),
            MovementGoal::Direction(0, 0) => Path::default(),
            MovementGoal::Direction(dx, dy) => navigator.find_slide_path(from, dx.into(), dy.into()),
        })?;
        let walk = &player.entity().walk;
        let length_cm = (walk.end_time() - walk.start_time()) * i64::from(walk.speed().get()) / 1000;
        let is_partial_slide =
            matches!(self.goal, MovementGoal::Direction(..)) && length_cm >= MIN_PARTIAL_SLIDE_CM;
        self.is_path_partial = is_partial_slide || command.waypoints.len() == MAX_WAYPOINTS;
        Some(command)
    }

    /// Returns when to plan the next part of the path, or `None` if the walk of `player` is complete.
    pub fn get_extension_time(&self, player: &PredictedPlayer) -> Option<Time> {
        let walk = &player.entity().walk;
        self.is_path_partial
            .then(|| (walk.end_time() - EXTENSION_LEAD_MS).max(walk.start_time() + EXTENSION_LEAD_MS))
    }
}
