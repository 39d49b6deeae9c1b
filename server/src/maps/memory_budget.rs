//! Enforces [`MAX_MEMORY_BYTES`] while maps load.

use std::cell::Cell;

use super::error::{MapErrorKind, MapResult};
use super::limits::MAX_MEMORY_BYTES;

/// Counts memory before it is allocated. Reservations are never released, so it bounds the loading time too.
#[derive(Default)]
pub struct MemoryBudget {
    reserved_bytes: Cell<usize>,
}

impl MemoryBudget {
    pub fn reserve_bytes(&self, byte_count: usize) -> MapResult<()> {
        let total_bytes = self.reserved_bytes.get().saturating_add(byte_count);
        if total_bytes > MAX_MEMORY_BYTES {
            return Err(MapErrorKind::MemoryLimitExceeded.into());
        }
        self.reserved_bytes.set(total_bytes);
        Ok(())
    }
}
