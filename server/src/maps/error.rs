//! The reasons for which a map is rejected.

use std::path::PathBuf;
use std::sync::Arc;
use std::{fmt, io};

use super::limits::{
    MAX_CELLS, MAX_COORDINATE_TILES, MAX_IMAGE_SIDE_PX, MAX_MAPS, MAX_MEMORY_BYTES, MAX_NESTING,
    MAX_OVERLAPPING_ZONES, MAX_REFERENCE_DEPTH, MAX_SIDE_TILES, MAX_TILESET_TILES, MAX_ZONES,
};

pub type MapResult<T> = Result<T, MapError>;

/// Why a map was rejected, and where. It displays as one line: the file, the layer and the cause.
#[derive(Clone, Debug)]
pub struct MapError {
    /// The files and elements that contain the fault, innermost first.
    locations: Vec<String>,
    /// Shared, as each portal to a rejected map reports the same error.
    kind: Arc<MapErrorKind>,
}

impl MapError {
    /// The cause, without its location.
    pub fn kind(&self) -> &MapErrorKind {
        &self.kind
    }

    /// Returns whether the cause is a file that does not exist.
    pub(super) fn is_not_found(&self) -> bool {
        matches!(self.kind(), MapErrorKind::ReadFailed(cause) if cause.kind() == io::ErrorKind::NotFound)
    }

    /// Adds a location that contains all those added before.
    pub(super) fn add_location(mut self, location: String) -> MapError {
        self.locations.push(location);
        self
    }
}

impl From<MapErrorKind> for MapError {
    fn from(kind: MapErrorKind) -> MapError {
        MapError { locations: Vec::new(), kind: Arc::new(kind) }
    }
}

impl fmt::Display for MapError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let kind = self.kind.to_string();
        let parts: Vec<&str> = self.locations.iter().rev().chain([&kind]).map(String::as_str).collect();
        // Parsers quote the file in their messages, line breaks included.
        f.write_str(&parts.join(": ").replace(char::is_control, " "))
    }
}

impl std::error::Error for MapError {}

/// Adds a location to the error in a `Result`.
pub trait WithLocation<T> {
    fn with_location(self, format_location: impl FnOnce() -> String) -> MapResult<T>;

    fn with_optional_location(self, location: Option<String>) -> MapResult<T>;
}

impl<T> WithLocation<T> for MapResult<T> {
    fn with_location(self, format_location: impl FnOnce() -> String) -> MapResult<T> {
        self.map_err(|error| error.add_location(format_location()))
    }

    fn with_optional_location(self, location: Option<String>) -> MapResult<T> {
        match location {
            Some(location) => self.with_location(|| location),
            None => self,
        }
    }
}

/// The cause of a [`MapError`].
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "each variant is documented by its message")]
pub enum MapErrorKind {
    // Files.
    #[error("{path:?}: {error}")]
    InvalidPath { path: PathBuf, error: io::Error },
    #[error("map_root {directory:?} cannot be used: {error}")]
    InvalidMapRoot { directory: PathBuf, error: io::Error },
    #[error("cannot be read: {0}")]
    ReadFailed(io::Error),
    #[error("{url} is not requested; download the file, and refer to it by a relative path")]
    RemoteFile { url: String },
    #[error("{value:?} is not the path of a Tiled map")]
    InvalidMapUrl { value: String },
    #[error("this is not text in UTF-8")]
    InvalidEncoding,
    #[error("this is a {actual}, where a {expected} is needed")]
    WrongFileType { expected: &'static str, actual: String },
    #[error("file references form a cycle, or are more than {MAX_REFERENCE_DEPTH} deep")]
    ReferencesTooDeep,
    #[error("the maps need more than {} MiB of memory", MAX_MEMORY_BYTES >> 20)]
    MemoryLimitExceeded,

    // XML and JSON syntax.
    #[error("{0}")]
    InvalidXml(quick_xml::Error),
    #[error("{0}")]
    InvalidXmlAttribute(quick_xml::events::attributes::AttrError),
    #[error("{0}")]
    InvalidXmlEscape(quick_xml::escape::EscapeError),
    #[error("a closing tag has no opening tag")]
    UnmatchedClosingTag,
    #[error("the file ends inside <{tag}>")]
    UnclosedElement { tag: String },
    #[error("this is neither XML nor JSON from Tiled")]
    UnknownFormat,
    #[error("{0}")]
    InvalidJson(serde_json::Error),
    #[error("{description} has the wrong JSON type")]
    WrongJsonType { description: String },
    #[error("elements nest more than {MAX_NESTING} deep")]
    NestingTooDeep,

    // Elements and attributes.
    #[error("{name} is missing")]
    MissingAttribute { name: &'static str },
    #[error("{name} cannot be {value:?}")]
    InvalidAttribute { name: &'static str, value: String },
    #[error("{name} cannot be {value}")]
    NonFiniteAttribute { name: &'static str, value: f32 },
    #[error("{text:?} is not a point")]
    InvalidPoint { text: String },
    #[error("this is not a Tiled map: it has no orientation")]
    MissingOrientation,
    #[error("the orientation is {orientation}; only orthogonal maps are supported")]
    UnsupportedOrientation { orientation: String },
    #[error("a layer has no type")]
    MissingLayerType,
    #[error("a layer has the unknown type {layer_type:?}")]
    UnknownLayerType { layer_type: String },
    #[error("{0}")]
    InvalidTmx(tiled::Error),

    // Tile data.
    #[error("the size is {width} × {height} tiles; a side may be 1 to {MAX_SIDE_TILES}")]
    InvalidSize { width: u32, height: u32 },
    #[error("there are tiles at ({column}, {row}), more than {MAX_COORDINATE_TILES} from the origin")]
    CoordinatesOutOfRange { column: i32, row: i32 },
    #[error("the tile layers have {cell_count} cells together; the maximum is {MAX_CELLS}")]
    TooManyCells { cell_count: usize },
    #[error("the encoding {encoding:?} is unknown")]
    UnknownEncoding { encoding: String },
    #[error("the compression {compression:?} is unknown")]
    UnknownCompression { compression: String },
    #[error("the data is not base64: {0}")]
    InvalidBase64(base64::DecodeError),
    #[error("the compressed data is corrupt: {0}")]
    DecompressionFailed(io::Error),
    #[error("the data holds more than the {expected_count} cells of its size")]
    DataTooLong { expected_count: usize },
    #[error("the data holds {actual_count} of the {expected_count} cells of its size")]
    DataTooShort { expected_count: usize, actual_count: usize },
    #[error("\"{text:.20}\" is not a tile id")]
    InvalidTileId { text: String },

    // Tilesets and images.
    #[error("tiles cannot be {width} × {height} pixels")]
    InvalidTileSize { width: u16, height: u16 },
    #[error("there are {tile_count} tiles; the maximum is {MAX_TILESET_TILES}")]
    TooManyTiles { tile_count: u32 },
    #[error("the image has no source file; embedded images are not supported")]
    EmbeddedImage,
    #[error("this is not a PNG, JPEG, GIF, WebP or BMP image")]
    UnsupportedImageFormat,
    #[error("the image header is corrupt")]
    CorruptImage,
    #[error("the image is {width} × {height} pixels; a side may be 1 to {MAX_IMAGE_SIDE_PX}")]
    InvalidImageSize { width: usize, height: usize },

    // Zones.
    #[error("there are {zone_count} zones; the maximum is {MAX_ZONES}")]
    TooManyZones { zone_count: usize },
    #[error("more than {MAX_OVERLAPPING_ZONES} zones overlap on one tile")]
    TooManyOverlappingZones,

    // Spawn points and portals.
    #[error("there is no walkable tile to spawn on")]
    NoFreeTile,
    #[error("the portal to {target:?} is broken: {cause}")]
    BrokenPortal { target: String, cause: MapError },
    #[error("{file} has nothing named {name:?}")]
    UnknownSpawn { file: String, name: String },
    #[error("{file} has no walkable tile at {name:?}")]
    BlockedSpawn { file: String, name: String },
    #[error("portals may join at most {MAX_MAPS} maps")]
    TooManyMaps,
    #[error("another map is also named {name:?}; file names must differ in more than their extension")]
    DuplicateMapName { name: String },
}
