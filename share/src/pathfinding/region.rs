//! A node of the region graph.

use smallvec::SmallVec;

use super::tile::TileCoord;

/// The index of a region in its graph.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct RegionId(u32);

impl RegionId {
    pub fn from_index(index: usize) -> RegionId {
        RegionId(index as u32)
    }

    pub fn to_index(self) -> usize {
        self.0 as usize
    }
}

/// A connected component of the free tiles of one chunk.
#[derive(Debug)]
pub struct NavRegion {
    /// The centre of the bounding box. That tile may be solid.
    pub centre: TileCoord,
    pub neighbours: SmallVec<RegionId, 4>,
    /// Identifies the connected component of the graph: it is equal for mutually reachable regions.
    pub island: RegionId,
    /// If the region is in a dead end (a subtree of the graph), the neighbour that leads out of it.
    pub dead_end_exit: Option<RegionId>,
}
