//! Computes the waypoints for a click or for held keys. [`Navigator`] is the entry point.
//!
//! The search is hierarchical, so its cost depends on the length of the returned path and not on the size of
//! the map:
//!
//! 1. `region_graph` partitions the map into small connected regions, once per map. `topology` marks the
//!    graph's islands and dead ends.
//! 2. `nearest_reachable` replaces an unreachable target, without searching for a path to it.
//! 3. `corridor` runs A* on the regions.
//! 4. `tile_search` runs A* on the tiles, lazily and a few regions at a time.
//! 5. `smoothing` turns the tiles into an any-angle path that keeps its `clearance` from walls.
//!
//! Held keys need no search: `slide` moves in their direction and along walls.

mod clearance;
mod corridor;
mod navigator;
mod nearest_reachable;
mod region;
mod region_graph;
mod slide;
mod smoothing;
mod tile;
mod tile_search;
mod topology;

pub use self::navigator::Navigator;
