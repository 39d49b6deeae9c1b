//! Parses one map's files into the model of the `tiled` crate.
//!
//! That crate reads only XML, and does not validate it: it decompresses without a limit, allocates whatever a
//! header declares, and follows cyclic templates until the stack overflows. So `xml` or `json` first parses each
//! file into an `element` tree, which `validate` checks and rewrites as plain TMX for the crate. Tile data bypasses
//! the crate, through `tile_data`. `wam` parses the file in which WorkAdventure adds areas to a map.

mod document;
mod element;
mod files;
mod json;
mod normalize;
mod tile_data;
mod tileset;
mod tileset_ranges;
mod validate;
mod wam;
mod xml;

pub use self::document::{MapDocument, parse_map};
pub use self::files::{FileReader, MapFiles, read_from_disk, resolve_relative_path};
pub use self::tile_data::{LayerCell, TILE_ID_MASK, TileLayerData};
pub use self::tileset::count_tiles;
pub use self::wam::{WamArea, WamFile};
