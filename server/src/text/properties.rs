//! The Unicode character properties that names need and that the Unicode crates in use do not provide.
//!
//! ICU4X has them all, but adds 19 crates to every build. A test compares each character with it.

use unicode_joining_type::{JoiningType, get_joining_type};
use unicode_properties::emoji::is_regional_indicator;
use unicode_properties::{GeneralCategory, UnicodeEmoji, UnicodeGeneralCategory};

/// `Default_Ignorable_Code_Point`.
pub fn is_default_ignorable(character: char) -> bool {
    matches!(
        u32::from(character),
        0xAD | 0x34F
            | 0x61C
            | 0x115F..=0x1160
            | 0x17B4..=0x17B5
            | 0x180B..=0x180F
            | 0x200B..=0x200F
            | 0x202A..=0x202E
            | 0x2060..=0x206F
            | 0x3164
            | 0xFE00..=0xFE0F
            | 0xFEFF
            | 0xFFA0
            | 0xFFF0..=0xFFF8
            | 0x1BCA0..=0x1BCA3
            | 0x1D173..=0x1D17A
            | 0xE0000..=0xE0FFF
    )
}

/// `Variation_Selector`.
pub fn is_variation_selector(character: char) -> bool {
    matches!(u32::from(character), 0x180B..=0x180D | 0x180F | 0xFE00..=0xFE0F | 0xE0100..=0xE01EF)
}

/// `Extended_Pictographic`: emoji other than digits, regional indicators and skin tones, and the code points
/// reserved for future emoji.
pub fn is_extended_pictographic(character: char) -> bool {
    match u32::from(character) {
        0..=0x7F | 0x1F3FB..=0x1F3FF => false,
        0x1F000..=0x1FAFF | 0x1FC00..=0x1FFFD
            if character.general_category() == GeneralCategory::Unassigned =>
        {
            true
        }
        _ => character.is_emoji_char() && !is_regional_indicator(character),
    }
}

/// Whether `Joining_Type` is anything but `Non_Joining`. Not meaningful for combining marks.
pub fn is_joining(character: char) -> bool {
    // The crate's table is from Unicode 16, which predates these Arabic letters.
    matches!(u32::from(character), 0x88F | 0x10EC6..=0x10EC7 | 0x10ED9..=0x10EEE)
        || get_joining_type(character) != JoiningType::NonJoining
}

#[cfg(test)]
mod tests {
    use icu_properties::props::{self, BinaryProperty, EnumeratedProperty};
    use unicode_properties::GeneralCategoryGroup;

    use super::*;

    fn assert_same_characters(actual: impl Fn(char) -> bool, expected: impl Fn(char) -> bool) {
        let mismatches =
            (char::MIN..=char::MAX).filter(|&character| actual(character) != expected(character));
        let code_points: Vec<_> = mismatches.map(u32::from).collect();
        assert!(code_points.is_empty(), "these code points differ: {code_points:X?}");
    }

    #[test]
    fn default_ignorables_match_icu() {
        assert_same_characters(is_default_ignorable, props::DefaultIgnorableCodePoint::for_char);
    }

    #[test]
    fn variation_selectors_match_icu() {
        assert_same_characters(is_variation_selector, props::VariationSelector::for_char);
    }

    #[test]
    fn extended_pictographs_match_icu() {
        assert_same_characters(is_extended_pictographic, props::ExtendedPictographic::for_char);
    }

    #[test]
    fn joining_characters_match_icu() {
        let is_base = |character: char| character.general_category_group() != GeneralCategoryGroup::Mark;
        assert_same_characters(
            |character| is_base(character) && is_joining(character),
            |character| {
                is_base(character)
                    && props::JoiningType::for_char(character) != props::JoiningType::NonJoining
            },
        );
    }
}
