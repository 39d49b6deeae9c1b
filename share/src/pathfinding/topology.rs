//! Precomputes the islands and dead ends of the region graph, which prune searches.

use super::region::{NavRegion, RegionId};

/// Sets each region's `island`, initially its own ID, to the lowest ID in its connected component.
pub fn mark_islands(regions: &mut [NavRegion]) {
    let mut stack = Vec::new();
    for root_index in 0..regions.len() {
        let island = RegionId::from_index(root_index);
        if regions[root_index].island == island {
            stack.extend_from_slice(&regions[root_index].neighbours);
        }
        while let Some(id) = stack.pop() {
            let region = &mut regions[id.to_index()];
            if region.island != island {
                region.island = island;
                stack.extend_from_slice(&region.neighbours);
            }
        }
    }
}

/// Sets `dead_end_exit` by removing leaves until only cycles remain. A perfect maze is one dead end.
pub fn mark_dead_ends(regions: &mut [NavRegion]) {
    for mut index in 0..regions.len() {
        while regions[index].dead_end_exit.is_none() {
            let mut unmarked =
                regions[index].neighbours.iter().filter(|id| regions[id.to_index()].dead_end_exit.is_none());
            let (Some(&exit), None) = (unmarked.next(), unmarked.next()) else { break };
            regions[index].dead_end_exit = Some(exit);
            index = exit.to_index();
        }
    }
}
