//! The layout of the avatar sprite sheet.
//!
//! The file has one row per avatar, with three frames each for facing down, up and left. The right-facing frames
//! are mirrored at load time, which makes the file a quarter smaller.

use throng_share::Point;
use wasm_bindgen::JsValue;
use web_sys::{Blob, ImageBitmap};

use super::canvas::{Canvas, decode_image};
use crate::platform::js::create_blob;

const SHEET_PNG: &[u8] = include_bytes!("../../assets/avatars.png");
const SHEET_COLUMN_COUNT: u8 = 9;
pub const SHEET_PX_PER_M: f64 = 16.0;
pub const FRAME_SIZE_PX: [f64; 2] = [16.0, 24.0];
/// The position of the feet within a frame.
pub const FRAME_ANCHOR_PX: [f64; 2] = [8.0, 22.0];
pub const AVATAR_SIZE_M: [f64; 2] = [FRAME_SIZE_PX[0] / SHEET_PX_PER_M, FRAME_ANCHOR_PX[1] / SHEET_PX_PER_M];

pub fn create_sheet_blob() -> Blob {
    create_blob(SHEET_PNG)
}

/// Returns the sheet with its mirror image appended on the right.
pub async fn create_mirrored_sheet() -> Result<ImageBitmap, JsValue> {
    let sheet = decode_image(&create_sheet_blob()).await?;
    let [width, height] = [sheet.width(), sheet.height()].map(f64::from);
    let canvas = Canvas::new_offscreen([2.0 * width, height]);
    let sheet_rect = [0.0, 0.0, width, height];
    canvas.draw_image_region(&sheet, sheet_rect, sheet_rect);
    canvas.transform(-1.0, 0.0, 0.0, 1.0, 2.0 * width, 0.0)?;
    canvas.draw_image_region(&sheet, sheet_rect, sheet_rect);
    canvas.to_bitmap().await
}

/// Returns the column of the mirrored sheet for the direction `facing` and the `walk_frame` from 0 to 2.
pub fn get_frame_column(facing: Point, walk_frame: u8) -> u8 {
    // A diagonal uses the side view. The 5:4 bias keeps rounding errors from switching the view.
    let is_side_view = facing.x.abs() * 5 > facing.y.abs() * 4;
    let left_column = 6 + walk_frame;
    match is_side_view {
        true if facing.x < 0 => left_column,
        true => 2 * SHEET_COLUMN_COUNT - 1 - left_column,
        false if facing.y < 0 => 3 + walk_frame,
        false => walk_frame,
    }
}
