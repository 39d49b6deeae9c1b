//! The message log and its filter.
//!
//! An entry's text is the `Debug` output of its message, so a new message type needs no code here, and secrets are
//! redacted by their `Debug` implementations.

use std::collections::VecDeque;

use throng_share::fixed_point::FixedPoint;
use throng_share::protocol::{Hello, PROTOCOL_VERSION};
use throng_share::replica::LocalMs;

use super::follow_target::Subject;
use crate::platform::dom;

const ENTRY_CAPACITY: usize = 5000;
const MAX_RENDERED_ENTRIES: usize = 100;
const MAX_ENTRY_BYTES: usize = 600;
/// The prefix of a digest's entry, until [`MessageLog::mark_digest_failed`] replaces it.
pub const DIGEST_PASSED: &str = "Digest passed";

#[derive(Clone, Copy)]
pub enum LogEntryKind {
    Sent,
    Received,
    /// A digest that did not match the view.
    FailedDigest,
    /// A notification that the Drop switch discarded.
    Dropped,
    /// A correction or a desync.
    Diagnostic,
}

impl LogEntryKind {
    fn to_css_class(self) -> &'static str {
        match self {
            LogEntryKind::Sent => "sent",
            LogEntryKind::Received => "received",
            LogEntryKind::FailedDigest => "failed",
            LogEntryKind::Dropped => "dropped",
            LogEntryKind::Diagnostic => "diagnostic",
        }
    }
}

pub struct LogEntry {
    pub time: LocalMs,
    pub kind: LogEntryKind,
    /// The encoded size of the message, or 0 for a diagnostic.
    pub byte_count: usize,
    pub text: String,
    /// Whether it concerns the local player's session or walk.
    pub is_about_local_player: bool,
    /// The entities that it concerns, resolved when it was logged.
    pub subjects: [Subject; 2],
}

impl LogEntry {
    /// The match ignores ASCII case. An id matches only in full: `#1` does not match `#12`.
    fn contains_term(&self, term: &str) -> bool {
        let text = self.text.as_bytes();
        (term.len()..=text.len()).any(|end| {
            text[end - term.len()..end].eq_ignore_ascii_case(term.as_bytes())
                && !(term.starts_with('#') && text.get(end).is_some_and(u8::is_ascii_digit))
        })
    }
}

/// Formats `time` as seconds since the page was loaded, like `throng replay`.
pub fn format_timestamp(time: LocalMs) -> String {
    FixedPoint::from_thousandths(time).to_string()
}

#[derive(Clone, Copy, PartialEq)]
struct SubjectFilter {
    subject: Subject,
    is_local_player: bool,
}

#[derive(PartialEq)]
struct LogFilter {
    /// Separated by spaces. A term with a leading `-` excludes entries.
    terms: String,
    /// Present if "Only followed" is checked.
    followed: Option<SubjectFilter>,
}

impl LogFilter {
    /// An entry must contain no excluding term, and at least one of the other terms if there are any.
    fn accepts_entry(&self, entry: &LogEntry) -> bool {
        let mut has_included_term = None;
        for term in self.terms.split(' ').filter(|term| !matches!(*term, "" | "-")) {
            match term.strip_prefix('-') {
                Some(excluded) if entry.contains_term(excluded) => return false,
                Some(_) => {}
                None => has_included_term = has_included_term.max(Some(entry.contains_term(term))),
            }
        }
        has_included_term != Some(false)
            && self.followed.is_none_or(|SubjectFilter { subject, is_local_player }| {
                is_local_player && entry.is_about_local_player
                    || entry.subjects[0] == Subject::All
                    || subject != Subject::Unknown && entry.subjects.contains(&subject)
            })
    }
}

#[derive(Default)]
pub struct MessageLog {
    entries: VecDeque<LogEntry>,
    /// The number of newest entries that [`MessageLog::render_entries`] has not processed.
    unrendered_count: usize,
    /// `None` until the first [`MessageLog::apply_controls`], which therefore clears the rendered rows.
    filter: Option<LogFilter>,
    is_paused: bool,
    /// Whether the Drop switch is on.
    is_drop_armed: bool,
}

impl MessageLog {
    /// Logs a received notification. Returns false if the Drop switch discards it, so the replica must not get it.
    pub fn add_received(&mut self, mut entry: LogEntry, is_droppable: bool) -> bool {
        if !(self.is_drop_armed && is_droppable && self.passes_filter(&entry)) {
            self.add_entry(entry);
            return true;
        }
        self.is_drop_armed = false;
        dom::get_input("debug-drop").set_checked(false);
        entry.kind = LogEntryKind::Dropped;
        self.add_entry_even_if_paused(entry);
        false
    }

    /// Logs `frame` if it is the `Hello`, the only frame that contains neither a request nor a notification.
    pub fn add_if_hello(&mut self, time: LocalMs, kind: LogEntryKind, frame: &[u8]) {
        if frame == Hello::encode_frame() {
            self.add_entry(LogEntry {
                time,
                kind,
                byte_count: frame.len(),
                text: format!("Hello version: {PROTOCOL_VERSION}"),
                is_about_local_player: true,
                subjects: Default::default(),
            });
        }
    }

    /// Marks the entry of the most recent digest. While paused, that digest has no entry.
    pub fn mark_digest_failed(&mut self) {
        if !self.is_paused
            && let Some(entry) = self.entries.iter_mut().rfind(|entry| entry.text.starts_with(DIGEST_PASSED))
        {
            entry.kind = LogEntryKind::FailedDigest;
            entry.text = String::from("Digest failed") + &entry.text[DIGEST_PASSED.len()..];
        }
    }

    pub fn iter_subjects_mut(&mut self) -> impl Iterator<Item = &mut Subject> {
        self.entries.iter_mut().flat_map(|entry| &mut entry.subjects)
    }

    pub fn add_entry(&mut self, entry: LogEntry) {
        if !self.is_paused {
            self.add_entry_even_if_paused(entry);
        }
    }

    /// For a dropped notification or a desync, which must always be visible.
    pub fn add_entry_even_if_paused(&mut self, mut entry: LogEntry) {
        if entry.text.len() > MAX_ENTRY_BYTES {
            entry.text = format!("{}…", &entry.text[..entry.text.floor_char_boundary(MAX_ENTRY_BYTES)]);
        }
        if self.entries.len() == ENTRY_CAPACITY {
            self.entries.pop_front();
        }
        self.entries.push_back(entry);
        self.unrendered_count = self.unrendered_count.saturating_add(1);
    }

    /// Reads the log controls. If the filter has changed, clears the rows so that all entries are filtered again.
    /// `subject` is the followed subject, and `is_local_player` is whether that is the local player.
    pub fn apply_controls(&mut self, subject: Subject, is_local_player: bool) {
        let is_checked = |id| dom::get_input(id).checked();
        self.is_paused = is_checked("debug-pause");
        self.is_drop_armed = is_checked("debug-drop");
        let followed = is_checked("debug-only").then_some(SubjectFilter { subject, is_local_player });
        let filter = Some(LogFilter { terms: dom::get_input("debug-filter").value(), followed });
        if filter != self.filter {
            self.filter = filter;
            self.unrendered_count = ENTRY_CAPACITY;
            dom::set_text("debug-lines", "");
        }
    }

    /// Appends a row for each new entry that passes the filter. Does nothing while the log is collapsed.
    pub fn render_entries(&mut self) {
        if !dom::is_details_open("debug-log") {
            return;
        }
        let unrendered = self.entries.iter().rev().take(std::mem::take(&mut self.unrendered_count));
        let newest_first: Vec<_> =
            unrendered.filter(|entry| self.passes_filter(entry)).take(MAX_RENDERED_ENTRIES).collect();
        for entry in newest_first.into_iter().rev() {
            let (message_name, fields) = entry.text.split_once(' ').unwrap_or((&entry.text, ""));
            let fields = fields.strip_circumfix("{ ", " }").unwrap_or(fields);
            let size = if entry.byte_count > 0 { format!("{} B", entry.byte_count) } else { String::new() };
            let cells = [&*format_timestamp(entry.time), message_name, fields, &size];
            let row = dom::append_row("debug-lines", "message-template", &cells);
            row.set_class_name(entry.kind.to_css_class());
        }
        dom::remove_oldest_children("debug-lines", MAX_RENDERED_ENTRIES);
    }

    fn passes_filter(&self, entry: &LogEntry) -> bool {
        self.filter.as_ref().is_none_or(|filter| filter.accepts_entry(entry))
    }
}
