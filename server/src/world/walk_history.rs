//! The rewind window: a player's recent walks, which a late move command can still change.

use std::collections::VecDeque;
use std::ops::ControlFlow;

use throng_share::{Point, Time, Walk};

pub struct WalkHistory {
    /// Movement up to this time is final, and has been visited.
    finalized_until: Time,
    /// The walks that were replaced after `finalized_until`, oldest first.
    replaced_walks: VecDeque<Walk>,
    /// Whether the current walk is final up to its end.
    is_complete: bool,
}

impl WalkHistory {
    pub fn new(start_time: Time) -> WalkHistory {
        WalkHistory { finalized_until: start_time, replaced_walks: VecDeque::new(), is_complete: false }
    }

    pub fn push_replaced(&mut self, walk: Walk) {
        self.replaced_walks.push_back(walk);
        self.is_complete = false;
    }

    /// Makes the next [`WalkHistory::finalize_until`] visit the current walk, even if all of it is final.
    pub fn reopen(&mut self) {
        self.is_complete = false;
    }

    /// Returns the latest position that no command can change.
    pub fn get_final_position(&self, current_walk: &Walk) -> Point {
        self.replaced_walks.front().unwrap_or(current_walk).position_at(self.finalized_until)
    }

    /// The replaced walks that are not yet final.
    pub fn iter_replaced(&self) -> impl Iterator<Item = &Walk> {
        self.replaced_walks.iter()
    }

    /// Finalizes the movement up to `until`, and calls `visit(walk, from, to)` for each walk's part of it until
    /// that breaks. Returns whether `current_walk` is final up to its end.
    pub fn finalize_until(
        &mut self,
        current_walk: &Walk,
        until: Time,
        mut visit: impl FnMut(&Walk, Time, Time) -> ControlFlow<()>,
    ) -> bool {
        if self.is_complete || until < self.finalized_until {
            return self.is_complete;
        }
        let from = std::mem::replace(&mut self.finalized_until, until);
        while let Some(walk) = self.replaced_walks.front() {
            let replaced_at = self.replaced_walks.get(1).unwrap_or(current_walk).start_time();
            let flow = visit(walk, from.max(walk.start_time()), replaced_at.min(until));
            if flow.is_break() || replaced_at > until {
                return false;
            }
            self.replaced_walks.pop_front();
        }
        let flow = visit(current_walk, from.max(current_walk.start_time()), until);
        self.is_complete = flow.is_continue() && until >= current_walk.end_time();
        self.is_complete
    }
}
