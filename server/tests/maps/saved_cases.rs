//! The maps in `cases/`, each of which reproduces a way in which people save maps.

use std::path::PathBuf;

use throng_server::maps::{MapReport, Maps, check_map};
use throng_share::scenery::{LayerContent, LayerObject};

use crate::fixtures::*;

fn get_case_path(file: &str) -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "tests/maps/cases", file].iter().collect()
}

fn load_case(file: &str) -> Maps {
    Maps::load_confined(get_case_path(file), None).unwrap()
}

fn check_case(file: &str) -> MapReport {
    check_map(get_case_path(file), None).unwrap()
}

#[test]
fn layers_after_the_floor_layer_are_above_avatars() {
    let maps = load_case("floor-layer.tmj");
    assert_eq!(
        Vec::from_iter(maps[0].scenery.layers.iter().map(|layer| layer.is_above_avatars)),
        [false, true]
    );
}

#[test]
fn an_exit_to_another_service_is_a_link_or_a_warning() {
    let maps = load_case("web-exit.tmj");
    assert_eq!(
        describe_zones(&maps[0]),
        [r#"partner: Link { url: "https://example.org/@/org/world/room", prompt: "" }"#]
    );
    assert_eq!(maps[0].portals, []);
    assert_warnings(
        &maps,
        &[
            r#"web-exit.tmj: layer "floorLayer": object "hosted": `exitUrl` is ignored, as "/@/org/world/room" is a room"#,
            r#"object "assembly": `exitUrl` is ignored, as "world://lobby/hall.json#west" is not an http or https URL"#,
        ],
    );
}

#[test]
fn old_padded_and_inherited_properties_each_make_one_portal() {
    for (file, expected_target) in [
        ("old-exit.tmj", "room.tmj#back"),
        ("tile-exit.tmj", "room.tmj"),
        ("tile-object-inherits.tmj", "room.tmj"),
        ("template-portal.tmx", "room.tmj"),
        ("padded-property.tmj", "room.tmj"),
    ] {
        let report = check_case(file);
        assert_eq!(
            Vec::from_iter(report.portals.iter().map(|portal| &portal.target)),
            [expected_target],
            "{file}"
        );
        assert!(report.broken_portals.is_empty(), "{report}");
        assert_warnings(&load_case(file), &[]);
    }
}

#[test]
fn a_tile_object_inherits_the_spawn_class_of_its_tile() {
    assert_eq!(check_case("tile-object-inherits.tmj").spawns, [[2.5, 2.5]]);
}

#[test]
fn a_named_spawn_is_used_if_there_is_no_default() {
    assert_eq!(check_case("named-starts-only.tmj").spawns, [[2.5, 2.5]]);
    assert_warnings(&load_case("named-starts-only.tmj"), &[r#"layer "lobby": the map has no default spawn"#]);
}

#[test]
fn tiles_are_counted_from_an_image_that_grew() {
    let maps = load_case("grown-sheet.tmj");
    let frame = maps[0].scenery.sprites[1].static_frame;
    assert_eq!((frame.x, frame.y), (16, 32));
    assert_warnings(&maps, &[]);
}

#[test]
fn a_dangling_tile_is_empty_and_reported_with_its_layer_and_cell() {
    let maps = load_case("dangling-tile.tmj");
    assert_eq!(maps[0].scenery.layers.len(), 1);
    assert_warnings(&maps, &[r#"layer "leftover": tile id 40 at (5, 5): tileset "tiles" has no tile 39"#]);
}

#[test]
fn workadventure_zones_and_signs_are_read() {
    let maps = load_case("zones.tmj");
    assert_eq!(
        describe_zones(&maps[0]),
        [
            r#"boardroom: Meeting { name: "Board" }"#,
            "boardroom: Focus { top_left: (15.00, 0.00), bottom_right: (24.00, 7.00), margin_percent: 0 }",
            "library: Silent",
            r#"booth: Website { url: "https://example.org/slides", prompt: "See the slides", width_percent: 50 }"#,
            r#"shop: Link { url: "https://example.org/shop", prompt: "" }"#,
            r#"podium: Stage { name: "hall" }"#,
            r#"seats: Audience { name: "hall" }"#,
        ]
    );
    let LayerContent::Objects(objects) = &maps[0].scenery.layers.last().unwrap().content else {
        panic!("the last layer is not an object layer")
    };
    assert!(matches!(&objects[..], [LayerObject::Text(sign)] if sign.text == "Welcome, 欢迎"), "{objects:?}");
    assert_warnings(
        &maps,
        &["`mapCopyright` is not shown", "zones.tmj: `script` is not run", "`jitsiTrigger` is ignored"],
    );
}
