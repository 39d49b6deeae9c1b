//! Converts a tile path into an any-angle path by string pulling.
//!
//! The tile path is collision-free, and each leg that replaces a part of it is checked first.

use super::clearance::{has_clearance, push_out_of_walls};
use super::tile::TileCoord;
use crate::terrain::Terrain;
use crate::units::{MAX_WAYPOINTS, Path, Point};

/// The interval at which the bisection in [`tighten_corner`] stops.
const TOLERANCE_CM: i64 = 25;

/// Returns the smoothed path from `from` through `tiles` to `to`.
///
/// It consumes only as many `tiles` as [`MAX_WAYPOINTS`] require. A partial path ends on one of them.
pub fn smooth_path(
    terrain: &Terrain,
    from: Point,
    tiles: &mut dyn Iterator<Item = TileCoord>,
    to: Point,
) -> Path {
    let mut points = string_pull(terrain, from, &mut tiles.map(TileCoord::to_centre_point).chain([to]));
    for index in 1..points.len() - 1 {
        let previous = points[index - 1];
        let next = points[index + 1];
        let is_valid = |point| {
            push_out_of_walls(terrain, point) == point
                && has_clearance(terrain, point, next)
                && has_clearance(terrain, previous, point)
        };
        points[index] = tighten_corner(tighten_corner(points[index], previous, &is_valid), next, &is_valid);
    }
    // Tightening can make a waypoint redundant. A path of `MAX_WAYPOINTS` must keep that length, because the
    // length tells the caller that it may be partial.
    if points.len() <= MAX_WAYPOINTS {
        points = string_pull(terrain, from, &mut points[1..].iter().copied());
    }
    points[1..].iter().copied().collect()
}

/// Returns `from`, followed by at most [`MAX_WAYPOINTS`] of those `waypoints` that cannot be skipped.
fn string_pull(terrain: &Terrain, from: Point, waypoints: &mut dyn Iterator<Item = Point>) -> Vec<Point> {
    let mut points = vec![from];
    for next in waypoints {
        while let [.., previous, last] = points[..]
            && (last == next || has_clearance(terrain, previous, next))
        {
            points.pop();
        }
        if points.len() > MAX_WAYPOINTS {
            break;
        }
        points.push(next);
    }
    points
}

/// Moves `corner` toward `limit` as far as `is_valid` allows, by bisection.
fn tighten_corner(mut corner: Point, mut limit: Point, is_valid: &dyn Fn(Point) -> bool) -> Point {
    while corner.distance_squared(limit) > TOLERANCE_CM * TOLERANCE_CM {
        let midpoint = Point::new(corner.x.midpoint(limit.x), corner.y.midpoint(limit.y));
        if is_valid(midpoint) {
            corner = midpoint;
        } else {
            limit = midpoint;
        }
    }
    corner
}
