//! Routes the notifications of one world from entity IDs to outboxes.

use std::sync::Arc;

use slab::Slab;
use throng_share::Time;
use throng_share::protocol::EntityId;

use super::batch::{BatchBuilder, UpdateKind};
use super::frame_sink::FrameSink;
use super::outbox::Outbox;
use crate::metrics::Metrics;
use crate::world::{EntityBlock, EntitySet};

/// The index of a connection's outbox. It is reused after the connection closes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct OutboxId(pub(super) u32);

/// The route of an entity without a connection. No outbox has this index.
const NO_OUTBOX: OutboxId = OutboxId(u32::MAX);

/// The outboxes of all connections, with the parameters for dispatching batches to them.
pub struct OutboxTable<S> {
    pub outboxes: Slab<Outbox<S>>,
    /// How long an update may be coalesced with later ones, unless the world requests a flush.
    pub far_delay_ms: i64,
    pub metrics: Arc<Metrics>,
}

/// The outbox of each entity in one world, and the updates that have not been dispatched yet.
#[derive(Default)]
pub struct WorldRoutes {
    /// Indexed by entity ID.
    outbox_ids: Vec<OutboxId>,
    /// One for each block of 64 entities. Dispatching each update separately would touch thousands of outboxes
    /// that are not in the CPU cache.
    builders: Vec<BatchBuilder>,
}

impl WorldRoutes {
    /// Routes later notifications for `entity` to `outbox_id`, or discards them if it is `None`.
    pub fn bind_entity<S: FrameSink>(
        &mut self,
        entity: EntityId,
        outbox_id: Option<OutboxId>,
        table: &mut OutboxTable<S>,
        now: Time,
    ) {
        let block_count = self.builders.len().max(entity.index() / 64 + 1);
        self.builders.resize_with(block_count, BatchBuilder::default);
        self.outbox_ids.resize(block_count * 64, NO_OUTBOX);
        self.dispatch_block(EntityBlock::from_id(entity).index, table, now);
        // The world's `Flush` event comes at the end of its step, when the previous route no longer exists.
        if let Some(outbox) = self.find_outbox(entity, &mut table.outboxes) {
            outbox.request_flush(now);
        }
        self.outbox_ids[entity.index()] = outbox_id.unwrap_or(NO_OUTBOX);
    }

    #[inline]
    pub fn add_update(&mut self, targets: &EntitySet, encoded: &[u8], kind: UpdateKind) {
        for &EntityBlock { index, bits } in targets.blocks() {
            if let Some(builder) = self.builders.get_mut(index as usize) {
                builder.add_update(bits, encoded, kind);
            }
        }
    }

    pub fn dispatch_all_blocks<S: FrameSink>(&mut self, table: &mut OutboxTable<S>, now: Time) {
        for block_index in 0..self.builders.len() as u32 {
            self.dispatch_block(block_index, table, now);
        }
    }

    /// Moves the accumulated updates of one block of 64 entities into their outboxes.
    pub fn dispatch_block<S: FrameSink>(&mut self, block_index: u32, table: &mut OutboxTable<S>, now: Time) {
        let Some(builder) = self.builders.get_mut(block_index as usize).filter(|builder| !builder.is_empty())
        else {
            return;
        };
        let outbox_ids = &self.outbox_ids[block_index as usize * 64..][..64];
        let (batch, cursors) = builder.take_batch(now, &mut |recipient, preceding_bytes| {
            let outbox = table.outboxes.get(outbox_ids[recipient as usize].0 as usize);
            let is_skipped = outbox.is_some_and(|outbox| !outbox.accepts_chat(preceding_bytes, now));
            if is_skipped {
                table.metrics.skipped_chat.inc();
            }
            !is_skipped
        });
        for cursor in cursors.clone() {
            if let Some(outbox) = table.outboxes.get(outbox_ids[cursor.recipient as usize].0 as usize) {
                outbox.prefetch_update_buffer();
            }
        }
        for cursor in cursors {
            if let Some(outbox) = table.outboxes.get_mut(outbox_ids[cursor.recipient as usize].0 as usize) {
                outbox.push_batch(&batch, cursor, now + table.far_delay_ms);
            }
        }
    }

    pub fn find_outbox<'a, S>(
        &self,
        entity: EntityId,
        outboxes: &'a mut Slab<Outbox<S>>,
    ) -> Option<&'a mut Outbox<S>> {
        outboxes.get_mut(self.outbox_ids.get(entity.index())?.0 as usize)
    }
}
