//! Schedules the deletion of inactive guests, in small batches so that saves do not wait long.

use std::time::{Duration, Instant};

use super::repository::Store;
use crate::world::CharacterId;

/// From the end of one scan of all characters to the start of the next.
const SCAN_INTERVAL: Duration = Duration::from_hours(24);
const BATCH_INTERVAL: Duration = Duration::from_millis(20);

/// The progress of the daily scan for inactive guests.
pub struct GuestCleanup {
    max_inactive_days: u32,
    /// When to call [`GuestCleanup::run_batch`] next.
    pub next_batch_at: Instant,
    last_scanned_id: CharacterId,
    deleted_count: usize,
}

impl GuestCleanup {
    /// The first scan is due immediately.
    pub fn new(max_inactive_days: u32) -> GuestCleanup {
        GuestCleanup {
            max_inactive_days,
            next_batch_at: Instant::now(),
            last_scanned_id: CharacterId(0),
            deleted_count: 0,
        }
    }

    /// Scans one batch of characters. If that fails, it sets [`Store::last_error`] and the next call repeats it.
    pub fn run_batch(&mut self, store: &mut Store) {
        let max_inactive_days = self.max_inactive_days;
        let Ok(progress) = store.delete_inactive_guests(max_inactive_days, self.last_scanned_id) else {
            return;
        };
        self.deleted_count += progress.deleted_count;
        if let Some(last_scanned_id) = progress.last_scanned_id {
            self.last_scanned_id = last_scanned_id;
            self.next_batch_at = Instant::now() + BATCH_INTERVAL;
        } else {
            tracing::info!(deleted_count = self.deleted_count, max_inactive_days, "deleted inactive guests");
            *self = GuestCleanup::new(max_inactive_days);
            self.next_batch_at += SCAN_INTERVAL;
        }
    }
}
