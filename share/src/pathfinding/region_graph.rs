//! Partitions a map into square chunks, and each chunk into regions, and links adjacent regions.

use std::ops::Range;

use smallvec::SmallVec;

use super::region::{NavRegion, RegionId};
use super::tile::TileCoord;
use super::topology::{mark_dead_ends, mark_islands};
use crate::terrain::Terrain;

/// The side length of a chunk. The worst case, a chequerboard, has 128 regions, so a label fits in a byte.
pub const CHUNK_TILES: i32 = 16;

const SOLID: u8 = u8::MAX;
const UNLABELLED: u8 = u8::MAX - 1;

#[derive(Debug)]
pub struct RegionGraph {
    width: i32,
    height: i32,
    /// For each tile, the index of its region within its chunk, or `SOLID`.
    labels: Vec<u8>,
    /// For each chunk, its range of `regions`.
    chunk_ranges: Vec<Range<u32>>,
    regions: Vec<NavRegion>,
}

impl RegionGraph {
    pub fn new(terrain: &Terrain) -> RegionGraph {
        let width = terrain.width();
        let height = terrain.height();
        let mut labels = Vec::with_capacity((width * height) as usize);
        for row in 0..height {
            labels.extend(
                (0..width).map(|column| if terrain.is_solid(column, row) { SOLID } else { UNLABELLED }),
            );
        }
        let mut graph = RegionGraph { width, height, labels, chunk_ranges: Vec::new(), regions: Vec::new() };
        for row in (0..height).step_by(CHUNK_TILES as usize) {
            for column in (0..width).step_by(CHUNK_TILES as usize) {
                graph.label_chunk(TileCoord { column, row });
                graph.link_chunk(TileCoord { column, row });
            }
        }
        graph.regions.shrink_to_fit();
        mark_islands(&mut graph.regions);
        mark_dead_ends(&mut graph.regions);
        graph
    }

    /// Returns `None` if `tile` is solid or outside the map.
    pub fn region_at(&self, tile: TileCoord) -> Option<RegionId> {
        let label = self.get_label(tile);
        (label != SOLID)
            .then(|| RegionId::from_index(self.get_chunk_range(tile).start as usize + usize::from(label)))
    }

    /// Returns the regions of the chunk that contains `tile`, which must be inside the map.
    pub fn regions_in_chunk(&self, tile: TileCoord) -> &[NavRegion] {
        let range = self.get_chunk_range(tile);
        &self.regions[range.start as usize..range.end as usize]
    }

    fn get_label(&self, tile: TileCoord) -> u8 {
        let is_in_bounds = (0..self.width).contains(&tile.column) && (0..self.height).contains(&tile.row);
        if is_in_bounds { self.labels[(tile.row * self.width + tile.column) as usize] } else { SOLID }
    }

    fn get_chunk_range(&self, tile: TileCoord) -> &Range<u32> {
        let to_chunk = |tile_index: i32| tile_index as usize / CHUNK_TILES as usize;
        &self.chunk_ranges[to_chunk(tile.row) * (to_chunk(self.width - 1) + 1) + to_chunk(tile.column)]
    }

    /// Creates the regions of the chunk whose top left tile is `corner`.
    fn label_chunk(&mut self, corner: TileCoord) {
        let first_index = self.regions.len();
        let columns = corner.column..self.width.min(corner.column + CHUNK_TILES);
        let rows = corner.row..self.height.min(corner.row + CHUNK_TILES);
        for row in rows.clone() {
            for column in columns.clone() {
                if self.labels[(row * self.width + column) as usize] == UNLABELLED {
                    let label = (self.regions.len() - first_index) as u8;
                    let centre = self.flood_fill(TileCoord { column, row }, label, &columns, &rows);
                    let island = RegionId::from_index(self.regions.len());
                    let neighbours = SmallVec::new();
                    self.regions.push(NavRegion { centre, neighbours, island, dead_end_exit: None });
                }
            }
        }
        self.chunk_ranges.push(first_index as u32..self.regions.len() as u32);
    }

    /// Labels the region of `seed` within `columns` and `rows` by scanline fill, and returns its centre.
    fn flood_fill(
        &mut self,
        seed: TileCoord,
        label: u8,
        columns: &Range<i32>,
        rows: &Range<i32>,
    ) -> TileCoord {
        let mut min = seed;
        let mut max = seed;
        let mut stack = SmallVec::<(i32, Range<i32>), 16>::new();
        stack.push((seed.row, seed.column..seed.column + 1));
        while let Some((row, seed_columns)) = stack.pop() {
            let row_labels = &mut self.labels[(row * self.width) as usize..];
            for column in seed_columns {
                if row_labels[column as usize] != UNLABELLED {
                    continue;
                }
                let mut span = column..column;
                while span.start > columns.start && row_labels[span.start as usize - 1] == UNLABELLED {
                    span.start -= 1;
                    row_labels[span.start as usize] = label;
                }
                while span.end < columns.end && row_labels[span.end as usize] == UNLABELLED {
                    row_labels[span.end as usize] = label;
                    span.end += 1;
                }
                min = TileCoord { column: min.column.min(span.start), row: min.row.min(row) };
                max = TileCoord { column: max.column.max(span.end - 1), row: max.row.max(row) };
                for adjacent_row in [row - 1, row + 1] {
                    if rows.contains(&adjacent_row) {
                        stack.push((adjacent_row, span.clone()));
                    }
                }
            }
        }
        TileCoord { column: (min.column + max.column) / 2, row: (min.row + max.row) / 2 }
    }

    /// Links the chunk at `corner` to the chunks above and to the left of it, which are already labelled.
    fn link_chunk(&mut self, corner: TileCoord) {
        for offset in 0..CHUNK_TILES {
            self.link_regions(corner.offset_by(offset, 0), corner.offset_by(offset, -1));
            self.link_regions(corner.offset_by(0, offset), corner.offset_by(-1, offset));
        }
        // Without diagonal edges, a corridor along two sides of an open area would cost the same as one
        // across it.
        let above = corner.offset_by(0, -1);
        let left = corner.offset_by(-1, 0);
        let above_left = corner.offset_by(-1, -1);
        if [corner, above, left, above_left].iter().all(|&tile| self.get_label(tile) != SOLID) {
            self.link_regions(corner, above_left);
            self.link_regions(above, left);
        }
    }

    /// Adds an edge between the regions of two tiles, if both are free and the edge does not exist.
    fn link_regions(&mut self, first: TileCoord, second: TileCoord) {
        if let (Some(first), Some(second)) = (self.region_at(first), self.region_at(second))
            && !self[first].neighbours.contains(&second)
        {
            self.regions[first.to_index()].neighbours.push(second);
            self.regions[second.to_index()].neighbours.push(first);
        }
    }
}

impl std::ops::Index<RegionId> for RegionGraph {
    type Output = NavRegion;
    fn index(&self, id: RegionId) -> &NavRegion {
        &self.regions[id.to_index()]
    }
}
