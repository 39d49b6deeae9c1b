//! The path finder of one map, which combines the stages of the search.

use super::clearance::has_clearance;
use super::corridor::find_corridor;
use super::nearest_reachable::find_nearest_reachable;
use super::region_graph::RegionGraph;
use super::slide::compute_slide_path;
use super::smoothing::smooth_path;
use super::tile::TileCoord;
use super::tile_search::{search_bounded, search_corridor};
use crate::terrain::Terrain;
use crate::units::{MAX_WAYPOINTS, Path, Point};

/// For a corridor of at most this many regions, [`search_bounded`] is likely to finish within its limit.
const MAX_BOUNDED_SEARCH_REGIONS: usize = 10;

/// The path finder of one map. It is immutable, so any number of entities and threads can share it.
///
/// [`Terrain::clip_path`] leaves every returned path unchanged. A path is empty if its start is not free.
#[derive(Debug)]
pub struct Navigator {
    terrain: Terrain,
    /// `None` if the map has no solid tile, so that every path is a straight line.
    graph: Option<RegionGraph>,
}

impl Navigator {
    /// Builds the region graph of `terrain`, in time proportional to its area.
    pub fn new(terrain: Terrain) -> Navigator {
        let graph = (terrain.solid_count() > 0).then(|| RegionGraph::new(&terrain));
        Navigator { terrain, graph }
    }

    /// The collision grid that is searched.
    pub fn terrain(&self) -> &Terrain {
        &self.terrain
    }

    /// Whether a path leads from `from` to `to`. It takes constant time.
    pub fn is_reachable(&self, from: Point, to: Point) -> bool {
        let get_island = |point| {
            let graph = self.graph.as_ref()?;
            Some(graph[graph.region_at(TileCoord::from_point(point))?].island)
        };
        self.terrain.is_free(from) && self.terrain.is_free(to) && get_island(from) == get_island(to)
    }

    /// Returns a path to `to`, or to the nearest reachable point if `to` is solid, enclosed or off the map.
    ///
    /// A path of [`MAX_WAYPOINTS`] may be partial. Near its end, call this again with the same `to`.
    pub fn find_path(&self, from: Point, to: Point) -> Path {
        let terrain = &self.terrain;
        if !terrain.is_free(from) {
            return Path::default();
        }
        let Some(graph) = &self.graph else {
            return Path::from_iter([terrain.clamp_point(to)]);
        };
        let to = find_nearest_reachable(terrain, graph, from, to);
        if has_clearance(terrain, from, to) {
            return Path::from_iter([to]);
        }

        let start = TileCoord::from_point(from);
        let goal = TileCoord::from_point(to);
        let corridor = find_corridor(graph, start, goal);
        // Only the corridor guarantees that repeated calls make progress, so a path that ignores it must be
        // complete.
        if corridor.len() <= MAX_BOUNDED_SEARCH_REGIONS
            && let Some(tiles) = search_bounded(graph, start, goal)
            && let path = smooth_path(terrain, from, &mut tiles.into_iter(), to)
            && path.len() < MAX_WAYPOINTS
        {
            return path;
        }
        smooth_path(terrain, from, &mut search_corridor(graph, &corridor, start, goal), to)
    }

    /// Returns the path for keys held in the direction `(dx, dy)`, each -1, 0 or 1. It is at most 60 m long
    /// and slides along walls. It is empty if that direction is blocked.
    pub fn find_slide_path(&self, from: Point, dx: i32, dy: i32) -> Path {
        if !self.terrain.is_free(from) {
            return Path::default();
        }
        compute_slide_path(&self.terrain, from, Point::new(dx.signum(), dy.signum()))
    }
}
