//! Sanitizes and truncates the text from a map that players see.

use crate::maps::limits::MAX_NAME_CHARS;
use crate::maps::warnings::Warnings;
use crate::text::clean_chat;

/// Returns `name` as one line of at most [`MAX_NAME_CHARS`].
pub fn clean_zone_name(name: &str) -> String {
    let mut name = clean_chat(name);
    truncate_text(&mut name, MAX_NAME_CHARS);
    name
}

/// Truncates `text` to `max_chars`, with a warning whose subject is `description`.
pub fn limit_text(
    mut text: String,
    max_chars: usize,
    description: &str,
    location: &str,
    warnings: &mut Warnings,
) -> String {
    if truncate_text(&mut text, max_chars) {
        warnings.add(location, format!("{description} is truncated to {max_chars} characters"));
    }
    text
}

/// Returns whether `text` had more than `max_chars`. If so, its last character is now an ellipsis.
fn truncate_text(text: &mut String, max_chars: usize) -> bool {
    let mut offsets = text.char_indices().skip(max_chars - 1).map(|(offset, _)| offset);
    let Some((end, _)) = offsets.next().zip(offsets.next()) else { return false };
    text.replace_range(end.., "…");
    true
}
