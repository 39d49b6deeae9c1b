//! The description of a desync in one entity.

use crate::protocol::{Entity, EntityId};

/// An entity whose state differs between the client's view and the server's snapshot.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct EntityDiff {
    /// The entity.
    pub id: EntityId,
    /// Its state in the client's view, or `None` if it was missing.
    pub client: Option<Entity>,
    /// Its state in the snapshot, or `None` if it should not have been in the view.
    pub server: Option<Entity>,
}

impl EntityDiff {
    /// Returns a summary, the client's state and the server's state. If only the walks differ, the states are
    /// only the walks.
    pub fn format_lines(&self) -> [String; 3] {
        let (entity, summary, only_walks_differ) = match (&self.client, &self.server) {
            (Some(client), Some(server)) => {
                let with_server_walk = Entity { walk: server.walk.clone(), ..client.clone() };
                (Some(client), "differs from the server's", with_server_walk == *server)
            }
            (Some(client), None) => (Some(client), "should have left the view", false),
            (None, server) => (server.as_ref(), "is missing from the view", false),
        };
        let format_state = |entity: &Option<Entity>| match entity {
            Some(entity) if only_walks_differ => format!("{:?}", entity.walk),
            Some(entity) => format!("{entity:?}"),
            None => "not in view".into(),
        };
        let name = entity.map_or("", |entity| &entity.name);
        [format!("{} {name:?} {summary}", self.id), format_state(&self.client), format_state(&self.server)]
    }
}
