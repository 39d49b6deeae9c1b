//! Replaces an unreachable target with the nearest reachable point.

use super::clearance::push_out_of_walls;
use super::region_graph::{CHUNK_TILES, RegionGraph};
use super::tile::TileCoord;
use crate::terrain::Terrain;
use crate::units::{Point, TILE_CM};

/// Returns the point nearest to `target` that is reachable from `from`, which must be free.
///
/// The result is the same for every `from` on one island, so a repeated search keeps its destination.
pub fn find_nearest_reachable(terrain: &Terrain, graph: &RegionGraph, from: Point, target: Point) -> Point {
    let get_island = |tile| graph.region_at(tile).map(|id| graph[id].island);
    let start = TileCoord::from_point(from);
    let island = get_island(start);
    let clamped_target = terrain.clamp_point(target);
    if get_island(TileCoord::from_point(clamped_target)) == island {
        return clamped_target;
    }

    let distance_squared =
        |corner, side_tiles| target.distance_squared(clamp_to_square(target, corner, side_tiles));
    let mut chunks = list_chunks_in_range(terrain, target, from.distance_cm(target) as i32);
    chunks.retain(|&chunk| graph.regions_in_chunk(chunk).iter().any(|region| Some(region.island) == island));
    // Scanning the nearest chunk first gives a bound that prunes most of the others.
    let nearest_chunk = chunks.iter().copied().min_by_key(|&chunk| distance_squared(chunk, CHUNK_TILES));
    // The squared distance, and the tile, which breaks ties.
    let mut best = (distance_squared(start, 1), start);
    for chunk in nearest_chunk.into_iter().chain(chunks) {
        if distance_squared(chunk, CHUNK_TILES) > best.0 {
            continue;
        }
        for index in 0..CHUNK_TILES * CHUNK_TILES {
            let tile = chunk.offset_by(index % CHUNK_TILES, index / CHUNK_TILES);
            if get_island(tile) == island {
                best = best.min((distance_squared(tile, 1), tile));
            }
        }
    }
    push_out_of_walls(terrain, clamp_to_square(target, best.1, 1))
}

/// Returns the top left tile of each chunk that overlaps the square of `centre` ± `radius_cm`.
fn list_chunks_in_range(terrain: &Terrain, centre: Point, radius_cm: i32) -> Vec<TileCoord> {
    let extent = Point::new(radius_cm, radius_cm);
    let min = TileCoord::from_point(terrain.clamp_point(centre - extent));
    let max = TileCoord::from_point(terrain.clamp_point(centre + extent));
    let chunk_starts =
        |min: i32, max: i32| (min / CHUNK_TILES..=max / CHUNK_TILES).map(|chunk| chunk * CHUNK_TILES);
    let mut chunks = Vec::new();
    for row in chunk_starts(min.row, max.row) {
        chunks.extend(chunk_starts(min.column, max.column).map(|column| TileCoord { column, row }));
    }
    chunks
}

/// Clamps `point` to the square of `side_tiles` whose top left tile is `corner`.
fn clamp_to_square(point: Point, corner: TileCoord, side_tiles: i32) -> Point {
    let clamp_axis = |cm: i32, tile: i32| cm.clamp(tile * TILE_CM, (tile + side_tiles) * TILE_CM - 1);
    Point::new(clamp_axis(point.x, corner.column), clamp_axis(point.y, corner.row))
}
