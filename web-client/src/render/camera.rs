//! Converts between world coordinates (cm), canvas coordinates (device pixels) and page coordinates (CSS pixels).

use std::array::from_fn;

use throng_share::Point;
use throng_share::scenery::Scenery;

use super::canvas::Canvas;
use super::entity::RenderEntity;
use super::focus::{CameraFocus, Framing};
use crate::platform::dom;

const MAX_ZOOM: f64 = 128.0;
/// Large enough to show the whole view distance in a window of any common aspect ratio.
const MAX_VIEWPORT_SIDE_M: f64 = 180.0;
/// Panels cover the top and the bottom of the window. Overscroll uncovers a portal on the edge of the map.
const MAIN_VIEW_OVERSCROLL_FRACTION: f64 = 0.2;

pub struct Camera {
    /// The requested scale outside a focus area, in CSS pixels per metre.
    pub zoom: f64,
    pub(super) focus: CameraFocus,
    /// Device pixels per CSS pixel.
    pub pixel_ratio: f64,
    /// The actual scale per axis, in device pixels. It is integral, like `map_origin`, so tiles have no gaps.
    pub px_per_m: [f64; 2],
    /// In device pixels.
    pub viewport_size: [f64; 2],
    /// How far the viewport can extend beyond the top or the bottom of the map, as a fraction of its height.
    overscroll_fraction: f64,
    /// The top left corner of the map, in canvas coordinates.
    map_origin: [f64; 2],
    /// The top left corner of the canvas, in page coordinates.
    canvas_origin: [f64; 2],
}

impl Camera {
    pub fn new(zoom: f64) -> Camera {
        Camera {
            zoom,
            focus: CameraFocus::default(),
            pixel_ratio: 1.0,
            px_per_m: [zoom; 2],
            viewport_size: [0.0; 2],
            overscroll_fraction: 0.0,
            map_origin: [0.0; 2],
            canvas_origin: [0.0; 2],
        }
    }

    /// The initial zoom depends on the size of the `#world` canvas.
    pub fn for_main_view() -> Camera {
        let world = dom::get_element("world");
        let zoom = if world.client_width().min(world.client_height()) < 900 { 32.0 } else { 48.0 };
        Camera { overscroll_fraction: MAIN_VIEW_OVERSCROLL_FRACTION, ..Camera::new(zoom) }
    }

    pub fn zoom_by(&mut self, factor: f64) {
        let min_zoom = self.get_min_zoom();
        let zoom = self.focus.get_zoom_override().unwrap_or(&mut self.zoom);
        *zoom = (*zoom * factor).max(min_zoom).min(MAX_ZOOM);
    }

    fn get_min_zoom(&self) -> f64 {
        self.viewport_size[0].max(self.viewport_size[1]) / self.pixel_ratio / MAX_VIEWPORT_SIDE_M
    }

    /// Resizes `canvas` to its layout box, and centres the viewport on the focus area, or else on `player` within
    /// the bounds of `scenery`.
    pub fn update_viewport(&mut self, canvas: &Canvas, player: Point, scenery: &Scenery) {
        let bounds = canvas.element.get_bounding_client_rect();
        self.pixel_ratio = dom::get_window().device_pixel_ratio();
        self.canvas_origin = [bounds.left(), bounds.top()];
        let size = [bounds.width(), bounds.height()].map(|css_px| (css_px * self.pixel_ratio).round());
        if self.viewport_size != size {
            self.viewport_size = size;
            canvas.set_size(size);
        }
        let tile_aspect = f64::from(scenery.tile_px[1]) / f64::from(scenery.tile_px[0]);
        let unzoomed_size_m = [size[0] / self.pixel_ratio, size[1] / self.pixel_ratio / tile_aspect];
        let zoom_range = [self.get_min_zoom(), MAX_ZOOM];
        let Framing { offset_m, zoom, centring } =
            self.focus.update_framing(player, self.zoom, unzoomed_size_m, zoom_range);
        self.px_per_m = [1.0, tile_aspect].map(|factor| (zoom * self.pixel_ratio * factor).round().max(1.0));
        self.map_origin = from_fn(|axis| {
            let centre_m = player.metres()[axis] + offset_m[axis];
            let centred_px = (size[axis] / 2.0).round() - (centre_m * self.px_per_m[axis]).round();
            let overscroll_px = [0.0, (size[1] * self.overscroll_fraction).round()][axis];
            let unused_px =
                size[axis] - f64::from([scenery.width, scenery.height][axis]) * self.px_per_m[axis];
            let clamped_px = if unused_px > 2.0 * overscroll_px {
                (unused_px / 2.0).round()
            } else {
                centred_px.max(unused_px - overscroll_px).min(overscroll_px)
            };
            clamped_px + ((centred_px - clamped_px) * centring).round()
        });
    }

    pub fn world_to_canvas(&self, point: Point) -> [f64; 2] {
        from_fn(|axis| self.map_origin[axis] + (point.metres()[axis] * self.px_per_m[axis]).round())
    }

    /// Returns the origin of a layer of `scenery` in canvas coordinates. As in Tiled, `parallax` scales the distance
    /// from the parallax origin to the centre of the viewport.
    pub(super) fn compute_layer_origin(&self, parallax: [f32; 2], scenery: &Scenery) -> [f64; 2] {
        from_fn(|axis| {
            let parallax_origin_m =
                f64::from(scenery.parallax_origin_px[axis]) / f64::from(scenery.tile_px[axis]);
            let distance_px = self.viewport_size[axis] / 2.0
                - self.map_origin[axis]
                - parallax_origin_m * self.px_per_m[axis];
            // Unlike `round`, this rounds halves alike on both sides of 0, so a layer that is fixed to the view stays still.
            self.map_origin[axis] + ((1.0 - f64::from(parallax[axis])) * distance_px + 0.5).floor()
        })
    }

    pub fn world_to_page(&self, point: Point) -> [f64; 2] {
        from_fn(|axis| self.canvas_origin[axis] + self.world_to_canvas(point)[axis] / self.pixel_ratio)
    }

    pub fn canvas_to_world(&self, canvas_position: [f64; 2]) -> Point {
        let [x, y] = from_fn(|axis| (canvas_position[axis] - self.map_origin[axis]) / self.px_per_m[axis]);
        Point::from_metres(x, y)
    }

    pub fn page_to_world(&self, page_position: [f64; 2]) -> Point {
        self.canvas_to_world(from_fn(|axis| {
            (page_position[axis] - self.canvas_origin[axis]) * self.pixel_ratio
        }))
    }

    /// Returns the actual horizontal scale, which differs from `zoom` by rounding.
    pub fn get_css_px_per_m(&self) -> f64 {
        self.px_per_m[0] / self.pixel_ratio
    }

    /// A conservative test of whether `entity` overlaps the viewport.
    pub fn is_visible(&self, entity: &RenderEntity) -> bool {
        let position = self.world_to_canvas(entity.pose.position);
        let margin_px = entity.size_m[0].max(entity.size_m[1]) * self.px_per_m[0];
        (0..2).all(|axis| (-margin_px..self.viewport_size[axis] + margin_px).contains(&position[axis]))
    }
}
