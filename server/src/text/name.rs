//! Validates a name by Unicode's rules: UAX 29 for its length, UAX 31 for joiners and UTS 39 for marks.

use throng_share::protocol::MAX_FIELD_CHARS;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::canonical_combining_class;
use unicode_properties::{GeneralCategory, GeneralCategoryGroup, UnicodeEmoji, UnicodeGeneralCategory};
use unicode_segmentation::UnicodeSegmentation;

use super::name_key::NameKey;
use super::properties::{is_default_ignorable, is_extended_pictographic, is_joining, is_variation_selector};
use super::sanitize::{clean_chat, collapse_whitespace};

const MAX_GRAPHEMES: usize = 40;
/// Needed because a grapheme's size is unbounded. It also applies to the `NameKey`, which expands ligatures.
const MAX_CODE_POINTS: usize = 160;
const MAX_STACKED_MARKS: usize = 4;
const VIRAMA_COMBINING_CLASS: u8 = 9;

const ZERO_WIDTH_NON_JOINER: char = '\u{200C}';
const ZERO_WIDTH_JOINER: char = '\u{200D}';
const MONGOLIAN_VOWEL_SEPARATOR: char = '\u{180E}';
const ENCLOSING_KEYCAP: char = '\u{20E3}';
/// A symbol by category, but rendered as a space.
const BRAILLE_BLANK: char = '\u{2800}';
/// With tag characters after it, this is a flag such as Scotland's.
const BLACK_FLAG: char = '\u{1F3F4}';

/// Why a name is invalid. The text is shown to the player after "That name cannot be used: ".
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum NameError {
    #[error("it is empty")]
    Empty,
    #[error("it is longer than {MAX_GRAPHEMES} characters")]
    TooManyGraphemes,
    #[error("it has more than {MAX_CODE_POINTS} Unicode code points")]
    TooManyCodePoints,
    #[error("it contains the unprintable character U+{:04X}", *.0 as u32)]
    Unprintable(char),
    #[error("it stacks more than {MAX_STACKED_MARKS} accents, or has one without a letter")]
    MisplacedMark,
}

/// Returns the display form of `input`: NFC, with single spaces, and without default-ignorable characters that
/// do not affect its spelling.
pub fn clean_name(input: &str) -> Result<String, NameError> {
    let name: String = collapse_whitespace(&strip_ignorables(input)).nfc().collect();
    if name.is_empty() {
        return Err(NameError::Empty);
    } else if name.graphemes(true).count() > MAX_GRAPHEMES {
        return Err(NameError::TooManyGraphemes);
    } else if name.chars().count().max(NameKey::from_untrusted(&name).0.chars().count()) > MAX_CODE_POINTS {
        return Err(NameError::TooManyCodePoints);
    }
    check_printable(&name)?;
    Ok(name)
}

/// Returns the longest valid prefix of `name`, for names that the player cannot correct, such as a JWT claim.
pub fn shorten_name(name: &str) -> Option<String> {
    let name = clean_chat(&name.chars().take(MAX_FIELD_CHARS).collect::<String>());
    let graphemes: Vec<_> = name.graphemes(true).collect();
    let count = graphemes.len();
    let mut lengths = std::iter::once(count).chain((1..=MAX_GRAPHEMES.min(count)).rev());
    lengths.find_map(|length| clean_name(&graphemes[..length].concat()).ok())
}

fn strip_ignorables(input: &str) -> String {
    let mut stripped = String::new();
    // The latest character that is neither a mark nor ignorable.
    let mut base = ' ';
    let mut characters = input.chars().peekable();
    while let Some(character) = characters.next() {
        let previous = stripped.chars().next_back().unwrap_or(' ');
        let next = characters.peek().copied().unwrap_or(' ');
        if !is_default_ignorable(character) {
            stripped.push(character);
            if character.general_category_group() != GeneralCategoryGroup::Mark {
                base = character;
            }
        } else if is_part_of_spelling(character, base, previous, next) {
            stripped.push(character);
        }
    }
    stripped
}

fn is_part_of_spelling(ignorable: char, base: char, previous: char, next: char) -> bool {
    let is_virama = |character| canonical_combining_class(character) == VIRAMA_COMBINING_CLASS;
    match ignorable {
        ZERO_WIDTH_NON_JOINER | ZERO_WIDTH_JOINER
            if matches!(previous, ZERO_WIDTH_NON_JOINER | ZERO_WIDTH_JOINER) =>
        {
            false
        }
        ZERO_WIDTH_JOINER if base.is_emoji_char() && !base.is_ascii() => is_extended_pictographic(next),
        ZERO_WIDTH_NON_JOINER | ZERO_WIDTH_JOINER => {
            is_virama(previous) || is_virama(next) || is_joining(base)
        }
        MONGOLIAN_VOWEL_SEPARATOR => is_joining(base),
        '\u{E0020}'..='\u{E007F}' => base == BLACK_FLAG,
        _ => {
            is_variation_selector(ignorable)
                && previous == base
                && !base.is_whitespace()
                && (!base.is_ascii() || next == ENCLOSING_KEYCAP)
        }
    }
}

fn check_printable(name: &str) -> Result<(), NameError> {
    let mut stacked_marks = 0;
    let mut has_base = false;
    for character in name.chars().filter(|&character| !is_default_ignorable(character)) {
        let category = character.general_category();
        let is_unprintable =
            character.general_category_group() == GeneralCategoryGroup::Other || character == BRAILLE_BLANK;
        // `Extended_Pictographic` includes unassigned code points that are reserved for future emoji.
        if is_unprintable && !is_extended_pictographic(character) {
            return Err(NameError::Unprintable(character));
        }
        if matches!(category, GeneralCategory::NonspacingMark | GeneralCategory::EnclosingMark) {
            stacked_marks += 1;
            if !has_base || stacked_marks > MAX_STACKED_MARKS {
                return Err(NameError::MisplacedMark);
            }
        } else {
            stacked_marks = 0;
            has_base = true;
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn valid_names_are_unchanged() {
        for name in [
            "Ada",
            "李雷",
            "علی\u{200C}رضا",
            "हिन्दी",
            "ශ්\u{200D}රී",
            "അര്\u{200D}ജുന്\u{200D}",
            "दर्\u{200D}या",
            "র\u{200D}্যাব",
            "ကျော်စွာ",
            "ᠨᠠᠷ\u{180E}ᠠ",
            "葛\u{E0100}城",
            "辻\u{FE00}",
            "1\u{FE0F}\u{20E3}",
            "🇳🇿",
            "🏴\u{E0067}\u{E0062}\u{E0073}\u{E0063}\u{E0074}\u{E007F}",
            "🏳\u{FE0F}\u{200D}🌈",
            "👩🏽\u{200D}🚀",
            "❤\u{FE0F}",
            "<b>O'Neil</b>",
            "María de los Ángeles Fernández Rodríguez",
        ] {
            assert_eq!(clean_name(name).as_deref(), Ok(name));
        }
    }

    #[test]
    fn ignorable_characters_that_do_not_affect_spelling_are_stripped() {
        for input in [
            "A\u{200B}da",
            "Ada\u{200D}",
            "\u{200E}Ada\u{200F}",
            "\u{202A}Ada\u{202C}",
            "\u{202E}Ada",
            "\u{FEFF}A\u{AD}da \u{2069}",
            "Ada\u{FE0F}",
            "Ada\u{E0067}",
        ] {
            assert_eq!(clean_name(input).as_deref(), Ok("Ada"), "{input:?}");
        }
    }

    #[test]
    fn length_is_counted_in_graphemes() {
        for grapheme in ["a", "e\u{301}", "🇳🇿", "👩🏽\u{200D}🚀", "न्दी"] {
            assert!(clean_name(&grapheme.repeat(40)).is_ok(), "{grapheme}");
            assert_eq!(clean_name(&grapheme.repeat(41)), Err(NameError::TooManyGraphemes), "{grapheme}");
        }
    }

    #[test]
    fn invalid_name_is_rejected_with_its_cause() {
        for (input, expected) in [
            (" \t", NameError::Empty),
            ("\u{3164}\u{200B}", NameError::Empty),
            ("\u{3000}\u{FE0F}", NameError::Empty),
            ("Ada\u{1b}[2J", NameError::Unprintable('\u{1b}')),
            ("A\0", NameError::Unprintable('\0')),
            ("\u{2800}", NameError::Unprintable('\u{2800}')),
            ("\u{301}a", NameError::MisplacedMark),
            ("x\u{301}\u{302}\u{303}\u{304}\u{306}", NameError::MisplacedMark),
            (&"\u{FDFA}".repeat(40), NameError::TooManyCodePoints),
        ] {
            assert_eq!(clean_name(input), Err(expected), "{input:?}");
        }
    }

    #[test]
    fn long_name_is_truncated_at_a_grapheme_boundary() {
        assert_eq!(shorten_name(&"🇳🇿".repeat(500)), Some("🇳🇿".repeat(40)));
        assert_eq!(shorten_name("Ada\nLovelace").as_deref(), Some("Ada Lovelace"));
        assert_eq!(shorten_name(" \u{200B}"), None);
    }
}
