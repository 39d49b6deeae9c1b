//! Records a replica's inputs with their times. Replaying them on a new replica reproduces its state.
//!
//! The file is a sequence of MessagePack values: `["throng recording", version]`, a [`RecordingSummary`], and
//! one [`RecordedInput`] per step.

use serde::{Deserialize, Serialize};

use crate::protocol::{
    Credential, Entity, Notification, PROTOCOL_VERSION, TabId, decode_each, encode, encode_into,
};
use crate::replica::{Input, LocalMs, Replica};

/// The string that identifies a recording file.
pub const SIGNATURE: &str = "throng recording";
/// The maximum size of a recording in memory. Its file is smaller.
pub const MAX_RECORDING_BYTES: usize = 64 << 20;

/// One step of a recording: the arguments of a call to [`Replica::handle_input`].
pub type RecordedInput = (LocalMs, Input);

/// The header of a recording: how to construct the replica, and the expected result of the replay.
#[derive(Clone, Serialize, Deserialize)]
pub struct RecordingSummary {
    /// The replica's tab ID, which also seeds its reconnect jitter.
    pub tab: TabId,
    /// The replica's initial credential, with an empty token or password.
    pub credential: Credential,
    /// The number of inputs that follow.
    pub step_count: u32,
    /// Whether the size limit was reached, so that later inputs were not recorded.
    pub is_truncated: bool,
    /// The [`StateHash`] after the last step.
    pub hash: u64,
}

/// A platform-independent hash of a replica's state, excluding state that only affects rendering.
#[derive(Clone, Copy, Default)]
pub struct StateHash(u64);

impl StateHash {
    /// Adds the predicted walk, the clock offset and the next timeout after one step. The server corrects the
    /// walk and the clock, so a replay that diverged temporarily would otherwise end with the same hash.
    pub fn hash_step(&mut self, replica: &Replica, now: LocalMs) {
        let fingerprint = replica.local_player().map_or(0, |player| player.entity().fingerprint());
        let values =
            [fingerprint.into(), replica.clock().offset_ms(now) as u64, replica.poll_timeout(now) as u64];
        self.0 = values.into_iter().fold(self.0, combine_hash);
    }

    /// Adds the status, the local player, the view and the statistics, and returns the result.
    pub fn hash_final_state(self, replica: &Replica) -> u64 {
        let stats = replica.stats();
        let player = replica.local_player();
        let values = [
            hash_bytes(replica.status().name().as_bytes()),
            player.map_or(0, |player| hash_entity(player.entity())),
            player.map_or(0, |player| {
                let walk_hash = hash_bytes(&encode(player.confirmed_walk()));
                combine_hash(walk_hash, player.pending_command_count() as u64)
            }),
            // A sum, because the iteration order of the view differs between platforms.
            replica.view().entities().map(hash_entity).fold(0, u64::wrapping_add),
            stats.correction_count.into(),
            stats.desync_count.into(),
            stats.frame_count,
            stats.byte_count,
        ];
        values.into_iter().fold(self.0, combine_hash)
    }
}

/// Lists the fields, so that appending one to the protocol does not change the hash of an older recording.
fn hash_entity(Entity { id, name, kind, looks, walk, properties, character, scope }: &Entity) -> u64 {
    let hash = hash_bytes(&encode(&(id, name, kind, looks, walk, properties)));
    let hash = character.map_or(hash, |character| combine_hash(hash, character.0 as u64));
    hash.wrapping_add(u32::from(*scope).into())
}

fn hash_bytes(bytes: &[u8]) -> u64 {
    bytes.iter().copied().map(u64::from).fold(0, combine_hash)
}

fn combine_hash(hash: u64, value: u64) -> u64 {
    (hash.rotate_left(26) ^ value).wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

/// Records every input of a replica from its creation, without passwords or tokens.
pub struct Recorder {
    /// The [`Recorder::byte_count`] at which recording stops. The inputs recorded until then are retained.
    pub limit_bytes: usize,
    byte_count: usize,
    summary: RecordingSummary,
    steps: Vec<RecordedInput>,
    hash: StateHash,
}

impl Recorder {
    /// Creates a recorder for a new replica with this `tab` and `credential`.
    pub fn new(tab: TabId, mut credential: Credential, limit_bytes: usize) -> Recorder {
        match &mut credential {
            Credential::Guest { .. } => {}
            Credential::Token { token, .. } => token.0 = String::new(),
            Credential::Password { password, .. } => password.0 = String::new(),
        }
        let summary = RecordingSummary { tab, credential, step_count: 0, is_truncated: false, hash: 0 };
        Recorder { limit_bytes, byte_count: 0, summary, steps: Vec::new(), hash: StateHash::default() }
    }

    /// Passes `input` to `replica`, and records it unless the recorder is full.
    pub fn handle_input(&mut self, replica: &mut Replica, now: LocalMs, mut input: Input) {
        replica.handle_input(now, &input);
        if self.is_full() {
            return;
        }
        self.byte_count += size_of::<RecordedInput>();
        match &mut input {
            Input::Frame(frame) => self.byte_count += frame.len(),
            Input::SetPassword { current, password } => {
                current.0 = String::new();
                password.0 = String::new();
            }
            other => self.byte_count += encode(other).len(),
        }
        self.steps.push((now, input));
        self.hash.hash_step(replica, now);
        if self.byte_count >= self.limit_bytes {
            self.summary = RecordingSummary { is_truncated: true, ..self.build_summary(replica) };
        }
    }

    /// The approximate size of the recording in memory.
    pub fn byte_count(&self) -> usize {
        self.byte_count
    }

    /// Whether `limit_bytes` was reached.
    pub fn is_full(&self) -> bool {
        self.summary.is_truncated
    }

    fn build_summary(&self, replica: &Replica) -> RecordingSummary {
        let hash = if self.is_full() { self.summary.hash } else { self.hash.hash_final_state(replica) };
        RecordingSummary { step_count: self.steps.len() as u32, hash, ..self.summary.clone() }
    }

    /// Returns the contents of the recording file, and the state hash in its summary.
    pub fn encode_file(&mut self, replica: &Replica) -> (Vec<u8>, u64) {
        let summary = self.build_summary(replica);
        let mut file = encode(&(SIGNATURE, PROTOCOL_VERSION));
        encode_into(&mut file, &summary);
        for step in &mut self.steps {
            // Redacting here, not in `handle_input`, avoids decoding each frame twice during play.
            if let (_, Input::Frame(frame)) = step {
                redact_tokens(frame);
            }
            encode_into(&mut file, step);
        }
        (file, summary.hash)
    }
}

/// Overwrites each token in `frame` with as many asterisks, because the state hash covers the frame's length.
fn redact_tokens(frame: &mut [u8]) {
    let mut start = 0;
    while let Some(Ok((notification, size))) = { decode_each(&frame[start..]).next() } {
        if let Notification::LoggedIn { token: Some(token), .. } = notification {
            let message = &mut frame[start..start + size];
            let token = token.0.as_bytes();
            if let Some(offset) = (0..size).find(|&offset| message[offset..].starts_with(token)) {
                message[offset..offset + token.len()].fill(b'*');
            }
        }
        start += size;
    }
}
