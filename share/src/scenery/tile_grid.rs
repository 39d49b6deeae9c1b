//! The cells of a tile layer.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::sprite::Flip;

/// A non-empty cell of a tile layer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TileCell {
    /// An index into [`Scenery::sprites`](super::Scenery::sprites).
    pub sprite: u32,
    /// The mirroring.
    pub flip: Flip,
}

/// The cells in the bounding rectangle of a tile layer, each in the fewest bytes that fit any sprite index.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TileGrid {
    /// The column and row of the top left cell.
    origin: [u16; 2],
    size: [u16; 2],
    bytes_per_cell: u8,
    /// The cells in row-major order. Each is little-endian: 0 if empty, or `(sprite + 1) << Flip::BITS | flip`.
    #[serde(with = "serde_bytes")]
    bytes: Vec<u8>,
    /// The result of [`TileGrid::measure_overhang`], rounded up.
    #[serde(skip)]
    overhang_px: u32,
}

impl TileGrid {
    /// Creates `size` empty cells starting at the tile `origin`, for sprite indices below `sprite_count`.
    pub fn new_empty(origin: [u16; 2], size: [u16; 2], sprite_count: u32) -> TileGrid {
        let bytes_per_cell = (u32::BITS - sprite_count.leading_zeros() + Flip::BITS).div_ceil(8) as u8;
        let byte_count = usize::from(size[0]) * usize::from(size[1]) * usize::from(bytes_per_cell);
        TileGrid { origin, size, bytes_per_cell, bytes: vec![0; byte_count], overhang_px: 0 }
    }

    #[inline]
    fn get_byte_range(&self, column: i32, row: i32) -> Option<Range<usize>> {
        let to_offset = |axis: usize, tile: i32| {
            let offset = u16::try_from(tile).ok()?.checked_sub(self.origin[axis])?;
            (offset < self.size[axis]).then_some(usize::from(offset))
        };
        let length = usize::from(self.bytes_per_cell);
        let start = (to_offset(1, row)? * usize::from(self.size[0]) + to_offset(0, column)?) * length;
        Some(start..start + length)
    }

    /// Sets the cell at the map's `column` and `row`. Does nothing outside the rectangle.
    pub fn set_cell(&mut self, column: i32, row: i32, cell: TileCell) {
        let packed = (cell.sprite + 1) << Flip::BITS | u32::from(cell.flip.0);
        for (index, byte) in self.get_byte_range(column, row).unwrap_or_default().zip(packed.to_le_bytes()) {
            self.bytes[index] = byte;
        }
    }

    /// Returns the cell at the map's `column` and `row`, or `None` if it is empty or outside the rectangle.
    #[inline]
    pub fn get_cell(&self, column: i32, row: i32) -> Option<TileCell> {
        let bytes = self.bytes.get(self.get_byte_range(column, row)?)?;
        let packed = bytes.iter().rev().fold(0, |packed, &byte| packed << 8 | u32::from(byte));
        let flip = Flip((packed % (1 << Flip::BITS)) as u8);
        Some(TileCell { sprite: (packed >> Flip::BITS).checked_sub(1)?, flip })
    }

    /// Returns the columns and the rows of the rectangle.
    pub fn get_ranges(&self) -> [Range<i32>; 2] {
        [0, 1].map(|axis| {
            i32::from(self.origin[axis])..i32::from(self.origin[axis]) + i32::from(self.size[axis])
        })
    }

    /// Returns how far the sprite of any cell extends outside it. `sprite_overhangs_px` has the overhang of each sprite.
    pub fn find_max_overhang_px(&self, sprite_overhangs_px: &[f32]) -> u32 {
        let mut max_overhang_px = 0;
        if sprite_overhangs_px.iter().any(|&overhang_px| overhang_px > 0.0) {
            let [columns, rows] = self.get_ranges();
            for row in rows {
                for cell in columns.clone().filter_map(|column| self.get_cell(column, row)) {
                    max_overhang_px =
                        max_overhang_px.max(sprite_overhangs_px[cell.sprite as usize].ceil() as u32);
                }
            }
        }
        max_overhang_px
    }

    /// Stores the result of [`TileGrid::find_max_overhang_px`].
    pub fn measure_overhang(&mut self, sprite_overhangs_px: &[f32]) {
        self.overhang_px = self.find_max_overhang_px(sprite_overhangs_px);
    }

    /// The margin that a renderer must add when it culls cells. It is 0 until [`TileGrid::measure_overhang`] is called.
    pub fn overhang_px(&self) -> u32 {
        self.overhang_px
    }

    /// Returns the size of the cells in memory, and in a file.
    pub fn count_bytes(&self) -> usize {
        self.bytes.len()
    }

    /// Copies the cells in `columns` and `rows` to a grid that starts at tile (0, 0). Returns `None` if they are all
    /// empty, or if the ranges exceed [`TileGrid::get_ranges`].
    pub fn crop_cells(&self, columns: Range<i32>, rows: Range<i32>) -> Option<TileGrid> {
        let size = [columns.len() as u16, rows.len() as u16];
        let mut bytes = Vec::new();
        for row in rows {
            let start = self.get_byte_range(columns.start, row)?.start;
            let end = self.get_byte_range(columns.end - 1, row)?.end;
            bytes.extend_from_slice(self.bytes.get(start..end)?);
        }
        let has_cell = bytes.iter().any(|&byte| byte != 0);
        has_cell.then_some(TileGrid {
            origin: [0; 2],
            size,
            bytes_per_cell: self.bytes_per_cell,
            bytes,
            overhang_px: 0,
        })
    }
}
