//! Which tiles are solid.

use crate::fixtures::*;

#[test]
fn tiles_that_collide_or_have_a_shape_are_solid() {
    assert_eq!(render_walls(&load_map(5, 1, &build_tile_layer("floor", &["1234."]))), [".##.."]);
}

#[test]
fn a_hidden_layer_still_blocks() {
    let hidden = build_tile_layer("fence", &[".#"]).replace("<layer", r#"<layer visible="0""#);
    assert_eq!(render_walls(&load_map(2, 1, &hidden)), [".#"]);
}

#[test]
fn every_tile_of_a_collision_layer_or_group_is_solid_and_not_drawn() {
    let group = format!(r#"<group name="collisions">{}</group>"#, build_tile_layer("water", &["..1"]));
    let map = load_map(3, 1, &(build_tile_layer("COLLISION", &["1.."]) + &group));
    assert_eq!(render_walls(&map), ["#.#"]);
    assert_eq!((map.scenery.layers.len(), map.images.len()), (0, 0));
}

#[test]
fn walls_are_translated_by_the_layer_offset() {
    let offset_group =
        format!(r#"<group name="moved" offsetx="19">{}</group>"#, build_tile_layer("fence", &["#..."]));
    assert_eq!(render_walls(&load_map(4, 1, &offset_group)), ["..#."]);
}

fn render_collision_object(object: &str) -> Vec<String> {
    render_walls(&load_map(4, 3, &build_object_layer("Collisions", object)))
}

#[test]
fn a_rectangle_blocks_what_it_overlaps_by_more_than_the_tolerance() {
    assert_eq!(
        render_collision_object(r#"<object x="9.6" y="0" width="13" height="20.4"/>"#),
        [".##.", ".##.", "...."]
    );
}

#[test]
fn a_thin_wall_on_a_tile_border_still_blocks() {
    assert_eq!(
        render_collision_object(r#"<object x="10" y="0" width="0.5" height="20"/>"#),
        [".#..", ".#..", "...."]
    );
}

#[test]
fn rotated_shapes_polygons_and_lines_block_their_own_tiles() {
    let rotated = r#"<object x="20" y="0" width="30" height="10" rotation="90"/>"#;
    assert_eq!(render_collision_object(rotated), [".#..", ".#..", ".#.."]);
    let triangle = r#"<object x="0" y="0"><polygon points="0,0 30,30 0,30"/></object>"#;
    assert_eq!(render_collision_object(triangle), ["#...", "##..", "###."]);
    let line = r#"<object x="5" y="5"><polyline points="0,0 30,0 30,20"/></object>"#;
    assert_eq!(render_collision_object(line), ["####", "...#", "...#"]);
}

#[test]
fn an_ellipse_leaves_its_corners_free() {
    let map = load_map(8, 8, &build_object_layer("collision", &build_object("", [0, 0, 8, 8], "<ellipse/>")));
    assert_eq!(render_walls(&map)[..2], [".######.", "########"]);
    assert_eq!(map.terrain.solid_count(), 60);
}

#[test]
fn a_tile_object_blocks_with_its_collision_shape_or_else_its_whole_rectangle() {
    let render_tile_object = |id: u32| {
        render_walls(&load_map(
            3,
            2,
            &build_object_layer("trees", &build_object(&format!(r#"gid="{id}""#), [0, 2, 2, 2], "")),
        ))
    };
    assert_eq!(render_tile_object(2), ["##.", "##."]);
    assert_eq!(render_tile_object(3), ["...", "#.."]);
    assert_eq!(render_tile_object(3 | 1 << 31), ["...", ".#."]);
}

#[test]
fn a_tile_object_overrides_the_collides_property_of_its_tile() {
    let objects = build_object(r#"gid="2""#, [0, 1, 1, 1], &build_property("collides", "false"))
        + &build_object(r#"gid="1""#, [1, 1, 1, 1], &build_property(" Collides", "true"));
    assert_eq!(render_walls(&load_map(2, 1, &build_object_layer("props", &objects))), [".#"]);
}
