//! Draws a map's ground and walls in flat colours while its assets are loading.

use throng_share::units::TILE_CM;
use throng_share::{Point, Terrain};

use super::camera::Camera;
use super::canvas::Canvas;

const GROUND_COLOUR: &str = "#8f9a8a";
const GRID_COLOUR: &str = "#869181";
const WALL_COLOUR: &str = "#454c62";
/// Grid lines make movement visible on open ground. Below this scale they would only darken it.
const MIN_GRID_PX_PER_M: f64 = 12.0;

pub fn draw_placeholder(canvas: &Canvas, camera: &Camera, terrain: &Terrain) {
    let (left, top) = terrain.clamp_point(camera.canvas_to_world([0.0; 2])).tile();
    let (right, bottom) = terrain.clamp_point(camera.canvas_to_world(camera.viewport_size)).tile();
    let tile_to_canvas = |column, row| camera.world_to_canvas(Point::new(column * TILE_CM, row * TILE_CM));
    let [x, y] = tile_to_canvas(left, top);
    let [end_x, end_y] = tile_to_canvas(right + 1, bottom + 1);
    canvas.set_fill_style_str(GROUND_COLOUR);
    canvas.fill_rect(x, y, end_x - x, end_y - y);
    if camera.px_per_m[0] >= MIN_GRID_PX_PER_M {
        canvas.set_fill_style_str(GRID_COLOUR);
        for index in 0..(right - left).max(bottom - top) + 1 {
            let [line_x, line_y] = tile_to_canvas((left + index).min(right), (top + index).min(bottom));
            canvas.fill_rect(line_x, y, 2.0, end_y - y);
            canvas.fill_rect(x, line_y, end_x - x, 2.0);
        }
    }
    canvas.set_fill_style_str(WALL_COLOUR);
    for row in top..bottom + 1 {
        for column in (left..right + 1).filter(|&column| terrain.is_solid(column, row)) {
            let [x, y] = tile_to_canvas(column, row);
            canvas.fill_rect(x, y, camera.px_per_m[0], camera.px_per_m[1]);
        }
    }
}
