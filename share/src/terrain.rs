//! The collision grid of a map: solid tiles, line-of-sight tests and path clipping.

use std::cmp::Ordering;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::units::{Path, Point, TILE_CM};

/// The maximum width and height of a map.
pub const MAX_SIDE_TILES: u16 = 2048;

/// A grid of solid and free tiles. Every tile outside the map is solid.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Terrain {
    width: u16,
    height: u16,
    /// One bit per tile in row-major order, least significant bit first.
    solid_bits: Vec<u8>,
}

impl Terrain {
    /// Creates a terrain of `width` × `height` free tiles.
    pub fn new_open(width: u16, height: u16) -> Terrain {
        Terrain { width, height, solid_bits: vec![0; count_bitmap_bytes(width, height)] }
    }

    /// The number of columns.
    pub fn width(&self) -> i32 {
        self.width.into()
    }

    /// The number of rows.
    pub fn height(&self) -> i32 {
        self.height.into()
    }

    #[inline]
    fn get_bit_index(&self, column: i32, row: i32) -> Option<usize> {
        let is_in_bounds = (0..self.width()).contains(&column) && (0..self.height()).contains(&row);
        is_in_bounds.then(|| (row * self.width() + column) as usize)
    }

    /// Makes a tile solid. Does nothing outside the map.
    pub fn set_solid(&mut self, column: i32, row: i32) {
        if let Some(index) = self.get_bit_index(column, row) {
            self.solid_bits[index / 8] |= 1 << (index % 8);
        }
    }

    /// Whether a tile is solid or outside the map.
    #[inline]
    pub fn is_solid(&self, column: i32, row: i32) -> bool {
        self.get_bit_index(column, row).is_none_or(|index| self.solid_bits[index / 8] >> (index % 8) & 1 == 1)
    }

    /// Counts the solid tiles inside the map.
    pub fn solid_count(&self) -> u32 {
        self.solid_bits.iter().map(|byte| byte.count_ones()).sum()
    }

    /// Whether the tile that contains `point` is not solid.
    pub fn is_free(&self, point: Point) -> bool {
        let (column, row) = point.tile();
        !self.is_solid(column, row)
    }

    /// Returns the point inside the map that is nearest to `point`.
    pub fn clamp_point(&self, point: Point) -> Point {
        let clamp_axis = |cm: i32, tile_count: i32| cm.clamp(0, tile_count * TILE_CM - 1);
        Point::new(clamp_axis(point.x, self.width()), clamp_axis(point.y, self.height()))
    }

    /// Whether a straight walk from `from` to `to` enters no solid tile.
    pub(crate) fn has_line_of_sight(&self, from: Point, to: Point) -> bool {
        self.cast_ray(from, to).is_none()
    }

    /// Returns `waypoints`, cut off before the first solid tile on the path that starts at `from`.
    pub fn clip_path(&self, mut from: Point, waypoints: &[Point]) -> Path {
        let mut clipped = Path::default();
        for &to in waypoints {
            if let Some(last_free) = self.cast_ray(from, to) {
                // Rounding changes the direction of the shortened leg, which may then hit a corner that the
                // full leg missed.
                if self.has_line_of_sight(from, last_free) {
                    clipped.0.push(last_free);
                }
                break;
            }
            clipped.0.push(to);
            from = to;
        }
        clipped
    }

    /// Returns the last free point before the first solid tile on the leg, or `None` if it hits none.
    ///
    /// The traversal visits exactly the tiles that [`Walk::position_at`](crate::Walk::position_at) can return
    /// for this leg. That rounds toward the start, so a tile is entered at its first whole centimetre.
    fn cast_ray(&self, from: Point, to: Point) -> Option<Point> {
        let delta = to - from;
        let (mut column, mut row) = from.tile();
        let mut x = AxisTraversal::new(from.x, delta.x);
        let mut y = AxisTraversal::new(from.y, delta.y);
        loop {
            // `Less` if the next boundary is crossed along x, `Greater` along y, and `Equal` at a corner.
            let order = match (x.has_next_boundary(), y.has_next_boundary()) {
                (false, false) => return None,
                (true, false) => Ordering::Less,
                (false, true) => Ordering::Greater,
                (true, true) => (x.boundary_cm * y.length_cm).cmp(&(y.boundary_cm * x.length_cm)),
            };
            let AxisTraversal { boundary_cm, length_cm, .. } = if order.is_le() { x } else { y };
            let next_column = if order.is_le() { column + x.cross_boundary() } else { column };
            let next_row = if order.is_ge() { row + y.cross_boundary() } else { row };
            // Passing exactly through a corner requires both adjacent tiles to be free. This closes diagonal
            // gaps.
            let is_corner_blocked =
                order.is_eq() && (self.is_solid(next_column, row) || self.is_solid(column, next_row));
            if is_corner_blocked || self.is_solid(next_column, next_row) {
                let scale = |cm: i32| (i64::from(cm) * (boundary_cm - 1) / length_cm) as i32;
                return Some(from + Point::new(scale(delta.x), scale(delta.y)));
            }
            column = next_column;
            row = next_row;
        }
    }

    /// Compresses the terrain for transmission.
    pub fn to_packed(&self) -> PackedTerrain {
        let deflated = miniz_oxide::deflate::compress_to_vec(&self.solid_bits, 9);
        PackedTerrain { width: self.width, height: self.height, deflated: Arc::new(deflated.into()) }
    }
}

fn count_bitmap_bytes(width: u16, height: u16) -> usize {
    (usize::from(width) * usize::from(height)).div_ceil(8)
}

/// The state of a grid traversal along one axis.
#[derive(Clone, Copy)]
struct AxisTraversal {
    /// -1, 0 or 1.
    direction: i32,
    /// The distance from the start of the leg to the next tile boundary.
    boundary_cm: i64,
    length_cm: i64,
}

impl AxisTraversal {
    fn new(start_cm: i32, delta_cm: i32) -> AxisTraversal {
        let offset_cm = start_cm.rem_euclid(TILE_CM);
        let boundary_cm = if delta_cm > 0 { TILE_CM - offset_cm } else { offset_cm + 1 };
        AxisTraversal {
            direction: delta_cm.signum(),
            boundary_cm: boundary_cm.into(),
            length_cm: delta_cm.abs().into(),
        }
    }

    fn has_next_boundary(self) -> bool {
        self.boundary_cm <= self.length_cm
    }

    /// Returns the change in the tile index.
    fn cross_boundary(&mut self) -> i32 {
        self.boundary_cm += i64::from(TILE_CM);
        self.direction
    }
}

/// The wire format of a [`Terrain`], with a deflated bitmap. Clones share the bitmap.
#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct PackedTerrain {
    width: u16,
    height: u16,
    deflated: Arc<serde_bytes::ByteBuf>,
}

impl std::fmt::Debug for PackedTerrain {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{} × {} tiles in {} bytes", self.width, self.height, self.deflated.len())
    }
}

impl PackedTerrain {
    /// Decompresses the terrain. Returns `None` if a side is outside 1 to [`MAX_SIDE_TILES`], or if the data
    /// does not inflate to one bit per tile.
    pub fn to_terrain(&self) -> Option<Terrain> {
        let PackedTerrain { width, height, .. } = *self;
        if ![width, height].iter().all(|side| (1..=MAX_SIDE_TILES).contains(side)) {
            return None;
        }
        let byte_count = count_bitmap_bytes(width, height);
        let solid_bits =
            miniz_oxide::inflate::decompress_to_vec_with_limit(&self.deflated, byte_count).ok()?;
        (solid_bits.len() == byte_count).then_some(Terrain { width, height, solid_bits })
    }
}
