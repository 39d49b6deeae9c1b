//! Tile coordinates, and sets of tiles.

use serde::Serialize;
use throng_share::units::TILE_CM;
use throng_share::{Point, Terrain};

/// The column and row of a tile inside the map.
pub type Tile = (u16, u16);

/// Returns `None` if the coordinates are outside `terrain`.
pub fn to_tile(column: i32, row: i32, terrain: &Terrain) -> Option<Tile> {
    let is_inside = (0..terrain.width()).contains(&column) && (0..terrain.height()).contains(&row);
    is_inside.then_some((column as u16, row as u16))
}

pub fn tile_centre((column, row): Tile) -> Point {
    Point::tile_centre(column.into(), row.into())
}

pub fn iter_all_tiles(terrain: &Terrain) -> impl Iterator<Item = Tile> + use<> {
    let width = terrain.width() as u16;
    (0..terrain.height() as u16).flat_map(move |row| (0..width).map(move |column| (column, row)))
}

/// Distinct tiles in row-major order.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Region(Vec<Tile>);

impl Region {
    pub fn tiles(&self) -> &[Tile] {
        &self.0
    }

    pub fn contains_point(&self, point: Point) -> bool {
        let (column, row) = point.tile();
        self.0.binary_search_by_key(&(row, column), |&(column, row)| (row.into(), column.into())).is_ok()
    }

    pub fn has_free_tile(&self, terrain: &Terrain) -> bool {
        self.0.iter().any(|&(column, row)| !terrain.is_solid(column.into(), row.into()))
    }

    /// Returns the top left and bottom right corners of the bounding box. `None` if empty.
    pub fn find_bounds(&self) -> Option<[Point; 2]> {
        let iter_columns = || self.0.iter().map(|&(column, _)| column);
        let to_corner =
            |column: u16, row: u16| Point::new(i32::from(column) * TILE_CM, i32::from(row) * TILE_CM);
        Some([
            to_corner(iter_columns().min()?, self.0.first()?.1),
            to_corner(iter_columns().max()? + 1, self.0.last()?.1 + 1),
        ])
    }

    /// Returns the tile centre nearest to the centroid, which itself may be outside the region. `None` if empty.
    pub fn find_centre(&self) -> Option<Point> {
        let iter_centres = || self.0.iter().copied().map(tile_centre);
        let compute_mean = |get_coordinate: fn(Point) -> i32| {
            iter_centres()
                .map(|point| i64::from(get_coordinate(point)))
                .sum::<i64>()
                .checked_div(self.0.len() as i64)
        };
        let centroid =
            Point::new(compute_mean(|point| point.x)? as i32, compute_mean(|point| point.y)? as i32);
        iter_centres().min_by_key(|point| point.distance_squared(centroid))
    }
}

impl FromIterator<Tile> for Region {
    fn from_iter<I: IntoIterator<Item = Tile>>(tiles: I) -> Region {
        let mut tiles = Vec::from_iter(tiles);
        tiles.sort_unstable_by_key(|&(column, row)| (row, column));
        tiles.dedup();
        Region(tiles)
    }
}
