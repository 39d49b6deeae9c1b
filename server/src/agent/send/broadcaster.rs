//! Fans notifications out to outboxes, encoding each update only once.

use std::sync::Arc;

use slab::Slab;
use throng_share::Time;
use throng_share::protocol::{
    Close, EntityId, FAR_DELAY_MS, Notification, encode, encode_fragmented, encode_into,
};

use super::batch::{BatchBuilder, UpdateKind};
use super::frame_sink::FrameSink;
use super::outbox::Outbox;
use super::routes::{OutboxId, OutboxTable, WorldRoutes};
use super::writer::{FlushLimits, FlushReport, write_frames};
use crate::metrics::Metrics;
use crate::store::ConnectionId;
use crate::world::{EntitySet, WorldId, WorldRegistry};

/// Owns every outbox and every world's routes. Notifications from an unknown world are discarded.
pub struct Broadcaster<S> {
    table: OutboxTable<S>,
    worlds: WorldRegistry<WorldRoutes>,
    encode_buffer: Vec<u8>,
    /// Whether the last flush reached its deadline before it had written every due frame.
    is_overloaded: bool,
    backlog_bytes: usize,
}

impl<S: FrameSink> Broadcaster<S> {
    pub fn new(far_delay_ms: i64, metrics: Arc<Metrics>) -> Broadcaster<S> {
        Broadcaster {
            table: OutboxTable { outboxes: Slab::new(), far_delay_ms, metrics },
            worlds: WorldRegistry::default(),
            encode_buffer: Vec::new(),
            is_overloaded: false,
            backlog_bytes: 0,
        }
    }

    /// The total backlog of all outboxes at the start of the last flush.
    pub fn backlog_bytes(&self) -> usize {
        self.backlog_bytes
    }

    /// Keeps the routes of `world` if it has any.
    pub fn add_world(&mut self, world: WorldId) {
        if self.worlds.get(world).is_none() {
            self.worlds.insert(world, WorldRoutes::default());
        }
    }

    /// Removes the routes of `world`, which must have no bound entity.
    pub fn remove_world(&mut self, world: WorldId) {
        self.worlds.remove(world);
    }

    pub fn open_outbox(&mut self, connection_id: ConnectionId, sink: S) -> OutboxId {
        OutboxId(self.table.outboxes.insert(Outbox::new(connection_id, sink)) as u32)
    }

    /// Discards the outbox and sends `close`. No entity may still be bound to `outbox_id`.
    pub fn close_outbox(&mut self, outbox_id: OutboxId, close: &Close) {
        self.table.outboxes.remove(outbox_id.0 as usize).send_close(close);
    }

    pub fn outbox_mut(&mut self, outbox_id: OutboxId) -> &mut Outbox<S> {
        &mut self.table.outboxes[outbox_id.0 as usize]
    }

    /// Routes later notifications for `entity` to `outbox_id`, or discards them if it is `None`.
    pub fn bind_entity(&mut self, world: WorldId, entity: EntityId, outbox_id: Option<OutboxId>, now: Time) {
        if let Some(routes) = self.worlds.get_mut(world) {
            routes.bind_entity(entity, outbox_id, &mut self.table, now);
        }
    }

    /// Queues a notification for which `is_unicast` is true. It also fills in the `far_delay_ms` of a `Welcome`.
    pub fn queue_unicast(
        &mut self,
        world: WorldId,
        targets: &EntitySet,
        notification: &mut Notification,
        now: Time,
    ) {
        let Some(routes) = self.worlds.get(world) else { return };
        if let Notification::Welcome { settings, .. } = notification {
            settings.far_delay_ms = self.table.far_delay_ms as u32;
        }
        for entity in targets.iter() {
            if let Some(outbox) = routes.find_outbox(entity, &mut self.table.outboxes) {
                outbox.push_unicast(notification, now);
            }
        }
    }

    /// Queues a notification for which `is_unicast` is false.
    pub fn queue_update(
        &mut self,
        world: WorldId,
        targets: &EntitySet,
        notification: &Notification,
        now: Time,
    ) {
        let kind = match notification {
            Notification::Snapshot { .. } => return self.queue_snapshot(world, targets, notification, now),
            Notification::MapChanged { .. } => {
                return self.queue_fragments(world, targets, encode_fragmented(notification));
            }
            Notification::Chat { .. } | Notification::ZoneChat { .. } => UpdateKind::Chat,
            Notification::SystemMessage { .. } | Notification::Message { .. } => UpdateKind::Durable,
            _ => UpdateKind::View,
        };
        let Some(routes) = self.worlds.get_mut(world) else { return };
        self.encode_buffer.clear();
        encode_into(&mut self.encode_buffer, notification);
        routes.add_update(targets, &self.encode_buffer, kind);
    }

    #[cold]
    fn queue_snapshot(&mut self, world: WorldId, targets: &EntitySet, snapshot: &Notification, now: Time) {
        let Some(routes) = self.worlds.get_mut(world) else { return };
        // An outbox that awaits the snapshot must still discard the updates that precede it.
        for block in targets.blocks() {
            routes.dispatch_block(block.index, &mut self.table, now);
        }
        let fragments = encode_fragmented(snapshot);
        let snapshot_bytes = fragments.iter().map(Vec::len).sum();
        for entity in targets.iter() {
            if let Some(outbox) = routes.find_outbox(entity, &mut self.table.outboxes) {
                outbox.expect_snapshot(snapshot_bytes);
            }
        }
        self.queue_fragments(world, targets, fragments);
    }

    #[cold]
    fn queue_fragments(&mut self, world: WorldId, targets: &EntitySet, fragments: Vec<Vec<u8>>) {
        let Some(routes) = self.worlds.get_mut(world) else { return };
        for fragment in fragments {
            routes.add_update(targets, &fragment, UpdateKind::View);
        }
    }

    /// Queues `notification` as a durable update for each of `outbox_ids`, in any world.
    pub fn queue_announcement(&mut self, outbox_ids: &[OutboxId], notification: &Notification, now: Time) {
        let mut builder = BatchBuilder::default();
        builder.add_update(1, &encode(notification), UpdateKind::Durable);
        let (batch, mut cursors) = builder.take_batch(now, &mut |_, _| true);
        let cursor = cursors.next().expect("the recipient mask has one bit set");
        for &outbox_id in outbox_ids {
            self.outbox_mut(outbox_id).push_batch(&batch, cursor, now + FAR_DELAY_MS);
        }
    }

    /// Makes the queued updates of `targets` due at `now`, skipping the coalescing delay.
    pub fn request_flush(&mut self, world: WorldId, targets: &EntitySet, now: Time) {
        let Some(routes) = self.worlds.get_mut(world) else { return };
        routes.dispatch_all_blocks(&mut self.table, now);
        for entity in targets.iter() {
            if let Some(outbox) = routes.find_outbox(entity, &mut self.table.outboxes) {
                outbox.request_flush(now);
            }
        }
    }

    /// Writes one frame for each outbox that is due at `tick`.
    pub fn flush_outboxes(&mut self, tick: Time, limits: &FlushLimits) -> FlushReport {
        for routes in self.worlds.values_mut() {
            routes.dispatch_all_blocks(&mut self.table, tick);
        }
        let OutboxTable { outboxes, metrics, .. } = &mut self.table;
        let mut backlog_bytes = 0;
        let mut due_outboxes = Vec::new();
        for (_, outbox) in outboxes {
            backlog_bytes += outbox.backlog_bytes();
            if outbox.due_at() <= tick {
                due_outboxes.push(outbox);
            }
        }
        self.backlog_bytes = backlog_bytes;
        metrics.set_queue_depth("outboxes", backlog_bytes);
        if self.is_overloaded {
            // Writing the most overdue outboxes first spreads the delay evenly over all clients.
            due_outboxes.sort_by_key(|outbox| outbox.due_at());
        }

        let report = write_frames(due_outboxes, limits);
        metrics.sent_frames.inc_by(report.sent_frames);
        metrics.sent_bytes.inc_by(report.sent_bytes);
        metrics.postponed_frames.inc_by(report.postponed_frames);
        self.is_overloaded = report.postponed_frames > 0;
        report
    }
}
