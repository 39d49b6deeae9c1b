//! Tinted copies of a map's tiles and images, created on demand.

use throng_share::scenery::SourceRect;
use web_sys::ImageBitmap;

use super::canvas::Canvas;

/// The cache is emptied before it would exceed this size, which is 128 MiB.
const MAX_PIXEL_COUNT: u32 = 32 << 20;
/// A smaller copy counts as this size, which limits the cache to 4,096 copies.
const MIN_COPY_PIXEL_COUNT: u32 = MAX_PIXEL_COUNT / 4096;
/// Each round squares the transparency. After six, the error in a tinted pixel is below 2 in 255.
const SATURATION_ROUND_COUNT: u32 = 6;

#[derive(Default)]
pub struct TintCache {
    /// Each copy with its source and its tint.
    copies: Vec<((SourceRect, [u8; 4]), Canvas)>,
    pixel_count: u32,
}

impl TintCache {
    /// Returns the `source` rectangle of `image`, multiplied by `tint`.
    pub fn get_or_create(&mut self, image: &ImageBitmap, source: SourceRect, tint: [u8; 4]) -> &Canvas {
        let key = (source, tint);
        if let Some(index) = self.copies.iter().position(|(copy_key, _)| *copy_key == key) {
            return &self.copies[index].1;
        }
        let pixel_count = (source.width * source.height).max(MIN_COPY_PIXEL_COUNT);
        if self.pixel_count + pixel_count > MAX_PIXEL_COUNT {
            *self = TintCache::default();
        }
        self.pixel_count += pixel_count;
        &self.copies.push_mut((key, create_tinted_copy(image, source, tint))).1
    }
}

fn create_tinted_copy(image: &ImageBitmap, source: SourceRect, tint: [u8; 4]) -> Canvas {
    let size @ [width, height] = [source.width.into(), source.height.into()];
    let image_position = [-f64::from(source.x), -f64::from(source.y)];
    let canvas = Canvas::new_offscreen(size);
    canvas.draw_image(image, image_position);
    // `multiply` mixes a translucent pixel with the plain tint. Drawing the canvas on itself makes each pixel opaque
    // and keeps its colour, and `destination-in` then restores the alpha.
    for _ in 0..SATURATION_ROUND_COUNT {
        canvas.draw_canvas(&canvas, [0.0, 0.0, width, height]);
    }
    let _ = canvas.set_global_composite_operation("multiply");
    canvas.set_fill_colour(tint);
    canvas.fill_rect(0.0, 0.0, width, height);
    let _ = canvas.set_global_composite_operation("destination-in");
    canvas.set_global_alpha(f64::from(tint[3]) / 255.0);
    canvas.draw_image(image, image_position);
    canvas
}
