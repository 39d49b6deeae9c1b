//! Movement by held keys. A square collider, extending [`CLEARANCE_CM`] from its centre, advances one
//! centimetre per step and slides along walls.
//!
//! A step depends only on the position and the direction, so a slide that is restarted from any of its points
//! continues identically.

use super::clearance::CLEARANCE_CM;
use crate::terrain::Terrain;
use crate::units::{MAX_WAYPOINTS, Path, Point, TILE_CM};

const MAX_LENGTH_UM: i32 = 60_000_000;
const STRAIGHT_STEP_UM: i32 = 10_000;
const DIAGONAL_STEP_UM: i32 = 14_143;

/// A head-on collision within this distance of the end of a wall, or of a doorway, is steered around it.
const CORNER_CORRECTION_CM: i32 = 20;

/// If the surrounding tiles are free, the next this many steps cannot collide and are taken at once.
const OPEN_AREA_STEP_COUNT: i32 = TILE_CM - CLEARANCE_CM - 2;

/// Returns the path from `from` in `direction`, whose components are -1, 0 or 1.
pub fn compute_slide_path(terrain: &Terrain, from: Point, direction: Point) -> Path {
    let mut path = Path::default();
    let mut position = from;
    let mut previous_step = None;
    let mut remaining_um = MAX_LENGTH_UM;
    while let Some(step) = choose_step(terrain, position, direction) {
        let step_um = if is_diagonal(step) { DIAGONAL_STEP_UM } else { STRAIGHT_STEP_UM };
        let max_step_count = if is_in_open_area(terrain, position) { OPEN_AREA_STEP_COUNT } else { 1 };
        let step_count = max_step_count.min(remaining_um / step_um);
        let is_turn = previous_step.replace(step) != Some(step);
        if step_count == 0 || (is_turn && path.len() == MAX_WAYPOINTS) {
            break;
        }
        position = position + scale_step(step, step_count);
        remaining_um -= step_count * step_um;
        match path.0.last_mut() {
            Some(last_waypoint) if !is_turn => *last_waypoint = position,
            _ => path.0.push(position),
        }
    }
    path
}

/// Whether the 3 × 3 tiles around `position` are free.
fn is_in_open_area(terrain: &Terrain, position: Point) -> bool {
    let (column, row) = position.tile();
    (row - 1..=row + 1).all(|row| (column - 1..=column + 1).all(|column| !terrain.is_solid(column, row)))
}

fn choose_step(terrain: &Terrain, position: Point, direction: Point) -> Option<Point> {
    let x_step = Point::new(direction.x, 0);
    let y_step = Point::new(0, direction.y);
    let can_step = |step| step != Point::default() && !is_blocked(terrain, position, step);
    match (can_step(x_step), can_step(y_step)) {
        (true, true) if !hits_corner(terrain, position, direction) => Some(direction),
        (true, _) => Some(x_step),
        (false, true) => Some(y_step),
        (false, false) if is_diagonal(direction) => None,
        (false, false) => find_corner_correction(terrain, position, direction),
    }
}

/// Whether a wall blocks the axis-aligned `step`.
fn is_blocked(terrain: &Terrain, position: Point, step: Point) -> bool {
    let ahead = scale_step(step, CLEARANCE_CM + 1);
    // A side of the collider that already overlaps a wall, after a click next to it, ignores that wall.
    let is_side_blocked = |side| {
        let edge = position + scale_step(side, CLEARANCE_CM);
        !terrain.is_free(edge + ahead) && terrain.is_free(edge)
    };
    !terrain.is_free(position + ahead)
        || (enters_next_tile(position, step) && get_perpendiculars(step).into_iter().any(is_side_blocked))
}

/// Whether the diagonal `step` hits the vertex of a wall, which neither of its components would.
fn hits_corner(terrain: &Terrain, position: Point, step: Point) -> bool {
    let leading_corner = position + scale_step(step, CLEARANCE_CM);
    !terrain.is_free(position + step)
        || (terrain.is_free(leading_corner) && !terrain.is_free(leading_corner + step))
}

/// Returns a step perpendicular to the blocked `step`, if it leads to a nearby opening.
fn find_corner_correction(terrain: &Terrain, position: Point, step: Point) -> Option<Point> {
    if !enters_next_tile(position, step) {
        return None;
    }
    let ahead = scale_step(step, CLEARANCE_CM + 1);
    let is_free_ahead = |point| terrain.is_free(point) && terrain.is_free(point + ahead);
    get_perpendiculars(step).into_iter().find(|&side| {
        if is_free_ahead(position) {
            !is_free_ahead(position - scale_step(side, CLEARANCE_CM))
        } else {
            is_free_ahead(position + scale_step(side, CORNER_CORRECTION_CM))
        }
    })
}

/// Whether `step` moves the leading edge of the collider into another tile.
fn enters_next_tile(position: Point, step: Point) -> bool {
    let leading_edge = position + scale_step(step, CLEARANCE_CM);
    leading_edge.tile() != (leading_edge + step).tile()
}

fn get_perpendiculars(step: Point) -> [Point; 2] {
    [Point::new(step.y, -step.x), Point::new(-step.y, step.x)]
}

fn is_diagonal(step: Point) -> bool {
    step.x != 0 && step.y != 0
}

fn scale_step(step: Point, factor: i32) -> Point {
    Point::new(step.x * factor, step.y * factor)
}
