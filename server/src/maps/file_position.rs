//! Positions that stay valid when a map is reloaded.

use serde::{Deserialize, Serialize};
use throng_share::Point;

/// A position in centimetres from the origin of the map's file. Unlike a [`Point`], it does not depend on the
/// map's top left corner, which moves when an infinite map grows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FilePosition(i32, i32);

impl FilePosition {
    /// Converts a `point` of a map whose [`Map::origin`](super::Map::origin) is `origin`.
    pub fn from_point(point: Point, origin: Point) -> FilePosition {
        FilePosition(point.x + origin.x, point.y + origin.y)
    }

    /// The inverse of [`FilePosition::from_point`].
    pub fn to_point(self, origin: Point) -> Point {
        Point::new(self.0, self.1) - origin
    }
}
