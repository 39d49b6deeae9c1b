//! The addresses of recently disconnected players, so that a ban can still cover them. They are never stored.

use std::collections::VecDeque;

use throng_share::Time;

use crate::agent::limits::ClientAddr;
use crate::world::CharacterId;

/// Long enough for a report to reach an admin after the reported player has disconnected.
const RETENTION_MS: i64 = 60 * 60 * 1000;
const MAX_ENTRIES: usize = 50_000;

struct DisconnectEntry {
    disconnected_at: Time,
    character: CharacterId,
    address: ClientAddr,
}

#[derive(Default)]
pub struct DisconnectLog {
    /// Oldest first.
    entries: VecDeque<DisconnectEntry>,
}

impl DisconnectLog {
    pub fn record_disconnect(&mut self, character: CharacterId, address: ClientAddr, now: Time) {
        if self.entries.len() == MAX_ENTRIES {
            self.entries.pop_front();
        }
        self.entries.push_back(DisconnectEntry { disconnected_at: now, character, address });
    }

    pub fn find_last_address(&self, character: CharacterId) -> Option<ClientAddr> {
        self.entries.iter().rfind(|entry| entry.character == character).map(|entry| entry.address)
    }

    pub fn prune_expired(&mut self, now: Time) {
        while self.entries.pop_front_if(|entry| now - entry.disconnected_at > RETENTION_MS).is_some() {}
    }
}
