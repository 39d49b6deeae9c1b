//! What Tiled opens is served, with a warning for everything that is ignored or guessed.

use throng_server::maps::Maps;
use throng_server::maps::limits::MAX_WARNINGS;

use crate::fixtures::*;

fn load_maps(start_map: String) -> Maps {
    MapDirectory::new(start_map).load_maps().unwrap()
}

fn load_objects(objects: &str) -> Maps {
    load_maps(build_tmx(2, 2, &build_object_layer("props", objects)))
}

#[test]
fn a_guessed_spawn_and_a_lack_of_walls_are_reported() {
    let maps = load_maps(build_tmx(3, 1, ""));
    let [walls, spawn] = maps.warnings() else { panic!("{:?}", maps.warnings()) };
    assert!(walls.starts_with("town.tmx: the map has no walls"), "{walls}");
    assert!(
        spawn.starts_with("town.tmx: the map has no spawn, so players start around (1.5, 0.5)"),
        "{spawn}"
    );
    let body = build_tile_layer("floor", &["#."]) + &build_tile_layer("start", &[".1"]);
    assert_eq!(load_maps(build_tmx(2, 1, &body)).warnings(), [""; 0]);
}

#[test]
fn dangling_cells_give_one_warning_for_each_layer_and_still_block_in_a_collision_layer() {
    let body = build_tile_layer("floor", &["19", "99"]) + &build_tile_layer("collisions", &["9.", ".."]);
    let maps = load_maps(build_tmx(2, 2, &body));
    assert_eq!(render_walls(&maps[0]), ["#.", ".."]);
    assert_warnings(
        &maps,
        &[
            r#"town.tmx: layer "floor": tile id 9 at (1, 0): tileset "ground" has no tile 8, so the cell, and 2 more"#,
            r#"layer "collisions": tile id 9 at (0, 0)"#,
        ],
    );
}

#[test]
fn an_id_below_every_tileset_is_not_drawn() {
    for body in
        [build_tile_layer("props", &["1"]), build_object_layer("props", r#"<object id="7" gid="1"/>"#)]
    {
        let maps = load_maps(build_tmx(1, 1, &body).replace(r#"firstgid="1""#, r#"firstgid="5""#));
        assert_eq!(maps[0].scenery.layers, []);
        assert_warnings(&maps, &["in no tileset"]);
    }
}

#[test]
fn an_object_with_a_dangling_tile_is_not_drawn_but_keeps_its_properties() {
    let maps =
        load_objects(&build_object(r#"id="7" gid="40""#, [0, 1, 1, 1], &build_property("silent", "true")));
    assert_eq!(maps[0].scenery.layers, []);
    assert_eq!(render_zone_counts(&maps[0]), ["1.", ".."]);
    assert_warnings(&maps, &[r#"layer "props": object 7: tileset "ground" has no tile 39"#]);
}

#[test]
fn an_animation_skips_a_dangling_frame() {
    let water = r#"<tile id="4"><animation><frame tileid="99" duration="100"/><frame tileid="6" duration="50"/>
        </animation></tile></tileset>"#;
    let maps = load_maps(build_tmx(1, 1, &build_tile_layer("floor", &["5"])).replace("</tileset>", water));
    assert_eq!(maps[0].scenery.sprites[0].animation.len(), 1);
    assert_warnings(&maps, &[r#"tileset "ground": tile 4: its animation skips a frame"#]);
}

#[test]
fn tiles_keep_their_position_in_an_image_whose_size_changed() {
    for ([width, height], expected_positions, expected_warnings) in [
        ([40, 30], &[(30, 0), (0, 10), (0, 20)][..], &[][..]),
        (
            [60, 20],
            &[(30, 0), (0, 10), (20, 10)],
            &["its image has 6 columns of tiles, but it was saved with 4"],
        ),
        ([40, 10], &[(30, 0)], &["tile id 5 at (1, 0)"]),
        ([30, 20], &[(0, 10)], &["its image has 3 columns", "tile id 4 at (0, 0)"]),
    ] {
        let directory = MapDirectory::new(build_tmx(3, 1, &build_tile_layer("floor", &["459"])));
        let maps = directory.with_file("ground.png", build_png(width, height)).load_maps().unwrap();
        let frames =
            maps[0].scenery.sprites.iter().map(|sprite| (sprite.static_frame.x, sprite.static_frame.y));
        assert_eq!(Vec::from_iter(frames), expected_positions, "{width} × {height}");
        assert_warnings(&maps, expected_warnings);
    }
}

#[test]
fn an_unusable_image_that_is_not_drawn_is_a_warning_and_its_tiles_still_block() {
    let fence = build_tile_layer("fence", &["#1"]).replace("<layer", r#"<layer visible="0""#);
    let sketch = r#"<imagelayer name="sketch" visible="0"><image source="sketch.png"/></imagelayer>"#;
    let directory = MapDirectory::new(build_tmx(2, 1, &(fence + sketch)));
    let maps = directory.with_file("ground.png", "<svg/>").load_maps().unwrap();
    assert_eq!((render_walls(&maps[0]), maps[0].images.len()), (vec!["#.".to_owned()], 0));
    assert_warnings(
        &maps,
        &[
            r#"tileset "ground": image ground.png: this is not a PNG"#,
            r#"layer "sketch": image sketch.png: cannot be read"#,
        ],
    );
}

#[test]
fn a_missing_tileset_is_an_error_only_if_it_is_used() {
    let reference = r#"<tileset firstgid="9" source="old.tsx"/>"#.to_owned();
    let maps = load_maps(build_tmx(1, 1, &(reference.clone() + &build_tile_layer("floor", &["1"]))));
    assert_warnings(&maps, &["town.tmx: old.tsx: cannot be read"]);
    for layer in [build_tile_layer("props", &["9"]), build_object_layer("props", r#"<object gid="9"/>"#)] {
        let message = MapDirectory::new(build_tmx(1, 1, &(reference.clone() + &layer))).get_error_message();
        assert!(
            message.contains(r#"layer "props""#) && message.contains("old.tsx: cannot be read"),
            "{message}"
        );
    }
}

#[test]
fn an_unsupported_property_gives_one_line_with_its_first_location_and_a_count() {
    let properties =
        build_properties(&[("Role ", "staff"), ("openWebsiteTrigger", "onaction"), ("score", "3")]);
    assert_eq!(
        list_warnings(&load_objects(&build_object(r#"name="office""#, [0, 0, 1, 1], &properties).repeat(3))),
        [
            r#"town.tmx: layer "props": object "office" (and 2 more): `role` is ignored, as restricted zones are not supported yet: the zone is open to everyone"#
        ]
    );
}

#[test]
fn misplaced_misspelled_and_conflicting_properties_are_reported() {
    for (properties, expected_text) in [
        (&[("collides", "true")][..], "`collides` has an effect only on a tile"),
        (&[("Slient", "true")], "may be a misspelling of `silent`"),
        (
            &[("meeting", "a"), ("jitsiRoom", "b")],
            r#"`jitsiRoom` = "b" is ignored, as `meeting` is also set"#,
        ),
    ] {
        assert_warnings(
            &load_objects(&build_object("", [0, 0, 1, 1], &build_properties(properties))),
            &[expected_text],
        );
    }
    assert_warnings(
        &load_maps(build_tmx(1, 1, &build_property("playAudio", "a.mp3"))),
        &["`playAudio` has no effect on the map"],
    );
    let collisions = add_layer_properties(build_tile_layer("collisions", &["1."]), &[("collides", "true")]);
    assert_warnings(&load_maps(build_tmx(2, 1, &collisions)), &[]);
    assert_warnings(&load_objects(r#"<object name="door" class="variable"/>"#), &["a variable is ignored"]);
}

#[test]
fn warnings_about_single_objects_are_limited_without_hiding_an_unsupported_property() {
    let objects = r#"<object gid="40"/>"#.repeat(MAX_WARNINGS + 5)
        + &build_object("", [0; 4], &build_property("capacity", "4"));
    let maps = load_objects(&objects);
    let warnings = list_warnings(&maps);
    assert_eq!(warnings.len(), MAX_WARNINGS + 2);
    assert!(warnings[MAX_WARNINGS].contains("`capacity` is ignored"));
    assert_eq!(warnings[MAX_WARNINGS + 1], "town.tmx: 5 more warnings are not shown");
}

#[test]
fn a_value_that_is_not_a_boolean_is_reported() {
    let map = add_tile(build_tmx(2, 1, &build_tile_layer("floor", &["56"])), 4, &[("collides", "yes")]);
    let maps = load_maps(add_tile(map, 5, &[("collides", "1")]));
    assert_eq!(render_walls(&maps[0]), [".#"]);
    assert_warnings(&maps, &["`collides` is neither true nor false, and is read as false"]);

    let maps = load_objects(&build_object(
        "",
        [0, 0, 1, 1],
        &build_properties(&[("silent", "yes"), ("start", "gate")]),
    ));
    assert_eq!(describe_zones(&maps[0]), ["silent: Silent"]);
    assert_warnings(
        &maps,
        &["`silent` is neither true nor false, and is read as true", "`start` is neither"],
    );
}
