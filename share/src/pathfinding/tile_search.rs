//! The fine search: A* on tiles. A tile path lists only its endpoints and the tiles where it turns.

use pathfinding::directed::astar::astar;
use smallvec::SmallVec;

use super::region::RegionId;
use super::region_graph::RegionGraph;
use super::tile::{Cost, DIAGONAL_COST, STRAIGHT_COST, TileCoord};

/// The number of tiles after which [`search_bounded`] fails.
const MAX_VISITED_TILES: u32 = 1200;
/// The number of regions by which each stage of [`search_corridor`] advances.
const STAGE_REGIONS: usize = 2;
/// A stage's heuristic targets the region this far past its end, so that the stage ends at a good start for
/// the next one.
const LOOKAHEAD_REGIONS: usize = 1;

/// Returns the shortest tile path, or `None` if it is not found within [`MAX_VISITED_TILES`].
pub fn search_bounded(graph: &RegionGraph, start: TileCoord, goal: TileCoord) -> Option<Vec<TileCoord>> {
    let mut visited_count = 0;
    let mut should_stop = |tile| {
        visited_count += 1;
        tile == goal || visited_count == MAX_VISITED_TILES
    };
    let tiles = run_astar(graph, start, goal, None, &mut should_stop)?;
    (tiles.last() == Some(&goal)).then_some(tiles)
}

/// Returns a tile path within `corridor`. Each stage is searched only after the previous one is consumed.
pub fn search_corridor(
    graph: &RegionGraph,
    mut corridor: &[RegionId],
    mut start: TileCoord,
    goal: TileCoord,
) -> impl Iterator<Item = TileCoord> {
    let stages = std::iter::from_fn(move || {
        let tiles = if corridor.len() > STAGE_REGIONS + LOOKAHEAD_REGIONS {
            let stage = &corridor[..=STAGE_REGIONS];
            corridor = &corridor[STAGE_REGIONS..];
            let target = graph[corridor[LOOKAHEAD_REGIONS]].centre;
            run_astar(graph, start, target, Some(stage), &mut |tile| {
                graph.region_at(tile) == Some(corridor[0])
            })?
        } else if corridor.is_empty() {
            return None;
        } else {
            run_astar(graph, start, goal, Some(std::mem::take(&mut corridor)), &mut |tile| tile == goal)?
        };
        start = *tiles.last()?;
        Some(tiles)
    });
    stages.flatten()
}

/// Searches toward `target`, and returns the path to the first tile for which `should_stop` is true.
fn run_astar(
    graph: &RegionGraph,
    start: TileCoord,
    target: TileCoord,
    allowed_regions: Option<&[RegionId]>,
    should_stop: &mut dyn FnMut(TileCoord) -> bool,
) -> Option<Vec<TileCoord>> {
    let get_successors = |&tile: &TileCoord| list_successors(graph, tile, allowed_regions);
    let heuristic = |tile: &TileCoord| tile.octile_distance(target);
    let (tiles, _) = astar(&start, get_successors, heuristic, |&tile| should_stop(tile))?;
    Some(remove_collinear(&tiles))
}

fn list_successors(
    graph: &RegionGraph,
    from: TileCoord,
    allowed_regions: Option<&[RegionId]>,
) -> SmallVec<(TileCoord, Cost), 8> {
    let mut successors = SmallVec::new();
    // Returns whether `tile` is free, even if it is outside `allowed_regions`.
    let mut try_push = |tile, cost| {
        let Some(region) = graph.region_at(tile) else { return false };
        if allowed_regions.is_none_or(|allowed| allowed.contains(&region)) {
            successors.push((tile, cost));
        }
        true
    };
    let horizontal_steps = [-1, 1].map(|dx| (dx, try_push(from.offset_by(dx, 0), STRAIGHT_COST)));
    for dy in [-1, 1] {
        if try_push(from.offset_by(0, dy), STRAIGHT_COST) {
            // A diagonal step requires both adjacent tiles to be free. It would cut the corner of one solid
            // tile, and two form a closed gap.
            for (dx, is_free) in horizontal_steps {
                if is_free {
                    try_push(from.offset_by(dx, dy), DIAGONAL_COST);
                }
            }
        }
    }
    successors
}

fn remove_collinear(tiles: &[TileCoord]) -> Vec<TileCoord> {
    let mut corners = Vec::new();
    for &tile in tiles {
        if let [.., previous, last] = corners[..]
            && get_direction(previous, last) == get_direction(last, tile)
        {
            corners.pop();
        }
        corners.push(tile);
    }
    corners
}

fn get_direction(from: TileCoord, to: TileCoord) -> (i32, i32) {
    ((to.column - from.column).signum(), (to.row - from.row).signum())
}
