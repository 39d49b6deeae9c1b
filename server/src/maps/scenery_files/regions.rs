//! Splits the layers of a large map into regions.
//!
//! A cell or an object is copied to every region that it may overlap, so a client draws a region from one file.

use std::ops::{Range, RangeInclusive};

use throng_share::scenery::{
    Layer, LayerContent, LayerObject, REGION_SIDE_TILES, Scenery, SceneryRegion, TileGrid,
};

use crate::maps::error::MapResult;
use crate::maps::memory_budget::MemoryBudget;

/// The estimated memory of one layer in one region, decoded and encoded, excluding its content.
const PART_BYTES: usize = 256;
/// A tile layer whose sprites overhang further is not split. The margins of its regions would multiply its size.
const MAX_OVERHANG_TILES: f64 = 32.0;
/// An object layer is not split if its copies exceed this many for each object and each region.
const MAX_COPY_FACTOR: usize = 4;

/// Moves the content of the layers of `scenery` to regions, and returns those in row-major order. Image layers, and
/// layers that splitting would enlarge too much, keep their content.
pub fn split_into_regions(scenery: &mut Scenery, budget: &MemoryBudget) -> MapResult<Vec<SceneryRegion>> {
    let grid = RegionGrid {
        counts: [scenery.width, scenery.height].map(|side| side.div_ceil(REGION_SIDE_TILES).into()),
        tile_px: scenery.tile_px.map(f64::from),
    };
    budget.reserve_bytes(scenery.layers.len() * grid.count_regions() * PART_BYTES)?;
    let overhangs_px: Vec<_> =
        scenery.sprites.iter().map(|sprite| sprite.compute_overhang_px(scenery.tile_px)).collect();
    let mut regions = vec![SceneryRegion { layers: Vec::new() }; grid.count_regions()];
    for layer in &mut scenery.layers {
        let parts = match &layer.content {
            LayerContent::Tiles(cells) => {
                grid.split_tiles(layer, cells, cells.find_max_overhang_px(&overhangs_px).into())
            }
            LayerContent::Objects(objects) => grid.split_objects(layer, objects),
            LayerContent::Image { .. } => None,
        };
        if let Some(parts) = &parts {
            budget.reserve_bytes(parts.iter().map(estimate_object_bytes).sum())?;
            layer.content = create_empty_layer().content;
        }
        let mut parts = parts.into_iter().flatten();
        for region in &mut regions {
            region.layers.push(parts.next().unwrap_or_else(create_empty_layer));
        }
    }
    Ok(regions)
}

/// Returns the memory of the objects of `part`, decoded and encoded.
fn estimate_object_bytes(part: &Layer) -> usize {
    let LayerContent::Objects(objects) = &part.content else { return 0 };
    let sizes = objects.iter().map(|object| match object {
        LayerObject::Sprite(_) => size_of::<LayerObject>(),
        LayerObject::Text(text) => size_of_val(&**text) + text.text.len() + text.font_family.len(),
    });
    2 * sizes.sum::<usize>()
}

fn create_empty_layer() -> Layer {
    Layer::new(LayerContent::Objects(Vec::new()))
}

/// The geometry of a map's regions. Those on an edge of the map extend beyond it, where parallax reveals content.
struct RegionGrid {
    /// The number of columns and of rows.
    counts: [usize; 2],
    tile_px: [f64; 2],
}

impl RegionGrid {
    fn count_regions(&self) -> usize {
        self.counts[0] * self.counts[1]
    }

    /// Returns the position of the top or left edge of the regions at `index` along `axis`.
    fn get_start_px(&self, axis: usize, index: usize) -> f64 {
        index as f64 * f64::from(REGION_SIDE_TILES) * self.tile_px[axis]
    }

    /// Returns one part of `layer` for each region, or `None` if the layer is not split.
    fn split_tiles(&self, layer: &Layer, cells: &TileGrid, overhang_px: f64) -> Option<Vec<Layer>> {
        if overhang_px > MAX_OVERHANG_TILES * self.tile_px[0].min(self.tile_px[1]) {
            return None;
        }
        let offset_px = layer.offset_px.map(f64::from);
        let find_cells = |axis: usize, index: usize| {
            let Range { mut start, mut end } = cells.get_ranges()[axis];
            let to_cell = |px: f64| (px - offset_px[axis]) / self.tile_px[axis];
            if index > 0 {
                start = start.max(to_cell(self.get_start_px(axis, index) - overhang_px).floor() as i32);
            }
            if index + 1 < self.counts[axis] {
                end = end.min(to_cell(self.get_start_px(axis, index + 1) + overhang_px).ceil() as i32);
            }
            start..end.max(start)
        };
        let create_part = |region_index: usize| {
            let region = [region_index % self.counts[0], region_index / self.counts[0]];
            let [columns, rows] = [0, 1].map(|axis| find_cells(axis, region[axis]));
            let first_cell = [columns.start, rows.start].map(f64::from);
            let Some(cropped_cells) = cells.crop_cells(columns, rows) else { return create_empty_layer() };
            let offset_px = [0, 1].map(|axis| {
                (offset_px[axis] + first_cell[axis] * self.tile_px[axis]
                    - self.get_start_px(axis, region[axis])) as f32
            });
            Layer { offset_px, content: LayerContent::Tiles(cropped_cells), ..*layer }
        };
        Some((0..self.count_regions()).map(create_part).collect())
    }

    /// Like [`RegionGrid::split_tiles`]. Each part keeps the drawing order of `objects`.
    fn split_objects(&self, layer: &Layer, objects: &[LayerObject]) -> Option<Vec<Layer>> {
        let mut parts = vec![Vec::new(); self.count_regions()];
        let mut remaining_copy_count = MAX_COPY_FACTOR * (objects.len() + parts.len());
        for object in objects {
            let [columns, rows] = [0, 1].map(|axis| self.find_overlapped_regions(layer, object, axis));
            for row in rows {
                for column in columns.clone() {
                    remaining_copy_count = remaining_copy_count.checked_sub(1)?;
                    let mut copy = object.clone();
                    let [x, y] = match &mut copy {
                        LayerObject::Sprite(instance) => &mut instance.centre_px,
                        LayerObject::Text(text) => &mut text.position_px,
                    };
                    *x -= self.get_start_px(0, column) as f32;
                    *y -= self.get_start_px(1, row) as f32;
                    parts[row * self.counts[0] + column].push(copy);
                }
            }
        }
        Some(parts.into_iter().map(|part| Layer { content: LayerContent::Objects(part), ..*layer }).collect())
    }

    fn find_overlapped_regions(
        &self,
        layer: &Layer,
        object: &LayerObject,
        axis: usize,
    ) -> RangeInclusive<usize> {
        let [start, end] = object
            .compute_bounds()
            .get_extent_px(axis)
            .map(|px| (px + f64::from(layer.offset_px[axis])) / self.get_start_px(axis, 1));
        let clamp_index = |index: f64| (index as usize).min(self.counts[axis] - 1);
        clamp_index(start.floor())..=clamp_index(end.ceil() - 1.0)
    }
}
