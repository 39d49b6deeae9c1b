//! Validates a tileset's dimensions, and compares them with those of its image.

use std::collections::BTreeMap;

use super::element::TmxElement;
use crate::maps::error::{MapErrorKind, MapResult};
use crate::maps::limits::MAX_TILESET_TILES;
use crate::maps::memory_budget::MemoryBudget;

/// The estimated memory for one tile that a map uses: its sprite, and the entries that refer to it.
const TILE_BYTES: usize = 256;

/// Returns the number of tiles that fit along one side of a tileset's image.
pub fn count_tiles(image_px: u32, tile_px: u32, margin_px: u32, spacing_px: u32) -> u32 {
    (image_px + spacing_px).saturating_sub(margin_px) / (tile_px + spacing_px).max(1)
}

/// `image_size` is that of the tileset's image file, if it has one that is usable. Returns a warning, if any.
pub fn validate_tileset(
    tileset: &mut TmxElement,
    image_size: Option<[u32; 2]>,
    budget: &MemoryBudget,
) -> MapResult<Option<String>> {
    merge_tiles(tileset)?;
    let tile_width: u16 = tileset.parse_required("tilewidth")?;
    let tile_height: u16 = tileset.parse_required("tileheight")?;
    let margin = u32::from(tileset.parse_optional::<u16>("margin")?.unwrap_or(0));
    let spacing = u32::from(tileset.parse_optional::<u16>("spacing")?.unwrap_or(0));
    if tileset.find_child("image").is_some() && (tile_width == 0 || tile_height == 0) {
        return Err(MapErrorKind::InvalidTileSize { width: tile_width, height: tile_height }.into());
    }
    let mut column_count = 0;
    let mut warning = None;
    if let Some([image_width, image_height]) = image_size {
        let parse_nonzero =
            |name| MapResult::Ok(tileset.parse_optional::<u32>(name)?.filter(|&count| count > 0));
        let image_column_count = count_tiles(image_width, tile_width.into(), margin, spacing);
        let image_tile_count =
            image_column_count * count_tiles(image_height, tile_height.into(), margin, spacing);
        let tile_count = parse_nonzero("tilecount")?.unwrap_or(image_tile_count);
        if tile_count > MAX_TILESET_TILES {
            return Err(MapErrorKind::TooManyTiles { tile_count }.into());
        }
        budget.reserve_bytes(image_tile_count.min(MAX_TILESET_TILES) as usize * TILE_BYTES)?;
        // With the saved count, each id keeps its position in the image, as when Tiled adjusts tile references.
        column_count = parse_nonzero("columns")?.unwrap_or(image_column_count);
        if column_count != image_column_count {
            warning = Some(format!(
                "its image has {image_column_count} columns of tiles, but it was saved with {column_count}, by \
                 which tiles are still numbered; let Tiled adjust the tile references, and save it"
            ));
        }
    }
    tileset.set_attribute("columns", column_count);
    // The image determines which tiles exist. The `tiled` crate would allocate an entry for each declared tile.
    tileset.set_attribute("tilecount", 0);
    Ok(warning)
}

/// Merges `<tile>` elements with the same id. Older JSON lists a tile's properties separately from its other data.
fn merge_tiles(tileset: &mut TmxElement) -> MapResult<()> {
    let mut tiles = BTreeMap::<u32, TmxElement>::new();
    for mut tile in tileset.children.extract_if(.., |child| child.tag == "tile") {
        let merged = tiles.entry(tile.parse_required("id")?).or_default();
        merged.tag = tile.tag;
        merged.attributes.append(&mut tile.attributes);
        merged.children.append(&mut tile.children);
    }
    tileset.children.extend(tiles.into_values());
    Ok(())
}
