//! Loading maps through portals, and finding the first portal on a walk.

use throng_server::maps::limits::MAX_MAPS;
use throng_server::maps::{MapError, Maps, Portal};
use throng_share::walk::{DEFAULT_SPEED, Speed};
use throng_share::{Point, Time, Walk};

use crate::fixtures::*;

#[test]
fn maps_that_lead_to_each_other_load_once_each() {
    let inn = build_tmx(4, 4, &build_portal_layer([0, 0, 1, 1], "../town.tmx#door"))
        .replace("ground.png", "../ground.png");
    let directory =
        MapDirectory::new(build_tmx(4, 4, &build_portal_layer([0, 0, 1, 1], r".\rooms\the inn.TMX")));
    let maps = directory.with_file("rooms/the inn.TMX", inn).load_maps().unwrap();
    assert_eq!(Vec::from_iter(maps.iter().map(|map| &map.name)), ["town", "rooms/the inn"]);
    assert_eq!(maps.find_index("rooms/the inn"), Some(1));
    assert_eq!(maps[0].portals, [Portal { map: "rooms/the inn".into(), spawn: None }]);
    assert_eq!(maps[1].portals, [Portal { map: "town".into(), spawn: Some("door".into()) }]);
}

#[test]
fn workadventure_exit_and_entry_layers_work() {
    let exit = add_layer_properties(build_tile_layer("exit", &["1..."]), &[("exitUrl", "#cellar")]);
    let entry = add_layer_properties(build_tile_layer("cellar", &["..11"]), &[("startLayer", "true")]);
    let map = load_map(4, 1, &(exit + &entry));
    assert_eq!(
        map.portal_at(Point::new(50, 50)),
        Some(&Portal { map: "town".into(), spawn: Some("cellar".into()) })
    );
    assert_eq!(render_spawns(&map, Some("cellar")), ["..oo"]);
}

fn load_exit(exit_url: &str) -> Result<Maps, MapError> {
    let exit = add_layer_properties(build_tile_layer("exit", &["1."]), &[("exitUrl", exit_url)]);
    let inn = build_tmx(
        2,
        1,
        &build_object_layer("areas", &build_object(r#"name="wine cellar""#, [0, 0, 1, 1], "")),
    );
    MapDirectory::new(build_tmx(2, 1, &exit))
        .with_file("the inn.tmx", &*inn)
        .with_file("50%25.tmx", inn)
        .load_maps()
}

#[test]
fn an_exit_may_be_a_relative_url() {
    for (exit_url, expected_map, expected_spawn, expected_warnings) in [
        ("./the%20inn.tmx?v=2#wine%20cellar", "the inn", Some("wine cellar"), &[][..]),
        ("50%25.tmx#entries/wine cellar", "50%25", Some("wine cellar"), &[]),
        ("the inn.tmx#moveTo=bar&amp;wine cellar", "the inn", Some("wine cellar"), &["`moveTo`"]),
        ("the inn.tmx#&amp;moveTo=20,10", "the inn", None, &["`moveTo`"]),
        (
            "the inn.tmx#attic",
            "the inn",
            None,
            &[r#"layer "exit": the inn.tmx has no walkable place "attic""#],
        ),
    ] {
        let maps = load_exit(exit_url).unwrap();
        assert_eq!(
            maps[0].portals,
            [Portal { map: expected_map.into(), spawn: expected_spawn.map(String::from) }]
        );
        assert_warnings(&maps, expected_warnings);
    }
}

#[test]
fn an_exit_to_another_service_is_a_warning_but_one_to_a_missing_file_is_an_error() {
    for exit_url in [
        "/_/global/example.org/map.json",
        "/~/maps/inn.wam",
        "../../../@/org/world/room",
        "play.example.org/_/global/example.org/map.json",
        "{&lt;lobby&gt;}/hall.json",
        "mailto:host@example.org",
    ] {
        assert_warnings(&load_exit(exit_url).unwrap(), &["`exitUrl` is ignored"]);
    }
    assert!(load_exit("barn.tmx?v=2").unwrap_err().to_string().contains("barn.tmx: cannot be read"));
}

#[test]
fn a_file_property_is_relative_to_its_tileset_and_a_string_to_the_map() {
    for (property_type, value) in [("file", "../inn.tmx#start"), ("string", "inn.tmx#start")] {
        let tileset = add_tile(TILESET.replace("ground.png", "../ground.png"), 4, &[("portal", value)])
            .replace(r#"name="portal""#, &format!(r#"name="portal" type="{property_type}""#));
        let start_map = build_tmx(2, 1, &build_tile_layer("floor", &["15"]))
            .replace(TILESET, r#"<tileset firstgid="1" source="art/ground.tsx"/>"#);
        let map = MapDirectory::new(start_map)
            .with_file("art/ground.tsx", tileset)
            .with_file("inn.tmx", build_tmx(1, 1, &build_tile_layer("start", &["1"])))
            .load_start_map();
        assert_eq!(
            map.portal_at(Point::new(150, 50)),
            Some(&Portal { map: "inn".into(), spawn: Some("start".into()) })
        );
    }
}

#[test]
fn a_broken_portal_is_rejected_with_its_cause() {
    for (target, expected_cause) in [
        ("inn.tmx", "inn.tmx: cannot be read"),
        ("#attic", r#"town.tmx has nothing named "attic""#),
        ("#moon", r#"town.tmx has no walkable tile at "moon""#),
        ("town.xml", r#"another map is also named "town""#),
    ] {
        let moon = build_object_layer("sky", &build_object(r#"name="moon""#, [90, 90, 1, 1], ""));
        let directory =
            MapDirectory::new(build_tmx(4, 4, &(build_portal_layer([0, 0, 1, 1], target) + &moon)));
        let message = directory.with_file("town.xml", build_tmx(1, 1, "")).get_error_message();
        assert!(message.starts_with(r#"town.tmx: layer "doors": object "door": "#), "{message}");
        assert!(message.contains(expected_cause), "{message}");
    }
}

#[test]
fn the_number_of_maps_is_limited() {
    let build_room =
        |next_index: usize| build_tmx(2, 1, &build_portal_layer([0, 0, 1, 1], &format!("{next_index}.tmx")));
    let rooms = (1..=MAX_MAPS).fold(MapDirectory::new(build_room(1)), |rooms, index| {
        rooms.with_file(&format!("{index}.tmx"), build_room(index + 1))
    });
    assert!(rooms.get_error_message().contains("at most 256 maps"));
    assert_eq!(rooms.with_file("255.tmx", build_room(1)).load_maps().unwrap().len(), MAX_MAPS);
}

#[test]
fn the_portal_query_returns_the_millisecond_of_entry() {
    let map = load_map(9, 1, &build_portal_layer([5, 0, 1, 1], "#door"));
    let walk = Walk::new(Time(1000), Point::new(0, 50), DEFAULT_SPEED, &[Point::new(850, 50)]);
    let find_entry_ms = |from, to| map.find_first_portal(&walk, Time(from), Time(to)).map(|(_, time)| time.0);
    assert_eq!(find_entry_ms(0, 1999), None);
    assert_eq!(find_entry_ms(1950, 2000), Some(2000));
    assert_eq!(find_entry_ms(i64::MIN, i64::MAX), Some(2000));
    assert_eq!(find_entry_ms(2200, i64::MAX), None);
}

#[test]
fn the_portal_query_matches_a_brute_force_search() {
    let map = load_map(
        8,
        8,
        &(build_portal_layer([2, 2, 1, 1], "#door") + &build_portal_layer([5, 4, 1, 2], "#door")),
    );
    let mut rng = fastrand::Rng::with_seed(3);
    for _ in 0..3000 {
        let points = [(); 3].map(|()| Point::new(rng.i32(0..800), rng.i32(0..800)));
        let speed = Speed::new([100, 500, 3000, u16::MAX][rng.usize(..4)]).unwrap();
        let walk = Walk::new(Time(0), points[0], speed, &points[1..]);
        let from = rng.i64(0..=walk.end_time().0 + 20);
        let to = from + rng.i64(0..400);
        let expected = (from..=to).map(Time).find(|&time| map.portal_at(walk.position_at(time)).is_some());
        let actual = map.find_first_portal(&walk, Time(from), Time(to)).map(|(_, time)| time);
        assert_eq!(actual, expected, "{walk:?} from {from} to {to}");
    }
}
