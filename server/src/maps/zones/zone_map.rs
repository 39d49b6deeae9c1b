//! The zones of one map. Each tile refers to a shared set of zones, so a lookup costs the same for any number.

use serde::Serialize;
use throng_share::Point;
use throng_share::protocol::{ChatScope, GroupId, MeetingId, Zone};

use super::grid::SparseGrid;

/// Identifies the zones that cover a tile, within one [`ZoneMap`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct ZoneSetId(pub(super) u32);

impl ZoneSetId {
    /// The set without zones.
    pub const EMPTY: ZoneSetId = ZoneSetId(0);
}

/// The zones of the set `parent`, and one more.
#[derive(Debug, Serialize)]
pub(super) struct ZoneSet {
    pub parent: ZoneSetId,
    pub zone_index: u16,
    pub scope: ChatScope,
}

/// The default has no zones.
#[derive(Debug, Default, Serialize)]
pub struct ZoneMap {
    pub(super) zones: Vec<Zone>,
    /// The set with the id `n` is at the index `n - 1`.
    pub(super) sets: Vec<ZoneSet>,
    /// Indexed by the number in [`ChatScope::Meeting`].
    pub(super) meeting_ids: Vec<MeetingId>,
    pub(super) grid: SparseGrid,
}

impl ZoneMap {
    /// All zones, in the order of the file.
    pub fn zones(&self) -> &[Zone] {
        &self.zones
    }

    /// Returns the set that covers `point`.
    #[inline]
    pub fn find_set(&self, point: Point) -> ZoneSetId {
        let (column, row) = point.tile();
        ZoneSetId(self.grid.get_value((column as u16, row as u16)))
    }

    /// Returns the scope of a player at `point`.
    pub fn find_scope(&self, point: Point) -> ChatScope {
        self.get_scope(self.find_set(point))
    }

    /// Returns the scope of a player in the set `id`.
    pub fn get_scope(&self, id: ZoneSetId) -> ChatScope {
        self.get_set(id).map_or_default(|set| set.scope)
    }

    /// Returns `None` unless `scope` is a meeting.
    pub fn get_meeting_id(&self, scope: ChatScope) -> Option<MeetingId> {
        let ChatScope::Meeting(GroupId(group)) = scope else { return None };
        Some(self.meeting_ids[usize::from(group)])
    }

    /// Returns the zones of the set `id`, in the order of the file.
    pub fn list_zones(&self, id: ZoneSetId) -> Vec<Zone> {
        let mut zones: Vec<_> = self.iter_zone_indices(id).map(|index| self.zones[index].clone()).collect();
        zones.reverse();
        zones
    }

    /// Iterates over the indices in [`ZoneMap::zones`] of the members of the set `id`, last first.
    pub(super) fn iter_zone_indices(&self, id: ZoneSetId) -> impl Iterator<Item = usize> {
        std::iter::successors(self.get_set(id), |set| self.get_set(set.parent))
            .map(|set| set.zone_index.into())
    }

    fn get_set(&self, id: ZoneSetId) -> Option<&ZoneSet> {
        Some(&self.sets[id.0.checked_sub(1)? as usize])
    }
}
