//! The message format of a link between a gateway and one map. Each side sends one batch per tick, even if it is
//! empty, split into sequence-numbered fragments. There is no retransmission: a sequence gap fails the link.

use std::sync::Arc;

use bytes::Bytes;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use throng_share::Time;
use throng_share::protocol::TabId;

use super::membership::NodeId;
use crate::store::{CharacterState, MapPosition};
use crate::world::{CharacterId, WorldCommand, WorldId};

/// An upper bound on the encoded size of a [`Fragment`] with an empty payload.
const MAX_OVERHEAD_BYTES: usize = 96;
const MAX_BATCH_BYTES: usize = 1 << 30;

/// An item of a gateway's batch. A world node's batch consists of `WorldEvent`s.
#[derive(Serialize, Deserialize)]
pub struct LinkCommand {
    pub command: WorldCommand,
    /// Present if `command` is a join.
    pub save_version: Option<SaveVersion>,
}

/// The parts of a [`CharacterState`] that a world node needs, besides the position and the game data, to save a
/// player whose link has failed.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SaveVersion {
    pub login: u32,
    /// Greater than that of every save by the gateway during this incarnation of the link, and less than that of
    /// every save during the next.
    pub counter: i64,
    pub tab: TabId,
    pub retained_positions: Option<Arc<str>>,
    pub new_name: Option<Arc<str>>,
}

impl SaveVersion {
    pub fn from_state(state: &CharacterState) -> SaveVersion {
        let CharacterState { login, tab, retained_positions, new_name, .. } = state.clone();
        SaveVersion { login, counter: state.get_max_session_counter(), tab, retained_positions, new_name }
    }

    pub fn into_state(self, position: MapPosition, data: Option<Arc<str>>) -> CharacterState {
        let SaveVersion { login, counter, tab, retained_positions, new_name } = self;
        CharacterState { login, counter, tab, position: Some(position), data, retained_positions, new_name }
    }
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct BatchHeader {
    pub sender: NodeId,
    pub world_id: WorldId,
    /// Incremented by the gateway each time it resets the link.
    pub incarnation: u32,
    pub tick: Time,
    /// From a world node only: the `tick` of the last gateway batch that it has applied.
    pub acked_tick: Time,
    /// From a world node only: the duration of the world's step.
    pub step_us: u32,
}

/// One bus message: a slice of a batch.
#[derive(Debug, Serialize, Deserialize)]
pub struct Fragment {
    pub header: BatchHeader,
    /// Counts fragments from 0, per incarnation and direction.
    pub sequence: u64,
    is_last: bool,
    pub(super) payload: Bytes,
}

/// Why a link has to be reset.
#[derive(Debug, thiserror::Error)]
pub enum LinkError {
    #[error("received fragment {actual}, but expected fragment {expected}")]
    OutOfSequence { expected: u64, actual: u64 },
    #[error("a batch has at least {byte_count} bytes; the maximum is {MAX_BATCH_BYTES}")]
    BatchTooLarge { byte_count: usize },
    #[error("cannot decode a batch: {0}")]
    Decode(#[from] rmp_serde::decode::Error),
    #[error("received a join for character {}, who has already joined on this link", .0.0)]
    DuplicateJoin(CharacterId),
    #[error("received a join without a save version for character {}", .0.0)]
    MissingSaveVersion(CharacterId),
    #[error("character {} has joined through another gateway", .0.0)]
    CharacterMoved(CharacterId),
    #[error("no batch has arrived within {timeout_ms} ms")]
    TimedOut { timeout_ms: i64 },
    #[error("the map's owner has changed, or this node's lease may have expired")]
    OwnerChanged,
    #[error("the gateway has started incarnation {incarnation}")]
    Superseded { incarnation: u32 },
}

/// Splits outgoing batches and reassembles incoming ones, for one side of one incarnation of a link.
#[derive(Default)]
pub struct FragmentCodec {
    sent_count: u64,
    received_count: u64,
    partial_batch: Vec<u8>,
}

impl FragmentCodec {
    /// `batch` is a concatenation of encoded items. Each fragment encodes to at most `max_fragment_bytes`.
    pub fn split_batch(
        &mut self,
        header: BatchHeader,
        batch: Vec<u8>,
        max_fragment_bytes: usize,
    ) -> Vec<Fragment> {
        let max_payload_bytes = max_fragment_bytes.saturating_sub(MAX_OVERHEAD_BYTES).max(1);
        let mut remaining = Bytes::from(batch);
        let mut fragments = Vec::new();
        while fragments.is_empty() || !remaining.is_empty() {
            let payload = remaining.split_to(remaining.len().min(max_payload_bytes));
            fragments.push(Fragment {
                header,
                sequence: self.sent_count,
                is_last: remaining.is_empty(),
                payload,
            });
            self.sent_count += 1;
        }
        fragments
    }

    /// Returns the items of the batch if `fragment` completes one.
    pub fn push_fragment<T: DeserializeOwned>(
        &mut self,
        fragment: &Fragment,
    ) -> Result<Option<Vec<T>>, LinkError> {
        if fragment.sequence != self.received_count {
            return Err(LinkError::OutOfSequence {
                expected: self.received_count,
                actual: fragment.sequence,
            });
        }
        if self.partial_batch.len() > MAX_BATCH_BYTES {
            return Err(LinkError::BatchTooLarge { byte_count: self.partial_batch.len() });
        }
        self.received_count += 1;
        self.partial_batch.extend_from_slice(&fragment.payload);
        if !fragment.is_last {
            return Ok(None);
        }
        let batch = std::mem::take(&mut self.partial_batch);
        let mut remaining = batch.as_slice();
        let mut items = Vec::new();
        while !remaining.is_empty() {
            items.push(rmp_serde::from_read(&mut remaining)?);
        }
        Ok(Some(items))
    }
}

/// Decodes the payload of a bus message. Logs and returns `None` if it is malformed.
pub fn decode_payload<T: DeserializeOwned>(payload: &[u8]) -> Option<T> {
    let decoded = rmp_serde::from_slice(payload);
    decoded.inspect_err(|error| tracing::debug!(%error, "discarded a malformed cluster message")).ok()
}

#[cfg(test)]
mod tests {
    use throng_share::protocol::encode;

    use super::*;

    const MAX_FRAGMENT_BYTES: usize = 1000;

    /// Uses the header with the longest encoding.
    fn split_text(text: &str) -> Vec<Fragment> {
        let header = BatchHeader {
            sender: NodeId(i64::MAX),
            world_id: WorldId(u64::MAX),
            incarnation: u32::MAX,
            tick: Time(1 << 49),
            acked_tick: Time(1 << 49),
            step_us: u32::MAX,
        };
        FragmentCodec::default().split_batch(header, encode(&text), MAX_FRAGMENT_BYTES)
    }

    #[test]
    fn large_batch_is_split_within_the_size_limit_and_reassembled() {
        let text = "x".repeat(5000);
        let fragments = split_text(&text);
        assert!(fragments.iter().all(|fragment| encode(fragment).len() <= MAX_FRAGMENT_BYTES));
        let mut codec = FragmentCodec::default();
        let batches: Vec<Vec<String>> =
            fragments.iter().filter_map(|fragment| codec.push_fragment(fragment).unwrap()).collect();
        assert_eq!(batches, [[text]]);
    }

    #[test]
    fn duplicate_or_missing_fragment_fails_the_link() {
        let fragments = split_text(&"x".repeat(5000));
        for next_index in [0, 2] {
            let mut codec = FragmentCodec::default();
            assert_eq!(codec.push_fragment::<String>(&fragments[0]).unwrap(), None);
            let error = codec.push_fragment::<String>(&fragments[next_index]).unwrap_err();
            assert!(matches!(error, LinkError::OutOfSequence { expected: 1, .. }), "{error}");
        }
    }
}
