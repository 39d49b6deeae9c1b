//! Checks the order of the notifications to one client, independently of its replica.

use std::collections::BTreeSet;

use throng_share::protocol::{
    Entity, EntityId, Notification, Reassembler, Zone, ZoneEffect, decode, decode_each, encode,
};

/// A chat message that starts with this was written in the meeting whose name follows.
pub const MEETING_PREFIX: &str = "in the meeting ";

/// Returns the name of the first meeting among `zones`.
pub fn find_meeting(zones: &[Zone]) -> Option<&str> {
    zones
        .iter()
        .find_map(|zone| if let ZoneEffect::Meeting { name } = &zone.effect { Some(&**name) } else { None })
}

#[derive(Default)]
pub struct StreamChecker {
    /// Each notification, with its arrival time on the simulation clock.
    pub log: Vec<(i64, Notification)>,
    pub epoch: u32,
    pub max_view_size: usize,
    pub has_dropped_notification: bool,
    /// Disables the check, for clients in a crowd, where decoding would take quadratic time.
    pub is_ignored: bool,
    /// Allows a snapshot to differ from the view, as the server discards updates when a backlog overflows.
    pub may_overflow: bool,
    reassembler: Reassembler,
    has_received_hello: bool,
    own_id: Option<EntityId>,
    view: BTreeSet<EntityId>,
    zones: Vec<Zone>,
}

impl StreamChecker {
    pub fn reset_connection(&mut self) {
        self.has_received_hello = false;
        self.own_id = None;
    }

    /// Checks `frame`, and returns it without the first notification that matches `drop_filter`.
    pub fn check_frame(
        &mut self,
        now: i64,
        frame: Vec<u8>,
        drop_filter: &mut Option<fn(&Notification) -> bool>,
    ) -> Vec<u8> {
        if !std::mem::replace(&mut self.has_received_hello, true) || self.is_ignored {
            return frame;
        }
        let mut forwarded = Vec::new();
        for decoded in decode_each::<Notification>(&frame) {
            let (mut notification, _) = decoded.unwrap();
            if let Notification::Fragment { offset, total_bytes, bytes } = &notification {
                forwarded.extend(encode(&notification));
                let Some(encoded) = self.reassembler.push_fragment(*offset, *total_bytes, bytes) else {
                    continue;
                };
                notification = decode(&encoded).unwrap();
                assert!(self.apply_notification(&notification), "a fragmented notification is out of order");
                continue;
            }
            assert!(
                self.apply_notification(&notification),
                "{notification:?} is out of order for the view {:?}",
                self.view
            );
            match drop_filter.take_if(|is_match| is_match(&notification)) {
                Some(_) => self.has_dropped_notification = true,
                None => forwarded.extend(encode(&notification)),
            }
            self.log.push((now, notification));
        }
        self.max_view_size = self.max_view_size.max(self.view.len());
        forwarded
    }

    /// Updates the view, and returns whether each entity's sequence is still `Enter (Move | Stop)* Leave`.
    fn apply_notification(&mut self, notification: &Notification) -> bool {
        if let Notification::Chat { text, .. } | Notification::ZoneChat { text, .. } = notification
            && let Some(meeting) = text.strip_prefix(MEETING_PREFIX)
        {
            assert_eq!(find_meeting(&self.zones), Some(meeting), "a message has left its meeting");
        }
        match notification {
            Notification::Welcome { me, epoch, .. } => {
                self.zones.clear();
                self.own_id = Some(me.id);
                self.epoch = *epoch;
                self.view = BTreeSet::new();
                true
            }
            Notification::ForceMove { epoch, .. } => {
                self.epoch = *epoch;
                true
            }
            _ if notification.is_unicast() => true,
            _ if self.own_id.is_none() => false,
            Notification::Enter { entity } => self.own_id != Some(entity.id) && self.view.insert(entity.id),
            Notification::Leave { id } => self.view.remove(id),
            Notification::Zones { zones, .. } => {
                self.zones = zones.clone();
                true
            }
            Notification::Move { id, .. } | Notification::Stop { id, .. } => self.view.contains(id),
            Notification::Chat { id, .. } | Notification::Changed { entity: Entity { id, .. } } => {
                self.own_id == Some(*id) || self.view.contains(id)
            }
            Notification::Snapshot { entities } => {
                let previous =
                    std::mem::replace(&mut self.view, entities.iter().map(|entity| entity.id).collect());
                self.may_overflow || self.view == previous
            }
            _ => true,
        }
    }

    /// Returns the kinds of the `Enter`, `Move`, `Stop` and `Leave` notifications about `entity_id`.
    pub fn list_message_kinds(&self, entity_id: EntityId) -> Vec<&'static str> {
        let to_kind = |(_, notification): &(i64, Notification)| match *notification {
            Notification::Enter { ref entity } if entity.id == entity_id => Some("enter"),
            Notification::Move { id, .. } if id == entity_id => Some("move"),
            Notification::Stop { id, .. } if id == entity_id => Some("stop"),
            Notification::Leave { id } if id == entity_id => Some("leave"),
            _ => None,
        };
        self.log.iter().filter_map(to_kind).collect()
    }
}
