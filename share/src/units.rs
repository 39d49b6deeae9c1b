//! Times, points and paths in integer milliseconds and centimetres, so that native and wasm builds compute
//! identical results.

use std::fmt;
use std::ops::{Add, Sub};

use serde::de::{Error, SeqAccess, Visitor};
use serde::ser::SerializeSeq;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use smallvec::SmallVec;

use crate::fixed_point::FixedPoint;

/// The side length of a tile: one metre.
pub const TILE_CM: i32 = 100;
/// The interval between server ticks.
pub const TICK_MS: i64 = 50;
/// The maximum number of waypoints in a decoded [`Path`].
pub const MAX_WAYPOINTS: usize = 64;

/// The maximum magnitude of a decoded coordinate. It exceeds the size of every map, and is small enough that
/// arithmetic on coordinates cannot overflow.
pub const MAX_COORDINATE_CM: u32 = 1 << 22;
/// The maximum magnitude of a decoded [`Time`], about 35,000 years. Arithmetic within it cannot overflow.
pub const MAX_TIME_MS: i64 = 1 << 50;

/// A value that exceeds one of this module's limits.
// The messages format only integers, to keep further formatting code out of the wasm download.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum OutOfRangeError {
    /// The magnitude of a time exceeds [`MAX_TIME_MS`].
    #[error("time {ms} ms is outside ±{MAX_TIME_MS} ms")]
    Time {
        /// The rejected time.
        ms: i64,
    },
    /// The magnitude of a coordinate exceeds [`MAX_COORDINATE_CM`].
    #[error("point ({x}, {y}) cm is outside ±{MAX_COORDINATE_CM} cm")]
    Point {
        /// The x coordinate of the rejected point.
        x: i32,
        /// The y coordinate of the rejected point.
        y: i32,
    },
    /// A path has more than [`MAX_WAYPOINTS`].
    #[error("path has more than {MAX_WAYPOINTS} waypoints")]
    WaypointCount,
}

/// Milliseconds on the server's clock, which starts when the server does.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "i64")]
pub struct Time(pub i64);

impl TryFrom<i64> for Time {
    type Error = OutOfRangeError;
    fn try_from(ms: i64) -> Result<Time, OutOfRangeError> {
        (-MAX_TIME_MS..=MAX_TIME_MS).contains(&ms).then_some(Time(ms)).ok_or(OutOfRangeError::Time { ms })
    }
}

impl fmt::Debug for Time {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} s", FixedPoint::from_thousandths(self.0))
    }
}

impl Add<i64> for Time {
    type Output = Time;
    fn add(self, ms: i64) -> Time {
        Time(self.0.saturating_add(ms))
    }
}

impl Sub<i64> for Time {
    type Output = Time;
    fn sub(self, ms: i64) -> Time {
        Time(self.0.saturating_sub(ms))
    }
}

impl Sub for Time {
    type Output = i64;
    fn sub(self, earlier: Time) -> i64 {
        self.0.saturating_sub(earlier.0)
    }
}

/// A position relative to the map's top left corner, or a displacement, in centimetres.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "(i32, i32)")]
pub struct Point {
    /// Centimetres to the right.
    pub x: i32,
    /// Centimetres downward.
    pub y: i32,
}

impl Point {
    /// Creates a point from centimetres.
    pub const fn new(x: i32, y: i32) -> Point {
        Point { x, y }
    }

    /// Creates a point from metres, rounded to whole centimetres and clamped to ±[`MAX_COORDINATE_CM`].
    pub fn from_metres(x: f64, y: f64) -> Point {
        let limit = MAX_COORDINATE_CM as i32;
        let to_cm = |metres: f64| ((metres * 100.0).round() as i32).clamp(-limit, limit);
        Point::new(to_cm(x), to_cm(y))
    }

    /// Samples a point uniformly from the disc of radius `metres` around the origin.
    pub fn random_within(metres: f64, rng: &mut fastrand::Rng) -> Point {
        let distance_m = metres * rng.f64().sqrt();
        let angle = std::f64::consts::TAU * rng.f64();
        Point::from_metres(distance_m * angle.cos(), distance_m * angle.sin())
    }

    /// Returns `[x, y]` in metres.
    pub fn metres(self) -> [f64; 2] {
        [f64::from(self.x) / 100.0, f64::from(self.y) / 100.0]
    }

    /// Returns the column and row of the tile that contains this point.
    pub fn tile(self) -> (i32, i32) {
        (self.x.div_euclid(TILE_CM), self.y.div_euclid(TILE_CM))
    }

    /// Returns the centre of the tile at `column` and `row`.
    pub fn tile_centre(column: i32, row: i32) -> Point {
        Point::new(column * TILE_CM + TILE_CM / 2, row * TILE_CM + TILE_CM / 2)
    }

    /// Returns the squared distance to `other`, in cm².
    #[inline]
    pub fn distance_squared(self, other: Point) -> i64 {
        let dx = i64::from(self.x - other.x);
        let dy = i64::from(self.y - other.y);
        dx * dx + dy * dy
    }

    /// Returns the distance to `other`, rounded up so that rounding never shortens a walk.
    pub fn distance_cm(self, other: Point) -> i64 {
        let squared = self.distance_squared(other);
        let root = squared.isqrt();
        root + i64::from(root * root < squared)
    }
}

impl TryFrom<(i32, i32)> for Point {
    type Error = OutOfRangeError;
    fn try_from((x, y): (i32, i32)) -> Result<Point, OutOfRangeError> {
        let is_in_range = x.unsigned_abs().max(y.unsigned_abs()) <= MAX_COORDINATE_CM;
        is_in_range.then_some(Point::new(x, y)).ok_or(OutOfRangeError::Point { x, y })
    }
}

impl Add for Point {
    type Output = Point;
    fn add(self, other: Point) -> Point {
        Point::new(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Point {
    type Output = Point;
    fn sub(self, other: Point) -> Point {
        Point::new(self.x - other.x, self.y - other.y)
    }
}

impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let [x, y] = [self.x, self.y].map(|cm| FixedPoint::from_hundredths(cm.into()));
        write!(f, "({x}, {y})")
    }
}

impl fmt::Debug for Point {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// A list of waypoints, excluding the start position. It is encoded as a flat array, `[x, y, x, y, …]`.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Path(pub SmallVec<Point, 2>);

impl fmt::Debug for Path {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}

impl FromIterator<Point> for Path {
    fn from_iter<I: IntoIterator<Item = Point>>(points: I) -> Path {
        Path(points.into_iter().collect())
    }
}

impl std::ops::Deref for Path {
    type Target = [Point];
    fn deref(&self) -> &[Point] {
        &self.0
    }
}

impl Serialize for Path {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut coordinates = serializer.serialize_seq(Some(self.len() * 2))?;
        for point in self.iter() {
            coordinates.serialize_element(&point.x)?;
            coordinates.serialize_element(&point.y)?;
        }
        coordinates.end()
    }
}

impl<'de> Deserialize<'de> for Path {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Path, D::Error> {
        deserializer.deserialize_seq(PathVisitor)
    }
}

struct PathVisitor;

impl<'de> Visitor<'de> for PathVisitor {
    type Value = Path;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an array of coordinates")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut coordinates: A) -> Result<Path, A::Error> {
        let mut path = Path::default();
        while let Some(x) = coordinates.next_element()? {
            let y = coordinates.next_element()?.ok_or_else(|| Error::missing_field("y"))?;
            if path.len() == MAX_WAYPOINTS {
                return Err(Error::custom(OutOfRangeError::WaypointCount));
            }
            path.0.push(Point::try_from((x, y)).map_err(Error::custom)?);
        }
        Ok(path)
    }
}
