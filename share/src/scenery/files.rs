//! The files in which clients download scenery: an index and, for a large map, one file for each region.
//!
//! The format is postcard, because MessagePack decoders for these types would add 10% to the wasm download.

use serde::{Deserialize, Serialize};

use super::Scenery;
use super::layer::Layer;

/// The side length of a region. Regions form a grid that starts at the map's top left corner.
pub const REGION_SIDE_TILES: u16 = 128;

/// The first file that a client downloads for a map.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SceneryIndex {
    /// The layers below the avatars come first. A layer whose content is in the regions is empty here.
    pub scenery: Scenery,
    /// Whether any layer contains a text object, here or in a region.
    pub has_text: bool,
    /// The path of each image.
    pub image_paths: Vec<String>,
    /// The path of each [`SceneryRegion`] in row-major order. Empty if `scenery` is complete.
    pub region_paths: Vec<String>,
}

impl SceneryIndex {
    /// Returns the content of the file.
    pub fn encode_file(&self) -> Vec<u8> {
        postcard::to_vec(self).expect("writing to a Vec cannot fail")
    }

    /// Returns `None` if `file` is malformed.
    pub fn decode_file(file: &[u8]) -> Option<SceneryIndex> {
        postcard::from_bytes(file).ok()
    }

    /// Returns the path and the top left tile of the region that draws `tile`, or `None` if there are no regions.
    /// The regions on the edges of the map also draw what lies beyond those edges.
    pub fn find_region(&self, tile: [i32; 2]) -> Option<(&str, [i32; 2])> {
        let side = i32::from(REGION_SIDE_TILES);
        let last_column = (i32::from(self.scenery.width) - 1) / side;
        let last_row = (i32::from(self.scenery.height) - 1) / side;
        let column = (tile[0] / side).min(last_column).max(0);
        let row = (tile[1] / side).min(last_row).max(0);
        let path = self.region_paths.get((row * (last_column + 1) + column) as usize)?;
        Some((path, [column * side, row * side]))
    }
}

/// Everything that is drawn within one region, including what overhangs from its neighbours.
///
/// Positions are relative to the region's top left corner, so regions that look the same share one file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SceneryRegion {
    /// One for each layer of the index. A layer whose content is in the index is empty here.
    pub layers: Vec<Layer>,
}

impl SceneryRegion {
    /// Returns the content of the file.
    pub fn encode_file(&self) -> Vec<u8> {
        postcard::to_vec(self).expect("writing to a Vec cannot fail")
    }

    /// Returns `None` if `file` is malformed.
    pub fn decode_file(file: &[u8]) -> Option<SceneryRegion> {
        postcard::from_bytes(file).ok()
    }
}
