//! The coarse search: A* on the region graph. Its result, a list of adjacent regions, is a *corridor*.

use std::iter::successors;

use pathfinding::directed::astar::astar;
use rustc_hash::FxHashSet;

use super::region::RegionId;
use super::region_graph::RegionGraph;
use super::tile::TileCoord;

/// Returns the cheapest corridor from the region of `start` to that of `goal`, both included. It is empty if
/// there is none.
///
/// The result must be optimal. The remaining cost then decreases at each region, so an entity that searches
/// again on the way cannot enter a cycle.
pub fn find_corridor(graph: &RegionGraph, start: TileCoord, goal: TileCoord) -> Vec<RegionId> {
    let (Some(start_id), Some(goal_id)) = (graph.region_at(start), graph.region_at(goal)) else {
        return Vec::new();
    };
    let goal_branch: &FxHashSet<_> = &successors(Some(goal_id), |&id| graph[id].dead_end_exit).collect();
    let get_successors = |&id: &RegionId| {
        let region = &graph[id];
        // A dead end is entered only if it contains the goal.
        let can_lead_to_goal =
            move |next: &&RegionId| graph[**next].dead_end_exit != Some(id) || goal_branch.contains(next);
        let with_cost = |&next: &RegionId| (next, region.centre.octile_distance(graph[next].centre));
        region.neighbours.iter().filter(can_lead_to_goal).map(with_cost)
    };
    let heuristic = |&id: &RegionId| graph[id].centre.octile_distance(graph[goal_id].centre);
    astar(&start_id, get_successors, heuristic, |&id| id == goal_id)
        .map_or_else(Vec::new, |(corridor, _)| corridor)
}
