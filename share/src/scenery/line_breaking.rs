//! Breaks the text of a text object into lines. A canvas measures text, but cannot wrap it.

/// Chinese and Japanese punctuation that must not start a line.
const CLOSING_PUNCTUATION: [char; 12] =
    ['、', '。', '，', '．', '：', '；', '！', '？', '）', '」', '』', '》'];
/// Chinese and Japanese punctuation that must not end a line.
const OPENING_PUNCTUATION: [char; 4] = ['（', '「', '『', '《'];

/// Why a line ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LineEnd {
    /// At a `\n`, or at the end of the text.
    Paragraph,
    /// The next word does not fit.
    BetweenWords,
    /// The word is wider than a line.
    WithinWord,
}

/// Returns the lines of `text`. Each has at least one character, or is an empty paragraph. `is_too_wide` tells
/// whether a candidate line must wrap. The spaces at which a line wraps are dropped.
pub fn break_lines<'a>(text: &'a str, is_too_wide: &dyn Fn(&str) -> bool) -> Vec<(&'a str, LineEnd)> {
    let mut lines = Vec::new();
    for mut remaining in text.split('\n') {
        loop {
            let mut end = LineEnd::BetweenWords;
            let mut length = find_longest_prefix(remaining, is_word_boundary, is_too_wide);
            if length == 0 {
                end = LineEnd::WithinWord;
                let first_length = remaining.chars().next().map_or(0, char::len_utf8);
                length = find_longest_prefix(remaining, |_, next| next != ' ', is_too_wide).max(first_length);
            }
            let (line, rest) = remaining.split_at(length);
            lines.push((line.trim_end(), if rest.is_empty() { LineEnd::Paragraph } else { end }));
            remaining = rest.trim_start();
            if remaining.is_empty() {
                break;
            }
        }
    }
    lines
}

/// Returns the length in bytes of the longest prefix of `text` that fits a line, and that is all of `text` or ends
/// between two characters that `is_boundary` accepts. Returns 0 if there is none.
fn find_longest_prefix(
    text: &str,
    is_boundary: fn(char, char) -> bool,
    is_too_wide: &dyn Fn(&str) -> bool,
) -> usize {
    let mut length = 0;
    let mut previous = None;
    for (index, next) in text.char_indices() {
        if previous.is_some_and(|previous| is_boundary(previous, next)) {
            if is_too_wide(text[..index].trim_end()) {
                return length;
            }
            length = index;
        }
        previous = Some(next);
    }
    if is_too_wide(text.trim_end()) { length } else { text.len() }
}

fn is_word_boundary(previous: char, next: char) -> bool {
    // Ideographs, kana and full-width forms are written without spaces.
    let is_unspaced = |character| matches!(character, '\u{2e80}'..='\u{9fff}' | '\u{f900}'..='\u{faff}' | '\u{ff00}'..='\u{ff9f}' | '\u{20000}'..='\u{3ffff}');
    let allows_break =
        matches!(previous, ' ' | '-' | '\u{200b}') || is_unspaced(previous) || is_unspaced(next);
    allows_break
        && next != ' '
        && !CLOSING_PUNCTUATION.contains(&next)
        && !OPENING_PUNCTUATION.contains(&previous)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Joins the lines with `|`. Every character is one unit wide, except the combining acute accent.
    fn wrap_text(text: &str, width: usize) -> String {
        let lines = break_lines(text, &|line| {
            line.chars().filter(|&character| character != '\u{301}').count() > width
        });
        Vec::from_iter(lines.into_iter().map(|(line, _)| line)).join("|")
    }

    #[test]
    fn lines_wrap_after_spaces_and_hyphens() {
        assert_eq!(wrap_text("one two   three", 7), "one two|three");
        assert_eq!(wrap_text("check-in desk", 7), "check-|in desk");
    }

    #[test]
    fn line_breaks_empty_lines_and_indentation_are_kept() {
        assert_eq!(wrap_text("a\n\n  b\n", 7), "a||  b|");
        assert_eq!(wrap_text("", 7), "");
    }

    #[test]
    fn a_long_word_breaks_between_characters_but_not_before_a_combining_mark() {
        assert_eq!(wrap_text("a abcdefgh b", 3), "a|abc|def|gh|b");
        assert_eq!(wrap_text("abe\u{301}cd", 3), "abe\u{301}|cd");
        assert_eq!(wrap_text("ab c", 0), "a|b|c");
    }

    #[test]
    fn chinese_wraps_between_characters_and_keeps_punctuation_attached() {
        assert_eq!(wrap_text("欢迎来到会议室", 3), "欢迎来|到会议|室");
        assert_eq!(wrap_text("欢迎你。请进", 3), "欢迎|你。请|进");
        assert_eq!(wrap_text("欢迎「你」", 3), "欢迎|「你」");
        assert_eq!(wrap_text("欢迎Ada", 4), "欢迎|Ada");
    }

    #[test]
    fn each_line_reports_why_it_ends() {
        let ends =
            Vec::from_iter(break_lines("a bcde\nf", &|line| line.len() > 3).into_iter().map(|(_, end)| end));
        assert_eq!(
            ends,
            [LineEnd::BetweenWords, LineEnd::WithinWord, LineEnd::Paragraph, LineEnd::Paragraph]
        );
    }
}
