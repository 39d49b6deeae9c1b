//! Tile coordinates, and the cost of moving between tiles.

use crate::units::Point;

/// A path length in hundredths of a tile.
pub type Cost = u32;

pub const STRAIGHT_COST: Cost = 100;
pub const DIAGONAL_COST: Cost = 141;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TileCoord {
    pub column: i32,
    pub row: i32,
}

impl TileCoord {
    pub fn from_point(point: Point) -> TileCoord {
        let (column, row) = point.tile();
        TileCoord { column, row }
    }

    pub fn to_centre_point(self) -> Point {
        Point::tile_centre(self.column, self.row)
    }

    pub fn offset_by(self, columns: i32, rows: i32) -> TileCoord {
        TileCoord { column: self.column + columns, row: self.row + rows }
    }

    /// Returns the cost of the straight and diagonal steps to `other`, ignoring walls.
    pub fn octile_distance(self, other: TileCoord) -> Cost {
        let dx = self.column.abs_diff(other.column);
        let dy = self.row.abs_diff(other.row);
        dx.min(dy) * DIAGONAL_COST + dx.abs_diff(dy) * STRAIGHT_COST
    }
}
