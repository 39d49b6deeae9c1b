//! Converts a text object to the scenery's model.

use throng_share::scenery::{TextAlignment, TextObject};
use tiled::{HorizontalAlignment, ObjectData, ObjectShape, VerticalAlignment};

use super::layer_settings::to_rgba;
use super::shape::Vec2;
use super::text_limits::limit_text;
use crate::maps::limits::{MAX_FONT_SIZE_PX, MAX_NAME_CHARS, MAX_TEXT_OBJECT_CHARS};
use crate::maps::warnings::Warnings;

/// Returns `None` unless `object` is a text object with some text. `origin_px` is the map's top left corner in the
/// file's coordinates.
pub fn build_text_object(
    object: &ObjectData,
    origin_px: Vec2,
    location: &str,
    warnings: &mut Warnings,
) -> Option<TextObject> {
    let ObjectShape::Text {
        font_family,
        pixel_size,
        wrap,
        color,
        bold,
        italic,
        underline,
        strikeout,
        kerning,
        halign,
        valign,
        text,
        width,
        height,
    } = &object.shape
    else {
        return None;
    };
    if text.trim().is_empty() {
        return None;
    }
    if !kerning {
        warnings.add_grouped(location, "kerning cannot be turned off");
    }
    if *pixel_size > MAX_FONT_SIZE_PX {
        warnings.add_grouped(location, format!("the font size is reduced to {MAX_FONT_SIZE_PX} pixels"));
    }
    let text = text.replace("\r\n", "\n").replace(['\r', '\u{2028}', '\u{2029}'], "\n");
    let [red, green, blue, alpha] = to_rgba(*color);
    Some(TextObject {
        text: limit_text(text, MAX_TEXT_OBJECT_CHARS, "its text", location, warnings),
        position_px: [
            (f64::from(object.x) - origin_px[0]) as f32,
            (f64::from(object.y) - origin_px[1]) as f32,
        ],
        size_px: [width.max(0.0), height.max(0.0)],
        rotation_radians: object.rotation.to_radians(),
        font_family: limit_text(font_family.clone(), MAX_NAME_CHARS, "its font family", location, warnings),
        font_size_px: MAX_FONT_SIZE_PX.min(*pixel_size) as f32,
        colour: [red, green, blue, (f32::from(alpha) * object.opacity.clamp(0.0, 1.0)).round() as u8],
        is_bold: *bold,
        is_italic: *italic,
        is_underlined: *underline,
        is_struck_out: *strikeout,
        is_wrapped: *wrap,
        horizontal_alignment: match halign {
            HorizontalAlignment::Left => TextAlignment::Start,
            HorizontalAlignment::Center => TextAlignment::Centre,
            HorizontalAlignment::Right => TextAlignment::End,
            HorizontalAlignment::Justify => TextAlignment::Justify,
        },
        vertical_alignment: match valign {
            VerticalAlignment::Top => TextAlignment::Start,
            VerticalAlignment::Center => TextAlignment::Centre,
            VerticalAlignment::Bottom => TextAlignment::End,
        },
    })
}
