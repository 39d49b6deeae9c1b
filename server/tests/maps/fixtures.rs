//! Builders for small maps in memory, and text renderings of loaded maps.

use std::collections::{BTreeSet, HashMap};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use base64::Engine;
use throng_server::maps::{Map, MapError, Maps};
use throng_share::Point;

/// Tiles of 10 pixels, four per row. Global id 1 is free, 2 has `collides` and 3 has a collision shape.
pub const TILESET: &str = r#"
    <tileset firstgid="1" name="ground" tilewidth="10" tileheight="10" tilecount="8" columns="4">
      <image source="ground.png" width="40" height="20"/>
      <tile id="0"><properties><property name="collides" type="bool" value="false"/></properties></tile>
      <tile id="1"><properties><property name="collides" type="bool" value="true"/></properties></tile>
      <tile id="2"><objectgroup><object id="1" x="0" y="6" width="4" height="4"/></objectgroup></tile>
    </tileset>"#;

/// An in-memory directory whose start map is `town.tmx`.
pub struct MapDirectory(HashMap<PathBuf, Vec<u8>>);

impl MapDirectory {
    /// Creates a directory with the start map and the image of [`TILESET`].
    pub fn new(start_map: impl Into<Vec<u8>>) -> MapDirectory {
        MapDirectory(HashMap::new())
            .with_file("town.tmx", start_map)
            .with_file("ground.png", build_png(40, 20))
    }

    pub fn with_file(mut self, path: &str, content: impl Into<Vec<u8>>) -> MapDirectory {
        self.0.insert(path.into(), content.into());
        self
    }

    pub fn load_maps(&self) -> Result<Maps, MapError> {
        self.load_maps_from("town.tmx")
    }

    pub fn load_maps_from(&self, start_path: &str) -> Result<Maps, MapError> {
        let read_file = |path: &Path| self.0.get(path).cloned().ok_or(io::ErrorKind::NotFound.into());
        Maps::load_with_reader(start_path, &read_file)
    }

    pub fn load_start_map(&self) -> Map {
        self.load_maps().unwrap().into_start_map()
    }

    /// Panics if the maps load.
    pub fn get_error_message(&self) -> String {
        self.load_maps().map(drop).unwrap_err().to_string()
    }

    pub fn write_to(&self, directory: &Path) {
        for (path, content) in &self.0 {
            std::fs::write(directory.join(path), content).unwrap();
        }
    }
}

/// Loads the map that [`build_tmx`] returns.
pub fn load_map(width: u32, height: u32, body: &str) -> Map {
    MapDirectory::new(build_tmx(width, height, body)).load_start_map()
}

/// Returns a map of `width` × `height` tiles that contains [`TILESET`] and `body`.
pub fn build_tmx(width: u32, height: u32, body: &str) -> String {
    format!(
        r#"<map version="1.10" orientation="orthogonal" width="{width}" height="{height}"
            tilewidth="10" tileheight="10" infinite="0">{TILESET}{body}</map>"#
    )
}

pub fn build_infinite_tmx(body: &str) -> String {
    build_tmx(30, 20, body).replace(r#"infinite="0""#, r#"infinite="1""#)
}

/// Returns a tile layer. In `rows`, `.` is empty, `#` is a wall and a digit is that global id.
pub fn build_tile_layer(name: &str, rows: &[&str]) -> String {
    let ids: Vec<String> =
        rows.concat().replace('.', "0").replace('#', "2").chars().map(String::from).collect();
    build_encoded_layer(name, rows[0].len(), rows.len(), r#"encoding="csv""#, &ids.join(","))
}

pub fn build_encoded_layer(
    name: &str,
    width: usize,
    height: usize,
    data_attributes: &str,
    data: &str,
) -> String {
    format!(
        r#"<layer name="{name}" width="{width}" height="{height}"><data {data_attributes}>{data}</data></layer>"#
    )
}

pub fn build_object_layer(name: &str, objects: &str) -> String {
    format!(r#"<objectgroup name="{name}">{objects}</objectgroup>"#)
}

/// Returns an object whose x, y, width and height are `rect_tiles`.
pub fn build_object(attributes: &str, rect_tiles: [u32; 4], children: &str) -> String {
    let [x, y, width, height] = rect_tiles.map(|tiles| tiles * 10);
    format!(r#"<object {attributes} x="{x}" y="{y}" width="{width}" height="{height}">{children}</object>"#)
}

pub fn build_property(name: &str, value: &str) -> String {
    build_properties(&[(name, value)])
}

pub fn build_properties(properties: &[(&str, &str)]) -> String {
    let elements =
        properties.iter().map(|(name, value)| format!(r#"<property name="{name}" value="{value}"/>"#));
    format!("<properties>{}</properties>", String::from_iter(elements))
}

pub fn add_layer_properties(tile_layer: String, properties: &[(&str, &str)]) -> String {
    tile_layer.replace("<data", &(build_properties(properties) + "<data"))
}

/// Gives `properties` to the tile `tile_id` of the [`TILESET`] in `map`. Its global id is `tile_id + 1`.
pub fn add_tile(map: String, tile_id: u32, properties: &[(&str, &str)]) -> String {
    map.replace(
        "</tileset>",
        &format!(r#"<tile id="{tile_id}">{}</tile></tileset>"#, build_properties(properties)),
    )
}

/// Returns the layer "doors" with one portal, named "door".
pub fn build_portal_layer(rect_tiles: [u32; 4], target: &str) -> String {
    build_object_layer(
        "doors",
        &build_object(r#"name="door""#, rect_tiles, &build_property("portal", target)),
    )
}

/// Returns only a PNG header, as the server parses nothing else.
pub fn build_png(width: u32, height: u32) -> Vec<u8> {
    [&b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR"[..], &width.to_be_bytes(), &height.to_be_bytes(), &[8, 6, 0, 0, 0]]
        .concat()
}

pub fn encode_base64(ids: &[u32], compression: &str) -> String {
    let bytes: Vec<u8> = ids.iter().flat_map(|id| id.to_le_bytes()).collect();
    let level = flate2::Compression::fast();
    let mut compressed = Vec::new();
    match compression {
        "zlib" => flate2::write::ZlibEncoder::new(&mut compressed, level).write_all(&bytes).unwrap(),
        "gzip" => flate2::write::GzEncoder::new(&mut compressed, level).write_all(&bytes).unwrap(),
        "zstd" => ruzstd::encoding::compress(
            &bytes[..],
            &mut compressed,
            ruzstd::encoding::CompressionLevel::Fastest,
        ),
        _ => compressed = bytes,
    }
    base64::engine::general_purpose::STANDARD.encode(compressed)
}

/// Renders the terrain as rows of `#` (solid) and `.` (free).
pub fn render_walls(map: &Map) -> Vec<String> {
    render_tiles(map, |column, row| if map.terrain.is_solid(column, row) { '#' } else { '.' })
}

fn render_tiles(map: &Map, render_tile: impl Fn(i32, i32) -> char) -> Vec<String> {
    let render_row = |row| (0..map.terrain.width()).map(|column| render_tile(column, row)).collect();
    (0..map.terrain.height()).map(render_row).collect()
}

/// Like [`render_walls`], with `o` on each tile that contains any of 2,000 random spawn positions.
pub fn render_spawns(map: &Map, spawn_name: Option<&str>) -> Vec<String> {
    let mut rng = fastrand::Rng::with_seed(1);
    let tiles: BTreeSet<_> =
        (0..2000).map(|_| map.random_spawn_position(spawn_name, &mut rng).tile()).collect();
    let mut rows = render_walls(map);
    for (column, row) in tiles {
        assert!(
            !map.terrain.is_solid(column, row),
            "a spawn position is on the solid tile ({column}, {row})"
        );
        rows[row as usize].replace_range(column as usize..=column as usize, "o");
    }
    rows
}

/// Returns one line for each zone: its name, and its effect with all fields.
pub fn describe_zones(map: &Map) -> Vec<String> {
    map.zones.zones().iter().map(|zone| format!("{}: {:?}", zone.name, zone.effect)).collect()
}

/// Renders the number of zones on each tile, with `.` for none.
pub fn render_zone_counts(map: &Map) -> Vec<String> {
    render_tiles(map, |column, row| {
        match map.zones.list_zones(map.zones.find_set(Point::tile_centre(column, row))).len() {
            0 => '.',
            zone_count => char::from_digit(zone_count as u32, 10).unwrap(),
        }
    })
}

/// Returns the warnings of `maps`, except those about missing spawns and walls, which most small maps cause.
pub fn list_warnings(maps: &Maps) -> Vec<&str> {
    let is_expected =
        |line: &str| line.contains("the map has no spawn") || line.contains("the map has no walls");
    maps.warnings().iter().map(String::as_str).filter(|line| !is_expected(line)).collect()
}

/// Asserts that [`list_warnings`] has one line for each of `expected_texts`, in order, which contains that text.
#[track_caller]
pub fn assert_warnings(maps: &Maps, expected_texts: &[&str]) {
    let warnings = list_warnings(maps);
    let is_match = warnings.len() == expected_texts.len()
        && warnings.iter().zip(expected_texts).all(|(line, text)| line.contains(text));
    assert!(is_match, "expected {expected_texts:#?}, got {warnings:#?}");
}
