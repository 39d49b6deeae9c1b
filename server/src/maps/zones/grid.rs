//! A number for each tile of a map, stored only for the blocks of tiles that have a non-zero one.

use serde::Serialize;
use throng_share::Terrain;

use crate::maps::error::MapResult;
use crate::maps::memory_budget::MemoryBudget;
use crate::maps::region::Tile;

const BLOCK_SIDE_TILES: usize = 8;

type GridBlock = [[u32; BLOCK_SIDE_TILES]; BLOCK_SIDE_TILES];

/// The default has no tiles, and is 0 everywhere.
#[derive(Debug, Default, Serialize)]
pub struct SparseGrid {
    block_column_count: usize,
    /// For each block in row-major order, its index in `blocks` plus 1, or 0 if it is not stored.
    block_numbers: Vec<u32>,
    blocks: Vec<GridBlock>,
}

impl SparseGrid {
    pub fn new(terrain: &Terrain) -> SparseGrid {
        let [column_count, row_count] =
            [terrain.width(), terrain.height()].map(|side| (side as usize).div_ceil(BLOCK_SIDE_TILES));
        SparseGrid {
            block_column_count: column_count,
            block_numbers: vec![0; column_count * row_count],
            blocks: Vec::new(),
        }
    }

    /// Returns 0 outside the map.
    #[inline]
    pub fn get_value(&self, tile @ (column, row): Tile) -> u32 {
        if usize::from(column) / BLOCK_SIDE_TILES >= self.block_column_count {
            return 0;
        }
        match self.block_numbers.get(self.get_block_index(tile)) {
            None | Some(0) => 0,
            Some(&number) => {
                self.blocks[number as usize - 1][usize::from(row) % BLOCK_SIDE_TILES]
                    [usize::from(column) % BLOCK_SIDE_TILES]
            }
        }
    }

    /// `tile` must be inside the map.
    pub fn get_value_mut(
        &mut self,
        tile @ (column, row): Tile,
        budget: &MemoryBudget,
    ) -> MapResult<&mut u32> {
        let block_index = self.get_block_index(tile);
        let number = &mut self.block_numbers[block_index];
        if *number == 0 {
            budget.reserve_bytes(size_of::<GridBlock>())?;
            self.blocks.push(GridBlock::default());
            *number = self.blocks.len() as u32;
        }
        let block = &mut self.blocks[*number as usize - 1];
        Ok(&mut block[usize::from(row) % BLOCK_SIDE_TILES][usize::from(column) % BLOCK_SIDE_TILES])
    }

    fn get_block_index(&self, (column, row): Tile) -> usize {
        usize::from(row) / BLOCK_SIDE_TILES * self.block_column_count + usize::from(column) / BLOCK_SIDE_TILES
    }
}
