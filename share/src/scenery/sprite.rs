//! Sprites, their animations and their transforms.

use serde::{Deserialize, Serialize};

use super::bounds::Bounds;

/// The image or animation of one tile of a tileset.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sprite {
    /// What is drawn if there is no animation.
    pub static_frame: SourceRect,
    /// Empty unless the tile is animated.
    pub animation: Vec<AnimationFrame>,
    /// The size at which a tile layer draws it.
    pub size_px: [f32; 2],
    /// The offset from the bottom left corner of a cell to that of the sprite.
    pub offset_px: [f32; 2],
}

impl Sprite {
    /// Returns how far the sprite can extend outside a cell of size `tile_px`, with any flip.
    pub fn compute_overhang_px(&self, tile_px: [u16; 2]) -> f32 {
        let Sprite { size_px: [width, height], offset_px: [x, y], .. } = *self;
        (width.max(height) - f32::from(tile_px[0].min(tile_px[1]))).max(0.0) + x.abs().max(y.abs())
    }

    /// Returns the frame to draw at `time_ms`. The animation loops.
    pub fn source_rect_at(&self, time_ms: u64) -> SourceRect {
        let period_ms = self.animation.iter().map(|frame| u64::from(frame.duration_ms)).sum();
        let mut offset_ms = time_ms.checked_rem(period_ms).unwrap_or(0);
        for frame in &self.animation {
            match offset_ms.checked_sub(frame.duration_ms.into()) {
                Some(remaining_ms) => offset_ms = remaining_ms,
                None => return frame.source_rect,
            }
        }
        self.static_frame
    }
}

/// A rectangle within an image, in that image's pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SourceRect {
    /// The index of the image.
    pub image: u32,
    /// The left edge.
    pub x: u32,
    /// The top edge.
    pub y: u32,
    /// The width.
    pub width: u32,
    /// The height.
    pub height: u32,
}

/// One frame of an animated tile.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct AnimationFrame {
    /// The pixels to draw.
    pub source_rect: SourceRect,
    /// How long the frame is shown.
    pub duration_ms: u32,
}

/// A sprite with its transform. To draw it, translate to the centre, rotate, apply [`Flip::to_matrix`], and
/// draw the sprite centred on the origin.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct SpriteInstance {
    /// An index into [`Scenery::sprites`](super::Scenery::sprites).
    pub sprite: u32,
    /// The mirroring.
    pub flip: Flip,
    /// The position of the centre.
    pub centre_px: [f32; 2],
    /// The size before flipping and rotation.
    pub size_px: [f32; 2],
    /// The clockwise rotation around the centre.
    pub rotation_radians: f32,
    /// Multiplied by the layer's opacity.
    pub opacity: f32,
}

impl SpriteInstance {
    /// Returns a rectangle that contains the sprite.
    pub fn compute_bounds(&self) -> Bounds {
        let [width, height] = self.flip.transform_size(self.size_px);
        let size_px = if self.rotation_radians == 0.0 { [width, height] } else { [width + height; 2] };
        Bounds { centre_px: self.centre_px, size_px }
    }
}

/// One of the eight combinations of a horizontal, a vertical and a diagonal flip.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Flip(pub(super) u8);

impl Flip {
    /// The identity.
    pub const NONE: Flip = Flip(0);
    pub(super) const BITS: u32 = 3;
    const HORIZONTAL: u8 = 4;
    const VERTICAL: u8 = 2;
    const DIAGONAL: u8 = 1;

    /// Combines flips. The `diagonal` flip swaps the axes, and is applied before the other two.
    pub fn new(horizontal: bool, vertical: bool, diagonal: bool) -> Flip {
        let to_bit = |is_set: bool, mask: u8| u8::from(is_set) * mask;
        Flip(
            to_bit(horizontal, Self::HORIZONTAL)
                | to_bit(vertical, Self::VERTICAL)
                | to_bit(diagonal, Self::DIAGONAL),
        )
    }

    /// Returns the `a`, `b`, `c` and `d` of a canvas transform.
    pub fn to_matrix(self) -> [f32; 4] {
        let [x, y] =
            [Self::HORIZONTAL, Self::VERTICAL].map(|mask| if self.0 & mask == 0 { 1.0 } else { -1.0 });
        if self.0 & Self::DIAGONAL == 0 { [x, 0.0, 0.0, y] } else { [0.0, y, x, 0.0] }
    }

    /// Returns the size of a `width` × `height` sprite after flipping.
    pub fn transform_size(self, [width, height]: [f32; 2]) -> [f32; 2] {
        if self.0 & Self::DIAGONAL == 0 { [width, height] } else { [height, width] }
    }
}
