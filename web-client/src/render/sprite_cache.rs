//! Caches each frame of a sprite sheet as a separate bitmap at its on-screen size.
//!
//! Without a GPU, drawing many cached bitmaps takes half as long as scaling each frame from the sheet.

use std::cell::OnceCell;
use std::rc::Rc;

use web_sys::ImageBitmap;

use super::canvas::{Canvas, PixelRect};

/// Bounds the work per frame during a zoom, which invalidates the cache on every frame.
const MAX_NEW_BITMAPS_PER_FRAME: u32 = 16;

#[derive(Default)]
pub struct SpriteCache {
    /// A slot is `None` until it is requested, and its cell is empty until the bitmap is ready.
    slots: Vec<Option<Rc<OnceCell<ImageBitmap>>>>,
    bitmap_size: [f64; 2],
    remaining_budget: u32,
}

impl SpriteCache {
    /// Clears the cache if `bitmap_size` has changed.
    pub fn begin_frame(&mut self, bitmap_size: [f64; 2]) {
        if self.bitmap_size != bitmap_size {
            self.bitmap_size = bitmap_size;
            self.slots.clear();
        }
        self.remaining_budget = MAX_NEW_BITMAPS_PER_FRAME;
    }

    /// Returns `None` until the bitmap for `index` is ready, which is some frames after the first call.
    pub fn get_or_create(
        &mut self,
        index: usize,
        sheet: &ImageBitmap,
        source_rect: PixelRect,
    ) -> Option<&ImageBitmap> {
        self.slots.resize(self.slots.len().max(index + 1), None);
        if self.slots[index].is_none() && self.remaining_budget > 0 {
            self.remaining_budget -= 1;
            let canvas = Canvas::new_offscreen(self.bitmap_size);
            let [width, height] = self.bitmap_size;
            canvas.set_image_smoothing_enabled(width < source_rect[2]);
            canvas.draw_image_region(sheet, source_rect, [0.0, 0.0, width, height]);
            let slot = self.slots[index].insert(Rc::default()).clone();
            wasm_bindgen_futures::spawn_local(async move {
                if let Ok(bitmap) = canvas.to_bitmap().await {
                    let _ = slot.set(bitmap);
                }
            });
        }
        self.slots[index].as_ref()?.get()
    }
}
