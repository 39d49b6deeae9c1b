//! The distance that paths keep from walls, so that avatars do not overlap them. It is cosmetic: the server
//! only requires an avatar's centre to be on a free tile.

use crate::terrain::Terrain;
use crate::units::{Point, TILE_CM};

/// Half an avatar's width. It is less than half a tile, so a passage one tile wide is passable.
pub const CLEARANCE_CM: i32 = 30;

/// Whether the leg from `from` to `to` has line of sight and, between its endpoints, [`CLEARANCE_CM`].
///
/// A segment is closest to a wall at an endpoint or at a convex corner, and only the corners are measured. A
/// leg may therefore start at, end at or run along a wall that its endpoints are already close to.
pub fn has_clearance(terrain: &Terrain, from: Point, to: Point) -> bool {
    terrain.has_line_of_sight(from, to) && !is_near_convex_corner(terrain, from, to)
}

fn is_near_convex_corner(terrain: &Terrain, from: Point, to: Point) -> bool {
    // With x as the major axis, only the nearest corner on each vertical grid line can be within range.
    let is_steep = (to.y - from.y).abs() > (to.x - from.x).abs();
    let transpose = |x: i64, y: i64| if is_steep { (y, x) } else { (x, y) };
    let (x0, y0) = transpose(from.x.into(), from.y.into());
    let (x1, y1) = transpose(to.x.into(), to.y.into());
    let dx = x1 - x0;
    let dy = y1 - y0;
    let length_squared = from.distance_squared(to);
    if length_squared == 0 {
        return false;
    }
    let tile_cm = i64::from(TILE_CM);
    let clearance_cm = i64::from(CLEARANCE_CM);
    let min_cross_product = clearance_cm * length_squared.isqrt();
    let mut x_lines = (x0.min(x1) - clearance_cm) / tile_cm..(x0.max(x1) + clearance_cm) / tile_cm + 1;
    x_lines.any(|x_line| {
        // `(x, y)` is the corner relative to `from`.
        let x = x_line * tile_cm - x0;
        let y_line = (y0 + x * dy / dx + tile_cm / 2) / tile_cm;
        let y = y_line * tile_cm - y0;
        let (column, row) = transpose(x_line, y_line);
        (x * dy - y * dx).abs() < min_cross_product
            && (1..length_squared).contains(&(x * dx + y * dy))
            && is_convex_corner(terrain, column as i32, row as i32)
    })
}

/// Whether exactly one of the four tiles around the top left corner of (`column`, `row`) is solid.
fn is_convex_corner(terrain: &Terrain, column: i32, row: i32) -> bool {
    let count = |column, row| u8::from(terrain.is_solid(column, row));
    count(column - 1, row - 1) + count(column, row - 1) + count(column - 1, row) + count(column, row) == 1
}

/// Moves the free `point` within its tile until it is [`CLEARANCE_CM`] from every wall.
pub fn push_out_of_walls(terrain: &Terrain, point: Point) -> Point {
    let (column, row) = point.tile();
    let clamp_axis =
        |cm: i32, tile: i32| cm.clamp(tile * TILE_CM + CLEARANCE_CM, (tile + 1) * TILE_CM - 1 - CLEARANCE_CM);
    let inset = Point::new(clamp_axis(point.x, column), clamp_axis(point.y, row));
    let near_column = column + (point.x - inset.x).signum();
    let near_row = row + (point.y - inset.y).signum();
    match (terrain.is_solid(near_column, row), terrain.is_solid(column, near_row)) {
        (true, false) => Point::new(inset.x, point.y),
        (false, true) => Point::new(point.x, inset.y),
        (false, false) if !terrain.is_solid(near_column, near_row) => point,
        _ => inset,
    }
}
