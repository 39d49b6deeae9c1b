//! Stable identifiers for the followed entity and for the subjects of log entries.
//!
//! A name or an entity id only selects a target. Names can change, and entity ids are per map and get reused.

use js_sys::Array;
use throng_share::protocol::{CharacterId, Entity, EntityId};
use throng_share::replica::Replica;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Subject {
    /// In a target, this means unresolved: the text of the Follow field selects the entity.
    #[default]
    Unknown,
    Character(CharacterId),
    /// An NPC or an object. It is valid while the entity is in view.
    Entity(EntityId),
    /// The followed NPC or object after it has left the view. Its id may have been reused.
    Departed,
    /// The subject of a log entry that concerns the whole view, such as a digest.
    All,
}

impl Subject {
    pub fn from_entity(entity: &Entity) -> Subject {
        entity.character.map_or(Subject::Entity(entity.id), Subject::Character)
    }
}

#[derive(Clone, Default)]
pub struct FollowTarget {
    pub subject: Subject,
    /// The map in which a [`Subject::Entity`] is valid.
    pub map_name: String,
}

impl FollowTarget {
    pub fn new(replica: &Replica, entity: Option<&Entity>) -> FollowTarget {
        let map_name = replica.local_player().map_or("", |player| &player.map().name).into();
        FollowTarget { subject: entity.map_or_default(Subject::from_entity), map_name }
    }

    /// Returns the subject, or `None` if it is an entity id from a map other than `map_name`.
    pub fn get_subject_in(&self, map_name: &str) -> Option<Subject> {
        Some(self.subject)
            .filter(|subject| !matches!(subject, Subject::Entity(_)) || self.map_name == map_name)
    }

    /// `query` applies only if the subject is unknown. It is a name, an `#id`, or empty for the local player.
    pub fn find_entity<'a>(&self, replica: &'a Replica, query: &str) -> Option<&'a Entity> {
        let player = replica.local_player()?;
        let subject = self.get_subject_in(&player.map().name)?;
        let query_id = query.strip_prefix('#').and_then(|id| id.parse().ok()).map(EntityId);
        let mut last_match = None;
        for entity in std::iter::once(player.entity()).chain(replica.view().entities()) {
            let is_match = match subject {
                Subject::Unknown => query.is_empty() || *entity.name == *query || Some(entity.id) == query_id,
                _ => Subject::from_entity(entity) == subject,
            };
            if is_match {
                last_match = Some(entity);
                // A player takes precedence over an NPC with the same name.
                if entity.character.is_some() {
                    break;
                }
            }
        }
        last_match
    }

    /// Appends the subject's tag, its id and the map name to `message`.
    pub fn write_to(&self, message: &Array) {
        let (tag, id) = match self.subject {
            Subject::Unknown | Subject::All => (0, 0),
            Subject::Character(id) => (1, id.0),
            Subject::Entity(id) => (2, id.0.into()),
            Subject::Departed => (3, 0),
        };
        message.push(&tag.into());
        message.push(&(id as f64).into());
        message.push(&self.map_name.as_str().into());
    }

    /// Removes the values that [`FollowTarget::write_to`] appended from the front of `message`.
    pub fn read_from(message: &Array) -> FollowTarget {
        let read_number = || message.shift().as_f64().unwrap_or_default() as i64;
        let tag = read_number();
        let id = read_number();
        let subject = match tag {
            1 => Subject::Character(CharacterId(id)),
            2 => Subject::Entity(EntityId(id as u32)),
            3 => Subject::Departed,
            _ => Subject::Unknown,
        };
        FollowTarget { subject, map_name: message.shift().as_string().unwrap_or_default() }
    }
}
