//! Malformed and oversized maps are rejected, with the location and the cause.

use throng_server::maps::limits::MAX_FILE_BYTES;
use throng_server::maps::{MapErrorKind, Maps};

use crate::fixtures::*;
use crate::formats::{build_full_tmj, build_full_tmx};

fn get_load_error(start_map: String) -> String {
    MapDirectory::new(start_map).get_error_message()
}

#[track_caller]
fn assert_error_contains(message: String, expected_text: &str) {
    assert!(message.starts_with("town.tmx: ") && message.contains(expected_text), "{message}");
}

#[test]
fn an_unsupported_orientation_is_reported() {
    assert_error_contains(
        get_load_error(build_tmx(2, 2, "").replace("orthogonal", "isometric")),
        "the orientation is isometric",
    );
}

#[test]
fn a_missing_image_is_reported_with_its_layer() {
    let sky = r#"<imagelayer name="sky"><image source="art/sky.png"/></imagelayer>"#;
    assert_error_contains(
        get_load_error(build_tmx(2, 2, sky)),
        r#"layer "sky": image art/sky.png: cannot be read"#,
    );
}

#[test]
fn an_unsupported_oversized_or_remote_image_is_rejected_if_it_is_drawn() {
    let start_map = build_tmx(1, 1, &build_tile_layer("floor", &["1"]));
    let get_image_error =
        |bytes: &[u8]| MapDirectory::new(&*start_map).with_file("ground.png", bytes).get_error_message();
    for text in ["the owner's diary, which is private", "<svg><script>alert(1)</script></svg>"] {
        assert_error_contains(
            get_image_error(text.as_bytes()),
            r#"tileset "ground": image ground.png: this is not a PNG"#,
        );
    }
    assert_error_contains(get_image_error(&build_png(20_000, 10)), "20000 × 10 pixels");
    assert_error_contains(
        get_load_error(start_map.replace("ground.png", "https://example.org/ground.png")),
        "download the file",
    );
}

#[test]
fn data_of_the_wrong_length_is_rejected() {
    let get_floor_error = |data| {
        get_load_error(build_tmx(2, 1, &build_encoded_layer("floor", 2, 1, r#"encoding="csv""#, data)))
    };
    assert_error_contains(get_floor_error("1"), r#"layer "floor": the data holds 1 of the 2 cells"#);
    assert_error_contains(get_floor_error("1,x\ny"), r#""x y" is not a tile id"#);
}

#[test]
fn a_compressed_layer_is_not_decompressed_beyond_its_declared_size() {
    for compression in ["zlib", "gzip", "zstd"] {
        let mut data = encode_base64(&vec![0; 1 << 20], compression);
        // A decoder that read to the end would report this truncation instead.
        data.truncate(data.len() - 16);
        let encoding = format!(r#"encoding="base64" compression="{compression}""#);
        assert_error_contains(
            get_load_error(build_tmx(2, 2, &build_encoded_layer("floor", 2, 2, &encoding, &data))),
            "more than the 4 cells",
        );
    }
}

#[test]
fn declared_sizes_are_rejected_before_any_data_is_read() {
    assert_eq!(load_map(2048, 1, "").terrain.width(), 2048);
    assert_error_contains(get_load_error(build_tmx(2049, 1, "")), "2049 × 1 tiles; a side may be 1 to 2048");
    let build_floor = |side| build_encoded_layer("floor", side, side, r#"encoding="csv""#, "unread");
    assert_error_contains(
        get_load_error(build_tmx(2, 2, &build_floor(4_000_000_000))),
        r#"layer "floor": the size is 4000000000"#,
    );
    assert_error_contains(
        get_load_error(build_tmx(2, 2, &build_floor(2048).repeat(17))),
        "71303168 cells together",
    );
    let oversized_tileset = build_tmx(2, 2, "").replace(r#"tilecount="8""#, r#"tilecount="4000000000""#);
    assert_error_contains(get_load_error(oversized_tileset), "there are 4000000000 tiles");
}

#[test]
fn chunks_far_apart_are_rejected() {
    let build_chunk_layer = |x: i32| {
        let chunk = format!(r#"<chunk x="{x}" y="0" width="1" height="1">1</chunk>"#);
        build_encoded_layer("floor", 1, 1, r#"encoding="csv""#, &chunk)
    };
    assert_error_contains(
        get_load_error(build_infinite_tmx(&(build_chunk_layer(-500_000) + &build_chunk_layer(500_000)))),
        "1000001 × 1 tiles",
    );
    assert_error_contains(
        get_load_error(build_infinite_tmx(&build_chunk_layer(i32::MAX))),
        "from the origin",
    );
}

#[test]
fn template_instances_count_against_the_memory_limit() {
    let template = format!(
        "<template>{}</template>",
        build_object("", [0; 4], &build_property("text", &"x".repeat(1 << 20)))
    );
    let copies = build_object_layer("signs", &r#"<object template="sign.tx"/>"#.repeat(2000));
    assert_error_contains(
        MapDirectory::new(build_tmx(2, 2, &copies)).with_file("sign.tx", template).get_error_message(),
        "more than 1024 MiB",
    );
}

#[test]
fn deep_nesting_is_rejected_in_both_formats() {
    assert_error_contains(
        get_load_error(build_tmx(2, 2, &"<group>".repeat(50_000))),
        "nest more than 64 deep",
    );
    let groups = r#"{"type":"group","layers":["#.repeat(5000) + &"]}".repeat(5000);
    assert_error_contains(get_load_error(groups), "nest more than 64 deep");
}

#[test]
fn cyclic_templates_are_rejected() {
    let instance = r#"<object template="loop.tx"/>"#;
    let directory = MapDirectory::new(build_tmx(2, 2, &build_object_layer("props", instance)));
    assert_error_contains(
        directory.with_file("loop.tx", format!("<template>{instance}</template>")).get_error_message(),
        "form a cycle",
    );
}

#[test]
fn a_map_without_a_free_tile_is_rejected() {
    assert_error_contains(
        get_load_error(build_tmx(2, 1, &build_tile_layer("floor", &["##"]))),
        "no walkable tile",
    );
}

#[test]
fn a_tileset_is_rejected_as_a_map() {
    assert_error_contains(get_load_error(TILESET.to_owned()), "this is a tileset, where a map is needed");
}

#[test]
fn oversized_files_directories_and_missing_files_are_rejected() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("town.tmx");
    std::fs::File::create(&path).unwrap().set_len(MAX_FILE_BYTES as u64 + 1).unwrap();
    assert_error_contains(Maps::load_unconfined(&path).unwrap_err().to_string(), "larger than 128 MiB");
    assert!(Maps::load_unconfined(directory.path()).unwrap_err().to_string().contains("not a regular file"));
    let mistyped_path = directory.path().join("mpas/town.tmx");
    assert_error_contains(
        Maps::load_unconfined(&mistyped_path).unwrap_err().to_string(),
        mistyped_path.to_str().unwrap(),
    );
}

/// Replaces one random word or number in `text`.
fn mutate_text(text: &str, rng: &mut fastrand::Rng) -> String {
    const MUTATIONS: [&str; 14] = [
        "",
        "0",
        "-1",
        "65535",
        "4294967295",
        "-2147483648",
        "3e38",
        "1e39",
        "NaN",
        "null",
        "\"",
        "[]",
        "<",
        "é\n",
    ];
    let mut tokens: Vec<&str> = text.split_inclusive(|c: char| !c.is_alphanumeric()).collect();
    let index = rng.usize(..tokens.len());
    let token = MUTATIONS[rng.usize(..MUTATIONS.len())].to_owned()
        + tokens[index].trim_start_matches(char::is_alphanumeric);
    tokens[index] = &token;
    tokens.concat()
}

#[test]
fn a_mutated_file_loads_or_is_rejected_in_one_line() {
    let properties = build_properties(&[
        ("meeting", "a"),
        ("focus", "1"),
        ("zoomMargin", "1"),
        ("link", "https://a.org:1/"),
    ]);
    let sign = build_object(
        r#"name="sign""#,
        [0, 0, 2, 1],
        &(properties + r#"<text pixelsize="8" wrap="1">Hi</text>"#),
    );
    let venue = build_tmx(
        3,
        2,
        &format!(r##"<group tintcolor="#ff0000" parallaxx="2">{}</group>"##, build_object_layer("a", &sign)),
    );
    let wam = r#"{"mapUrl": "town.tmx", "areas": [{"id": "a", "name": "b", "x": 5, "y": 5, "width": 10, "height": 10,
        "properties": [{"type": "start", "isDefault": true}, {"type": "focusable", "zoom_margin": 1},
        {"type": "exit", "url": "town.wam", "areaName": "sign"}]}]}"#;
    let mut rng = fastrand::Rng::with_seed(4);
    for (path, text, mutation_count) in [
        ("town.tmx", &*build_full_tmx(), 3000),
        ("town.tmx", &build_full_tmj(), 3000),
        ("town.tmx", &venue, 1500),
        ("town.wam", wam, 1500),
    ] {
        for _ in 0..mutation_count {
            match MapDirectory::new(&*venue).with_file(path, mutate_text(text, &mut rng)).load_maps_from(path)
            {
                Ok(maps) => {
                    assert!(maps[0].terrain.is_free(maps[0].random_spawn_position(None, &mut rng)));
                    assert!(maps.warnings().iter().all(|warning| warning.lines().count() == 1));
                }
                Err(error) => assert_eq!(error.to_string().lines().count(), 1),
            }
        }
    }
}

#[test]
fn an_xml_syntax_error_is_reported_with_its_line_and_cause() {
    assert_error_contains(
        get_load_error("\n<map width/>".to_owned()),
        "line 2: position 9: attribute key must",
    );
    assert_error_contains(get_load_error("<map>&unknown;</map>".to_owned()), "unknown");
}

#[test]
fn an_error_carries_its_values() {
    let error = MapDirectory::new(build_tmx(2049, 1, "")).load_maps().unwrap_err();
    assert!(matches!(error.kind(), MapErrorKind::InvalidSize { width: 2049, height: 1 }), "{error:?}");
}

#[test]
fn invalid_utf8_is_rejected_with_or_without_a_byte_order_mark() {
    for prefix in ["", "\u{feff}"] {
        let content = [prefix.as_bytes(), b"<!-- caf\xe9 -->", build_tmx(2, 2, "").as_bytes()].concat();
        assert_error_contains(MapDirectory::new(content).get_error_message(), "this is not text in UTF-8");
    }
}

#[test]
fn each_layer_that_uses_a_tile_counts_its_properties_against_the_memory_limit() {
    let map = build_tmx(1, 1, &build_tile_layer("floor", &["5"]).repeat(1100));
    let map = add_tile(map, 4, &[("message", &"x".repeat(1 << 20))]);
    assert_error_contains(get_load_error(map), "more than 1024 MiB");
}

#[test]
fn the_layers_of_all_regions_count_against_the_memory_limit() {
    let start = build_object_layer("markers", r#"<object name="start"/>"#);
    let layers = build_object_layer("props", r#"<object gid="1"/>"#).repeat(16_384);
    assert_error_contains(get_load_error(build_tmx(2048, 2048, &(start + &layers))), "more than 1024 MiB");
}
