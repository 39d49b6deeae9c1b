//! The state of the pass over a map's layers: the terrain, markers and sprites collected so far.

use throng_share::Terrain;
use tiled::TileData;

use super::marker::{MapMarker, MarkerProperties};
use super::properties::{PropertySet, iter_properties};
use super::shape::{Shape, Vec2};
use super::sprite_table::SpriteTable;
use crate::maps::error::MapResult;
use crate::maps::memory_budget::MemoryBudget;
use crate::maps::parse::MapDocument;
use crate::maps::warnings::Warnings;

/// The estimated memory of a property that is copied from a tile, excluding its text.
const PROPERTY_BYTES: usize = 128;

pub struct MapCollector<'a, 'pass> {
    pub terrain: Terrain,
    pub markers: Vec<MapMarker>,
    pub sprite_table: SpriteTable<'a>,
    pub document: &'a MapDocument,
    pub budget: &'pass MemoryBudget,
    pub warnings: &'pass mut Warnings,
}

impl<'a, 'pass> MapCollector<'a, 'pass> {
    pub fn new(
        document: &'a MapDocument,
        budget: &'pass MemoryBudget,
        warnings: &'pass mut Warnings,
    ) -> Self {
        MapCollector {
            terrain: Terrain::new_open(document.bounds.width, document.bounds.height),
            markers: Vec::new(),
            sprite_table: SpriteTable::new(document),
            document,
            budget,
            warnings,
        }
    }

    /// Reads the properties of `tile` for one layer or object that uses it, and reserves memory for a copy of them
    /// and of its class.
    pub fn read_tile_properties(&mut self, tile: &TileData, location: &str) -> MapResult<PropertySet> {
        let sizes =
            iter_properties(&tile.properties).map(|(name, value)| PROPERTY_BYTES + name.len() + value.len());
        self.budget.reserve_bytes(tile.user_type.len() + sizes.sum::<usize>())?;
        Ok(PropertySet::read(&tile.properties, location, self.warnings))
    }

    /// `shape` is in the pixels of a layer whose offset is `offset_px`.
    pub fn add_shape_marker(
        &mut self,
        properties: MarkerProperties,
        location: String,
        shape: Shape,
        offset_px: Vec2,
    ) -> MapResult<()> {
        let shape = self.to_tile_space(shape, offset_px);
        let region = shape.to_region(&self.terrain, self.budget)?;
        self.markers.push(MapMarker { properties, location, region, centre: shape.compute_centre() });
        Ok(())
    }

    /// `shape` is in the pixels of a layer whose offset is `offset_px`.
    pub fn mark_solid(&mut self, shape: Shape, offset_px: Vec2) -> MapResult<()> {
        let region = self.to_tile_space(shape, offset_px).to_region(&self.terrain, self.budget)?;
        for &(column, row) in region.tiles() {
            self.terrain.set_solid(column.into(), row.into());
        }
        Ok(())
    }

    /// Converts `shape` from the layer's pixels to the map's tiles.
    fn to_tile_space(&self, shape: Shape, offset_px: Vec2) -> Shape {
        let origin_px = self.origin_px();
        let tile_px = self.tile_px();
        shape.map_points(|point| {
            [0, 1].map(|axis| (point[axis] + offset_px[axis] - origin_px[axis]) / tile_px[axis])
        })
    }

    pub fn tile_px(&self) -> Vec2 {
        [self.document.tiled.tile_width.into(), self.document.tiled.tile_height.into()]
    }

    /// The map's top left corner in the file's pixels. It is non-zero only on an infinite map.
    pub fn origin_px(&self) -> Vec2 {
        let bounds = self.document.bounds;
        let [tile_width, tile_height] = self.tile_px();
        [f64::from(bounds.left) * tile_width, f64::from(bounds.top) * tile_height]
    }
}
