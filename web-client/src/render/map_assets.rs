//! A map's scenery with its decoded images and its regions.

use std::cell::RefCell;
use std::ops::Range;

use throng_share::replica::LocalMs;
use throng_share::scenery::{Layer, Scenery, SceneryIndex, SourceRect};
use web_sys::ImageBitmap;

use super::canvas::{Canvas, PixelRect, format_colour};
use super::region_cache::RegionCache;
use super::tint_cache::TintCache;

/// Consecutive layers that scroll together, and so share their chunks.
pub struct RenderPass {
    pub layer_indices: Range<usize>,
    pub is_above_avatars: bool,
    pub parallax: [f32; 2],
}

pub struct MapAssets {
    pub index: SceneryIndex,
    pub images: Vec<ImageBitmap>,
    pub regions: RegionCache,
    /// In drawing order.
    pub passes: Vec<RenderPass>,
    pub background_colour: Option<String>,
    tint_cache: RefCell<TintCache>,
}

impl MapAssets {
    /// Regions are fetched relative to `root_url`.
    pub fn new(mut index: SceneryIndex, images: Vec<ImageBitmap>, root_url: String) -> MapAssets {
        let mut passes: Vec<RenderPass> = Vec::new();
        for (layer_index, &Layer { is_above_avatars, parallax, .. }) in
            index.scenery.layers.iter().enumerate()
        {
            match passes.last_mut() {
                Some(pass) if pass.is_above_avatars == is_above_avatars && pass.parallax == parallax => {
                    pass.layer_indices.end += 1;
                }
                _ => passes.push(RenderPass {
                    layer_indices: layer_index..layer_index + 1,
                    is_above_avatars,
                    parallax,
                }),
            }
        }
        let mut sprite_overhangs_px = Vec::new();
        for sprite in &index.scenery.sprites {
            sprite_overhangs_px.push(sprite.compute_overhang_px(index.scenery.tile_px));
        }
        Layer::measure_overhangs(&mut index.scenery.layers, &sprite_overhangs_px);
        MapAssets {
            background_colour: index.scenery.background.map(format_colour),
            index,
            images,
            regions: RegionCache::new(root_url, sprite_overhangs_px),
            passes,
            tint_cache: RefCell::default(),
        }
    }

    pub fn scenery(&self) -> &Scenery {
        &self.index.scenery
    }

    /// The tinted images are canvases, so a context loss can erase them.
    pub fn clear_tint_cache(&self) {
        self.tint_cache.take();
    }

    /// Returns zeros if `sprite_index` is out of range.
    pub fn get_sprite_size_m(&self, sprite_index: u32) -> [f64; 2] {
        let Scenery { sprites, tile_px, .. } = self.scenery();
        let size_px = sprites.get(sprite_index as usize).map_or([0.0; 2], |sprite| sprite.size_px);
        [0, 1].map(|axis| f64::from(size_px[axis]) / f64::from(tile_px[axis]))
    }

    /// Draws nothing if `sprite_index` is out of range.
    pub fn draw_sprite(&self, canvas: &Canvas, sprite_index: u32, dest_rect: PixelRect, now: LocalMs) {
        if let Some(sprite) = self.scenery().sprites.get(sprite_index as usize) {
            self.draw_source_rect(canvas, sprite.source_rect_at(now as u64), Layer::NO_TINT, dest_rect);
        }
    }

    pub fn draw_source_rect(&self, canvas: &Canvas, source: SourceRect, tint: [u8; 4], dest_rect: PixelRect) {
        let image = &self.images[source.image as usize];
        let source_rect @ [_, _, width, height] =
            [source.x, source.y, source.width, source.height].map(f64::from);
        if tint == Layer::NO_TINT {
            canvas.draw_image_region(image, source_rect, dest_rect);
        } else {
            let mut tint_cache = self.tint_cache.borrow_mut();
            let tinted_copy = &tint_cache.get_or_create(image, source, tint).element;
            canvas.draw_image_region(tinted_copy, [0.0, 0.0, width, height], dest_rect);
        }
    }
}
