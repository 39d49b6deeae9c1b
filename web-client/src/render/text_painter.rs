//! Lays out and draws a text object.

use js_sys::Reflect;
use throng_share::scenery::{LineEnd, TextAlignment, TextObject, break_lines};
use wasm_bindgen::JsValue;

use super::canvas::Canvas;

/// Text is laid out at this font size and then scaled. So it wraps alike at every zoom, and a browser's minimum
/// font size does not apply. The lengths below are relative to it.
const FONT_SIZE: u32 = 100;
const LINE_HEIGHT: f64 = 117.0;
/// This and the next two are measured from the top of a line.
const BASELINE_Y: f64 = 92.0;
const UNDERLINE_Y: f64 = 99.0;
const STRIKEOUT_Y: f64 = 59.0;
const DECORATION_THICKNESS: f64 = 7.0;
/// The player's font may be wider than that of the map's author. The first scale at which the text fits its box is
/// used, or else the last.
const FIT_SCALES: [f64; 4] = [1.0, 0.9, 0.8, 1.0];

/// Changes the state of `canvas`, so the caller must save and restore it.
pub fn paint_text(canvas: &Canvas, object: &TextObject) {
    let style = if object.is_italic { "italic" } else { "" };
    let weight = if object.is_bold { "bold" } else { "" };
    canvas.set_font(&format!("{style} {weight} {FONT_SIZE}px {}", object.font_family));
    canvas.set_fill_colour(object.colour);
    canvas.set_global_alpha(canvas.global_alpha() * f64::from(object.colour[3]) / 255.0);

    let mut layout = lay_out_text(canvas, object, FIT_SCALES[0]);
    for &fit_scale in &FIT_SCALES[1..] {
        if layout.is_overflowing {
            layout = lay_out_text(canvas, object, fit_scale);
        }
    }
    let TextLayout { lines, scale, box_size: [box_width, box_height], .. } = layout;
    let _ = canvas.translate(object.position_px[0].into(), object.position_px[1].into());
    let _ = canvas.rotate(object.rotation_radians.into());
    let _ = canvas.scale(scale, scale);
    canvas.begin_path();
    canvas.rect(0.0, 0.0, box_width, box_height);
    canvas.clip();

    let mut y =
        compute_alignment_offset(object.vertical_alignment, box_height - lines.len() as f64 * LINE_HEIGHT);
    for (line, end) in lines {
        let mut width = canvas.measure_width(line);
        let space_count = line.bytes().filter(|&byte| byte == b' ').count();
        if object.horizontal_alignment == TextAlignment::Justify
            && end != LineEnd::Paragraph
            && space_count > 0
        {
            set_word_spacing(canvas, (box_width - width) / space_count as f64);
            width = box_width;
        }
        let x = compute_alignment_offset(object.horizontal_alignment, box_width - width);
        // U+2068 makes the line's direction that of its first letter.
        let _ = canvas.fill_text_with_max_width(&format!("\u{2068}{line}"), x, y + BASELINE_Y, width);
        set_word_spacing(canvas, 0.0);
        for (is_drawn, offset_y) in [(object.is_underlined, UNDERLINE_Y), (object.is_struck_out, STRIKEOUT_Y)]
        {
            if is_drawn {
                canvas.fill_rect(x, y + offset_y, width, DECORATION_THICKNESS);
            }
        }
        y += LINE_HEIGHT;
    }
}

struct TextLayout<'a> {
    lines: Vec<(&'a str, LineEnd)>,
    /// Map pixels per unit of the layout.
    scale: f64,
    box_size: [f64; 2],
    /// Whether the box clips the text, or breaks a word.
    is_overflowing: bool,
}

fn lay_out_text<'a>(canvas: &Canvas, object: &'a TextObject, fit_scale: f64) -> TextLayout<'a> {
    let scale = fit_scale * f64::from(object.font_size_px) / f64::from(FONT_SIZE);
    let box_size = [f64::from(object.size_px[0]) / scale, f64::from(object.size_px[1]) / scale];
    let is_too_wide = |line: &str| canvas.measure_width(line) > box_size[0];
    let lines = break_lines(&object.text, &|line| object.is_wrapped && is_too_wide(line));
    let is_overflowing = (lines.len() - 1) as f64 * LINE_HEIGHT + BASELINE_Y > box_size[1]
        || lines.iter().any(|&(line, end)| end == LineEnd::WithinWord || is_too_wide(line));
    TextLayout { lines, scale, box_size, is_overflowing }
}

/// `free_length` is the size of the box minus that of the text.
fn compute_alignment_offset(alignment: TextAlignment, free_length: f64) -> f64 {
    match alignment {
        TextAlignment::Start | TextAlignment::Justify => 0.0,
        TextAlignment::Centre => free_length / 2.0,
        TextAlignment::End => free_length,
    }
}

/// JavaScript formats the number, because Rust's float formatting would add several kB to the download.
fn set_word_spacing(canvas: &Canvas, spacing: f64) {
    let _ = Reflect::set(canvas, &"wordSpacing".into(), &(JsValue::from(spacing) + JsValue::from("px")));
}
