//! Reports of the differences between the client's view and the server's snapshot after a failed digest.

use throng_share::Point;
use throng_share::replica::{EntityDiff, LocalMs};

use super::follow_target::Subject;
use super::message_log::{LogEntry, LogEntryKind, MessageLog, format_timestamp};
use crate::platform::dom;

const MAX_REPORT_COUNT: usize = 20;
const MARKER_DURATION_MS: i64 = 6000;

/// The destinations of one entity's walk. They are equal if only one side has the entity.
pub struct DesyncMarker {
    pub client_destination: Point,
    pub server_destination: Point,
}

#[derive(Default)]
pub struct DesyncReports {
    /// The markers of the latest desync.
    markers: Vec<DesyncMarker>,
    markers_expire_at: LocalMs,
}

impl DesyncReports {
    /// Adds a report, an entry in `log` and a marker for each of the first [`MAX_REPORT_COUNT`] `diffs`.
    pub fn add_reports(&mut self, now: LocalMs, diffs: &[EntityDiff], log: &mut MessageLog) {
        self.markers.clear();
        self.markers_expire_at = now + MARKER_DURATION_MS;
        let mut add_log_entry = |text, subjects| {
            log.add_entry_even_if_paused(LogEntry {
                time: now,
                kind: LogEntryKind::Diagnostic,
                byte_count: 0,
                text,
                is_about_local_player: false,
                subjects,
            });
        };
        if diffs.is_empty() {
            add_log_entry("Desync that was over before the snapshot came".into(), [Subject::All; 2]);
        }
        for diff in diffs.iter().take(MAX_REPORT_COUNT) {
            let [summary, client_text, server_text] = diff.format_lines();
            let cells = [&*format_timestamp(now), &summary, &client_text, &server_text];
            dom::append_row("debug-desyncs", "desync-template", &cells);
            let versions = [diff.client.as_ref(), diff.server.as_ref()];
            let subjects = versions.map(|entity| entity.map_or_default(Subject::from_entity));
            add_log_entry(format!("Desync {summary}"), subjects);
            let [client, server] = versions.map(|entity| entity.map(|entity| entity.walk.destination()));
            if let Some((client_destination, server_destination)) = client.or(server).zip(server.or(client)) {
                self.markers.push(DesyncMarker { client_destination, server_destination });
            }
        }
        dom::remove_oldest_children("debug-desyncs", MAX_REPORT_COUNT);
    }

    pub fn dismiss_reports(&mut self) {
        self.markers.clear();
        dom::set_text("debug-desyncs", "");
    }

    /// Returns an empty slice once the markers have expired.
    pub fn get_markers(&self, now: LocalMs) -> &[DesyncMarker] {
        if now < self.markers_expire_at { &self.markers } else { &[] }
    }
}
