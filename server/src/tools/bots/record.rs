//! One bot's map and recent walks, as its own replica reports them.

use std::collections::VecDeque;
use std::sync::Arc;

use throng_share::replica::LocalMs;
use throng_share::{Point, Time, Walk};

const MAX_WALKS: usize = 16;

#[derive(Default)]
pub struct BotRecord {
    /// `None` while offline.
    pub map: Option<Arc<str>>,
    /// When the bot last joined or left a map, or was teleported.
    pub relocated_at: LocalMs,
    /// Oldest first, each with the local time at which the bot began it.
    pub walks: VecDeque<(LocalMs, Walk)>,
}

impl BotRecord {
    pub fn push_walk(&mut self, walk: &Walk, now: LocalMs) {
        if self.walks.back().is_none_or(|(_, last_walk)| last_walk != walk) {
            self.walks.drain(..self.walks.len().saturating_sub(MAX_WALKS - 1));
            self.walks.push_back((now, walk.clone()));
        }
    }

    /// `None` if `time` precedes every recorded walk.
    pub fn position_at(&self, time: Time) -> Option<Point> {
        self.walks.iter().rfind(|(_, walk)| walk.start_time() <= time).map(|(_, walk)| walk.position_at(time))
    }
}
