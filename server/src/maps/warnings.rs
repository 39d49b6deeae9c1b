//! Collects the warnings of one map: everything in its files that is ignored or guessed.

use std::fmt::Display;

use rustc_hash::FxHashMap;

use super::limits::MAX_WARNINGS;

/// The number of characters of a property value that a warning quotes.
const MAX_QUOTED_CHARS: usize = 80;

struct Warning {
    /// The layer and the object or cell of the first occurrence. Empty for the map itself.
    location: String,
    message: String,
    occurrence_count: usize,
}

#[derive(Default)]
pub struct Warnings {
    entries: Vec<Warning>,
    /// Indices in `entries`, keyed by the messages passed to [`Warnings::add_grouped`].
    group_indices: FxHashMap<String, usize>,
    omitted_count: usize,
}

impl Warnings {
    /// Adds a warning on a line of its own, or only counts it if there are [`MAX_WARNINGS`] such lines.
    pub fn add(&mut self, location: &str, message: impl Display) {
        if self.entries.len() - self.group_indices.len() < MAX_WARNINGS {
            self.push_entry(location, message.to_string());
        } else {
            self.omitted_count += 1;
        }
    }

    /// Adds a warning that shares one line with all others that have the same `message`. It is never omitted, so
    /// `message` must not contain text from the map.
    pub fn add_grouped(&mut self, location: &str, message: impl Display) {
        let message = message.to_string();
        if let Some(&index) = self.group_indices.get(&message) {
            self.entries[index].occurrence_count += 1;
        } else {
            self.group_indices.insert(message.clone(), self.entries.len());
            self.push_entry(location, message);
        }
    }

    fn push_entry(&mut self, location: &str, message: String) {
        self.entries.push(Warning { location: location.to_owned(), message, occurrence_count: 1 });
    }

    /// Formats each warning as one line that starts with `file`.
    pub fn format_lines(&self, file: &str) -> Vec<String> {
        let mut lines = Vec::new();
        for Warning { location, message, occurrence_count } in &self.entries {
            let mut line = join_locations(file, location);
            if *occurrence_count > 1 {
                line += &format!(" (and {} more)", occurrence_count - 1);
            }
            lines.push(format!("{line}: {message}").replace(char::is_control, " "));
        }
        if self.omitted_count > 0 {
            lines.push(format!("{file}: {} more warnings are not shown", self.omitted_count));
        }
        lines
    }
}

/// Appends `inner` to the location `outer`. Either may be empty.
pub fn join_locations(outer: &str, inner: &str) -> String {
    let separator = if outer.is_empty() || inner.is_empty() { "" } else { ": " };
    [outer, separator, inner].concat()
}

/// Quotes `value` for a warning, truncated to [`MAX_QUOTED_CHARS`].
pub fn quote_value(value: &str) -> String {
    match value.char_indices().nth(MAX_QUOTED_CHARS) {
        Some((end, _)) => format!("{:?}…", &value[..end]),
        None => format!("{value:?}"),
    }
}
