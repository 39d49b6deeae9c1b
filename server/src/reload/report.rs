//! The result of a successful reload. The field names are keys in the output of `throng admin reload --json`.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::map_set::MapSet;

const MAX_REPORTED_WARNINGS: usize = 200;

/// Its `Display` text is one line, without the warnings.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ReloadReport {
    /// The names of the maps whose content differs.
    pub changed: Vec<String>,
    pub added: Vec<String>,
    pub removed: Vec<String>,
    /// Those of all maps, whether or not they have changed.
    pub warnings: Vec<String>,
}

impl ReloadReport {
    pub fn from_difference(previous: &MapSet, current: &MapSet) -> ReloadReport {
        let changed = current.entries().iter().filter(|entry| {
            previous.find_entry(&entry.map.name).is_some_and(|other| other.fingerprint != entry.fingerprint)
        });
        ReloadReport {
            changed: changed.map(|entry| entry.map.name.clone()).collect(),
            added: current.iter_maps_not_in(previous).map(|map| map.name.clone()).collect(),
            removed: previous.iter_maps_not_in(current).map(|map| map.name.clone()).collect(),
            warnings: Vec::new(),
        }
    }

    /// Keeps the first [`MAX_REPORTED_WARNINGS`] of `warnings`, and counts the others.
    pub fn with_warnings(mut self, warnings: &[String]) -> ReloadReport {
        self.warnings =
            warnings.iter().take(MAX_REPORTED_WARNINGS).map(|text| to_single_line(text)).collect();
        if let omitted_count @ 1.. = warnings.len() - self.warnings.len() {
            self.warnings.push(format!("and {omitted_count} more, which `throng map check` lists"));
        }
        self
    }

    pub fn has_changes(&self) -> bool {
        !(self.changed.is_empty() && self.added.is_empty() && self.removed.is_empty())
    }
}

impl fmt::Display for ReloadReport {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        if !self.has_changes() {
            return formatter.write_str("No map has changed.");
        }
        formatter.write_str("Reloaded the maps.")?;
        for (label, names) in [("Changed", &self.changed), ("Added", &self.added), ("Removed", &self.removed)]
        {
            if !names.is_empty() {
                write!(formatter, " {label}: {}.", to_single_line(&names.join(", ")))?;
            }
        }
        Ok(())
    }
}

pub fn log_map_warnings(warnings: &[String]) {
    for warning in warnings {
        tracing::warn!("{}", to_single_line(warning));
    }
}

/// Names in map files may contain line breaks and terminal escape sequences.
fn to_single_line(text: &str) -> String {
    text.replace(char::is_control, " ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn warnings_are_limited_in_count_and_have_no_control_characters() {
        let warnings = vec!["layer \"a\n\u{1b}[2Jb\"".to_owned(); MAX_REPORTED_WARNINGS + 3];
        let report = ReloadReport::default().with_warnings(&warnings);
        assert_eq!(report.warnings[0], "layer \"a  [2Jb\"");
        assert_eq!(report.warnings[MAX_REPORTED_WARNINGS..], ["and 3 more, which `throng map check` lists"]);
    }
}
