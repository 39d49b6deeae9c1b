//! Converts between positions in the loaded maps and saved positions, which stay valid when a map is edited.

use std::sync::Arc;

use throng_share::Point;

use crate::maps::{FilePosition, Map};

/// Distinguishes the key of the built-in `town` from that of a map file with the same name.
pub const BUILT_IN_PREFIX: &str = "built-in:";

/// A position as it is stored in the database.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MapPosition {
    /// The map's key in the database.
    pub map: Arc<str>,
    /// Relative to the map's top left corner when it was first served.
    pub point: Point,
}

/// The conversion between one loaded map and its saved positions.
#[derive(Clone, Debug)]
pub struct SavedMap {
    /// The name of the loaded map.
    pub name: Arc<str>,
    /// The [`Map::origin`] of the loaded map.
    pub origin: Point,
    pub(super) key: Arc<str>,
    /// How far the top left corner has moved since the map was first served. An infinite map's corner moves.
    pub(super) offset: Point,
}

impl SavedMap {
    /// For a map whose top left corner has not moved.
    pub fn new(map: &Map) -> SavedMap {
        let prefix = if map.is_built_in { BUILT_IN_PREFIX } else { "" };
        let key = format!("{prefix}{}", map.name).into();
        SavedMap { name: map.name.as_str().into(), origin: map.origin, key, offset: Point::default() }
    }

    /// Follows a reload that has moved the map's top left corner to `origin`.
    pub fn set_origin(&mut self, origin: Point) {
        self.offset = self.offset + origin - self.origin;
        self.origin = origin;
    }

    /// Converts a `position` in any version of the map.
    pub fn to_saved(&self, position: FilePosition) -> MapPosition {
        MapPosition { map: self.key.clone(), point: position.to_point(self.origin) + self.offset }
    }

    /// Returns `None` if the result is outside the range of [`Point`].
    pub(super) fn to_loaded(&self, saved: Point) -> Option<Point> {
        let position = saved - self.offset;
        Point::try_from((position.x, position.y)).ok()
    }
}
