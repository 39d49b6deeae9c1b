//! Intercepts the messages between the replica and the socket, and logs each with the entities that it concerns.

use std::sync::Arc;

use throng_share::protocol::{Entity, EntityId, Notification, Reassembler, Request, decode, decode_each};
use throng_share::replica::{LocalMs, Replica};

use super::follow_target::{FollowTarget, Subject};
use super::message_log::{DIGEST_PASSED, LogEntry, LogEntryKind, MessageLog};
use super::rtt_probe::RttProbe;
use crate::net::Interceptor;

/// Resolves the entity ids in one frame, before `replica` has applied that frame.
struct SubjectResolver<'a> {
    replica: &'a Replica,
    /// The entities from earlier notifications in the frame.
    frame_entities: Vec<(EntityId, Subject)>,
}

impl SubjectResolver<'_> {
    fn new(replica: &Replica) -> SubjectResolver<'_> {
        SubjectResolver { replica, frame_entities: Vec::new() }
    }

    fn add_entity(&mut self, entity: &Entity) -> Subject {
        let subject = Subject::from_entity(entity);
        self.frame_entities.push((entity.id, subject));
        subject
    }

    fn resolve_id(&self, id: EntityId) -> Subject {
        match self.frame_entities.iter().rfind(|(other_id, _)| *other_id == id) {
            Some((_, subject)) => *subject,
            None => self.replica.find_entity(id).map_or_default(Subject::from_entity),
        }
    }

    fn resolve_subjects(&mut self, notification: &Notification) -> [Subject; 2] {
        let subject = match notification {
            Notification::Enter { entity } | Notification::Changed { entity } => self.add_entity(entity),
            Notification::Welcome { me, .. } => self.add_entity(me),
            Notification::Leave { id }
            | Notification::Move { id, .. }
            | Notification::Stop { id, .. }
            | Notification::Chat { id, .. } => self.resolve_id(*id),
            Notification::ZoneChat { character: Some(character), .. } => Subject::Character(*character),
            Notification::ZoneChat { id, .. } => self.resolve_id(*id),
            Notification::Whisper { from_character, to_character, .. } => {
                return [from_character, to_character].map(|id| id.map_or_default(Subject::Character));
            }
            Notification::Digest { .. } => Subject::All,
            Notification::Snapshot { entities } => {
                for entity in entities {
                    self.add_entity(entity);
                }
                Subject::All
            }
            _ => Subject::Unknown,
        };
        [subject; 2]
    }
}

#[derive(Default)]
pub struct TrafficInspector {
    pub log: MessageLog,
    pub rtt_probe: RttProbe,
    pub target: FollowTarget,
    /// The map that the most recently logged messages belong to.
    pub map_name: Arc<str>,
    reassembler: Reassembler,
    /// The sum of the digest in the latest frame, if it had one.
    last_digest_sum: Option<u32>,
}

impl TrafficInspector {
    /// Returns `None` if the target is an NPC or an object of another map.
    pub fn get_followed_subject(&self) -> Option<Subject> {
        self.target.get_subject_in(&self.map_name)
    }

    /// Replaces the target. Afterwards, only log entries about the new target can have [`Subject::Departed`].
    pub fn set_target(&mut self, target: FollowTarget) {
        if target.subject == Subject::Departed {
            if let Some(followed) = self.get_followed_subject() {
                self.release_entity_ids(Some(followed));
            }
        } else {
            for subject in self.log.iter_subjects_mut().filter(|subject| **subject == Subject::Departed) {
                *subject = Subject::Unknown;
            }
        }
        self.target = target;
    }

    /// Removes the id of an NPC or object that has left the view from the log and the target, as it can be reused.
    /// `departed` is `None` if all entities have left.
    pub fn release_entity_ids(&mut self, departed: Option<Subject>) {
        if !matches!(departed, None | Some(Subject::Entity(_))) {
            return;
        }
        let has_departed =
            |subject| matches!(subject, Subject::Entity(_)) && departed.is_none_or(|other| other == subject);
        let followed = self.get_followed_subject();
        for subject in self.log.iter_subjects_mut().filter(|subject| has_departed(**subject)) {
            *subject = if Some(*subject) == followed { Subject::Departed } else { Subject::Unknown };
        }
        if followed.is_some_and(has_departed) {
            self.target.subject = Subject::Departed;
        }
    }

    /// Logs `notification`, and returns whether to deliver it to the replica.
    fn log_notification(
        &mut self,
        now: LocalMs,
        notification: &Notification,
        byte_count: usize,
        resolver: &mut SubjectResolver,
    ) -> bool {
        let text = match notification {
            Notification::Digest { sum } => {
                self.last_digest_sum = Some(*sum);
                format!("{DIGEST_PASSED}, sum: {sum}")
            }
            Notification::Fragment { offset, total_bytes, bytes } => {
                format!("Fragment {} of {total_bytes} bytes", *offset as usize + bytes.0.len())
            }
            _ => format!("{notification:?}"),
        };
        let is_about_local_player = notification.is_unicast()
            || matches!(
                notification,
                Notification::Zones { .. } | Notification::GroupSize { .. } | Notification::MapChanged { .. }
            );
        let subjects = resolver.resolve_subjects(notification);
        let entry = LogEntry {
            time: now,
            kind: LogEntryKind::Received,
            byte_count,
            text,
            is_about_local_player,
            subjects,
        };
        // Dropping a notification about the local player causes no desync that a digest detects, and dropping a
        // digest or a snapshot prevents the repair.
        let is_droppable = !is_about_local_player && subjects[0] != Subject::All;
        if !self.log.add_received(entry, is_droppable) {
            return false;
        }
        match notification {
            Notification::Leave { .. } => self.release_entity_ids(Some(subjects[0])),
            Notification::Welcome { map, .. } => {
                self.release_entity_ids(None);
                self.map_name = map.name.clone();
            }
            Notification::Fragment { offset, total_bytes, bytes } => {
                if let Some(encoded) = self.reassembler.push_fragment(*offset, *total_bytes, bytes)
                    && let Ok(reassembled) = decode(&encoded)
                {
                    self.log_notification(now, &reassembled, *total_bytes as usize, resolver);
                }
            }
            _ => {}
        }
        true
    }
}

impl Interceptor for TrafficInspector {
    fn observe_outgoing_frame(&mut self, now: LocalMs, frame: &[u8]) {
        self.log.add_if_hello(now, LogEntryKind::Sent, frame);
    }

    fn filter_incoming_frame(&mut self, now: LocalMs, frame: &[u8], replica: &Replica) -> Option<Vec<u8>> {
        self.last_digest_sum = None;
        let mut resolver = SubjectResolver::new(replica);
        let mut filtered = Vec::new();
        let mut offset = 0;
        for (notification, byte_count) in decode_each::<Notification>(frame).flatten() {
            if !self.rtt_probe.consume_pong(now, &notification)
                && self.log_notification(now, &notification, byte_count, &mut resolver)
            {
                filtered.extend_from_slice(&frame[offset..offset + byte_count]);
            }
            offset += byte_count;
        }
        let undecoded = &frame[offset..];
        self.log.add_if_hello(now, LogEntryKind::Received, undecoded);
        filtered.extend_from_slice(undecoded);
        (!filtered.is_empty()).then_some(filtered)
    }

    fn observe_request(&mut self, now: LocalMs, request: &Request, byte_count: usize, replica: &Replica) {
        let subject = match request {
            Request::Resync {} => {
                // The replica sends this request for every failed digest, before it gets the next frame.
                if self.last_digest_sum.take().is_some_and(|sum| sum != replica.view().digest()) {
                    self.log.mark_digest_failed();
                }
                Subject::All
            }
            Request::Click { id } => SubjectResolver::new(replica).resolve_id(*id),
            Request::Whisper { character: Some(character), .. } => Subject::Character(*character),
            _ => Subject::Unknown,
        };
        self.log.add_entry(LogEntry {
            time: now,
            kind: LogEntryKind::Sent,
            byte_count,
            text: format!("{request:?}"),
            is_about_local_player: true,
            subjects: [subject; 2],
        });
    }
}
