//! The render data of a map, with Tiled's positioning rules already applied.
//!
//! Lengths are in the map's pixels, positions are relative to its top left corner, and pairs are `[x, y]`.

mod bounds;
mod files;
mod layer;
mod line_breaking;
mod sprite;
mod text;
mod tile_grid;

use serde::{Deserialize, Serialize};

pub use self::bounds::Bounds;
pub use self::files::{REGION_SIDE_TILES, SceneryIndex, SceneryRegion};
pub use self::layer::{Layer, LayerContent, LayerObject};
pub use self::line_breaking::{LineEnd, break_lines};
pub use self::sprite::{AnimationFrame, Flip, SourceRect, Sprite, SpriteInstance};
pub use self::text::{TextAlignment, TextObject};
pub use self::tile_grid::{TileCell, TileGrid};

/// Everything that a renderer needs to draw a map, except the images.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Scenery {
    /// The number of tile columns.
    pub width: u16,
    /// The number of tile rows.
    pub height: u16,
    /// The size of one tile, which is one metre.
    pub tile_px: [u16; 2],
    /// The background colour as red, green, blue and alpha.
    pub background: Option<[u8; 4]>,
    /// The position of the view's centre at which parallax displaces no layer.
    pub parallax_origin_px: [f32; 2],
    /// The number of images. Clients fetch them separately, and the scenery refers to them by index.
    pub image_count: u32,
    /// The sprite table, which cells, sprite instances and object entities refer to by index.
    pub sprites: Vec<Sprite>,
    /// The layers in drawing order.
    pub layers: Vec<Layer>,
}

impl Scenery {
    /// Positions the sprite of the cell at `column` and `row`, without the layer's offset. Returns `None` if
    /// the sprite index is out of range.
    pub fn instantiate_cell(&self, column: i32, row: i32, cell: TileCell) -> Option<SpriteInstance> {
        let TileCell { sprite, flip } = cell;
        let Sprite { size_px, offset_px, .. } = *self.sprites.get(sprite as usize)?;
        let [width, height] = flip.transform_size(size_px);
        let left = column as f32 * f32::from(self.tile_px[0]) + offset_px[0];
        let bottom = (row + 1) as f32 * f32::from(self.tile_px[1]) + offset_px[1];
        let centre_px = [left + width / 2.0, bottom - height / 2.0];
        Some(SpriteInstance { sprite, flip, centre_px, size_px, rotation_radians: 0.0, opacity: 1.0 })
    }
}
