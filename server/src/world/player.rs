//! The state that only players have: a rewindable walk history, area and zone membership and saved data.

use std::ops::ControlFlow;
use std::sync::Arc;

use smallvec::SmallVec;
use throng_share::protocol::CharacterId;
use throng_share::{Time, Walk};

use super::area_index::AreaIndex;
use super::walk_history::WalkHistory;
use crate::maps::{Map, Portal, ZoneSetId};

/// How often the position of a moving player is saved.
const SAVE_INTERVAL_MS: i64 = 5000;
/// The distance between two samples of area membership. Areas are whole tiles, so only a corner can be missed.
const AREA_SAMPLE_STEP_CM: i64 = 25;

/// An event on the finalized part of a walk. Areas are identified by their index in [`Map::areas`].
pub enum Trigger {
    EnteredArea(usize),
    LeftArea(usize),
    EndOfWalk,
    /// `teleport_count` is the player's count when the trigger was recorded.
    EnteredZones {
        set: ZoneSetId,
        teleport_count: u32,
    },
    /// `teleport_count` is as for `EnteredZones`.
    Portal {
        portal: Portal,
        teleport_count: u32,
    },
}

pub struct PlayerState {
    pub character: CharacterId,
    pub epoch: u32,
    pub teleport_count: u32,
    /// The game's private data, as a JSON object.
    pub data: Option<Arc<str>>,
    /// At most one snapshot is sent per digest, as the snapshot of a full view is large.
    pub is_snapshot_allowed: bool,
    /// Whether the map was replaced after the join, so that a client that lost updates may have an old version.
    pub has_seen_reload: bool,
    /// The indices of the areas that contain the last finalized position.
    pub current_areas: SmallVec<usize, 2>,
    /// The zones that contain the last finalized position.
    pub zone_set: ZoneSetId,
    pub history: WalkHistory,
    /// `None` while the saved position is current.
    dirty_since: Option<Time>,
}

impl PlayerState {
    pub fn new(character: CharacterId, epoch: u32, data: Option<Arc<str>>, now: Time) -> PlayerState {
        PlayerState {
            character,
            epoch,
            teleport_count: 0,
            data,
            is_snapshot_allowed: true,
            has_seen_reload: false,
            current_areas: SmallVec::new(),
            zone_set: ZoneSetId::EMPTY,
            dirty_since: Some(now),
            history: WalkHistory::new(now),
        }
    }

    pub fn record_replaced_walk(&mut self, replaced: Walk, now: Time) {
        self.history.push_replaced(replaced);
        self.dirty_since.get_or_insert(now);
    }

    /// Discards the history, so the segment that was not final before the teleport emits no trigger.
    pub fn record_teleport(&mut self, now: Time) {
        self.history = WalkHistory::new(now);
        self.teleport_count = self.teleport_count.wrapping_add(1);
    }

    /// Finalizes the history up to `until`, and calls `emit_trigger` for each area boundary, for the first
    /// portal on it, and for a change of zones. Returns whether the finalized part includes the end of `current_walk`.
    pub fn finalize_until(
        &mut self,
        current_walk: &Walk,
        until: Time,
        map: &Map,
        area_index: Option<&AreaIndex>,
        mut emit_trigger: impl FnMut(Trigger),
    ) -> bool {
        let has_zones = !map.zones.zones().is_empty();
        let mut set = self.zone_set;
        let is_complete = self.history.finalize_until(current_walk, until, |walk, from, to| {
            let portal = map.find_first_portal(walk, from, to);
            // A player may have stood still for hours since the end of `walk`.
            let to = portal.map_or(to, |(_, entry_time)| entry_time).min(walk.end_time());
            if has_zones {
                set = map.zones.find_set(walk.position_at(to));
            }
            if let Some(area_index) = area_index {
                let step_ms = (AREA_SAMPLE_STEP_CM * 1000 / i64::from(walk.speed().get())).max(1);
                for time in (from.0..to.0).step_by(step_ms as usize).skip(1).chain([to.0]) {
                    let areas = area_index.find_areas(&map.areas, walk.position_at(Time(time)));
                    for &area in self.current_areas.iter().filter(|area| !areas.contains(area)) {
                        emit_trigger(Trigger::LeftArea(area));
                    }
                    for &area in areas.iter().filter(|area| !self.current_areas.contains(area)) {
                        emit_trigger(Trigger::EnteredArea(area));
                    }
                    self.current_areas = areas;
                }
            }
            let Some((portal, _)) = portal else { return ControlFlow::Continue(()) };
            emit_trigger(Trigger::Portal { portal: portal.clone(), teleport_count: self.teleport_count });
            ControlFlow::Break(())
        });
        if set != self.zone_set {
            emit_trigger(Trigger::EnteredZones { set, teleport_count: self.teleport_count });
        }
        is_complete
    }

    /// Returns whether the position is due to be saved, and if so records it as saved. It is due at the end of
    /// `walk`, and every [`SAVE_INTERVAL_MS`] before that.
    pub fn poll_save(&mut self, walk: &Walk, now: Time) -> bool {
        let has_ended = now >= walk.end_time();
        let is_due = self.dirty_since.is_some_and(|since| has_ended || now - since >= SAVE_INTERVAL_MS);
        if is_due {
            self.dirty_since = (!has_ended).then_some(now);
        }
        is_due
    }
}
