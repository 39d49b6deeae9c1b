//! Decodes the cells of tile layers, in every encoding, and never beyond their declared size.

use std::io::{self, Read};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use super::element::TmxElement;
use crate::maps::error::{MapErrorKind, MapResult, WithLocation};
use crate::maps::limits::{MAX_CELLS, MAX_COORDINATE_TILES, MAX_SIDE_TILES};
use crate::maps::memory_budget::MemoryBudget;

/// Selects the global tile id in a cell. The top four bits are flip flags, the lowest for hexagonal maps only.
pub const TILE_ID_MASK: u32 = 0x0fff_ffff;

/// A rectangle of tiles within the limits of a map.
#[derive(Clone, Copy, Debug)]
pub struct TileBounds {
    pub left: i32,
    pub top: i32,
    pub width: u16,
    pub height: u16,
}

impl TileBounds {
    pub fn new(left: i32, top: i32, width: u32, height: u32) -> MapResult<TileBounds> {
        if ![width, height].iter().all(|side| (1..=MAX_SIDE_TILES.into()).contains(side)) {
            return Err(MapErrorKind::InvalidSize { width, height }.into());
        }
        if left.unsigned_abs().max(top.unsigned_abs()) > MAX_COORDINATE_TILES {
            return Err(MapErrorKind::CoordinatesOutOfRange { column: left, row: top }.into());
        }
        Ok(TileBounds { left, top, width: width as u16, height: height as u16 })
    }

    /// Returns the bounding box of `tiles`, or `None` if there are none.
    fn from_tiles(tiles: impl Iterator<Item = (i32, i32)>) -> MapResult<Option<TileBounds>> {
        let edges = tiles.map(|(x, y)| [x, y, x, y]).reduce(|[left, top, right, bottom], [x, y, ..]| {
            [left.min(x), top.min(y), right.max(x), bottom.max(y)]
        });
        let Some([left, top, right, bottom]) = edges else { return Ok(None) };
        TileBounds::new(left, top, right.abs_diff(left) + 1, bottom.abs_diff(top) + 1).map(Some)
    }

    /// The top left and bottom right tiles.
    fn corner_tiles(self) -> [(i32, i32); 2] {
        [
            (self.left, self.top),
            (self.left + i32::from(self.width) - 1, self.top + i32::from(self.height) - 1),
        ]
    }

    pub fn tile_count(self) -> usize {
        usize::from(self.width) * usize::from(self.height)
    }
}

/// A rectangular part of a tile layer. A finite layer is one chunk.
struct TileChunk<T> {
    bounds: TileBounds,
    cells: T,
}

/// A tile layer whose size is validated, but whose cells are not decoded yet.
pub struct EncodedTileLayer {
    location: String,
    /// The `<data>` element, for its `encoding` and `compression` attributes.
    data_element: TmxElement,
    chunks: Vec<TileChunk<String>>,
}

impl EncodedTileLayer {
    /// Removes the `<data>` children from `layer`, and uses the last.
    pub fn extract_from(layer: &mut TmxElement) -> MapResult<EncodedTileLayer> {
        let mut data_element =
            layer.children.extract_if(.., |child| child.tag == "data").last().unwrap_or_default();
        let mut chunks = Vec::new();
        for chunk in data_element.children.drain(..).filter(|child| child.tag == "chunk") {
            let bounds = TileBounds::new(
                chunk.parse_required("x")?,
                chunk.parse_required("y")?,
                chunk.parse_required("width")?,
                chunk.parse_required("height")?,
            )?;
            chunks.push(TileChunk { bounds, cells: chunk.text });
        }
        if !data_element.text.trim().is_empty() {
            let bounds =
                TileBounds::new(0, 0, layer.parse_required("width")?, layer.parse_required("height")?)?;
            chunks.push(TileChunk { bounds, cells: std::mem::take(&mut data_element.text) });
        }
        let location = layer.format_location().unwrap_or_else(|| "a layer with no name".to_owned());
        Ok(EncodedTileLayer { location, data_element, chunks })
    }

    fn decode_chunks(&self) -> MapResult<TileLayerData> {
        let mut data = TileLayerData { chunks: Vec::new(), occupied_bounds: None };
        for TileChunk { bounds, cells: text } in &self.chunks {
            let cells = decode_cells(&self.data_element, text, bounds.tile_count())?;
            data.chunks.push(TileChunk { bounds: *bounds, cells });
        }
        data.occupied_bounds = TileBounds::from_tiles(data.iter_cells().map(|cell| (cell.column, cell.row)))?;
        Ok(data)
    }
}

pub struct TileLayerData {
    /// The cells of each chunk are in row-major order.
    chunks: Vec<TileChunk<Vec<u32>>>,
    /// The bounding box of the non-empty cells, if there are any.
    pub occupied_bounds: Option<TileBounds>,
}

/// A non-empty cell, in the file's coordinates.
#[derive(Clone, Copy)]
pub struct LayerCell {
    pub column: i32,
    pub row: i32,
    /// The global tile id, with its flip flags.
    pub flagged_id: u32,
}

impl TileLayerData {
    pub fn iter_cells(&self) -> impl Iterator<Item = LayerCell> {
        let rows = self.chunks.iter().flat_map(|TileChunk { bounds, cells }| {
            cells.chunks(bounds.width.into()).zip(bounds.top..).map(|(ids, row)| (bounds.left, row, ids))
        });
        rows.flat_map(|(left, row, ids)| {
            ids.iter().zip(left..).map(move |(&flagged_id, column)| LayerCell { column, row, flagged_id })
        })
        .filter(|cell| cell.flagged_id & TILE_ID_MASK != 0)
    }
}

/// Checks the total declared size before it decodes any layer.
pub fn decode_layers(layers: Vec<EncodedTileLayer>, budget: &MemoryBudget) -> MapResult<Vec<TileLayerData>> {
    let cell_count: usize =
        layers.iter().flat_map(|layer| &layer.chunks).map(|chunk| chunk.bounds.tile_count()).sum();
    if cell_count > MAX_CELLS {
        return Err(MapErrorKind::TooManyCells { cell_count }.into());
    }
    budget.reserve_bytes(cell_count * size_of::<u32>())?;
    layers.into_iter().map(|layer| layer.decode_chunks().with_location(|| layer.location)).collect()
}

/// Returns the bounding box of the non-empty cells of all `layers`, if there are any.
pub fn find_occupied_bounds(layers: &[TileLayerData]) -> MapResult<Option<TileBounds>> {
    TileBounds::from_tiles(
        layers.iter().filter_map(|layer| layer.occupied_bounds).flat_map(TileBounds::corner_tiles),
    )
}

fn decode_cells(data_element: &TmxElement, text: &str, expected_count: usize) -> MapResult<Vec<u32>> {
    // One extra cell is enough to detect data that is too long.
    let max_count = expected_count + 1;
    let ids = match data_element.get_attribute("encoding") {
        None | Some("csv") => decode_csv(text, max_count)?,
        Some("base64") => decode_base64(text, data_element.get_attribute("compression"), max_count)?,
        Some(encoding) => return Err(MapErrorKind::UnknownEncoding { encoding: encoding.to_owned() }.into()),
    };
    if ids.len() > expected_count {
        return Err(MapErrorKind::DataTooLong { expected_count }.into());
    }
    if ids.len() < expected_count {
        return Err(MapErrorKind::DataTooShort { expected_count, actual_count: ids.len() }.into());
    }
    Ok(ids)
}

fn decode_csv(text: &str, max_count: usize) -> MapResult<Vec<u32>> {
    let parse_id = |field: &str| {
        let field = field.trim_ascii();
        // Some exporters write integers as `32.0`.
        let digits = field.strip_suffix(".0").unwrap_or(field);
        digits.parse().map_err(|_| MapErrorKind::InvalidTileId { text: field.to_owned() }.into())
    };
    text.trim_ascii().split_terminator(',').take(max_count).map(parse_id).collect()
}

fn decode_base64(text: &str, compression: Option<&str>, max_count: usize) -> MapResult<Vec<u32>> {
    let base64_text: String = text.split_ascii_whitespace().collect();
    let compressed = STANDARD.decode(base64_text).map_err(MapErrorKind::InvalidBase64)?;
    let decompressor: Box<dyn Read> = match compression {
        None => Box::new(&compressed[..]),
        Some("zlib") => Box::new(flate2::bufread::ZlibDecoder::new(&compressed[..])),
        Some("gzip") => Box::new(flate2::bufread::GzDecoder::new(&compressed[..])),
        Some("zstd") => Box::new(
            ruzstd::decoding::StreamingDecoder::new(&compressed[..])
                .map_err(|error| MapErrorKind::DecompressionFailed(io::Error::other(error)))?,
        ),
        Some(compression) => {
            return Err(MapErrorKind::UnknownCompression { compression: compression.to_owned() }.into());
        }
    };
    let mut bytes = Vec::new();
    let max_bytes = (max_count * size_of::<u32>()) as u64;
    decompressor.take(max_bytes).read_to_end(&mut bytes).map_err(MapErrorKind::DecompressionFailed)?;
    Ok(bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect())
}
