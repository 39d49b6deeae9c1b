//! Spawn points, and the tiles on which players spawn.

use throng_server::maps::Maps;
use throng_share::Point;

use crate::fixtures::*;

fn build_point_layer(attributes: &str, x: u32, y: u32) -> String {
    build_object_layer("markers", &format!(r#"<object {attributes} x="{x}" y="{y}"><point/></object>"#))
}

#[test]
fn a_spawn_point_is_recognised_by_name_type_or_class() {
    for attributes in
        [r#"name="Spawn Point""#, r#"name="start""#, r#"type="spawn""#, r#"class="player-start""#]
    {
        let map = load_map(9, 9, &build_point_layer(attributes, 12, 80));
        assert_eq!(map.spawns[0].position.metres(), [1.2, 8.0], "{attributes}");
    }
}

#[test]
fn a_spawn_area_surrounds_its_point_without_crossing_walls() {
    let floor = build_tile_layer("floor", &["..#.....", "..#.....", "..#....."]);
    let map = load_map(8, 3, &(floor + &build_point_layer(r#"name="start""#, 35, 15)));
    assert_eq!(render_spawns(&map, None), ["..#ooo..", "..#oooo.", "..#ooo.."]);
}

#[test]
fn a_spawn_area_neither_includes_nor_crosses_a_portal() {
    let map = load_map(
        5,
        1,
        &(build_portal_layer([2, 0, 1, 1], "#start") + &build_point_layer(r#"name="start""#, 15, 5)),
    );
    assert_eq!(render_spawns(&map, None), ["oo..."]);
    assert_eq!(render_spawns(&map, Some("door")), ["oo.oo"]);
}

#[test]
fn a_spawn_rectangle_is_sampled_uniformly_over_its_free_tiles() {
    let spawn = build_object_layer("markers", &build_object(r#"name="spawn""#, [1, 0, 3, 1], ""));
    let map = load_map(5, 1, &(build_tile_layer("floor", &["..#.."]) + &spawn));
    assert_eq!(render_spawns(&map, None), [".o#o."]);
    let mut rng = fastrand::Rng::with_seed(2);
    let left_count = (0..1000).filter(|_| map.random_spawn_position(None, &mut rng).x < 200).count();
    assert!((450..550).contains(&left_count), "left_count is {left_count} of 1000");
}

#[test]
fn a_start_layer_is_a_spawn_and_is_not_drawn() {
    let map = load_map(4, 2, &build_tile_layer("Start", &["1...", "..11"]));
    assert_eq!(render_spawns(&map, None), ["o...", "..oo"]);
    assert_eq!(map.scenery.layers, []);
}

#[test]
fn a_spawn_point_inside_a_wall_uses_the_nearer_side() {
    let map = load_map(
        5,
        1,
        &(build_tile_layer("floor", &["..#.."]) + &build_point_layer(r#"name="start""#, 28, 5)),
    );
    assert_eq!(render_spawns(&map, None), ["..#oo"]);
}

#[test]
fn the_default_spawn_is_nearest_the_centre_in_the_largest_connected_component() {
    let map = load_map(11, 1, &build_tile_layer("floor", &["....#.##..."]));
    assert_eq!(render_spawns(&map, None), ["oooo#.##..."]);
    assert_eq!(map.spawns[0].position, Point::tile_centre(3, 0));
}

#[test]
fn any_named_area_is_a_spawn_target_and_an_unknown_name_falls_back_to_the_spawn_point() {
    let inn = build_object(r#"name="Inn" class="room""#, [3, 0, 2, 1], &build_property("music", "lute"));
    let map = load_map(
        5,
        1,
        &build_object_layer("markers", &(build_object(r#"name="start""#, [0, 0, 2, 1], "") + &inn)),
    );
    assert_eq!(render_spawns(&map, Some("inn")), ["...oo"]);
    assert_eq!(render_spawns(&map, Some("gone")), ["oo..."]);

    let inn = &map.areas[1];
    assert_eq!((&*inn.name, &*inn.class, &*inn.properties["music"]), ("Inn", "room", "lute"));
    assert!(inn.contains(Point::new(300, 0)) && !inn.contains(Point::new(299, 0)));
}

#[test]
fn a_tile_names_the_entry_that_its_cells_form() {
    let start_map = add_tile(build_tmx(4, 1, &build_tile_layer("start", &["1.55"])), 4, &[("start", "east")]);
    let map = MapDirectory::new(start_map).load_start_map();
    assert_eq!([None, Some("east")].map(|name| render_spawns(&map, name)), [["o.oo"], ["..oo"]]);
}

#[test]
fn open_terrain_spawns_players_on_every_tile() {
    let maps = Maps::open_terrain(3);
    assert_eq!(render_spawns(maps.start_map(), None), ["ooo"; 3]);
    assert_eq!(maps.start_map().scenery.layers, []);
}
