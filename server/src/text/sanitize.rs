//! Whitespace normalization, and the removal of control characters from chat.

/// Returns `text` as one line, without control characters (such as terminal escapes) or
/// bidirectional overrides.
pub fn clean_chat(text: &str) -> String {
    let is_control = |character| {
        matches!(character, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}') || character.is_control()
    };
    collapse_whitespace(&text.replace(is_control, " "))
}

/// Trims `text`, and replaces each run of whitespace with one space.
pub(super) fn collapse_whitespace(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn chat_becomes_one_line_without_control_characters() {
        assert_eq!(clean_chat(" one\r\ntwo\u{1b}[2J \u{202E}👩‍🚀 "), "one two [2J 👩‍🚀");
    }
}
