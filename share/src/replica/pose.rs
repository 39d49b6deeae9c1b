//! The rendered pose of an entity. A correction changes the state immediately, and only the pose is smoothed.

use crate::terrain::Terrain;
use crate::units::{Point, TILE_CM, Time};
use crate::walk::Walk;

const MIN_DECAY_MS: i64 = 120;
const MAX_DECAY_MS: i64 = 1200;
const DECAY_MS_PER_CM: i64 = 3;
/// A larger error would start off screen, so it is not smoothed.
const MAX_ERROR_CM: i64 = 4400;

/// How to render an entity in one frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pose {
    /// The position after interpolation and smoothing.
    pub position: Point,
    /// The direction of travel, not normalized. A stationary entity keeps its last direction.
    pub facing: Point,
    /// Whether the entity is walking.
    pub is_moving: bool,
    /// From 0 to 1. It is below 1 while the entity fades into or out of the view.
    pub opacity: f32,
}

/// Hides position jumps with an offset that decays linearly to zero. It also retains the last direction.
#[derive(Clone, Debug, Default)]
pub(super) struct VisualCorrection {
    initial_offset: Point,
    decay_end: Time,
    decay_ms: i64,
    facing: Point,
}

impl VisualCorrection {
    /// Offsets a jump from `old_position` to `new_position`, and restarts the decay.
    pub fn add_error(&mut self, now: Time, old_position: Point, new_position: Point) {
        if old_position != new_position {
            self.initial_offset = self.offset_at(now) + (old_position - new_position);
            let error_cm = self.initial_offset.distance_cm(Point::default());
            if error_cm > MAX_ERROR_CM {
                self.initial_offset = Point::default();
            }
            self.decay_ms = (error_cm * DECAY_MS_PER_CM).clamp(MIN_DECAY_MS, MAX_DECAY_MS);
            self.decay_end = now + self.decay_ms;
        }
    }

    fn offset_at(&self, now: Time) -> Point {
        let remaining_ms = (self.decay_end - now).clamp(0, self.decay_ms);
        let scale = |cm: i32| (i64::from(cm) * remaining_ms / self.decay_ms.max(1)) as i32;
        Point::new(scale(self.initial_offset.x), scale(self.initial_offset.y))
    }

    /// Returns the pose of `walk` at `render_time`, displaced by the offset at `now`.
    pub fn sample_pose(&mut self, now: Time, walk: &Walk, render_time: Time, terrain: &Terrain) -> Pose {
        let heading = walk.heading_at(render_time);
        self.facing = heading.unwrap_or(self.facing);
        let walk_position = walk.position_at(render_time);
        let mut position = walk_position + self.offset_at(now);
        if position != walk_position && !terrain.is_free(position) {
            // The offset ignores walls, so the position is projected onto their surface.
            position = find_nearest_free(position, terrain).unwrap_or(walk_position);
        }
        Pose { position, facing: self.facing, is_moving: heading.is_some(), opacity: 1.0 }
    }
}

/// Returns the free point nearest to `target` within the 3 × 3 tiles around it.
fn find_nearest_free(target: Point, terrain: &Terrain) -> Option<Point> {
    let (column, row) = target.tile();
    let clamp_axis = |cm: i32, tile: i32| cm.clamp(tile * TILE_CM, (tile + 1) * TILE_CM - 1);
    (0..9)
        .map(|index| {
            Point::new(
                clamp_axis(target.x, column + index % 3 - 1),
                clamp_axis(target.y, row + index / 3 - 1),
            )
        })
        .filter(|&point| terrain.is_free(point))
        .min_by_key(|point| point.distance_squared(target))
}
