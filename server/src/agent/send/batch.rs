//! One tick's encoded notifications for a block of 64 entities, stored once for all of them.
//!
//! In a crowd, a recipient has no copy of its own until its frame is written, so a backlog uses little memory.

use std::sync::Arc;

use throng_share::Time;

use crate::world::iter_set_bits;

/// No segment is appended to a frame of this size. A client receives a frame only once it is complete, so a very
/// large frame on a slow link would trigger its idle timeout.
const MAX_FRAME_BYTES: usize = 64 << 10;
/// A segment of this size is not extended, because frames can only be split between segments.
const MAX_SEGMENT_BYTES: usize = 8 << 10;
/// Segments up to this size, which covers most notifications, are appended with a fixed-length copy.
const FIXED_COPY_BYTES: usize = 48;
/// A buffer with a larger capacity is shrunk when less than a quarter of it is used.
const RETAINED_CAPACITY: usize = 16;

/// Determines when a notification may be discarded.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum UpdateKind {
    /// A view update, which a `Welcome` or a `Snapshot` supersedes.
    View,
    /// Like `View`, and also skipped for a recipient with a large backlog.
    Chat,
    /// A message from the game or an admin. It is never discarded while the connection is open.
    Durable,
}

/// Consecutive notifications with the same recipients and kind. A chat segment holds exactly one message.
struct Segment {
    recipient_mask: u64,
    byte_count: u32,
    kind: UpdateKind,
}

/// Accumulates the notifications of one [`SharedBatch`].
#[derive(Default)]
pub struct BatchBuilder {
    bytes: Vec<u8>,
    segments: Vec<Segment>,
}

impl BatchBuilder {
    /// Appends `encoded` for each recipient whose bit is set in `recipient_mask`.
    #[inline]
    pub fn add_update(&mut self, recipient_mask: u64, encoded: &[u8], kind: UpdateKind) {
        self.bytes.extend_from_slice(encoded);
        let byte_count = encoded.len() as u32;
        if let Some(last) = self.segments.last_mut()
            && last.recipient_mask == recipient_mask
            && last.kind == kind
            && kind != UpdateKind::Chat
            && (last.byte_count as usize) < MAX_SEGMENT_BYTES
        {
            last.byte_count += byte_count;
        } else {
            self.segments.push(Segment { recipient_mask, byte_count, kind });
        }
    }

    pub fn is_empty(&self) -> bool {
        self.segments.is_empty()
    }

    /// Empties the builder, and returns the batch with a cursor for each recipient.
    ///
    /// `accepts_chat(recipient, preceding_bytes)` decides whether a recipient gets each chat message.
    pub fn take_batch(
        &mut self,
        now: Time,
        accepts_chat: &mut dyn FnMut(u32, usize) -> bool,
    ) -> (Arc<SharedBatch>, impl Iterator<Item = BatchCursor> + Clone + use<>) {
        let word_count = self.segments.len().div_ceil(64);
        let mut segment_masks = vec![0; 64 * word_count];
        let mut durable_mask = Vec::new();
        let mut offsets = Vec::with_capacity(self.segments.len() + 1);
        offsets.push(0);
        let mut bytes_per_recipient = [0; 64];
        let mut all_recipients = 0;
        let mut durable_recipients = 0;
        for (index, &Segment { mut recipient_mask, byte_count, kind }) in self.segments.iter().enumerate() {
            let segment_bit = 1 << (index % 64);
            match kind {
                UpdateKind::View => {}
                UpdateKind::Chat => {
                    for recipient in iter_set_bits(recipient_mask) {
                        if !accepts_chat(recipient, bytes_per_recipient[recipient as usize]) {
                            recipient_mask &= !(1 << recipient);
                        }
                    }
                }
                UpdateKind::Durable => {
                    durable_mask.resize(word_count, 0);
                    durable_mask[index / 64] |= segment_bit;
                    durable_recipients |= recipient_mask;
                }
            }
            for recipient in iter_set_bits(recipient_mask) {
                segment_masks[recipient as usize * word_count + index / 64] |= segment_bit;
                bytes_per_recipient[recipient as usize] += byte_count as usize;
            }
            all_recipients |= recipient_mask;
            offsets.push(offsets[index] + byte_count);
        }
        let bytes = self.bytes.clone();
        clear_and_shrink(&mut self.bytes);
        clear_and_shrink(&mut self.segments);
        let cursors = iter_set_bits(all_recipients).map(move |recipient| BatchCursor {
            recipient: recipient as u8,
            has_durable: durable_recipients >> recipient & 1 == 1,
            is_durable_only: false,
            next_segment: 0,
            remaining_bytes: bytes_per_recipient[recipient as usize],
        });
        (Arc::new(SharedBatch { created_at: now, bytes, offsets, segment_masks, durable_mask }), cursors)
    }
}

/// Immutable encoded notifications, with the subset that each of the 64 recipients receives.
pub struct SharedBatch {
    pub created_at: Time,
    bytes: Vec<u8>,
    /// The start of each segment in `bytes`, followed by the end of the last one.
    offsets: Vec<u32>,
    /// A bit matrix with a row for each recipient and a bit for each segment.
    segment_masks: Vec<u64>,
    /// A bit for each [`UpdateKind::Durable`] segment. Empty if there is none.
    durable_mask: Vec<u64>,
}

impl SharedBatch {
    fn get_segment_length(&self, segment: usize) -> usize {
        (self.offsets[segment + 1] - self.offsets[segment]) as usize
    }
}

/// One recipient's read position in a [`SharedBatch`].
///
/// It holds no reference to the batch, so a recipient that copies its bytes immediately needs no atomic operation.
#[derive(Clone, Copy)]
pub struct BatchCursor {
    /// The recipient's index in its block, from 0 to 63.
    pub recipient: u8,
    pub has_durable: bool,
    is_durable_only: bool,
    next_segment: u32,
    pub remaining_bytes: usize,
}

impl BatchCursor {
    /// Appends the remaining segments of `batch` to `frame`, until `frame` reaches [`MAX_FRAME_BYTES`].
    pub fn copy_segments(&mut self, batch: &SharedBatch, frame: &mut Vec<u8>) {
        let initial_length = frame.len();
        'words: for (word_index, mask) in self.iter_remaining_masks(batch) {
            for bit in iter_set_bits(mask) {
                let segment = word_index * 64 + bit as usize;
                if frame.len() >= MAX_FRAME_BYTES {
                    self.next_segment = segment as u32;
                    break 'words;
                }
                let source = &batch.bytes[batch.offsets[segment] as usize..];
                append_prefix(frame, source, batch.get_segment_length(segment));
            }
        }
        self.remaining_bytes -= frame.len() - initial_length;
    }

    /// Skips all remaining segments of `batch` except the [`UpdateKind::Durable`] ones.
    pub fn retain_durable(&mut self, batch: &SharedBatch) {
        self.is_durable_only = true;
        self.remaining_bytes = 0;
        for (word_index, mask) in self.iter_remaining_masks(batch) {
            for bit in iter_set_bits(mask) {
                self.remaining_bytes += batch.get_segment_length(word_index * 64 + bit as usize);
            }
        }
    }

    /// Yields the index and value of each word in the recipient's row, without copied or skipped segments.
    #[inline]
    fn iter_remaining_masks(self, batch: &SharedBatch) -> impl Iterator<Item = (usize, u64)> {
        let word_count = batch.segment_masks.len() / 64;
        let row = &batch.segment_masks[self.recipient as usize * word_count..][..word_count];
        let mut uncopied_mask = u64::MAX << (self.next_segment % 64);
        (self.next_segment as usize / 64..word_count).map(move |word_index| {
            let mut mask = row[word_index] & std::mem::replace(&mut uncopied_mask, u64::MAX);
            if self.is_durable_only {
                mask &= batch.durable_mask.get(word_index).copied().unwrap_or(0);
            }
            (word_index, mask)
        })
    }
}

/// Appends the first `length` bytes of `source` to `frame`.
///
/// A fixed-length copy is a few instructions, whereas a variable-length one is a call and a mispredicted branch.
#[inline]
fn append_prefix(frame: &mut Vec<u8>, source: &[u8], length: usize) {
    let end = frame.len() + length;
    match source.first_chunk::<FIXED_COPY_BYTES>() {
        Some(chunk) if length <= FIXED_COPY_BYTES => frame.extend_from_slice(chunk),
        _ => frame.extend_from_slice(&source[..length]),
    }
    frame.truncate(end);
}

fn clear_and_shrink<T>(buffer: &mut Vec<T>) {
    if buffer.capacity() > RETAINED_CAPACITY.max(buffer.len() * 4) {
        *buffer = Vec::with_capacity(buffer.len() * 2);
    }
    buffer.clear();
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Clone, Default)]
    struct ExpectedStream {
        bytes: Vec<u8>,
        notification_ends: Vec<usize>,
    }

    #[test]
    fn each_recipient_gets_its_updates_in_order_in_bounded_frames_of_whole_notifications() {
        const RECIPIENT_WITHOUT_CHAT: u32 = 7;
        let mut rng = fastrand::Rng::with_seed(1);
        let mut builder = BatchBuilder::default();
        let mut split_count = 0;
        for update_count in [1, 63, 64, 65, 200, 5000, 3] {
            let mut expected = vec![ExpectedStream::default(); 64];
            let mut recipient_mask = u64::MAX;
            for _ in 0..update_count {
                // Consecutive updates with the same mask merge into one segment.
                if rng.u8(..4) == 0 {
                    recipient_mask = rng.u64(..);
                }
                let update: Vec<_> = (0..rng.usize(1..100)).map(|_| rng.u8(..)).collect();
                let kind = if rng.u8(..8) == 0 { UpdateKind::Chat } else { UpdateKind::View };
                builder.add_update(recipient_mask, &update, kind);
                for recipient in iter_set_bits(recipient_mask) {
                    if kind != UpdateKind::Chat || recipient != RECIPIENT_WITHOUT_CHAT {
                        let stream = &mut expected[recipient as usize];
                        stream.bytes.extend(&update);
                        stream.notification_ends.push(stream.bytes.len());
                    }
                }
            }
            let mut sent = vec![Vec::new(); 64];
            let (batch, cursors) =
                builder.take_batch(Time::default(), &mut |recipient, _| recipient != RECIPIENT_WITHOUT_CHAT);
            for mut cursor in cursors {
                let recipient = cursor.recipient as usize;
                while cursor.remaining_bytes > 0 {
                    let mut frame = Vec::new();
                    cursor.copy_segments(&batch, &mut frame);
                    assert!((1..MAX_FRAME_BYTES + 2 * MAX_SEGMENT_BYTES).contains(&frame.len()));
                    sent[recipient].extend(frame);
                    assert!(expected[recipient].notification_ends.contains(&sent[recipient].len()));
                    split_count += usize::from(cursor.remaining_bytes > 0);
                }
            }
            assert!(sent.iter().eq(expected.iter().map(|stream| &stream.bytes)), "{update_count} updates");
        }
        assert!(split_count >= 64);
    }

    #[test]
    fn retain_durable_after_a_partial_copy_keeps_exactly_the_remaining_durable_segments() {
        let mut builder = BatchBuilder::default();
        for index in 0..200 {
            let kind = if index % 2 == 0 { UpdateKind::Durable } else { UpdateKind::View };
            builder.add_update(1, &[index; 1024], kind);
        }
        let (batch, mut cursors) = builder.take_batch(Time::default(), &mut |_, _| true);
        let mut cursor = cursors.next().unwrap();
        cursor.copy_segments(&batch, &mut Vec::new());
        cursor.retain_durable(&batch);
        let mut sent = Vec::new();
        while cursor.remaining_bytes > 0 {
            let mut frame = Vec::new();
            cursor.copy_segments(&batch, &mut frame);
            sent.extend(frame.into_iter().step_by(1024));
        }
        assert_eq!(sent, (64..200).step_by(2).collect::<Vec<u8>>());
    }
}
