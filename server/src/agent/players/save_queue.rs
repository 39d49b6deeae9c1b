//! A write-behind buffer for character state.
//!
//! It keeps only the latest state of each character, so its size stays bounded while the store is failing.

use std::sync::Arc;

use throng_share::Time;

use crate::store::{CharacterState, SaveBatch, StoreRequest};
use crate::world::CharacterId;

/// Including one tick and the commit, a position is on disk well within 1 s of the player stopping.
const BATCH_INTERVAL_MS: i64 = 400;

#[derive(Default)]
pub struct SaveQueue {
    queued: SaveBatch,
    in_flight: Option<Arc<SaveBatch>>,
    next_batch_at: Time,
}

impl SaveQueue {
    pub fn len(&self) -> usize {
        self.queued.len() + self.in_flight.as_ref().map_or(0, |batch| batch.len())
    }

    pub fn enqueue_state(&mut self, character: CharacterId, state: CharacterState) {
        self.queued.insert(character, state);
    }

    /// The unconfirmed state of `character`, which is newer than any that the store has returned.
    pub fn get_state(&self, character: CharacterId) -> Option<&CharacterState> {
        self.queued.get(&character).or_else(|| self.in_flight.as_ref()?.get(&character))
    }

    pub fn skip_batch_interval(&mut self) {
        self.next_batch_at = Time(i64::MIN);
    }

    /// Returns the next batch if one is due. At most one is in flight.
    pub fn take_batch(&mut self, now: Time) -> Option<StoreRequest> {
        if self.in_flight.is_some() || self.queued.is_empty() || now < self.next_batch_at {
            return None;
        }
        self.next_batch_at = now + BATCH_INTERVAL_MS;
        let batch = Arc::new(std::mem::take(&mut self.queued));
        self.in_flight = Some(batch.clone());
        Some(StoreRequest::Save(batch))
    }

    /// Completes the batch in flight. If it failed, its states are queued again unless a newer one is queued.
    pub fn finish_batch(&mut self, succeeded: bool) {
        if let Some(batch) = self.in_flight.take()
            && !succeeded
        {
            for (&character, state) in batch.iter() {
                self.queued.entry(character).or_insert_with(|| state.clone());
            }
        }
    }
}
