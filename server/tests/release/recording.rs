//! The release's browser recording, replayed by the current binary.

use crate::harness::{get_fixture_path, read_fixture, run_command};
use crate::support::throng_command;

#[tokio::test]
async fn the_recording_replays_to_the_same_events_and_state_hash() {
    let output = run_command(throng_command().arg("replay").arg(get_fixture_path("throng.recording")), "")
        .await
        .unwrap();
    let mut lines = output.lines();
    for expected in read_fixture("replay.txt").lines() {
        assert!(lines.any(|line| line == expected), "{expected:?} is missing or out of order in:\n{output}");
    }
}
