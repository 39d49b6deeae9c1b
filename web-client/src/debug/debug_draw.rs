//! Line drawing in world coordinates.

use throng_share::{Point, Time, Walk};

use crate::render::{Camera, Canvas};

/// A dark outline keeps a line visible on any background.
const OUTLINE_COLOUR: &str = "#1b1f2a99";

/// The `add_*` methods extend the canvas's current path, and the `stroke_*` methods draw it and begin a new one.
pub struct DebugDraw<'a> {
    pub canvas: &'a Canvas,
    pub camera: &'a Camera,
}

impl DebugDraw<'_> {
    /// Adds grid lines at intervals of `cell_cm` across the viewport.
    pub fn add_grid(&self, cell_cm: i32) {
        let min = self.camera.canvas_to_world([0.0; 2]);
        let max = self.camera.canvas_to_world(self.camera.viewport_size);
        for offset_cm in (0..=max.x.max(max.y) / cell_cm).map(|index| index * cell_cm) {
            self.add_line(Point::new(offset_cm, min.y), Point::new(offset_cm, max.y));
            self.add_line(Point::new(min.x, offset_cm), Point::new(max.x, offset_cm));
        }
    }

    /// Adds the part of `walk` after `time`, with a ring at its position at `time`. Returns that position.
    pub fn add_remaining_walk(&self, walk: &Walk, time: Time, ring_radius_cm: i64) -> Point {
        let position = walk.position_at(time);
        self.add_ground_ring(position, ring_radius_cm);
        self.move_to(position);
        for waypoint in walk.waypoints_after(time) {
            self.line_to(waypoint);
        }
        position
    }

    pub fn add_line(&self, start: Point, end: Point) {
        self.move_to(start);
        self.line_to(end);
    }

    /// Adds an ellipse that is half as high as it is wide, so that it appears to lie on the ground.
    pub fn add_ground_ring(&self, centre: Point, radius_cm: i64) {
        self.add_ellipse(centre, [radius_cm, radius_cm / 2]);
    }

    pub fn add_ellipse(&self, centre: Point, radii_cm: [i64; 2]) {
        let [x, y] = self.camera.world_to_canvas(centre);
        let radii_px = [0, 1].map(|axis| self.camera.px_per_m[axis] * radii_cm[axis] as f64 / 100.0);
        self.canvas.move_to(x + radii_px[0], y);
        self.canvas.add_ellipse([x, y], radii_px);
    }

    pub fn stroke_with_outline(&self, colour: &str) {
        self.set_stroke(OUTLINE_COLOUR, 4.0);
        self.canvas.stroke();
        self.stroke_path(colour, 2.0);
    }

    pub fn stroke_path(&self, colour: &str, width_css_px: f64) {
        self.set_stroke(colour, width_css_px);
        self.canvas.stroke();
        self.canvas.begin_path();
    }

    fn set_stroke(&self, colour: &str, width_css_px: f64) {
        self.canvas.set_stroke_style_str(colour);
        self.canvas.set_line_width(width_css_px * self.camera.pixel_ratio);
    }

    fn move_to(&self, point: Point) {
        let [x, y] = self.camera.world_to_canvas(point);
        self.canvas.move_to(x, y);
    }

    fn line_to(&self, point: Point) {
        let [x, y] = self.camera.world_to_canvas(point);
        self.canvas.line_to(x, y);
    }
}
