//! A parsed map: the `tiled` crate's model, with the tile data and images that bypass it.

use std::io::{self, Cursor};
use std::path::Path;
use std::rc::Rc;

use super::files::{MapFiles, SizedImage};
use super::tile_data::{TileBounds, TileLayerData, decode_layers, find_occupied_bounds};
use super::tileset_ranges::TilesetRanges;
use super::validate::{ValidatedMap, validate_map};
use crate::maps::error::{MapError, MapErrorKind, MapResult};
use crate::maps::map::MapImage;
use crate::maps::warnings::Warnings;

pub struct MapDocument {
    /// It has no tile data, and all its properties are strings.
    pub tiled: tiled::Map,
    /// The tiles that the map spans. On an infinite map they may start at any coordinates.
    pub bounds: TileBounds,
    tilesets: TilesetRanges,
    /// Indexed by layer id.
    tile_layers: Vec<TileLayerData>,
    images: Vec<MapResult<SizedImage>>,
}

impl MapDocument {
    pub fn get_layer_data(&self, tile_layer: &tiled::Layer) -> &TileLayerData {
        &self.tile_layers[tile_layer.id() as usize]
    }

    /// Returns the tileset whose range contains `global_id`, and the tile's id within that tileset. Fails if the
    /// tileset's file is missing.
    pub fn find_tileset(&self, global_id: u32) -> MapResult<Option<(&tiled::Tileset, u32)>> {
        let found = self.tilesets.find_index(global_id)?;
        Ok(found.and_then(|(index, tile_id)| Some((&**self.tiled.tilesets().get(index)?, tile_id))))
    }

    /// Fails if the image's file is missing or unusable.
    pub fn get_image(&self, image: &tiled::Image) -> MapResult<&MapImage> {
        let result = get_by_index_path(&self.images, &image.source)
            .expect("validation replaces each image source with an index");
        result.as_ref().map(|sized| &sized.image).map_err(MapError::clone)
    }
}

pub fn parse_map(files: &mut MapFiles, path: &Path, warnings: &mut Warnings) -> MapResult<MapDocument> {
    let ValidatedMap { tmx_files, images, tile_layers, tilesets, is_infinite } =
        validate_map(files, path, warnings)?;
    let tile_layers = decode_layers(tile_layers, &files.budget)?;
    let occupied_bounds = if is_infinite { find_occupied_bounds(&tile_layers)? } else { None };

    let read_tmx_file = |index_path: &Path| {
        let content = get_by_index_path(&tmx_files, index_path).ok_or(io::ErrorKind::NotFound)?;
        io::Result::Ok(Cursor::new(Rc::clone(content)))
    };
    // A file's index is greater than those of the files that it references, so the map is the last.
    let map_path = (tmx_files.len() - 1).to_string();
    let tiled =
        tiled::Loader::with_reader(read_tmx_file).load_tmx_map(map_path).map_err(MapErrorKind::InvalidTmx)?;
    let bounds = match occupied_bounds {
        Some(bounds) => bounds,
        None => TileBounds::new(0, 0, tiled.width, tiled.height)?,
    };
    Ok(MapDocument { tiled, bounds, tilesets, tile_layers, images })
}

/// Validation replaces each path with an index, so the `tiled` crate can reference only validated files.
fn get_by_index_path<'a, T>(items: &'a [T], index_path: &Path) -> Option<&'a T> {
    items.get(index_path.to_str()?.parse::<usize>().ok()?)
}
