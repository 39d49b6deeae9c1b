//! The movement model. A position is a pure integer function of a [`Walk`] and a time.

use std::fmt;
use std::num::NonZeroU16;

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::units::{Path, Point, Time};

/// A speed in centimetres per second.
pub type Speed = NonZeroU16;

/// The speed of an entity unless a game changes it.
pub const DEFAULT_SPEED: Speed = Speed::new(500).unwrap();

/// Motion at constant speed from a start time and position through a list of waypoints. A walk without
/// waypoints is stationary. The straight segment to each waypoint is a *leg*.
///
/// Lengths and durations round up, and displacement rounds toward the start of a leg, so no sequence of
/// walks, however short, exceeds its speed.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "EncodedWalk", into = "EncodedWalk")]
pub struct Walk {
    start_time: Time,
    origin: Point,
    speed: Speed,
    legs: SmallVec<Leg, 1>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
struct Leg {
    waypoint: Point,
    end_time: Time,
}

impl Walk {
    /// Creates a walk from `origin` through `waypoints`. Legs of zero length are omitted.
    pub fn new(start_time: Time, origin: Point, speed: Speed, waypoints: &[Point]) -> Walk {
        let mut legs = SmallVec::new();
        let mut previous = Leg { waypoint: origin, end_time: start_time };
        for &waypoint in waypoints {
            let length_cm = previous.waypoint.distance_cm(waypoint) as u64;
            let duration_ms = (length_cm * 1000).div_ceil(speed.get().into());
            if duration_ms > 0 {
                previous = Leg { waypoint, end_time: previous.end_time + duration_ms as i64 };
                legs.push(previous);
            }
        }
        Walk { start_time, origin, speed, legs }
    }

    /// Creates a walk that stays at `position`. Walks that continue it inherit `speed`.
    pub fn new_stationary(start_time: Time, position: Point, speed: Speed) -> Walk {
        Walk::new(start_time, position, speed, &[])
    }

    /// Returns the walk that starts at `time`, from this walk's position at that time and with its speed.
    pub fn continue_with(&self, time: Time, waypoints: &[Point]) -> Walk {
        Walk::new(time, self.position_at(time), self.speed, waypoints)
    }

    /// Like [`Walk::continue_with`], with the waypoints delta-encoded as by [`Walk::to_steps`].
    pub fn continue_with_steps(&self, time: Time, steps: &[Point]) -> Walk {
        let steps = steps.iter().copied().collect();
        EncodedWalk(time, self.position_at(time), self.speed, steps).into()
    }

    /// Returns the position at `time`: the origin before the start, and the destination after the end.
    pub fn position_at(&self, time: Time) -> Point {
        let Some((previous, leg)) = self.find_leg(time) else { return self.destination() };
        let elapsed_ms = (time - previous.end_time).max(0);
        let duration_ms = leg.end_time - previous.end_time;
        let scale = |cm: i32| (i64::from(cm) * elapsed_ms / duration_ms) as i32;
        let delta = leg.waypoint - previous.waypoint;
        previous.waypoint + Point::new(scale(delta.x), scale(delta.y))
    }

    /// Returns the vector of the leg in progress at `time`, or `None` before the start and after the end.
    pub fn heading_at(&self, time: Time) -> Option<Point> {
        let (previous, leg) = self.find_leg(time).filter(|_| time >= self.start_time)?;
        Some(leg.waypoint - previous.waypoint)
    }

    /// Returns `(previous, leg)`, where `leg` is the first that ends after `time`.
    fn find_leg(&self, time: Time) -> Option<(Leg, Leg)> {
        let mut previous = Leg { waypoint: self.origin, end_time: self.start_time };
        for &leg in &self.legs {
            if time < leg.end_time {
                return Some((previous, leg));
            }
            previous = leg;
        }
        None
    }

    /// The time at which the walk leaves its origin.
    pub fn start_time(&self) -> Time {
        self.start_time
    }

    /// The time at which the walk reaches its destination.
    pub fn end_time(&self) -> Time {
        self.legs.last().map_or(self.start_time, |leg| leg.end_time)
    }

    /// The position at the start time.
    pub fn origin(&self) -> Point {
        self.origin
    }

    /// The last waypoint, or the origin of a stationary walk.
    pub fn destination(&self) -> Point {
        self.legs.last().map_or(self.origin, |leg| leg.waypoint)
    }

    /// The speed on every leg.
    pub fn speed(&self) -> Speed {
        self.speed
    }

    /// Whether the walk has no waypoints.
    pub fn is_stationary(&self) -> bool {
        self.legs.is_empty()
    }

    /// Returns the waypoints that are reached after `time`.
    pub fn waypoints_after(&self, time: Time) -> impl Iterator<Item = Point> {
        self.legs.iter().filter(move |leg| leg.end_time > time).map(|leg| leg.waypoint)
    }

    /// Returns each waypoint relative to the previous one. Small numbers encode in fewer bytes.
    pub fn to_steps(&self) -> Path {
        let mut previous = self.origin;
        self.legs.iter().map(|leg| leg.waypoint - std::mem::replace(&mut previous, leg.waypoint)).collect()
    }
}

impl fmt::Debug for Walk {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}", self.origin)?;
        for leg in &self.legs {
            write!(f, " → {}", leg.waypoint)?;
        }
        write!(f, " since {:?} at {} cm/s", self.start_time, self.speed.get())
    }
}

/// The wire format: `[start_time, origin, speed, steps]`. It is a tuple struct because the decoder derived
/// for named fields also accepts maps, which adds code to the wasm download.
#[derive(Serialize, Deserialize)]
struct EncodedWalk(Time, Point, Speed, Path);

impl From<Walk> for EncodedWalk {
    fn from(walk: Walk) -> EncodedWalk {
        EncodedWalk(walk.start_time, walk.origin, walk.speed, walk.to_steps())
    }
}

impl From<EncodedWalk> for Walk {
    fn from(EncodedWalk(start_time, origin, speed, Path(mut points)): EncodedWalk) -> Walk {
        let mut waypoint = origin;
        for point in &mut points {
            waypoint = waypoint + *point;
            *point = waypoint;
        }
        Walk::new(start_time, origin, speed, &points)
    }
}
