//! All open connections, by ID.

use std::ops::{Index, IndexMut};

use rustc_hash::FxHashMap;
use throng_share::Time;

use super::connection::Connection;
use super::disconnect_log::DisconnectLog;
use super::timeouts::TimeoutAction;
use crate::agent::limits::ClientAddr;
use crate::store::ConnectionId;
use crate::world::CharacterId;

/// Indexing panics if the connection is not open.
#[derive(Default)]
pub struct ConnectionRegistry {
    connections: FxHashMap<ConnectionId, Connection>,
    disconnect_log: DisconnectLog,
}

impl ConnectionRegistry {
    pub fn len(&self) -> usize {
        self.connections.len()
    }

    pub fn iter(&self) -> impl Iterator<Item = &Connection> {
        self.connections.values()
    }

    pub fn get(&self, id: ConnectionId) -> Option<&Connection> {
        self.connections.get(&id)
    }

    pub fn get_mut(&mut self, id: ConnectionId) -> Option<&mut Connection> {
        self.connections.get_mut(&id)
    }

    pub fn add_connection(&mut self, connection: Connection) {
        self.connections.insert(connection.id, connection);
    }

    /// Removes the connection, and records its address if it had logged in.
    pub fn remove_connection(&mut self, id: ConnectionId, now: Time) -> Option<Connection> {
        let connection = self.connections.remove(&id)?;
        if let Some(character) = connection.character_id() {
            self.disconnect_log.record_disconnect(character, connection.address, now);
        }
        Some(connection)
    }

    /// The address from which `character` most recently disconnected, if it is still in the log.
    pub fn find_last_address(&self, character: CharacterId) -> Option<ClientAddr> {
        self.disconnect_log.find_last_address(character)
    }

    /// Extends every deadline by `stall_ms`, and returns the actions that are due at `now`.
    pub fn poll_timeouts(&mut self, stall_ms: i64, now: Time) -> Vec<(ConnectionId, TimeoutAction)> {
        let mut actions = Vec::new();
        for (&id, connection) in &mut self.connections {
            connection.timers.extend_deadlines(stall_ms);
            if let Some(action) = connection.timers.poll_timeout(connection.is_awaiting_login(), now) {
                actions.push((id, action));
            }
        }
        actions
    }

    pub fn prune_disconnect_log(&mut self, now: Time) {
        self.disconnect_log.prune_expired(now);
    }
}

impl Index<ConnectionId> for ConnectionRegistry {
    type Output = Connection;

    fn index(&self, id: ConnectionId) -> &Connection {
        self.get(id).unwrap_or_else(|| panic!("connection {} is not open", id.0))
    }
}

impl IndexMut<ConnectionId> for ConnectionRegistry {
    fn index_mut(&mut self, id: ConnectionId) -> &mut Connection {
        self.get_mut(id).unwrap_or_else(|| panic!("connection {} is not open", id.0))
    }
}
