//! The geometry of a tile object, after its alignment, size, flips and rotation are applied.

use throng_share::scenery::{Flip, SpriteInstance};
use tiled::{ObjectAlignment, ObjectData, ObjectShape, ObjectTileData};

use super::shape::{Shape, Vec2, rotate_and_translate};
use super::tile_ref::{FittedTile, TileRef};

pub struct TileObject<'a> {
    pub tile: TileRef<'a>,
    flip: Flip,
    centre_px: Vec2,
    size_px: [f32; 2],
    rotation_radians: f64,
    opacity: f32,
}

impl<'a> TileObject<'a> {
    pub fn new(object: &ObjectData, tile_data: &ObjectTileData, tile: TileRef<'a>) -> TileObject<'a> {
        // Older versions of Tiled omit the size of an object that has the size of its tile.
        let [box_width, box_height] = match object.shape {
            ObjectShape::Rect { width, height } if width != 0.0 && height != 0.0 => [width, height],
            _ => tile.size_px(),
        };
        let flip = Flip::new(tile_data.flip_h, tile_data.flip_v, tile_data.flip_d);
        let FittedTile { size_px, offset_px: [offset_x, offset_y] } =
            tile.fit_to_box([box_width, box_height]);
        let [width, height] = flip.transform_size(size_px);
        let [anchor_x, anchor_y] = get_anchor(tile.tileset.object_alignment);
        let anchor_to_centre = [
            -anchor_x * box_width + offset_x + width / 2.0,
            (1.0 - anchor_y) * box_height + offset_y - height / 2.0,
        ];
        let rotation_radians = f64::from(object.rotation).to_radians();
        let position_px = [object.x.into(), object.y.into()];
        let centre_px = rotate_and_translate(anchor_to_centre.map(f64::from), rotation_radians, position_px);
        TileObject {
            tile,
            flip,
            centre_px,
            size_px,
            rotation_radians,
            opacity: object.opacity.clamp(0.0, 1.0),
        }
    }

    /// `origin_px` is the map's top left corner in the file's coordinates.
    pub fn to_sprite_instance(&self, sprite: u32, origin_px: Vec2) -> SpriteInstance {
        SpriteInstance {
            sprite,
            flip: self.flip,
            centre_px: [0, 1].map(|axis| (self.centre_px[axis] - origin_px[axis]) as f32),
            size_px: self.size_px,
            rotation_radians: self.rotation_radians as f32,
            opacity: self.opacity,
        }
    }

    /// Returns the rectangle of the whole tile, in the layer's pixels.
    pub fn to_shape(&self) -> Shape {
        self.to_layer_space(Shape::new_rectangle(self.tile.size_px().map(f64::from)))
    }

    /// Iterates over the tile's collision shapes, in the layer's pixels.
    pub fn iter_collision_shapes(&self) -> impl Iterator<Item = Shape> {
        self.tile.collision_shapes().iter().map(|object| self.to_layer_space(Shape::from_object(object)))
    }

    /// Converts `shape` from the tile's pixels to the layer's.
    fn to_layer_space(&self, shape: Shape) -> Shape {
        let [a, b, c, d] = self.flip.to_matrix().map(f64::from);
        let source_size = self.tile.size_px().map(f64::from);
        let drawn_size = self.size_px.map(f64::from);
        shape.map_points(|point| {
            let [x, y] = [0, 1].map(|axis| (point[axis] / source_size[axis] - 0.5) * drawn_size[axis]);
            rotate_and_translate([a * x + c * y, b * x + d * y], self.rotation_radians, self.centre_px)
        })
    }
}

/// Returns the point of an object's box that its position refers to, as fractions of the box from the top left.
fn get_anchor(alignment: ObjectAlignment) -> [f32; 2] {
    match alignment {
        ObjectAlignment::TopLeft => [0.0, 0.0],
        ObjectAlignment::Top => [0.5, 0.0],
        ObjectAlignment::TopRight => [1.0, 0.0],
        ObjectAlignment::Left => [0.0, 0.5],
        ObjectAlignment::Center => [0.5, 0.5],
        ObjectAlignment::Right => [1.0, 0.5],
        ObjectAlignment::BottomLeft | ObjectAlignment::Unspecified => [0.0, 1.0],
        ObjectAlignment::Bottom => [0.5, 1.0],
        ObjectAlignment::BottomRight => [1.0, 1.0],
    }
}
