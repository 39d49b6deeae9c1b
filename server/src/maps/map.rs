//! One loaded map, and the queries that the running server makes on it.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use throng_share::places::PlaceDirectory;
use throng_share::protocol::{MapInfo, encode};
#[cfg(feature = "internals")]
use throng_share::scenery::Scenery;
use throng_share::terrain::PackedTerrain;
use throng_share::{Point, Terrain, Time, Walk};

use super::limits::MAX_SIDE_TILES;
use super::portal::{Portal, PortalIndex};
use super::published_file::{PublishedFile, hash_content};
use super::region::{Region, iter_all_tiles, tile_centre};
use super::spawn::{SpawnArea, SpawnFinder};
use super::zones::ZoneMap;

/// One map: its terrain, markers and scenery.
#[derive(Debug)]
pub struct Map {
    /// The file's path relative to the start map's directory, with `/` separators and without its extension.
    pub name: String,
    /// Whether the map belongs to the built-in town, and not to the operator's files.
    pub is_built_in: bool,
    /// The top left corner in the file's coordinates. It is non-zero only on an infinite map.
    pub origin: Point,
    /// Which tiles are solid.
    pub terrain: Terrain,
    /// Never empty.
    pub spawns: Vec<SpawnPoint>,
    /// In the order of the file.
    pub portals: Vec<Portal>,
    /// In the order of the file, except that tile layers that are only zones are last.
    pub areas: Vec<Area>,
    /// The zones, and the tiles that they cover.
    pub zones: ZoneMap,
    /// The places of all maps that were loaded together.
    pub places: Arc<PlaceDirectory>,
    /// Everything that clients may download.
    pub files: Vec<PublishedFile>,
    /// What `files` encodes for clients to draw.
    #[cfg(feature = "internals")]
    pub scenery: Scenery,
    /// The images that `scenery` refers to by index.
    #[cfg(feature = "internals")]
    pub images: Vec<MapImage>,
    /// The indices of the sprites that a game may use, keyed by their tiles' `sprite` property.
    pub named_sprites: BTreeMap<String, u32>,
    /// This and `places_path` are paths in `files`.
    pub(super) scenery_path: Option<Arc<str>>,
    pub(super) places_path: Option<Arc<str>>,
    pub(super) packed_terrain: OnceLock<PackedTerrain>,
    pub(super) portal_index: PortalIndex,
    /// Keyed by [`to_spawn_key`].
    pub(super) named_spawn_areas: BTreeMap<String, SpawnArea>,
}

/// A marker at which new players spawn.
#[derive(Debug)]
pub struct SpawnPoint {
    /// The marker's centre. Players spawn at [`Map::random_spawn_position`] instead.
    pub position: Point,
    pub(super) spawn_area: SpawnArea,
    /// Whether a link may name the map, to arrive here.
    pub(super) is_linkable: bool,
}

/// A named object, or a tile layer that marks a spawn point, a portal or a zone.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Area {
    /// The name in Tiled. Never empty.
    pub name: String,
    /// The class in Tiled, which older versions call the type. It may be empty.
    pub class: String,
    /// The custom properties as text. Lists and nested classes are omitted.
    pub properties: BTreeMap<String, String>,
    /// The centre of an object's bounding box, or of the most central tile of a layer.
    pub centre: Point,
    pub(super) region: Region,
    /// Whether the list of places shows it.
    pub(super) is_listed: bool,
    /// Whether `#at=` and `goTo` accept its name.
    pub(super) is_linkable: bool,
}

impl Area {
    /// Returns whether `point` is on one of the tiles that the area covers.
    pub fn contains(&self, point: Point) -> bool {
        self.region.contains_point(point)
    }

    /// Iterates over the centres of the tiles that the area covers.
    pub fn places(&self) -> impl Iterator<Item = Point> {
        self.region.tiles().iter().copied().map(tile_centre)
    }
}

/// An image file that a map references.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MapImage {
    /// The file's content, shared between the maps that reference it.
    pub bytes: Arc<[u8]>,
    /// The MIME type, detected from `bytes`.
    pub content_type: &'static str,
}

impl Map {
    /// Returns a random position on a free tile outside every portal, in the area named `spawn_name`. If that is
    /// `None` or unknown, the position is at a random spawn point.
    pub fn random_spawn_position(&self, spawn_name: Option<&str>, rng: &mut fastrand::Rng) -> Point {
        let named_area = spawn_name.and_then(|name| self.named_spawn_areas.get(&to_spawn_key(name)));
        named_area
            .unwrap_or_else(|| &self.spawns[rng.usize(..self.spawns.len())].spawn_area)
            .sample_position(rng)
    }

    /// Returns the centre of the nearest free tile outside every portal, if there is one close to `point`.
    pub fn find_nearest_free(&self, point: Point) -> Option<Point> {
        self.spawn_finder().find_nearest_spawnable(point).map(tile_centre)
    }

    /// Returns the description that clients receive. The first call compresses the terrain.
    pub fn to_info(&self) -> MapInfo {
        MapInfo {
            name: self.name.as_str().into(),
            terrain: self.packed_terrain.get_or_init(|| self.terrain.to_packed()).clone(),
            scenery_path: self.scenery_path.clone(),
            places_path: self.places_path.clone(),
        }
    }

    /// Returns a hash of everything that the server or a client can observe of this map, except for the places of
    /// other maps. It is the same on every machine, and takes time proportional to the map's size.
    pub fn compute_fingerprint(&self) -> String {
        let spawn_areas: Vec<_> = self.spawns.iter().map(|spawn| &spawn.spawn_area).collect();
        let areas: Vec<_> = (self.areas.iter())
            .map(|area| {
                (
                    &area.name,
                    &area.class,
                    &area.properties,
                    area.centre,
                    &area.region,
                    area.is_listed,
                    area.is_linkable,
                )
            })
            .collect();
        let portals = (&self.portals, self.portal_index.list_tiles(self.portals.len()));
        let markers = (spawn_areas, &self.named_spawn_areas, areas, portals, &self.zones);
        let info = MapInfo { places_path: None, ..self.to_info() };
        // The paths in the map's description and in its zones are hashes of the files.
        hash_content(&encode(&(info, self.origin, markers, &self.named_sprites)))
    }

    /// Returns the first portal that `walk` is in during `from..=to`, and the first such millisecond. Times before
    /// the start of `walk` are ignored.
    pub fn find_first_portal(&self, walk: &Walk, from: Time, to: Time) -> Option<(&Portal, Time)> {
        let (index, time) = self.portal_index.find_first_on_walk(walk, from, to)?;
        Some((&self.portals[index], time))
    }

    /// Returns the portal that covers the tile of `point`.
    #[cfg(feature = "internals")]
    pub fn portal_at(&self, point: Point) -> Option<&Portal> {
        self.portal_index.find_at(point).map(|index| &self.portals[index])
    }

    pub(super) fn spawn_finder(&self) -> SpawnFinder<'_> {
        SpawnFinder { terrain: &self.terrain, portals: &self.portal_index }
    }

    pub(super) fn open_terrain(side_tiles: u16) -> Map {
        let side_tiles = side_tiles.clamp(1, MAX_SIDE_TILES);
        let terrain = Terrain::new_open(side_tiles, side_tiles);
        let spawn_area =
            SpawnArea::new(iter_all_tiles(&terrain).collect()).expect("side_tiles is at least 1");
        let centre_m = f64::from(side_tiles) / 2.0;
        Map {
            name: "open-ground".to_owned(),
            is_built_in: false,
            origin: Point::default(),
            terrain,
            spawns: vec![SpawnPoint {
                position: Point::from_metres(centre_m, centre_m),
                is_linkable: true,
                spawn_area,
            }],
            portals: Vec::new(),
            areas: Vec::new(),
            zones: ZoneMap::default(),
            places: Arc::default(),
            files: Vec::new(),
            scenery_path: None,
            places_path: None,
            packed_terrain: OnceLock::new(),
            #[cfg(feature = "internals")]
            scenery: Scenery::default(),
            #[cfg(feature = "internals")]
            images: Vec::new(),
            named_sprites: BTreeMap::new(),
            portal_index: PortalIndex::default(),
            named_spawn_areas: BTreeMap::new(),
        }
    }
}

/// Normalizes a spawn name, which matches regardless of letter case and surrounding whitespace.
pub fn to_spawn_key(name: &str) -> String {
    name.trim().to_lowercase()
}
