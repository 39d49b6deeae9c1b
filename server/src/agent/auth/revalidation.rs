//! Characters whose sanctions or tokens changed recently.
//!
//! A login that the store read before a ban or a logout can complete after it, and must then be checked again.

use rustc_hash::FxHashMap;
use throng_share::Time;

use crate::world::CharacterId;

/// Much longer than the store takes to answer a login.
const RETENTION_MS: i64 = 60_000;

#[derive(Default)]
pub struct PendingRevalidations {
    changed_at: FxHashMap<CharacterId, Time>,
}

impl PendingRevalidations {
    pub fn record_change(&mut self, character: CharacterId, now: Time) {
        self.changed_at.insert(character, now);
    }

    pub fn needs_revalidation(&self, character: CharacterId) -> bool {
        self.changed_at.contains_key(&character)
    }

    pub fn prune_expired(&mut self, now: Time) {
        self.changed_at.retain(|_, changed_at| now - *changed_at <= RETENTION_MS);
    }
}
