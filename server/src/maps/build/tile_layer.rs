//! Collects the walls, markers and drawn cells of one tile layer.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;
use throng_share::scenery::{Flip, TileCell, TileGrid};

use super::collector::MapCollector;
use super::layer_settings::LayerSettings;
use super::marker::{MapMarker, MarkerProperties};
use super::properties::Property;
use super::tile_ref::TileRef;
use crate::maps::error::{MapResult, WithLocation};
use crate::maps::parse::{LayerCell, TILE_ID_MASK, TileLayerData};
use crate::maps::region::{Region, Tile, to_tile};
use crate::maps::warnings::join_locations;

/// The effect of one global tile id in one layer.
#[derive(Clone, Copy, Default)]
struct ResolvedTile {
    is_solid: bool,
    /// `None` if the tile is not drawn.
    sprite: Option<u32>,
    /// An index into [`TileResolver::tile_markers`].
    marker_index: Option<usize>,
    /// Whether no tileset has an image for the id.
    is_dangling: bool,
}

/// The cells of a tile that has an effect.
struct TileMarker {
    properties: MarkerProperties,
    location: String,
    tiles: Vec<Tile>,
}

/// Resolves each global tile id of a layer, at the first cell that holds it.
struct TileResolver<'layer> {
    layer_name: &'layer str,
    location: &'layer str,
    settings: &'layer LayerSettings,
    tile_markers: Vec<TileMarker>,
    /// The location and the cause.
    first_dangling: Option<(String, String)>,
}

impl TileResolver<'_> {
    fn resolve_tile(&mut self, collector: &mut MapCollector, cell: LayerCell) -> MapResult<ResolvedTile> {
        let global_id = cell.flagged_id & TILE_ID_MASK;
        let label = format!("tile id {global_id} at ({}, {})", cell.column, cell.row);
        let location = join_locations(self.location, &label);
        collector.budget.reserve_bytes(location.len())?;
        let mut resolved = ResolvedTile { is_solid: self.settings.is_collision, ..ResolvedTile::default() };
        let Some((tileset, tile_id)) =
            collector.document.find_tileset(global_id).with_location(|| label.clone())?
        else {
            self.first_dangling.get_or_insert((location, "it is in no tileset".to_owned()));
            return Ok(ResolvedTile { is_dangling: true, ..resolved });
        };
        let tile = TileRef::new(tileset, tile_id);
        resolved.is_dangling = !tile.has_image();
        if resolved.is_dangling {
            self.first_dangling.get_or_insert_with(|| (location.clone(), tile.describe_missing()));
        } else if self.settings.is_drawn {
            let sprite = collector.sprite_table.intern_sprite(&tile, collector.warnings);
            resolved.sprite = Some(sprite.with_location(|| label)?);
        }
        let Some(data) = tile.data() else { return Ok(resolved) };
        let properties = collector.read_tile_properties(data, &location)?;
        resolved.is_solid |= properties.is_true(Property::Collides) || !tile.collision_shapes().is_empty();
        if let Some(properties) = MarkerProperties::from_tile(self.layer_name, &data.user_type, properties) {
            resolved.marker_index = Some(self.tile_markers.len());
            self.tile_markers.push(TileMarker { properties, location, tiles: Vec::new() });
        }
        Ok(resolved)
    }
}

/// Returns the cells to draw, if any.
pub fn visit_tile_layer(
    collector: &mut MapCollector,
    layer: &tiled::Layer,
    settings: &LayerSettings,
    location: &str,
) -> MapResult<Option<TileGrid>> {
    let data = collector.document.get_layer_data(layer);
    let map_bounds = collector.document.bounds;
    // Walls and markers are whole tiles, so the layer's offset is rounded to tiles for them.
    let offset_tiles =
        [0, 1].map(|axis| (settings.offset_px[axis] / collector.tile_px()[axis]).round() as i16);
    let column_offset = i32::from(offset_tiles[0]) - map_bounds.left;
    let row_offset = i32::from(offset_tiles[1]) - map_bounds.top;
    let find_map_tile = |cell: LayerCell, collector: &MapCollector| {
        to_tile(cell.column + column_offset, cell.row + row_offset, &collector.terrain)
    };

    settings.properties.check_start_value(location, collector.warnings);
    if let Some(properties) = MarkerProperties::from_tile_layer(layer, settings.properties.clone()) {
        let tiles = data.iter_cells().filter_map(|cell| find_map_tile(cell, collector)).collect();
        add_marker(collector, TileMarker { properties, location: location.to_owned(), tiles })?;
    }

    let mut resolver = TileResolver {
        layer_name: &layer.name,
        location,
        settings,
        tile_markers: Vec::new(),
        first_dangling: None,
    };
    let mut resolved_tiles: FxHashMap<u32, ResolvedTile> = FxHashMap::default();
    let mut dangling_count = 0;
    for cell in data.iter_cells() {
        let tile = match resolved_tiles.entry(cell.flagged_id & TILE_ID_MASK) {
            Entry::Occupied(entry) => *entry.get(),
            Entry::Vacant(entry) => *entry.insert(resolver.resolve_tile(collector, cell)?),
        };
        dangling_count += usize::from(tile.is_dangling);
        if tile.is_solid {
            collector.terrain.set_solid(cell.column + column_offset, cell.row + row_offset);
        }
        if let Some(index) = tile.marker_index {
            resolver.tile_markers[index].tiles.extend(find_map_tile(cell, collector));
        }
    }
    if let Some((cell_location, cause)) = resolver.first_dangling {
        let cells = match dangling_count - 1 {
            0 => "the cell is".to_owned(),
            other_count => format!("the cell, and {other_count} more with missing tiles, are"),
        };
        collector.warnings.add(&cell_location, format!("{cause}, so {cells} drawn empty"));
    }
    for marker in resolver.tile_markers {
        add_marker(collector, marker)?;
    }
    build_grid(collector, data, &resolved_tiles)
}

fn add_marker(collector: &mut MapCollector, marker: TileMarker) -> MapResult<()> {
    let TileMarker { properties, location, tiles } = marker;
    collector.budget.reserve_bytes(size_of_val(&tiles[..]))?;
    let region = Region::from_iter(tiles);
    match region.find_centre() {
        Some(centre) => collector.markers.push(MapMarker { properties, location, region, centre }),
        None => {
            let subject = properties.properties.find_effect_name().map(|name| format!("`{name}`"));
            let subject = subject.as_deref().unwrap_or("this spawn");
            collector
                .warnings
                .add(&location, format!("{subject} has no effect, as it covers no tile of the map"));
        }
    }
    Ok(())
}

fn build_grid(
    collector: &MapCollector,
    data: &TileLayerData,
    resolved_tiles: &FxHashMap<u32, ResolvedTile>,
) -> MapResult<Option<TileGrid>> {
    let max_sprite = resolved_tiles.values().filter_map(|tile| tile.sprite).max();
    let Some((layer_bounds, max_sprite)) = data.occupied_bounds.zip(max_sprite) else { return Ok(None) };
    let map_bounds = collector.document.bounds;
    collector.budget.reserve_bytes(layer_bounds.tile_count() * size_of::<u32>())?;
    let top_left = [layer_bounds.left - map_bounds.left, layer_bounds.top - map_bounds.top]
        .map(|coordinate| coordinate.max(0) as u16);
    let mut grid = TileGrid::new_empty(top_left, [layer_bounds.width, layer_bounds.height], max_sprite + 1);
    for cell in data.iter_cells() {
        if let Some(sprite) = resolved_tiles[&(cell.flagged_id & TILE_ID_MASK)].sprite {
            let has_flag = |bit: u32| cell.flagged_id >> bit & 1 == 1;
            let flip = Flip::new(has_flag(31), has_flag(30), has_flag(29));
            grid.set_cell(
                cell.column - map_bounds.left,
                cell.row - map_bounds.top,
                TileCell { sprite, flip },
            );
        }
    }
    Ok(Some(grid))
}
