//! The authoritative positions of one player over time, reconstructed from world events.

use throng_server::maps::Map;
use throng_share::{Point, Time, Walk};

/// A player's walks since it joined the map or was teleported, oldest first.
pub struct PositionHistory(pub Vec<Walk>);

impl PositionHistory {
    pub fn position_at(&self, time: Time) -> Point {
        self.0.iter().rfind(|walk| walk.start_time() <= time).unwrap_or(&self.0[0]).position_at(time)
    }

    pub fn enters_portal(&self, map: &Map, from: Time, to: Time) -> bool {
        (from.0..=to.0).any(|time| map.portal_at(self.position_at(Time(time))).is_some())
    }

    /// Reads the map's areas, and so is independent of its zone grid. The meetings of `map` must not overlap.
    pub fn find_meeting<'a>(&self, map: &'a Map, time: Time) -> Option<&'a String> {
        let position = self.position_at(time);
        map.areas
            .iter()
            .filter(|area| area.contains(position))
            .find_map(|area| area.properties.get("meeting"))
    }
}
