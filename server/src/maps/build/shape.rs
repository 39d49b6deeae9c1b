//! The shapes of objects, and their rasterization to tiles.

use std::f64::consts::FRAC_PI_2;
use std::ops::Range;

use throng_share::{Point, Terrain};
use tiled::{ObjectData, ObjectShape};

use crate::maps::error::MapResult;
use crate::maps::memory_budget::MemoryBudget;
use crate::maps::region::{Region, Tile};

/// `[x, y]`.
pub type Vec2 = [f64; 2];
/// `[min, max]` on one axis.
type AxisInterval = [f64; 2];

/// A shape must overlap a tile by more than this to cover it, so that imprecise drawing does not block a doorway.
const TOLERANCE_TILES: f64 = 0.07;
/// The number of line segments that approximate a quarter of an ellipse.
const SEGMENTS_PER_QUARTER: u8 = 12;

/// A polygon, or a polyline with one or more points.
pub struct Shape {
    points: Vec<Vec2>,
    is_polygon: bool,
}

impl Shape {
    /// Returns the shape in the pixel coordinates of the layer or tile that contains `object`.
    pub fn from_object(object: &ObjectData) -> Shape {
        let to_vec2 = |x: &f32, y: &f32| [f64::from(*x), f64::from(*y)];
        let from_points = |points: &[(f32, f32)], is_polygon| Shape {
            points: points.iter().map(|(x, y)| to_vec2(x, y)).collect(),
            is_polygon,
        };
        let local_shape = match &object.shape {
            ObjectShape::Rect { width, height } | ObjectShape::Text { width, height, .. } => {
                Shape::new_rectangle(to_vec2(width, height))
            }
            ObjectShape::Ellipse { width, height } => {
                let size = to_vec2(width, height);
                Shape::new_rounded_rectangle(size, size.map(|side| side / 2.0))
            }
            ObjectShape::Capsule { width, height } => {
                Shape::new_rounded_rectangle(to_vec2(width, height), [f64::from(width.min(*height)) / 2.0; 2])
            }
            ObjectShape::Polygon { points } => from_points(points, true),
            ObjectShape::Polyline { points } => from_points(points, false),
            ObjectShape::Point(..) => from_points(&[(0.0, 0.0)], false),
        };
        let radians = f64::from(object.rotation).to_radians();
        local_shape.map_points(|point| rotate_and_translate(point, radians, to_vec2(&object.x, &object.y)))
    }

    pub fn new_rectangle([width, height]: Vec2) -> Shape {
        Shape { points: vec![[0.0, 0.0], [width, 0.0], [width, height], [0.0, height]], is_polygon: true }
    }

    /// Returns a rectangle whose corners are quarters of an ellipse with the given radii.
    fn new_rounded_rectangle([width, height]: Vec2, [radius_x, radius_y]: Vec2) -> Shape {
        let right = width - radius_x;
        let bottom = height - radius_y;
        let centres = [[right, bottom], [radius_x, bottom], [radius_x, radius_y], [right, radius_y]];
        let iter_arc = |([x, y], quarter): (Vec2, u8)| {
            (0..=SEGMENTS_PER_QUARTER).map(move |step| {
                let radians =
                    (f64::from(quarter) + f64::from(step) / f64::from(SEGMENTS_PER_QUARTER)) * FRAC_PI_2;
                [x + radius_x * radians.cos(), y + radius_y * radians.sin()]
            })
        };
        Shape { points: centres.into_iter().zip(0..).flat_map(iter_arc).collect(), is_polygon: true }
    }

    pub fn map_points(self, transform: impl Fn(Vec2) -> Vec2) -> Shape {
        Shape { points: self.points.into_iter().map(transform).collect(), ..self }
    }

    fn compute_extent(&self, axis: usize) -> AxisInterval {
        let include_point =
            |[min, max]: AxisInterval, point: &Vec2| [min.min(point[axis]), max.max(point[axis])];
        self.points.iter().fold([f64::INFINITY, f64::NEG_INFINITY], include_point)
    }

    /// Returns the centre of the bounding box. The shape must be in tile coordinates.
    pub fn compute_centre(&self) -> Point {
        let [x, y] = [0, 1].map(|axis| self.compute_extent(axis)).map(|[min, max]| min.midpoint(max));
        Point::from_metres(x, y)
    }

    /// Rasterizes the shape, which must be in tile coordinates. A polyline covers every tile that it touches.
    pub fn to_region(&self, terrain: &Terrain, budget: &MemoryBudget) -> MapResult<Region> {
        // With the full tolerance, a thin wall would cover no tile.
        let compute_tolerance = |[min, max]: AxisInterval| {
            if self.is_polygon { TOLERANCE_TILES.min((max - min) / 4.0) } else { 0.0 }
        };
        let [tolerance_x, tolerance_y] = [0, 1].map(|axis| compute_tolerance(self.compute_extent(axis)));
        budget.reserve_bytes(size_of_val(&self.points[..]))?;
        let mut tiles: Vec<Tile> = Vec::new();
        for row in to_tile_range(self.compute_extent(1), tolerance_y, terrain.height()) {
            budget.reserve_bytes(size_of_val(&self.points[..]))?;
            let top = f64::from(row);
            for span in self.find_spans([top + tolerance_y, top + 1.0 - tolerance_y]) {
                let columns = to_tile_range(span, tolerance_x, terrain.width());
                budget.reserve_bytes(columns.len() * size_of::<Tile>())?;
                tiles.extend(columns.map(|column| (column, row)));
            }
        }
        Ok(tiles.into_iter().collect())
    }

    /// Returns the x intervals that the edges and the interior occupy between the y values `top` and `bottom`.
    fn find_spans(&self, [top, bottom]: AxisInterval) -> Vec<AxisInterval> {
        let scanline_y = top.midpoint(bottom);
        let closing_point = if self.is_polygon { self.points.first() } else { self.points.last() };
        let mut spans = Vec::new();
        let mut crossings = Vec::new();
        for (&[x0, y0], &[x1, y1]) in self.points.iter().zip(self.points.iter().skip(1).chain(closing_point))
        {
            if y0.max(y1) < top || y0.min(y1) >= bottom {
                continue;
            }
            let interpolate_x = |y: f64| x0 + (x1 - x0) * (y.clamp(top, bottom) - y0) / (y1 - y0);
            let [start_x, end_x] = if y0 == y1 { [x0, x1] } else { [y0, y1].map(interpolate_x) };
            spans.push([start_x.min(end_x), start_x.max(end_x)]);
            if self.is_polygon && (y0 <= scanline_y) != (y1 <= scanline_y) {
                crossings.push(interpolate_x(scanline_y));
            }
        }
        crossings.sort_by(f64::total_cmp);
        spans.extend(crossings.as_chunks::<2>().0);
        spans
    }
}

/// Returns the tiles in `0..tile_count` that the interval overlaps by more than `tolerance`.
fn to_tile_range([min, max]: AxisInterval, tolerance: f64, tile_count: i32) -> Range<u16> {
    let clamp_to_map = |coordinate: f64| coordinate.clamp(0.0, tile_count.into()) as u16;
    clamp_to_map((min + tolerance).floor())..clamp_to_map((max - tolerance).floor() + 1.0)
}

/// Rotates a point clockwise about the origin, then adds `translation`.
pub fn rotate_and_translate([x, y]: Vec2, radians: f64, translation: Vec2) -> Vec2 {
    let (sin, cos) = radians.sin_cos();
    [translation[0] + x * cos - y * sin, translation[1] + x * sin + y * cos]
}
