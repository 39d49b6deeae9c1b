//! Tiled's text objects.

use serde::{Deserialize, Serialize};

use super::bounds::Bounds;

/// Text in a box. The default style is Tiled's.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TextObject {
    /// Plain text. `\n` starts a new line.
    pub text: String,
    /// The top left corner of the box, which is also the centre of its rotation.
    pub position_px: [f32; 2],
    /// The size of the box, which aligns, wraps and clips the text.
    pub size_px: [f32; 2],
    /// The clockwise rotation around `position_px`.
    pub rotation_radians: f32,
    /// The name of one font family, as Tiled stores it. In the files that clients download, a CSS `font-family`.
    pub font_family: String,
    /// The font's em size.
    pub font_size_px: f32,
    /// Red, green, blue and alpha. The alpha is multiplied by the layer's opacity.
    pub colour: [u8; 4],
    /// Whether the font is bold.
    pub is_bold: bool,
    /// Whether the font is italic.
    pub is_italic: bool,
    /// Whether a line is drawn under the text.
    pub is_underlined: bool,
    /// Whether a line is drawn through the text.
    pub is_struck_out: bool,
    /// Whether lines wrap at the width of the box.
    pub is_wrapped: bool,
    /// The position of each line within the width of the box.
    pub horizontal_alignment: TextAlignment,
    /// The position of the lines within the height of the box.
    pub vertical_alignment: TextAlignment,
}

impl TextObject {
    /// Returns a rectangle that contains the box.
    pub fn compute_bounds(&self) -> Bounds {
        let TextObject { position_px: [x, y], size_px: [width, height], .. } = *self;
        if self.rotation_radians == 0.0 {
            Bounds { centre_px: [x + width / 2.0, y + height / 2.0], size_px: self.size_px }
        } else {
            Bounds { centre_px: self.position_px, size_px: [2.0 * (width + height); 2] }
        }
    }
}

impl Default for TextObject {
    fn default() -> TextObject {
        TextObject {
            text: String::new(),
            position_px: [0.0; 2],
            size_px: [0.0; 2],
            rotation_radians: 0.0,
            font_family: "sans-serif".to_owned(),
            font_size_px: 16.0,
            colour: [0, 0, 0, 255],
            is_bold: false,
            is_italic: false,
            is_underlined: false,
            is_struck_out: false,
            is_wrapped: false,
            horizontal_alignment: TextAlignment::Start,
            vertical_alignment: TextAlignment::Start,
        }
    }
}

/// The position of text along one axis of its box.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum TextAlignment {
    /// Left or top.
    Start,
    /// The middle.
    Centre,
    /// Right or bottom.
    End,
    /// Wrapped lines fill the width of the box. The last line of a paragraph is aligned like `Start`.
    Justify,
}
