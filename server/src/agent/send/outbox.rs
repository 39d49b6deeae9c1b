//! One client's send queue, and the backpressure rules for a client that reads too slowly.

use std::collections::VecDeque;
use std::sync::Arc;

use throng_share::Time;
use throng_share::protocol::{Close, FRAGMENT_BYTES, Notification, encode, encode_fragmented, encode_into};

use super::batch::{BatchCursor, SharedBatch};
use super::frame_sink::FrameSink;
use crate::store::ConnectionId;

/// Above this backlog, view updates are discarded and replaced by a snapshot. Other players' moves and names
/// determine how fast the backlog grows, so only a backlog that cannot be discarded closes the connection.
const MAX_BACKLOG_BYTES: usize = 2 << 20;
/// The same limit for the age of the backlog, which keeps the batches of a whole block in memory.
const MAX_BACKLOG_AGE_MS: i64 = 60_000;
/// The connection is closed if its socket accepts no bytes for this long.
const WRITE_TIMEOUT_MS: i64 = 10_000;
/// A crowd can produce more chat than a slow link transfers. From this backlog on, the recipient's chat is skipped
/// so that its connection survives.
const SKIP_CHAT_FROM_BYTES: usize = MAX_BACKLOG_BYTES / 4;
const SKIP_CHAT_FROM_MS: i64 = MAX_BACKLOG_AGE_MS / 4;
/// Updates up to this total are copied immediately, while their batch is still in the CPU cache.
const MAX_COPIED_BYTES: usize = 400;
/// After a burst, buffers are shrunk to this capacity, in bytes or in batches.
const RETAINED_CAPACITY: usize = 128;

const NEVER: Time = Time(i64::MAX);

/// The result of [`Outbox::write_frame`].
pub enum FlushResult {
    Sent {
        byte_count: usize,
    },
    /// The socket is still writing the previous frame, or nothing is queued.
    NotSent,
    /// View updates were discarded, and the socket is writable again. Nothing was sent.
    NeedsSnapshot,
    /// The client exceeded a backlog limit or [`WRITE_TIMEOUT_MS`], and must be disconnected.
    SlowConsumer,
}

#[derive(Clone, Copy)]
enum ViewState {
    /// Updates are queued. A queued snapshot of `snapshot_bytes` is exempt from [`MAX_BACKLOG_BYTES`].
    Live { snapshot_bytes: usize },
    /// Updates are discarded while the socket writes its buffered bytes.
    Draining { since: Time },
    /// Updates are discarded until the world sends a `Snapshot` or a `Welcome`.
    AwaitingSnapshot,
}

struct QueuedBatch {
    batch: Arc<SharedBatch>,
    cursor: BatchCursor,
}

/// The latest unanswered ping.
struct PendingPing {
    sent_ms: i64,
    /// [`NEVER`] if there is none. An `Option` would make [`Outbox`] a cache line longer.
    received: Time,
}

/// Everything that is queued for one client.
///
/// Every tick reads all outboxes, so the fields are grouped by cache line. With a pointer-sized `S` there are three.
#[repr(C, align(64))]
pub struct Outbox<S> {
    // Line 1: all that the scan for due outboxes and the copy of a small update access.
    due_at: Time,
    /// The sum of all queued bytes and `unsent_bytes`.
    backlog_bytes: usize,
    /// The sum of `remaining_bytes` over `batches`. It is 0 only if `batches` is empty.
    batch_bytes: usize,
    view: ViewState,
    /// Updates in the order that the world emitted them. They precede those in `batches`.
    copied_updates: Vec<u8>,

    // Line 2.
    pub sink: S,
    /// Encoded unicast notifications, which precede the updates in a frame.
    unicast: Vec<u8>,
    ping: PendingPing,
    /// The bytes that `sink` has buffered.
    unsent_bytes: usize,
    last_write_progress: Time,

    // Line 3.
    batches: VecDeque<QueuedBatch>,
    /// Full frames that precede `unicast`, oldest first.
    unicast_frames: Vec<Vec<u8>>,
    pub connection_id: ConnectionId,
}

impl<S: FrameSink> Outbox<S> {
    pub fn new(connection_id: ConnectionId, sink: S) -> Outbox<S> {
        Outbox {
            due_at: NEVER,
            backlog_bytes: 0,
            batch_bytes: 0,
            view: ViewState::Live { snapshot_bytes: 0 },
            copied_updates: Vec::new(),
            sink,
            unicast: Vec::new(),
            ping: PendingPing { sent_ms: 0, received: NEVER },
            unsent_bytes: 0,
            last_write_progress: Time::default(),
            batches: VecDeque::new(),
            unicast_frames: Vec::new(),
            connection_id,
        }
    }

    /// The time from which the next frame should be written.
    pub fn due_at(&self) -> Time {
        self.due_at
    }

    pub fn backlog_bytes(&self) -> usize {
        self.backlog_bytes
    }

    fn backlog_age_ms(&self, now: Time) -> i64 {
        self.batches.front().map_or(0, |oldest| now - oldest.batch.created_at)
    }

    /// Whether a chat message may follow the backlog and `additional_bytes`.
    pub fn accepts_chat(&self, additional_bytes: usize, now: Time) -> bool {
        self.backlog_bytes + additional_bytes < SKIP_CHAT_FROM_BYTES
            && self.backlog_age_ms(now) < SKIP_CHAT_FROM_MS
    }

    /// Queues the part of `batch` that `cursor` selects, to be written by `due_at`.
    pub fn push_batch(&mut self, batch: &Arc<SharedBatch>, mut cursor: BatchCursor, due_at: Time) {
        if !matches!(self.view, ViewState::Live { .. }) {
            cursor.retain_durable(batch);
            if cursor.remaining_bytes == 0 {
                return;
            }
        }
        self.backlog_bytes += cursor.remaining_bytes;
        self.due_at = self.due_at.min(due_at);
        // `copied_updates` is discarded as a whole, so it must not contain durable segments.
        if self.batch_bytes == 0
            && !cursor.has_durable
            && self.copied_updates.len() + cursor.remaining_bytes <= MAX_COPIED_BYTES
        {
            cursor.copy_segments(batch, &mut self.copied_updates);
        } else {
            self.batch_bytes += cursor.remaining_bytes;
            self.batches.push_back(QueuedBatch { batch: batch.clone(), cursor });
        }
    }

    /// Queues `notification` ahead of all updates, to be written on this tick.
    pub fn push_unicast(&mut self, notification: &Notification, now: Time) {
        if matches!(notification, Notification::Welcome { .. }) {
            // Queued view updates belong to the previous map, but would follow the `Welcome` in the frame.
            self.discard_view_updates();
            self.view = ViewState::Live { snapshot_bytes: 0 };
            for message in encode_fragmented(notification) {
                self.append_unicast(|buffer| buffer.extend(message));
            }
        } else {
            self.append_unicast(|buffer| encode_into(buffer, notification));
        }
        self.due_at = self.due_at.min(now);
    }

    fn append_unicast(&mut self, write_message: impl FnOnce(&mut Vec<u8>)) {
        let initial_length = self.unicast.len();
        write_message(&mut self.unicast);
        self.backlog_bytes += self.unicast.len() - initial_length;
        if self.unicast.len() >= FRAGMENT_BYTES {
            self.unicast_frames.push(std::mem::take(&mut self.unicast));
        }
    }

    /// Queues the answer to a ping, replacing any unanswered one.
    pub fn push_pong(&mut self, sent_ms: i64, received: Time, due_at: Time) {
        self.ping = PendingPing { sent_ms, received };
        self.due_at = self.due_at.min(due_at);
    }

    /// Resumes view updates. The next one is a snapshot of `snapshot_bytes`.
    pub fn expect_snapshot(&mut self, snapshot_bytes: usize) {
        self.view = ViewState::Live { snapshot_bytes };
    }

    /// Makes the queued updates due at `now`, skipping the coalescing delay.
    pub fn request_flush(&mut self, now: Time) {
        if self.copied_updates.len() + self.batch_bytes > 0 {
            self.due_at = self.due_at.min(now);
        }
    }

    /// Loads the memory that [`Outbox::push_batch`] accesses into the CPU cache.
    pub fn prefetch_update_buffer(&self) {
        std::hint::black_box(self.copied_updates.last().copied());
    }

    /// Loads the memory that [`Outbox::write_frame`] reads into the CPU cache.
    pub fn prefetch_state(&self) {
        std::hint::black_box((
            self.unicast.first().copied(),
            self.copied_updates.first().copied(),
            self.batches.front().map(|oldest| oldest.batch.created_at),
        ));
        self.sink.prefetch_state();
    }

    /// Sends at most one frame, which it assembles in the scratch buffer `frame`.
    pub fn write_frame(&mut self, now: Time, frame: &mut Vec<u8>) -> FlushResult {
        debug_assert_eq!(self.backlog_bytes, self.count_backlog_bytes());
        let is_congested = self.unsent_bytes > 0
            || matches!(self.view, ViewState::Draining { .. })
            || self.exceeds_backlog_limit(now);
        if is_congested && let Some(result) = self.handle_congestion(now) {
            return result;
        }
        self.assemble_frame(now, frame);
        if frame.is_empty() {
            self.due_at = NEVER;
            return FlushResult::NotSent;
        }
        self.unsent_bytes = self.sink.send_frame(frame);
        self.backlog_bytes += self.unsent_bytes;
        self.last_write_progress = now;
        self.due_at = if self.backlog_bytes > 0 { now } else { NEVER };
        FlushResult::Sent { byte_count: frame.len() }
    }

    /// Sends the sanction in `close`, if any, and then the close frame.
    pub fn send_close(mut self, close: &Close) {
        if let Some(sanction) = close.sanction() {
            self.sink.send_frame(&encode(&Notification::Sanctioned { sanction: sanction.clone() }));
        }
        self.sink.send_close(close);
    }

    /// Retries the blocked write and applies the backlog limits. Returns `None` if a frame can be sent.
    #[cold]
    fn handle_congestion(&mut self, now: Time) -> Option<FlushResult> {
        if self.unsent_bytes > 0 {
            let unsent_bytes = self.sink.retry_write();
            if unsent_bytes < self.unsent_bytes {
                self.last_write_progress = now;
            }
            self.backlog_bytes = self.backlog_bytes - self.unsent_bytes + unsent_bytes;
            self.unsent_bytes = unsent_bytes;
        }
        if matches!(self.view, ViewState::Live { .. }) && self.exceeds_backlog_limit(now) {
            tracing::debug!(
                connection = self.connection_id.0,
                backlog_bytes = self.backlog_bytes,
                "backlog limit exceeded; discarding view updates"
            );
            self.discard_view_updates();
            self.view = ViewState::Draining { since: now };
        }
        let has_drain_timed_out =
            matches!(self.view, ViewState::Draining { since } if now - since > MAX_BACKLOG_AGE_MS);
        let has_write_timed_out = self.unsent_bytes > 0 && now - self.last_write_progress > WRITE_TIMEOUT_MS;
        if has_drain_timed_out || has_write_timed_out || self.exceeds_backlog_limit(now) {
            Some(FlushResult::SlowConsumer)
        } else if self.unsent_bytes > 0 {
            Some(FlushResult::NotSent)
        } else if let ViewState::Draining { .. } = self.view {
            self.view = ViewState::AwaitingSnapshot;
            Some(FlushResult::NeedsSnapshot)
        } else {
            None
        }
    }

    fn exceeds_backlog_limit(&self, now: Time) -> bool {
        let exempt_bytes =
            if let ViewState::Live { snapshot_bytes } = self.view { snapshot_bytes } else { 0 };
        self.backlog_bytes > MAX_BACKLOG_BYTES + exempt_bytes || self.backlog_age_ms(now) > MAX_BACKLOG_AGE_MS
    }

    fn discard_view_updates(&mut self) {
        self.copied_updates.clear();
        self.batches.retain_mut(|QueuedBatch { batch, cursor }| {
            cursor.retain_durable(batch);
            cursor.remaining_bytes > 0
        });
        self.batch_bytes = self.batches.iter().map(|queued| queued.cursor.remaining_bytes).sum();
        self.backlog_bytes = self.count_backlog_bytes();
    }

    fn count_backlog_bytes(&self) -> usize {
        let unicast_bytes = self.unicast_frames.iter().map(Vec::len).sum::<usize>() + self.unicast.len();
        unicast_bytes + self.copied_updates.len() + self.batch_bytes + self.unsent_bytes
    }

    fn assemble_frame(&mut self, now: Time, frame: &mut Vec<u8>) {
        frame.clear();
        let received = std::mem::replace(&mut self.ping.received, NEVER);
        if received != NEVER {
            // `held_ms` is computed this late so that the client does not count queueing as network delay. The
            // pong is first in the frame because the client needs the clock for the notifications that follow.
            let sent_ms = self.ping.sent_ms;
            encode_into(frame, &Notification::Pong { sent_ms, received, held_ms: now - received });
        }
        let pong_bytes = frame.len();
        if self.unicast_frames.is_empty() {
            frame.append(&mut self.unicast);
            self.unicast.shrink_to(RETAINED_CAPACITY);
            frame.append(&mut self.copied_updates);
            self.append_batches(frame);
        } else {
            frame.extend(self.unicast_frames.remove(0));
        }
        self.backlog_bytes -= frame.len() - pong_bytes;
    }

    fn append_batches(&mut self, frame: &mut Vec<u8>) {
        let initial_length = frame.len();
        while let Some(QueuedBatch { batch, cursor }) = self.batches.front_mut() {
            cursor.copy_segments(batch, frame);
            if cursor.remaining_bytes > 0 {
                break;
            }
            self.batches.pop_front();
        }
        self.batch_bytes -= frame.len() - initial_length;
        if self.batches.is_empty() {
            self.batches.shrink_to(RETAINED_CAPACITY);
            if let ViewState::Live { snapshot_bytes } = &mut self.view {
                *snapshot_bytes = 0;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::agent::send::batch::{BatchBuilder, UpdateKind};

    /// Accepts one byte per tick, so it never reaches `WRITE_TIMEOUT_MS`.
    struct ThrottledSink {
        unsent_bytes: usize,
    }

    impl FrameSink for ThrottledSink {
        fn send_frame(&mut self, frame: &[u8]) -> usize {
            self.unsent_bytes += frame.len();
            self.unsent_bytes
        }

        fn retry_write(&mut self) -> usize {
            self.unsent_bytes -= 1;
            self.unsent_bytes
        }

        fn send_keep_alive(&mut self) {}

        fn send_close(self, _: &Close) {}
    }

    /// Accepts every byte.
    impl FrameSink for Vec<u8> {
        fn send_frame(&mut self, frame: &[u8]) -> usize {
            self.extend(frame);
            0
        }

        fn retry_write(&mut self) -> usize {
            0
        }

        fn send_keep_alive(&mut self) {}

        fn send_close(self, _: &Close) {}
    }

    fn push_update(outbox: &mut Outbox<impl FrameSink>, update: &[u8], kind: UpdateKind, now: Time) {
        let mut builder = BatchBuilder::default();
        builder.add_update(1, update, kind);
        let (batch, mut cursors) = builder.take_batch(now, &mut |_, _| true);
        outbox.push_batch(&batch, cursors.next().unwrap(), now);
    }

    /// Returns the time in ms at which a `ThrottledSink` is disconnected, and its backlog in bytes.
    fn run_until_disconnected(bytes_per_tick: usize, kind: UpdateKind) -> (i64, usize) {
        let mut outbox = Outbox::new(ConnectionId(1), ThrottledSink { unsent_bytes: 10_000 });
        for now in (0..10_000).map(|tick| Time(tick * 50)) {
            push_update(&mut outbox, &vec![0; bytes_per_tick], kind, now);
            if outbox.due_at() <= now
                && let FlushResult::SlowConsumer = outbox.write_frame(now, &mut Vec::new())
            {
                return (now.0, outbox.backlog_bytes());
            }
        }
        panic!("the client is still connected after 10,000 ticks");
    }

    #[test]
    #[cfg(target_pointer_width = "64")]
    fn field_groups_are_aligned_to_cache_lines() {
        assert_eq!(std::mem::offset_of!(Outbox<usize>, sink), 64);
        assert_eq!(std::mem::offset_of!(Outbox<usize>, batches), 128);
        assert_eq!(size_of::<Outbox<usize>>(), 192);
    }

    #[test]
    fn copied_and_shared_updates_keep_their_order() {
        let mut outbox = Outbox::new(ConnectionId(1), Vec::new());
        let mut rng = fastrand::Rng::with_seed(1);
        let mut expected = Vec::new();
        for _ in 0..200 {
            for _ in 0..rng.usize(1..6) {
                let update: Vec<_> = (0..rng.usize(1..MAX_COPIED_BYTES)).map(|_| rng.u8(..)).collect();
                push_update(&mut outbox, &update, UpdateKind::View, Time::default());
                expected.extend(update);
            }
            outbox.write_frame(Time::default(), &mut Vec::new());
        }
        assert!(outbox.sink == expected);
    }

    #[test]
    fn slow_consumer_is_disconnected_on_the_tick_that_it_exceeds_either_limit() {
        let (elapsed_ms, backlog_bytes) = run_until_disconnected(4000, UpdateKind::Durable);
        assert!(elapsed_ms > WRITE_TIMEOUT_MS);
        assert!((1..=4000).contains(&(backlog_bytes - MAX_BACKLOG_BYTES)));
        // The sink buffers the first tick's update, so the backlog starts on the second tick.
        assert_eq!(run_until_disconnected(500, UpdateKind::Durable).0, MAX_BACKLOG_AGE_MS + 100);
    }

    #[test]
    fn view_updates_of_a_slow_consumer_are_discarded_a_minute_before_it_is_disconnected() {
        let (elapsed_ms, backlog_bytes) = run_until_disconnected(500, UpdateKind::View);
        assert_eq!(elapsed_ms, 2 * MAX_BACKLOG_AGE_MS + 150);
        assert!(backlog_bytes < 10_000, "backlog_bytes is {backlog_bytes}");
    }
}
