//! Caches a render pass as square chunks, painted on demand, so the cost of a frame is independent of map size.

use rustc_hash::FxHashMap;
use throng_share::replica::LocalMs;
use throng_share::scenery::{Layer, REGION_SIDE_TILES};

use super::camera::Camera;
use super::canvas::Canvas;
use super::chunk::{ChunkSource, MAX_PIXEL_ART_TILE_PX, MapChunk, tiles_to_px};
use super::map_assets::{MapAssets, RenderPass};
use super::region_cache::Priority;
use crate::net::get_local_time;

/// A power of two that divides [`REGION_SIDE_TILES`], so that each chunk lies in one region.
const MAX_CHUNK_SIDE_TILES: i32 = 16;
const _: () = assert!(REGION_SIDE_TILES as i32 % MAX_CHUNK_SIDE_TILES == 0);
/// A chunk with text has the screen's resolution. In a map with text, chunks shrink to stay within this size.
const MAX_TEXT_CHUNK_SIDE_PX: f64 = 1024.0;
/// The painting time per frame, after which chunks wait for the next frame. New chunks and animated chunks have
/// separate budgets, because on a slow device animation would otherwise starve new chunks.
const PAINT_BUDGET_MS: i64 = 6;
/// The regions within this distance of the viewport are downloaded before they become visible.
const PREFETCH_DISTANCE_TILES: i32 = 32;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ViewKind {
    Main,
    /// Shows no animation, and downloads only in the background.
    Minimap,
}

#[derive(Default)]
pub struct ChunkCache {
    /// Keyed by chunk column and row.
    chunks: FxHashMap<(i32, i32), MapChunk>,
    layout: ChunkLayout,
}

/// What determines where chunks are drawn. Chunks of another layout cannot stand in until they are repainted.
#[derive(Clone, Copy, Default, PartialEq)]
struct ChunkLayout {
    side_tiles: i32,
    is_above_avatars: bool,
    parallax: [f32; 2],
}

impl ChunkCache {
    /// Marks every chunk for repainting. Until then, it is drawn as it is.
    pub fn invalidate_chunks(&mut self) {
        for chunk in self.chunks.values_mut() {
            chunk.tile_px = [0.0; 2];
        }
    }

    /// Draws the chunks of `pass` in the viewport on `target`, and evicts those more than one chunk outside it.
    /// Returns `false` if a chunk is waiting for its region.
    pub fn draw_visible(
        &mut self,
        target: &Canvas,
        camera: &Camera,
        assets: &MapAssets,
        pass: &RenderPass,
        view_kind: ViewKind,
        now: LocalMs,
    ) -> bool {
        let scenery = assets.scenery();
        let budget_ms = self.update_layout(camera, pass, assets.index.has_text);
        let side_tiles = self.layout.side_tiles;
        let origin = camera.compute_layer_origin(pass.parallax, scenery);
        // Only layers without parallax are clipped to the map.
        let is_clipped = pass.parallax == Layer::NO_PARALLAX;
        let end_tile =
            if is_clipped { [scenery.width.into(), scenery.height.into()] } else { [i32::MAX / 2; 2] };
        let start_tile = if is_clipped { 0 } else { i32::MIN / 2 };
        let find_chunk = |axis: usize, canvas_px: f64| {
            let tile = ((canvas_px - origin[axis]) / camera.px_per_m[axis]).floor() as i32;
            tile.max(start_tile).min(end_tile[axis] - 1).div_euclid(side_tiles)
        };
        let left = find_chunk(0, 0.0);
        let top = find_chunk(1, 0.0);
        let right = find_chunk(0, camera.viewport_size[0]);
        let bottom = find_chunk(1, camera.viewport_size[1]);
        self.chunks
            .retain(|(x, y), _| (left - 1..=right + 1).contains(x) && (top - 1..=bottom + 1).contains(y));

        // The resolution is below twice the screen's, so memory use is bounded by the window size.
        let sprite_tile_px = [0, 1].map(|axis| {
            (camera.px_per_m[axis] as u32).next_power_of_two().min(scenery.tile_px[axis].into()).into()
        });
        let get_tile_px =
            |chunk: &MapChunk| if chunk.record.has_text { camera.px_per_m } else { sprite_tile_px };
        target.set_image_smoothing_enabled(
            sprite_tile_px[0] > camera.px_per_m[0] || scenery.tile_px[0] > MAX_PIXEL_ART_TILE_PX,
        );
        let priority = if view_kind == ViewKind::Main { Priority::Visible } else { Priority::Background };
        let mut is_complete = true;
        let mut new_chunks_ms = 0;
        let mut animated_chunks_ms = 0;
        for y in top..bottom + 1 {
            for x in left..right + 1 {
                let first_tile = [x * side_tiles, y * side_tiles];
                let tile_counts = [0, 1].map(|axis| side_tiles.min(end_tile[axis] - first_tile[axis]));
                let chunk = self.chunks.entry((x, y)).or_default();
                let is_new = chunk.tile_px != get_tile_px(chunk);
                if is_new || view_kind == ViewKind::Main && chunk.record.has_animation_advanced(scenery, now)
                {
                    let (region_path, region_tile) = assets.index.find_region(first_tile).unzip();
                    let region =
                        region_path.and_then(|path| assets.regions.request_region(path, priority, now));
                    let region_layers = region.as_deref().and_then(|region| region.get_layers());
                    let spent_ms = if is_new { &mut new_chunks_ms } else { &mut animated_chunks_ms };
                    if region_path.is_some() && region_layers.is_none() {
                        is_complete = false;
                    } else if *spent_ms < budget_ms {
                        let started_at = get_local_time();
                        let region = (region_layers.unwrap_or_default(), region_tile.unwrap_or_default());
                        let source = ChunkSource { assets, pass, region, first_tile, tile_counts };
                        // A first painting that finds text is repeated at the screen's resolution.
                        loop {
                            chunk.paint_layers(&source, get_tile_px(chunk), now);
                            if chunk.tile_px == get_tile_px(chunk) {
                                break;
                            }
                        }
                        *spent_ms += get_local_time() - started_at;
                    }
                }
                if let Some(canvas) = &chunk.canvas {
                    let [dest_x, dest_y] = tiles_to_px(first_tile, camera.px_per_m);
                    let [width, height] = tiles_to_px(tile_counts, camera.px_per_m);
                    target.draw_canvas(canvas, [origin[0] + dest_x, origin[1] + dest_y, width, height]);
                }
            }
        }
        if view_kind == ViewKind::Main && !assets.index.region_paths.is_empty() {
            let first_tile = [left * side_tiles, top * side_tiles];
            prefetch_regions(assets, first_tile, [right * side_tiles, bottom * side_tiles], now);
        }
        is_complete
    }

    /// Returns the painting budget for this frame. It is unlimited after a change of layout, which would otherwise
    /// leave gaps.
    fn update_layout(&mut self, camera: &Camera, pass: &RenderPass, has_text: bool) -> i64 {
        let mut side_tiles = MAX_CHUNK_SIDE_TILES;
        let px_per_m = camera.px_per_m[0].max(camera.px_per_m[1]);
        while has_text && side_tiles > 1 && f64::from(side_tiles) * px_per_m > MAX_TEXT_CHUNK_SIDE_PX {
            side_tiles /= 2;
        }
        let layout =
            ChunkLayout { side_tiles, is_above_avatars: pass.is_above_avatars, parallax: pass.parallax };
        if std::mem::replace(&mut self.layout, layout) == layout || self.chunks.is_empty() {
            return PAINT_BUDGET_MS;
        }
        self.chunks.clear();
        i64::MAX
    }
}

/// Requests the regions near the rectangle from `first_tile` to `last_tile`, which also keeps them in the cache.
fn prefetch_regions(assets: &MapAssets, first_tile: [i32; 2], last_tile: [i32; 2], now: LocalMs) {
    let side_tiles = i32::from(REGION_SIDE_TILES);
    let [columns, rows] = [0, 1].map(|axis| {
        (first_tile[axis] - PREFETCH_DISTANCE_TILES).div_euclid(side_tiles)
            ..(last_tile[axis] + PREFETCH_DISTANCE_TILES).div_euclid(side_tiles) + 1
    });
    for row in rows {
        for column in columns.clone() {
            if let Some((path, _)) = assets.index.find_region([column * side_tiles, row * side_tiles]) {
                assets.regions.request_region(path, Priority::Background, now);
            }
        }
    }
}
