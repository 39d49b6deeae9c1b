//! The zones that the local player is in, as the server has reported them.

use super::event::ReplicaEvent;
use crate::protocol::{MeetingId, Zone};

#[derive(Default)]
pub(super) struct ZoneMembership {
    pub zones: Vec<Zone>,
    pub meeting: Option<MeetingId>,
    /// From the latest `GroupSize`. It applies only while the player is in a meeting or on a stage.
    pub group_size: u32,
}

impl ZoneMembership {
    /// Returns no event if the zones are unchanged, as they may be after a snapshot or a reload.
    pub fn replace_zones(&mut self, zones: Vec<Zone>, meeting: Option<MeetingId>) -> Option<ReplicaEvent> {
        self.meeting = meeting;
        (std::mem::replace(&mut self.zones, zones) != self.zones).then_some(ReplicaEvent::ZonesChanged)
    }
}
