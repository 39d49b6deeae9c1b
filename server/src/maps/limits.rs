//! The limits of a map. `docs/maps.md` states each of them.

pub use throng_share::terrain::MAX_SIDE_TILES;

/// The number of maps that portals may connect.
pub const MAX_MAPS: usize = 256;
/// The size of one map, tileset, template or image file.
pub const MAX_FILE_BYTES: usize = 128 << 20;
/// The estimated memory for all maps together, including what is needed only while loading.
pub const MAX_MEMORY_BYTES: usize = 1 << 30;
/// The number of cells in all tile layers of one map: sixteen layers of the largest size.
pub const MAX_CELLS: usize = 16 * (MAX_SIDE_TILES as usize).pow(2);
/// A chunk's distance from the origin on each axis. Sums of such coordinates cannot overflow.
pub const MAX_COORDINATE_TILES: u32 = 1 << 20;
/// The number of tiles in one tileset image.
pub const MAX_TILESET_TILES: u32 = 1 << 18;
/// The width and the height of an image.
pub const MAX_IMAGE_SIDE_PX: u32 = 16_384;
/// The nesting depth of elements in one file.
pub const MAX_NESTING: usize = 64;
/// The length of a chain of references to tilesets and templates.
pub const MAX_REFERENCE_DEPTH: usize = 8;
/// The number of zones in one map. A zone with several effects counts once for each.
pub const MAX_ZONES: usize = 50_000;
/// The number of zones on one tile, counted like [`MAX_ZONES`]. A player receives all of them on each change.
pub const MAX_OVERLAPPING_ZONES: usize = 32;

// Exceeding one of the following limits is not an error.

/// The length of the value of a property that Throng reads. It bounds the cost of each object that inherits it.
pub const MAX_PROPERTY_BYTES: usize = 4096;
/// The length of a URL or a path in a property. A longer one is ignored.
pub const MAX_URL_BYTES: usize = 2048;
/// The length of the name of a zone, a meeting, a stage or a font. This and the other texts are truncated.
pub const MAX_NAME_CHARS: usize = 100;
/// The length of a zone's prompt.
pub const MAX_PROMPT_CHARS: usize = 200;
/// The length of a zone's message.
pub const MAX_MESSAGE_CHARS: usize = 1000;
/// The length of the text of a text object.
pub const MAX_TEXT_OBJECT_CHARS: usize = 4096;
/// The font size of a text object.
pub const MAX_FONT_SIZE_PX: usize = 1024;
/// The number of drawn layers with parallax in one map. Each may cost a client a cache of the size of its window.
pub const MAX_PARALLAX_LAYERS: usize = 32;
/// The number of warnings about single objects, layers and files in one map. Further ones are only counted.
pub const MAX_WARNINGS: usize = 100;
