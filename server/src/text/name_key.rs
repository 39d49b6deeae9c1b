//! Name comparison: case-insensitive keys, and detection of confusable names (UTS 39).

use caseless::Caseless;
use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;
use unicode_security::skeleton;

use super::properties::is_default_ignorable;
use super::sanitize::collapse_whitespace;

/// Longer than the key of any valid name with a number suffix.
const MAX_UNTRUSTED_KEY_CHARS: usize = 192;

/// Equal for names that differ only in case, spacing, Unicode form or invisible characters.
///
/// Keys are stored in the database, so a change to the algorithm requires a migration.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct NameKey(pub String);

impl NameKey {
    pub fn from_name(name: &str) -> NameKey {
        NameKey(collapse_whitespace(&fold_case(name).collect::<String>()))
    }

    /// Bounds the work for text from a client, where one code point can expand to 18.
    pub fn from_untrusted(text: &str) -> NameKey {
        NameKey(collapse_whitespace(&fold_case(text).take(MAX_UNTRUSTED_KEY_CHARS).collect::<String>()))
    }
}

impl std::borrow::Borrow<str> for NameKey {
    fn borrow(&self) -> &str {
        &self.0
    }
}

fn fold_case(name: &str) -> impl Iterator<Item = char> {
    remove_ignorables(name).nfkd().default_case_fold().nfkc()
}

fn remove_ignorables(name: &str) -> impl Iterator<Item = char> {
    name.chars().filter(|&character| !is_default_ignorable(character))
}

/// A caseless form of the UTS 39 skeleton, which is equal for names that look alike.
///
/// Skeletons are stored in the database, so a change to the algorithm requires a migration.
pub fn to_skeleton(name: &str) -> String {
    let normalized: String = remove_ignorables(name).nfkc().collect();
    normalized.split_whitespace().map(to_word_skeleton).collect::<Vec<_>>().join(" ")
}

fn to_word_skeleton(word: &str) -> String {
    // Digits are unchanged, so that a name's numbered variants form one range of the database index.
    if word.bytes().all(|byte| byte.is_ascii_digit()) {
        return word.into();
    }
    // The skeleton precedes case folding: Greek capital beta is confusable with B, but small beta not with b.
    let folded: String = skeleton(word).default_case_fold().collect();
    // The prototype of `I` is `l`, so a caseless skeleton must also map `i` to `l`.
    skeleton(&folded).map(|character| if character == 'i' { 'l' } else { character }).collect()
}

/// Whether `name` and `other` are confusable. Names that differ only in ASCII, such as Ian and Lan, are not.
pub fn is_lookalike(name: &str, other: &str) -> bool {
    let get_non_ascii = |name| fold_case(name).filter(|character| !character.is_ascii());
    !get_non_ascii(name).eq(get_non_ascii(other)) && to_skeleton(name) == to_skeleton(other)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_are_equal_across_case_spacing_and_normalization_forms() {
        for (name, other) in [
            ("Zoë", "ZOE\u{308}"),
            ("Ａｄａ", "ada"),
            ("Straße", "STRASSE"),
            (" A  b", "a b"),
            ("❤\u{FE0F}", "❤"),
            ("葛\u{E0100}城", "葛城"),
            ("\u{200E}Ada", "Ada"),
        ] {
            assert_eq!(NameKey::from_name(name), NameKey::from_untrusted(other));
        }
        assert_ne!(NameKey::from_name("Zoë"), NameKey::from_name("Zoe"));
    }

    #[test]
    fn key_length_is_bounded_for_untrusted_text() {
        assert!(
            NameKey::from_untrusted(&"\u{FDFA}".repeat(256)).0.chars().count() <= MAX_UNTRUSTED_KEY_CHARS
        );
    }

    #[test]
    fn confusable_letters_of_another_script_make_a_lookalike() {
        for (name, other) in [
            ("Ada", "\u{410}da"),
            ("Ada", "\u{430}d\u{430}"),
            ("Ada", "\u{391}DA"),
            ("Bev", "\u{392}e\u{3BD}"),
            ("Max", "m\u{430}\u{445}"),
            ("Ian", "\u{406}an"),
            ("Alice", "A\u{4C0}ice"),
            ("Cop 2", "\u{421}\u{43E}\u{440} 2"),
            ("Аня", "Aня"),
            ("Agent007", "Agent\u{41E}\u{41E}7"),
        ] {
            assert!(is_lookalike(name, other), "{name} and {other}");
        }
        for (name, other) in [("Ian", "Lan"), ("Amie", "Arnie"), ("Zoë", "Zoe"), ("Ada", "Ада")] {
            assert!(!is_lookalike(name, other), "{name} and {other}");
        }
    }
}
