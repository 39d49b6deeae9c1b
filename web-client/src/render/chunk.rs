//! One chunk: a square of tiles with the layers of a render pass painted on it.

use throng_share::replica::LocalMs;
use throng_share::scenery::Layer;

use super::canvas::Canvas;
use super::layer_painter::{LayerPainter, PaintRecord};
use super::map_assets::{MapAssets, RenderPass};

/// Tiles up to this size are treated as pixel art, and upscaled without smoothing.
pub const MAX_PIXEL_ART_TILE_PX: u16 = 48;

#[derive(Default)]
pub struct MapChunk {
    /// `None` if the chunk has no content.
    pub canvas: Option<Canvas>,
    /// The size of one tile in `canvas`. Zero if the chunk is unpainted or outdated.
    pub tile_px: [f64; 2],
    pub record: PaintRecord,
}

/// What one chunk shows.
pub struct ChunkSource<'a> {
    pub assets: &'a MapAssets,
    pub pass: &'a RenderPass,
    /// The layers and the top left tile of the chunk's region. There are no layers if the map has no regions.
    pub region: (&'a [Layer], [i32; 2]),
    pub first_tile: [i32; 2],
    pub tile_counts: [i32; 2],
}

impl MapChunk {
    /// Paints `source` at `tile_px` pixels per tile.
    pub fn paint_layers(&mut self, source: &ChunkSource, tile_px: [f64; 2], now: LocalMs) {
        let &ChunkSource { assets, pass, region, first_tile, tile_counts } = source;
        let map_tile_px = assets.scenery().tile_px.map(f64::from);
        let [width, height] = tiles_to_px(tile_counts, map_tile_px);
        let canvas = self.canvas.take().unwrap_or_else(|| Canvas::new_offscreen([0.0; 2]));
        canvas.set_size(tiles_to_px(tile_counts, tile_px));
        let is_pixel_art = assets.scenery().tile_px[0] <= MAX_PIXEL_ART_TILE_PX;
        canvas.set_image_smoothing_enabled(
            tile_px != map_tile_px && (tile_px[0] < map_tile_px[0] || !is_pixel_art),
        );
        let _ = canvas.scale(tile_px[0] / map_tile_px[0], tile_px[1] / map_tile_px[1]);
        let mut record = PaintRecord::default();
        for layer_index in pass.layer_indices.clone() {
            for (layers, [column, row]) in [(&assets.scenery().layers[..], [0; 2]), region] {
                let Some(layer) = layers.get(layer_index) else { continue };
                let [x, y] = tiles_to_px([first_tile[0] - column, first_tile[1] - row], map_tile_px);
                let area =
                    [x - f64::from(layer.offset_px[0]), y - f64::from(layer.offset_px[1]), width, height];
                LayerPainter { assets, canvas: &canvas, layer, area, now, record: &mut record }.paint_layer();
            }
        }
        *self = MapChunk { canvas: record.has_content.then_some(canvas), tile_px, record };
    }
}

pub fn tiles_to_px(tiles: [i32; 2], tile_px: [f64; 2]) -> [f64; 2] {
    [f64::from(tiles[0]) * tile_px[0], f64::from(tiles[1]) * tile_px[1]]
}
