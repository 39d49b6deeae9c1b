//! The ring that marks the destination of a click or a tap.

use throng_share::Point;
use throng_share::replica::LocalMs;

use super::camera::Camera;
use super::canvas::Canvas;

const RADIUS_M: f64 = 0.35;
/// The ring shrinks from twice its radius during this time.
const SHRINK_DURATION_MS: f64 = 220.0;

#[derive(Default)]
pub struct DestinationMarker {
    /// `None` while hidden.
    shown_at: Option<LocalMs>,
}

impl DestinationMarker {
    pub fn show_marker(&mut self, now: LocalMs) {
        self.shown_at = Some(now);
    }

    pub fn hide_marker(&mut self) {
        self.shown_at = None;
    }

    pub(super) fn draw_marker(&self, canvas: &Canvas, camera: &Camera, destination: Point, now: LocalMs) {
        let Some(shown_at) = self.shown_at else { return };
        let scale = 2.0 - ((now - shown_at) as f64 / SHRINK_DURATION_MS).min(1.0);
        let radius_px = RADIUS_M * camera.px_per_m[0] * scale;
        canvas.begin_path();
        canvas.add_ellipse(camera.world_to_canvas(destination), [radius_px, radius_px * 0.6]);
        for (colour, width_px) in [("rgb(27 31 42 / 55%)", 5.0), ("#ffd479", 2.5)] {
            canvas.set_stroke_style_str(colour);
            canvas.set_line_width(width_px * camera.pixel_ratio);
            canvas.stroke();
        }
    }
}
