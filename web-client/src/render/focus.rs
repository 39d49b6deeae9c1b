//! Frames a `focus` zone instead of following the player, with a transition between the two.

use std::array::from_fn;

use throng_share::Point;
use throng_share::replica::LocalMs;

use crate::net::get_local_time;
use crate::platform::dom;

const TRANSITION_MS: f64 = 600.0;
/// The minimum distance from the player's feet to an edge of the viewport, which leaves room for the name label.
const PLAYER_PADDING_M: f64 = 2.0;

/// A rectangle that the camera frames.
#[derive(Clone, Copy, PartialEq)]
pub struct FocusArea {
    pub top_left: Point,
    pub bottom_right: Point,
    /// How much larger than the rectangle the framed area is.
    pub margin_percent: u32,
}

/// What the camera shows.
#[derive(Clone, Copy, Default)]
pub struct Framing {
    /// From the player to the centre of the viewport.
    pub offset_m: [f64; 2],
    /// In CSS pixels per metre.
    pub zoom: f64,
    /// From 0, where the viewport is clamped to the map, to 1, where it is centred even if it shows what is beyond.
    pub centring: f64,
}

#[derive(Default)]
pub struct CameraFocus {
    area: Option<FocusArea>,
    /// The zoom that the player chose within `area`. It replaces the zoom that fits the area.
    zoom_override: Option<f64>,
    /// The framing of the last frame.
    current: Framing,
    transition_start: Framing,
    transition_ends_at: LocalMs,
}

impl CameraFocus {
    pub fn set_area(&mut self, area: Option<FocusArea>) {
        if self.area == area {
            return;
        }
        let query = dom::get_window().match_media("(prefers-reduced-motion)");
        let is_instant = self.current.zoom == 0.0 || matches!(query, Ok(Some(query)) if query.matches());
        self.area = area;
        self.zoom_override = None;
        self.transition_start = self.current;
        self.transition_ends_at = if is_instant { 0 } else { get_local_time() + TRANSITION_MS as i64 };
    }

    /// Returns the zoom that a zoom gesture changes, or `None` if no area is framed.
    pub fn get_zoom_override(&mut self) -> Option<&mut f64> {
        self.area.map(|_| self.zoom_override.get_or_insert(self.current.zoom))
    }

    /// Returns the framing of this frame. `player_zoom` applies outside an area, and `viewport_size` is the size
    /// that the viewport has at a zoom of 1, in metres.
    pub fn update_framing(
        &mut self,
        player: Point,
        player_zoom: f64,
        viewport_size: [f64; 2],
        [min_zoom, max_zoom]: [f64; 2],
    ) -> Framing {
        let mut framing = Framing { offset_m: [0.0; 2], zoom: player_zoom, centring: 0.0 };
        if let Some(FocusArea { top_left, bottom_right, margin_percent }) = self.area {
            let size_m = (bottom_right - top_left).metres();
            let mut fit_zoom = max_zoom;
            for axis in 0..2 {
                let margin_m = (size_m[axis] * f64::from(margin_percent) / 100.0).max(2.0 * PLAYER_PADDING_M);
                fit_zoom = fit_zoom.min(viewport_size[axis] / (size_m[axis] + margin_m));
                framing.offset_m[axis] = (top_left - player).metres()[axis] + size_m[axis] / 2.0;
            }
            framing.centring = 1.0;
            framing.zoom = self.zoom_override.unwrap_or(fit_zoom.max(min_zoom));
        }
        let remaining = ((self.transition_ends_at - get_local_time()) as f64 / TRANSITION_MS).max(0.0);
        let start_weight = remaining * remaining * (3.0 - 2.0 * remaining);
        let interpolate = |start: f64, end: f64| end + (start - end) * start_weight;
        let zoom = interpolate(self.transition_start.zoom, framing.zoom);
        let offset_m = from_fn(|axis| {
            let max_offset_m = (viewport_size[axis] / zoom / 2.0 - PLAYER_PADDING_M).max(0.0);
            let offset_m = interpolate(self.transition_start.offset_m[axis], framing.offset_m[axis]);
            offset_m.max(-max_offset_m).min(max_offset_m)
        });
        let centring = interpolate(self.transition_start.centring, framing.centring);
        self.current = Framing { offset_m, zoom, centring };
        self.current
    }
}
