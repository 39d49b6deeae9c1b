//! The file that lists the places of all maps, and the portals between them.

use serde::{Deserialize, Serialize};

use crate::units::Point;

/// Identifies a part of a map that is connected without crossing a wall or a portal. It is unique among all maps,
/// and below [`PlaceDirectory::island_count`].
pub type IslandId = u32;

/// A named object or layer, or the spawn of a map.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Place {
    /// An index into [`PlaceDirectory::map_names`].
    pub map: u16,
    /// The name in Tiled. It is empty for the spawn of the map.
    pub name: String,
    /// `name` in lowercase, without surrounding whitespace.
    pub key: String,
    /// Whether a list for players should show it.
    pub is_listed: bool,
    /// Where a walk to it ends.
    pub position: Point,
    /// The top left and bottom right corners of its bounding box.
    pub bounds: [Point; 2],
    /// The island that contains `position`.
    pub island: IslandId,
}

/// The way into one portal from one island.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PortalEntrance {
    /// An index into [`PlaceDirectory::map_names`].
    pub map: u16,
    /// The centre of a tile beside the portal.
    pub outside: Point,
    /// The centre of the adjacent tile of the portal.
    pub inside: Point,
    /// The island that contains `outside`.
    pub island: IslandId,
    /// The island in which the portal's users arrive.
    pub target_island: IslandId,
}

/// Every place that a link or a walk can lead to.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct PlaceDirectory {
    /// The start map is first.
    pub map_names: Vec<String>,
    /// Each of `map_names` in lowercase.
    pub map_keys: Vec<String>,
    /// Sorted by `map` and then by `key`, and unique in those.
    pub places: Vec<Place>,
    /// The entrances of all portals.
    pub entrances: Vec<PortalEntrance>,
    /// The map index, column and row of each walkable tile of a portal.
    pub portal_tiles: Vec<[u16; 3]>,
    /// The number of islands that `places` and `entrances` refer to.
    pub island_count: u32,
}

impl PlaceDirectory {
    /// Encodes the file that clients download. Like the scenery, it is postcard.
    pub fn encode_file(&self) -> Vec<u8> {
        postcard::to_vec(self).expect("writing to a Vec cannot fail")
    }

    /// Decodes the output of [`PlaceDirectory::encode_file`]. Returns `None` if `file` is malformed.
    pub fn decode_file(file: &[u8]) -> Option<PlaceDirectory> {
        postcard::from_bytes(file).ok()
    }

    /// Resolves `NAME`, `MAP#NAME` or `MAP`. Of several places with one name, that of the earliest map applies.
    ///
    /// The caller converts the query to lowercase, which a browser does without adding Unicode tables to the
    /// download.
    pub fn find_place(&self, lowercase_query: &str) -> Option<&Place> {
        let find_in_map = |map: usize, key: &str| {
            let index = self.places.partition_point(|place| (place.map.into(), &*place.key) < (map, key));
            self.places.get(index).filter(|place| usize::from(place.map) == map && place.key == key)
        };
        let query = lowercase_query.trim();
        let (map_key, key) = query.split_once('#').unwrap_or((query, ""));
        let by_name = (0..self.map_keys.len()).find_map(|map| find_in_map(map, query));
        by_name.filter(|_| !query.is_empty()).or_else(|| {
            find_in_map(self.map_keys.iter().position(|other| other == map_key.trim())?, key.trim())
        })
    }

    /// Returns the smallest listed place around `position` in the map `map_name`, or else the nearest.
    pub fn find_nearest(&self, map_name: &str, position: Point) -> Option<&Place> {
        let map = self.find_map(map_name)?;
        self.places.iter().filter(|place| place.map == map && place.is_listed).min_by_key(|place| {
            let [top_left, bottom_right] = place.bounds;
            let nearest = Point::new(
                position.x.max(top_left.x).min(bottom_right.x),
                position.y.max(top_left.y).min(bottom_right.y),
            );
            (
                nearest.distance_squared(position),
                place.name.is_empty(),
                top_left.distance_squared(bottom_right),
            )
        })
    }

    /// Returns the name of the map that contains `place`.
    pub fn get_map_name(&self, place: &Place) -> &str {
        self.map_names.get(usize::from(place.map)).map_or("", String::as_str)
    }

    pub(super) fn find_map(&self, map_name: &str) -> Option<u16> {
        self.map_names.iter().position(|name| name == map_name).map(|index| index as u16)
    }
}
