//! The layers of a map.

use serde::{Deserialize, Serialize};

use super::bounds::Bounds;
use super::sprite::SpriteInstance;
use super::text::TextObject;
use super::tile_grid::TileGrid;

/// One visible layer of a map.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Layer {
    /// Whether it is drawn after the avatars.
    pub is_above_avatars: bool,
    /// From 0 to 1.
    pub opacity: f32,
    /// Added to every position in the layer.
    pub offset_px: [f32; 2],
    /// Red, green, blue and alpha, which multiply those of tiles, tile objects and images, but not of text.
    pub tint: [u8; 4],
    /// How fast the layer scrolls relative to the map. At 0, it is fixed to the view.
    pub parallax: [f32; 2],
    /// What the layer draws.
    pub content: LayerContent,
}

impl Layer {
    /// The `tint` that changes no colour.
    pub const NO_TINT: [u8; 4] = [u8::MAX; 4];
    /// The `parallax` of a layer that scrolls with the map.
    pub const NO_PARALLAX: [f32; 2] = [1.0; 2];

    /// Calls [`TileGrid::measure_overhang`] on each tile layer of `layers`.
    pub fn measure_overhangs(layers: &mut [Layer], sprite_overhangs_px: &[f32]) {
        for layer in layers {
            if let LayerContent::Tiles(grid) = &mut layer.content {
                grid.measure_overhang(sprite_overhangs_px);
            }
        }
    }

    /// Creates an opaque layer below the avatars, without offset, tint or parallax.
    pub fn new(content: LayerContent) -> Layer {
        Layer {
            is_above_avatars: false,
            opacity: 1.0,
            offset_px: [0.0; 2],
            tint: Layer::NO_TINT,
            parallax: Layer::NO_PARALLAX,
            content,
        }
    }
}

/// What a [`Layer`] draws.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum LayerContent {
    /// A tile layer.
    Tiles(TileGrid),
    /// The tile objects and text objects of an object layer, in drawing order.
    Objects(Vec<LayerObject>),
    /// A whole image at its natural size, with its top left corner at the layer's offset.
    Image {
        /// The index of the image.
        image: u32,
        /// Whether it repeats horizontally.
        repeat_x: bool,
        /// Whether it repeats vertically.
        repeat_y: bool,
    },
}

/// A visible object of an object layer.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum LayerObject {
    /// A tile object.
    Sprite(SpriteInstance),
    /// A text object.
    Text(Box<TextObject>),
}

impl LayerObject {
    /// Returns a rectangle that contains everything that the object draws.
    pub fn compute_bounds(&self) -> Bounds {
        match self {
            LayerObject::Sprite(instance) => instance.compute_bounds(),
            LayerObject::Text(text) => text.compute_bounds(),
        }
    }
}
