//! The current walk of each player in one world, taken from the notifications sent to that player.
//!
//! The admin page's map therefore costs the world nothing.

use throng_share::protocol::{EntityId, Notification};
use throng_share::{Point, Time, Walk};

use crate::world::EntitySet;

#[derive(Default)]
pub struct PositionCache {
    /// Indexed by entity ID. When an ID is reused, the new player's `Welcome` overwrites the entry.
    walks: Vec<Option<Walk>>,
}

impl PositionCache {
    /// Records the walk in `notification`, if it carries the recipient's own.
    pub fn observe_notification(&mut self, targets: &EntitySet, notification: Notification) {
        let walk = match notification {
            Notification::MoveAck { walk, .. } | Notification::ForceMove { walk, .. } => walk,
            Notification::Welcome { me, .. } => me.walk,
            _ => return,
        };
        if let Some(entity) = targets.iter().next() {
            self.walks.resize(self.walks.len().max(entity.index() + 1), None);
            self.walks[entity.index()] = Some(walk);
        }
    }

    pub fn get_position(&self, entity: EntityId, now: Time) -> Option<Point> {
        Some(self.walks.get(entity.index())?.as_ref()?.position_at(now))
    }
}
