//! Every file format, tile encoding and version of Tiled loads as the same map.

use serde_json::{Value, json};
use throng_server::maps::Map;

use crate::fixtures::*;

const FLOOR_IDS: [u32; 6] = [1, 2, 0, 3, 4 | 1 << 31, 1];

fn assert_same_map(map: &Map, expected: &Map) {
    assert_eq!(render_walls(map), render_walls(expected));
    assert_eq!(map.scenery, expected.scenery);
    assert_eq!(
        (&map.images, &map.areas, &map.portals),
        (&expected.images, &expected.areas, &expected.portals)
    );
    assert_eq!(render_spawns(map, None), render_spawns(expected, None));
}

fn build_csv_floor() -> String {
    build_encoded_layer("floor", 3, 2, r#"encoding="csv""#, "\n1,2,0,\n3,2147483652,1\n")
}

fn build_json_tileset() -> Value {
    json!({"firstgid": 1, "name": "ground", "tilewidth": 10, "tileheight": 10, "tilecount": 8, "columns": 4,
        "image": "ground.png", "tiles": [
            {"id": 1, "properties": [{"name": "collides", "type": "bool", "value": true}]},
            {"id": 2, "objectgroup": {"objects": [{"x": 0, "y": 6, "width": 4, "height": 4}]}}]})
}

fn build_tmj(tileset: Value, layers: Value) -> String {
    json!({"type": "map", "version": 1.2, "orientation": "orthogonal", "width": 3, "height": 2,
        "tilewidth": 10, "tileheight": 10, "infinite": false, "tilesets": [tileset], "layers": layers})
    .to_string()
}

fn build_json_floor() -> Value {
    json!({"type": "tilelayer", "name": "floor", "width": 3, "height": 2, "visible": true, "data": FLOOR_IDS})
}

#[test]
fn every_encoding_gives_the_same_map_in_both_formats() {
    let expected = load_map(3, 2, &build_csv_floor());
    assert_eq!(render_walls(&expected), [".#.", "#.."]);
    let elements = FLOOR_IDS.map(|id| format!(r#"<tile gid="{id}"/>"#)).join("\n").replace(r#" gid="0""#, "");
    assert_same_map(&load_map(3, 2, &build_encoded_layer("floor", 3, 2, "", &elements)), &expected);
    assert_same_map(
        &MapDirectory::new(build_tmj(build_json_tileset(), json!([build_json_floor()]))).load_start_map(),
        &expected,
    );

    for compression in ["", "zlib", "gzip", "zstd"] {
        let data = encode_base64(&FLOOR_IDS, compression);
        let encoding = format!(r#"encoding="base64" compression="{compression}""#);
        assert_same_map(
            &load_map(3, 2, &build_encoded_layer("floor", 3, 2, &encoding, &format!("\n {data}\n"))),
            &expected,
        );
        let floor = json!({"type": "tilelayer", "width": 3, "height": 2,
            "encoding": "base64", "compression": compression, "data": data});
        assert_same_map(
            &MapDirectory::new(build_tmj(build_json_tileset(), json!([floor]))).load_start_map(),
            &expected,
        );
    }
}

#[test]
fn integers_may_be_written_as_floats() {
    let mut floor = build_json_floor();
    floor["width"] = json!(3.0);
    floor["data"] = json!(FLOOR_IDS.map(f64::from));
    assert_same_map(
        &MapDirectory::new(build_tmj(build_json_tileset(), json!([floor]))).load_start_map(),
        &load_map(3, 2, &build_csv_floor()),
    );
}

#[test]
fn json_chunks_give_the_same_map() {
    let floor = json!({"type": "tilelayer", "chunks": [{"x": -16, "y": -32, "width": 3, "height": 2, "data": FLOOR_IDS}]});
    let infinite =
        build_tmj(build_json_tileset(), json!([floor])).replace(r#""infinite":false"#, r#""infinite":true"#);
    let mut expected = load_map(3, 2, &build_csv_floor());
    expected.scenery.parallax_origin_px = [160.0, 320.0];
    assert_same_map(&MapDirectory::new(infinite).load_start_map(), &expected);
}

/// Returns a map with groups, image layers, objects and properties.
pub fn build_full_tmx() -> String {
    let layers = r##"
        <group name="above" opacity="0.5" offsetx="1.5">
          <imagelayer name="sky" repeaty="1"><image source="ground.png"/></imagelayer>
          <imagelayer name="unset"><image source=""/></imagelayer>
          <objectgroup name="props" draworder="index">
            <object gid="1073741825" x="3" y="14" width="5" height="6" rotation="30"/>
            <object name="R&amp;D" class="start" x="25" y="15"><point/></object>
            <object name="gate" x="0" y="0"><polygon points="0,0 8,0 0,8"/><properties>
              <property name="portal" type="file">#r&amp;d</property>
              <property name="shade" type="color" value=""/>
              <property name="stats" type="class"><properties/></property></properties></object>
          </objectgroup></group>"##;
    build_tmx(3, 2, &(build_csv_floor() + layers))
}

/// Returns the JSON equivalent of [`build_full_tmx`].
pub fn build_full_tmj() -> String {
    let group = json!({"type": "group", "name": "above", "opacity": 0.5, "offsetx": 1.5, "layers": [
        {"type": "imagelayer", "name": "sky", "repeaty": true, "image": "ground.png"},
        {"type": "imagelayer", "name": "unset", "image": ""},
        {"type": "objectgroup", "name": "props", "draworder": "index", "objects": [
            {"gid": 1073741825, "x": 3, "y": 14, "width": 5, "height": 6, "rotation": 30, "name": "", "type": ""},
            {"name": "R&D", "type": "start", "x": 25, "y": 15, "point": true},
            {"name": "gate", "x": 0, "y": 0, "ellipse": false,
             "polygon": [{"x": 0, "y": 0}, {"x": 8, "y": 0}, {"x": 0, "y": 8}],
             "properties": [{"name": "portal", "type": "file", "value": "#r&d"},
                {"name": "shade", "type": "color", "value": ""},
                {"name": "stats", "type": "class", "value": {"age": 3}}]}]}]});
    build_tmj(build_json_tileset(), json!([build_json_floor(), group]))
}

#[test]
fn groups_objects_and_images_are_the_same_in_both_formats() {
    let expected = MapDirectory::new(build_full_tmx()).load_start_map();
    assert_eq!((expected.scenery.layers.len(), expected.areas.len(), expected.portals.len()), (3, 2, 1));
    assert_same_map(&MapDirectory::new(build_full_tmj()).load_start_map(), &expected);
}

#[test]
fn byte_order_marks_utf16_and_crlf_give_the_same_map() {
    for text in [build_full_tmx(), build_full_tmj().replace(',', ",\n")] {
        let expected = MapDirectory::new(text.clone()).load_start_map();
        let crlf_text = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        let utf16 = Vec::from_iter(crlf_text.encode_utf16().flat_map(u16::to_le_bytes));
        assert_same_map(&MapDirectory::new(crlf_text).load_start_map(), &expected);
        assert_same_map(&MapDirectory::new(utf16).load_start_map(), &expected);
    }
}

#[test]
fn json_from_before_tiled_1_2_gives_the_same_map() {
    let tileset = json!({"firstgid": 1, "tilewidth": 10, "tileheight": 10, "image": "ground.png",
        "tileproperties": {"1": {"collides": "true"}, "2": {"kind": "rock"}},
        "tiles": {"2": {"objectgroup": {"objects": [{"x": 0, "y": 6, "width": 4, "height": 4}]}}}});
    assert_same_map(
        &MapDirectory::new(build_tmj(tileset, json!([build_json_floor()]))).load_start_map(),
        &load_map(3, 2, &build_csv_floor()),
    );
}

#[test]
fn external_tilesets_and_templates_mix_formats_and_directories() {
    let rock = r#"<object name="rock" gid="2" x="20" y="20" width="10" height="10"/>"#;
    let expected = load_map(3, 2, &(build_csv_floor() + &build_object_layer("props", rock)));

    let json_tileset = build_json_tileset().to_string().replace("ground.png", r"..\\ground.png");
    let json_template = json!({"type": "template", "tileset": {"firstgid": 1, "source": "sol é.TSJ"},
        "object": {"name": "rock", "gid": 2, "width": 10, "height": 10}});
    let instance = build_object_layer("props", r#"<object template="mes décors/rock.tj" x="20" y="20"/>"#);
    let reference = r#"<tileset firstgid="1" source="mes décors\sol é.TSJ"/>"#;
    let xml_map =
        MapDirectory::new(build_tmx(3, 2, &(build_csv_floor() + &instance)).replace(TILESET, reference));
    assert_same_map(
        &xml_map
            .with_file("mes décors/sol é.TSJ", json_tileset)
            .with_file("mes décors/rock.tj", json_template.to_string())
            .load_start_map(),
        &expected,
    );

    let xml_template = format!(r#"<template><tileset firstgid="1" source="ground.tsx"/>{rock}</template>"#);
    let props = json!({"type": "objectgroup", "objects": [{"template": "rock.tx", "x": 20, "y": 20}]});
    let json_map = MapDirectory::new(build_tmj(
        json!({"firstgid": 1, "source": "ground.tsx"}),
        json!([build_json_floor(), props]),
    ));
    assert_same_map(
        &json_map.with_file("ground.tsx", TILESET).with_file("rock.tx", xml_template).load_start_map(),
        &expected,
    );
}
