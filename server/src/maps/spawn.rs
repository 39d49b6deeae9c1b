//! The tiles on which players spawn. They are computed when a map loads, so a spawn is one random choice.

use rustc_hash::FxHashSet;
use serde::Serialize;
use throng_share::{Point, Terrain};

use super::portal::PortalIndex;
use super::region::{Region, Tile, iter_all_tiles, tile_centre, to_tile};

/// The maximum number of steps between a point marker and a tile of its spawn area.
const SPAWN_RADIUS_TILES: u16 = 3;
/// The maximum offset from a tile's centre on each axis, which keeps players clear of adjacent walls.
const MAX_JITTER_CM: i32 = 30;

/// Free tiles outside every portal. Never empty.
#[derive(Clone, Debug, Serialize)]
pub struct SpawnArea(Vec<Tile>);

impl SpawnArea {
    /// Returns `None` if `tiles` is empty.
    pub fn new(tiles: Vec<Tile>) -> Option<SpawnArea> {
        (!tiles.is_empty()).then_some(SpawnArea(tiles))
    }

    pub fn tiles(&self) -> &[Tile] {
        &self.0
    }

    pub fn sample_position(&self, rng: &mut fastrand::Rng) -> Point {
        let jitter =
            Point::new(rng.i32(-MAX_JITTER_CM..=MAX_JITTER_CM), rng.i32(-MAX_JITTER_CM..=MAX_JITTER_CM));
        tile_centre(self.0[rng.usize(..self.0.len())]) + jitter
    }
}

/// Computes spawn areas from a map's final terrain and portals.
pub struct SpawnFinder<'a> {
    pub terrain: &'a Terrain,
    pub portals: &'a PortalIndex,
}

impl SpawnFinder<'_> {
    /// Returns the spawnable tiles of `region` if it has several tiles and any is spawnable, and otherwise those
    /// around it. `centre` is the marker's position.
    pub fn find_spawn_area(&self, region: &Region, centre: Point) -> Option<SpawnArea> {
        let tiles = region.tiles().iter().copied();
        let spawnable_tiles: Vec<Tile> = tiles.clone().filter(|&tile| self.is_spawnable(tile)).collect();
        if region.tiles().len() > 1 && !spawnable_tiles.is_empty() {
            return SpawnArea::new(spawnable_tiles);
        }
        let mut seeds: Vec<Tile> = tiles.filter(|&tile| self.is_free(tile)).collect();
        if seeds.is_empty() {
            // Only one seed, so that a marker inside a wall does not spawn players on both sides of it.
            seeds.extend(self.find_nearest_spawnable(centre));
        }
        self.flood_fill(seeds)
    }

    /// For a map without spawn markers: returns the position nearest to the map's centre within the largest
    /// connected component of spawnable tiles, and the area around it. The centre itself may be in a closed room.
    pub fn find_default_spawn(&self) -> Option<(Point, SpawnArea)> {
        // Visited tiles are marked as solid in this copy.
        let mut unvisited = self.terrain.clone();
        let mut visit_tile = |(column, row): Tile| {
            let is_new_member =
                !unvisited.is_solid(column.into(), row.into()) && self.is_spawnable((column, row));
            unvisited.set_solid(column.into(), row.into());
            is_new_member
        };
        let mut largest_component = Vec::new();
        for tile in iter_all_tiles(self.terrain) {
            if !visit_tile(tile) {
                continue;
            }
            let mut component = vec![tile];
            let mut next_index = 0;
            while let Some(&tile) = component.get(next_index) {
                component.extend(self.iter_neighbours(tile).filter(|&tile| visit_tile(tile)));
                next_index += 1;
            }
            if component.len() > largest_component.len() {
                largest_component = component;
            }
        }
        let map_centre =
            Point::from_metres(f64::from(self.terrain.width()) / 2.0, f64::from(self.terrain.height()) / 2.0);
        let tile = largest_component
            .into_iter()
            .min_by_key(|&tile| tile_centre(tile).distance_squared(map_centre))?;
        Some((tile_centre(tile), self.flood_fill(vec![tile])?))
    }

    /// Returns the spawnable tiles within [`SPAWN_RADIUS_TILES`] steps of `seeds`.
    fn flood_fill(&self, seeds: Vec<Tile>) -> Option<SpawnArea> {
        let mut visited: FxHashSet<Tile> = seeds.iter().copied().collect();
        let mut tiles = seeds;
        let mut frontier = 0..tiles.len();
        for _ in 0..SPAWN_RADIUS_TILES {
            for index in frontier.clone() {
                // A portal stops the fill like a wall, as a player cannot walk across it.
                let neighbours = self.iter_neighbours(tiles[index]).filter(|&tile| self.is_spawnable(tile));
                tiles.extend(neighbours.filter(|&tile| visited.insert(tile)));
            }
            frontier = frontier.end..tiles.len();
        }
        tiles.retain(|&tile| self.is_spawnable(tile));
        SpawnArea::new(tiles)
    }

    pub fn find_nearest_spawnable(&self, point: Point) -> Option<Tile> {
        let (column, row) = point.tile();
        // Bottom to top, so that a tie resolves to the front of a building, where its door is drawn.
        let iter_offsets = || (-i32::from(SPAWN_RADIUS_TILES)..=SPAWN_RADIUS_TILES.into()).rev();
        iter_offsets()
            .flat_map(|y| iter_offsets().filter_map(move |x| to_tile(column + x, row + y, self.terrain)))
            .filter(|&tile| self.is_spawnable(tile))
            .min_by_key(|&tile| tile_centre(tile).distance_squared(point))
    }

    pub fn iter_neighbours(&self, (column, row): Tile) -> impl Iterator<Item = Tile> {
        let apply_offset = move |(x, y)| to_tile(i32::from(column) + x, i32::from(row) + y, self.terrain);
        [(1, 0), (0, 1), (-1, 0), (0, -1)].into_iter().filter_map(apply_offset)
    }

    pub fn is_free(&self, (column, row): Tile) -> bool {
        !self.terrain.is_solid(column.into(), row.into())
    }

    pub fn is_spawnable(&self, tile: Tile) -> bool {
        self.is_free(tile) && self.portals.find_at(tile_centre(tile)).is_none()
    }
}
