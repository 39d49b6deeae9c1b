//! `throng replay`: runs a browser's recording through a [`Replica`], and prints its corrections and desyncs.

use std::fs::File;
use std::io::{ErrorKind, Read, Write};
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use rmp_serde::decode::Error::{InvalidDataRead, InvalidMarkerRead};
use serde::de::DeserializeOwned;
use throng_share::protocol::{PROTOCOL_VERSION, encode};
use throng_share::recording::{MAX_RECORDING_BYTES, RecordedInput, RecordingSummary, SIGNATURE, StateHash};
use throng_share::replica::{ConnectionStatus, LocalMs, NavigatorCache, Output, Replica, ReplicaEvent};

/// The recorder keeps the input that exceeds its limit, so a file can be larger than [`MAX_RECORDING_BYTES`].
const MAX_FILE_BYTES: u64 = 2 * MAX_RECORDING_BYTES as u64;
/// Longer than any page stays open, and small enough that arithmetic on timestamps cannot overflow.
const MAX_TIMESTAMP_MS: LocalMs = 1 << 40;

/// Reads the recording at `path`, and replays it with [`replay_recording`].
pub fn replay_file(path: &Path, output: &mut impl Write) -> Result<()> {
    let mut read_and_replay = || {
        let mut bytes = Vec::new();
        File::open(path)?.take(MAX_FILE_BYTES).read_to_end(&mut bytes)?;
        replay_recording(&bytes, output)
    };
    read_and_replay().with_context(|| format!("cannot replay {}", path.display()))
}

/// Fails unless the final state hash equals the recorded one. Events are written to `output` as they occur, so a
/// truncated recording still shows those before the truncation.
pub fn replay_recording(mut bytes: &[u8], output: &mut impl Write) -> Result<()> {
    let (version, summary) = read_header(&mut bytes)?;
    let mut replica = Replica::new(summary.tab, summary.credential, NavigatorCache::default())
        .with_protocol_version(version);
    let mut state_hash = StateHash::default();
    let mut previous_time = 0;
    for index in 0..summary.step_count {
        let location = format_args!("after {index} of its {} inputs", summary.step_count);
        let (now, input): RecordedInput = read_value(&mut bytes, location)?;
        ensure!(
            (previous_time..MAX_TIMESTAMP_MS).contains(&now),
            "the file is corrupt {location}: timestamp {now} ms is outside {previous_time}..{MAX_TIMESTAMP_MS} ms"
        );
        previous_time = now;
        replica.handle_input(now, &input);
        state_hash.hash_step(&replica, now);
        while let Some(replica_output) = replica.poll_output() {
            if let Output::Event(event) = replica_output
                && let Some(text) = format_event(&event, &replica)
            {
                writeln!(output, "{:9.3} s  {text}", now as f64 / 1000.0)?;
            }
        }
    }
    ensure!(bytes.is_empty(), "the file is corrupt: {} bytes follow its last input", bytes.len());

    let stats = replica.stats();
    let hash = state_hash.hash_final_state(&replica);
    if summary.is_truncated {
        writeln!(output, "The recording reached its size limit here. Later inputs were not recorded.")?;
    }
    writeln!(
        output,
        "inputs: {}, frames: {}, corrections: {}, desyncs: {}",
        summary.step_count, stats.frame_count, stats.correction_count, stats.desync_count
    )?;
    ensure!(
        hash == summary.hash,
        "the replay reached state {hash:016x}, but the browser had {:016x}: \
         the file was modified, or the client was built from other code than this binary",
        summary.hash
    );
    Ok(writeln!(output, "state {hash:016x}, the same as in the browser")?)
}

/// Returns the recording's protocol version and summary, and advances `bytes` past them.
fn read_header(bytes: &mut &[u8]) -> Result<(u32, RecordingSummary)> {
    // The last byte of this encoding is the version.
    let example_header = encode(&(SIGNATURE, 0));
    let signature = &example_header[..example_header.len() - 1];
    ensure!(!bytes.is_empty(), "the file is empty");
    ensure!(
        bytes.starts_with(signature) || signature.starts_with(bytes),
        "it is not a Throng recording (save one from the ?debug overlay)"
    );
    let (_, version): (String, u32) = read_value(bytes, format_args!("in its header"))?;
    ensure!(
        (1..=PROTOCOL_VERSION).contains(&version),
        "it was recorded with protocol version {version}, and this binary supports up to version {PROTOCOL_VERSION} \
         (use the throng that served that client)"
    );
    Ok((version, read_value(bytes, format_args!("in its header"))?))
}

/// Decodes one MessagePack value, and advances `bytes` past it. `location` is for the error message.
fn read_value<T: DeserializeOwned>(bytes: &mut &[u8], location: std::fmt::Arguments) -> Result<T> {
    rmp_serde::from_read(bytes).map_err(|error| match error {
        InvalidMarkerRead(source) | InvalidDataRead(source) if source.kind() == ErrorKind::UnexpectedEof => {
            anyhow!("the file is truncated {location}")
        }
        error => anyhow!("the file is corrupt {location}: {}", error.to_string().escape_debug()),
    })
}

/// `None` for an event that is not printed. Text from the recording is escaped, since the file is untrusted.
fn format_event(event: &ReplicaEvent, replica: &Replica) -> Option<String> {
    let format_detail = |label: &str, text: &str| format!("\n{:15}{label:10} {text}", "");
    Some(match (event, replica.status()) {
        (ReplicaEvent::MapJoined, _) => {
            let player = replica.local_player()?;
            format!("arrived in {:?} as {} {:?}", player.map().name, player.entity().id, player.entity().name)
        }
        (
            ReplicaEvent::StatusChanged,
            ConnectionStatus::Reconnecting(close) | ConnectionStatus::Closed(close),
        ) => {
            format!("disconnected: {:?}", close.to_string())
        }
        (ReplicaEvent::Corrected { predicted, corrected, error_cm }, _) => {
            format!("correction of {error_cm} cm")
                + &format_detail("predicted", &format!("{predicted:?}"))
                + &format_detail("server", &format!("{corrected:?}"))
        }
        (ReplicaEvent::Resynced(diffs), _) if diffs.is_empty() => {
            "desync that was resolved before the snapshot arrived".into()
        }
        (ReplicaEvent::Resynced(diffs), _) => {
            let entries = diffs.iter().map(|diff| {
                let [summary, client, server] = diff.format_lines();
                format!("desync: {summary}")
                    + &format_detail("client", &client)
                    + &format_detail("server", &server)
            });
            entries.collect::<Vec<_>>().join(&format!("\n{:13}", ""))
        }
        _ => return None,
    })
}
