//! The maps of one server, and the ways to load them.

use std::io;
use std::ops::Deref;
use std::path::Path;

use super::error::MapError;
use super::loader::{self, LoadedMaps};
use super::map::Map;
use super::parse::FileReader;
use super::places::publish_places;

static TOWN_FILES: include_dir::Dir = include_dir::include_dir!("$CARGO_MANIFEST_DIR/town");

/// The start map, followed by every map that is reachable through portals. Never empty.
#[derive(Debug)]
pub struct Maps {
    maps: Vec<Map>,
    warnings: Vec<String>,
}

impl Maps {
    /// Loads the start map at `path` for serving. Every file that a map references must be inside `map_root`, or
    /// inside the default root if that is `None`.
    #[cfg(feature = "internals")]
    pub fn load_confined(path: impl AsRef<Path>, map_root: Option<&Path>) -> Result<Maps, MapError> {
        Maps::from_loaded(loader::load_confined(path.as_ref(), map_root)?)
    }

    /// Loads maps with the same confinement to `map_root`, and calls `on_read` before each attempt to read a file.
    pub fn load_observed(
        path: &Path,
        map_root: Option<&Path>,
        on_read: &dyn Fn(&Path),
    ) -> Result<Maps, MapError> {
        Maps::from_loaded(loader::load_observed(path, map_root, on_read)?)
    }

    /// Loads maps that may reference any readable file. Only for callers that serve no images, such as a playtest.
    pub fn load_unconfined(path: impl AsRef<Path>) -> Result<Maps, MapError> {
        Maps::from_loaded(loader::load_unconfined(path.as_ref())?)
    }

    /// Loads the start map at `path`, reading every file through `reader`.
    pub fn load_with_reader(path: impl AsRef<Path>, reader: FileReader) -> Result<Maps, MapError> {
        Maps::from_loaded(loader::load_with_reader(path.as_ref(), reader)?)
    }

    /// Creates one square map without walls or scenery, in which players spawn anywhere. `side_tiles` is clamped
    /// to the range of valid sizes.
    pub fn open_terrain(side_tiles: u16) -> Maps {
        Maps { maps: vec![Map::open_terrain(side_tiles)], warnings: Vec::new() }
    }

    /// Loads the built-in town, which is the default world.
    pub fn load_town() -> Maps {
        let read_embedded = |path: &Path| {
            TOWN_FILES
                .get_file(path)
                .map(|file| file.contents().to_vec())
                .ok_or(io::ErrorKind::NotFound.into())
        };
        let mut maps =
            Maps::load_with_reader("town.tmx", &read_embedded).expect("the built-in town is a valid map");
        for map in &mut maps.maps {
            map.is_built_in = true;
        }
        maps
    }

    /// What the maps' files ask for that is ignored or guessed, one line each.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// Returns the start map, and drops the others.
    pub fn into_start_map(mut self) -> Map {
        self.maps.swap_remove(0)
    }

    /// The map in which new players spawn.
    #[cfg(feature = "internals")]
    pub fn start_map(&self) -> &Map {
        &self.maps[0]
    }

    /// Returns the index of the map whose [`Map::name`] is `name`.
    #[cfg(feature = "internals")]
    pub fn find_index(&self, name: &str) -> Option<usize> {
        self.iter().position(|map| map.name == name)
    }

    /// Fails with the first broken portal.
    fn from_loaded(loaded: LoadedMaps) -> Result<Maps, MapError> {
        let LoadedMaps { mut maps, broken_portals, warnings, .. } = loaded;
        if let Some(portal) = broken_portals.into_iter().next() {
            return Err(portal.into_error());
        }
        publish_places(&mut maps);
        Ok(Maps { maps, warnings })
    }
}

impl Deref for Maps {
    type Target = [Map];

    fn deref(&self) -> &[Map] {
        &self.maps
    }
}

impl IntoIterator for Maps {
    type Item = Map;
    type IntoIter = std::vec::IntoIter<Map>;

    fn into_iter(self) -> Self::IntoIter {
        self.maps.into_iter()
    }
}
