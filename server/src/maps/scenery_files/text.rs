//! Prepares a text object for a browser's canvas, so that the client needs no code for it.

use throng_share::scenery::TextObject;

/// Pairs of a part of a font's name and the generic CSS family that replaces the font where it is not installed.
/// The first match applies.
const FALLBACK_FAMILIES: [(&str, &str); 8] = [
    ("mono", "monospace"),
    ("courier", "monospace"),
    ("consol", "monospace"),
    ("sans", "sans-serif"),
    ("serif", "serif"),
    ("times", "serif"),
    ("georgia", "serif"),
    ("garamond", "serif"),
];
/// Exceeds the width and the height of a character in common fonts.
const MAX_CHARACTER_SIZE_EM: f32 = 1.25;

/// Converts the font's name to CSS. An empty box, which would clip all of the text,
/// grows to contain it.
pub fn normalize_text(object: &mut TextObject) {
    object.font_family = to_css_font_family(&object.font_family);
    let column_count = object.text.lines().map(|line| line.chars().count()).max().unwrap_or(0);
    for (size_px, character_count) in
        object.size_px.iter_mut().zip([column_count, object.text.lines().count()])
    {
        if *size_px <= 0.0 {
            *size_px = character_count as f32 * object.font_size_px * MAX_CHARACTER_SIZE_EM;
        }
    }
}

/// Returns `name` as a quoted string, followed by a generic family. A generic name is not quoted.
fn to_css_font_family(name: &str) -> String {
    let key = name.trim().to_lowercase().replace(' ', "-");
    let fallback = FALLBACK_FAMILIES.iter().find(|(part, _)| key.contains(part));
    let generic_family = fallback.map_or("sans-serif", |(_, family)| family);
    if key.is_empty() || key == generic_family {
        return generic_family.to_owned();
    }
    if ["cursive", "fantasy", "system-ui"].contains(&key.as_str()) {
        return key;
    }
    let escaped_name = name.trim().replace(char::is_control, " ").replace('\\', "\\\\").replace('"', "\\\"");
    format!("\"{escaped_name}\", {generic_family}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_font_name_becomes_one_css_string_and_a_generic_family() {
        for (name, expected) in [
            ("", "sans-serif"),
            ("Sans Serif", "sans-serif"),
            ("Serif", "serif"),
            ("cursive", "cursive"),
            ("DejaVu Sans Mono", r#""DejaVu Sans Mono", monospace"#),
            ("Times New Roman", r#""Times New Roman", serif"#),
            ("a\\\", b\nc", r#""a\\\", b c", sans-serif"#),
        ] {
            assert_eq!(to_css_font_family(name), expected);
        }
    }

    #[test]
    fn an_empty_box_grows() {
        let mut object = TextObject { text: "a\nbcd\ne\nf".to_owned(), ..TextObject::default() };
        normalize_text(&mut object);
        assert_eq!(object.size_px, [60.0, 80.0]);
    }
}
