//! The output of `throng map check`.

use std::fmt;
use std::path::Path;

use serde::Serialize;
use throng_share::protocol::Zone;

use super::error::MapError;
use super::loader;
use super::portal_report::{BrokenPortal, WorkingPortal};

/// A summary of a start map and of every map that is reachable from it.
#[derive(Clone, Debug, Serialize)]
pub struct MapReport {
    /// The start map's width in tiles.
    pub width: i32,
    /// The start map's height in tiles.
    pub height: i32,
    /// The number of solid tiles in the start map.
    #[serde(rename = "solid")]
    pub solid_tile_count: u32,
    /// The positions of the start map's spawn points, in metres.
    pub spawns: Vec<[f64; 2]>,
    /// The names of all maps that loaded.
    pub maps: Vec<String>,
    /// The resolved portals of all maps.
    pub portals: Vec<WorkingPortal>,
    /// The server does not start unless this is empty.
    pub broken_portals: Vec<BrokenPortal>,
    /// One entry for each kind of each zone, in all maps.
    pub zones: Vec<ZoneSummary>,
    /// The images and the zones' files that anyone can download, relative to the start map's directory.
    pub public_files: Vec<String>,
    /// Everything in the maps' files that is ignored or guessed.
    pub warnings: Vec<String>,
}

/// One effect of a zone.
#[derive(Clone, Debug, Serialize)]
pub struct ZoneSummary {
    /// The name of the map. Only the text output has it.
    #[serde(skip)]
    pub map: String,
    /// The name that players see.
    pub name: String,
    /// The name of the property, such as `meeting`.
    pub kind: &'static str,
}

/// Loads the start map at `path`, and fails only if that is rejected. An error in another map breaks the portals to it.
///
/// `map_root` is as for [`Maps::load_confined`](super::Maps::load_confined).
pub fn check_map(path: impl AsRef<Path>, map_root: Option<&Path>) -> Result<MapReport, MapError> {
    let loaded = loader::load_confined(path.as_ref(), map_root)?;
    let start_map = &loaded.maps[0];
    let mut zones = Vec::new();
    for map in &loaded.maps {
        for Zone { name, effect } in map.zones.zones() {
            zones.push(ZoneSummary {
                map: map.name.clone(),
                name: name.to_string(),
                kind: effect.kind_name(),
            });
        }
    }
    Ok(MapReport {
        width: start_map.terrain.width(),
        height: start_map.terrain.height(),
        solid_tile_count: start_map.terrain.solid_count(),
        spawns: start_map.spawns.iter().map(|spawn| spawn.position.metres()).collect(),
        maps: loaded.maps.iter().map(|map| map.name.clone()).collect(),
        portals: loaded.working_portals,
        broken_portals: loaded.broken_portals,
        zones,
        public_files: Vec::from_iter(loaded.public_files),
        warnings: loaded.warnings,
    })
}

impl fmt::Display for MapReport {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "size     {} × {} tiles, {} solid", self.width, self.height, self.solid_tile_count)?;
        write!(f, "\nmaps     {}", self.maps.join(", "))?;
        for [x, y] in &self.spawns {
            write!(f, "\nspawn    ({x}, {y})")?;
        }
        for portal in &self.portals {
            write!(f, "\nportal   {portal}")?;
        }
        for ZoneSummary { map, name, kind } in &self.zones {
            write!(f, "\nzone     {map}: {kind} {name:?}")?;
        }
        for path in &self.public_files {
            write!(f, "\npublic   {path:?}")?;
        }
        for warning in &self.warnings {
            write!(f, "\nwarning  {warning}")?;
        }
        for portal in &self.broken_portals {
            write!(f, "\nbroken   {portal}")?;
        }
        Ok(())
    }
}
