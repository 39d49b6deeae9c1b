//! WorkAdventure's `.wam` files.

use serde_json::{Value, json};
use throng_server::maps::{Maps, Portal};

use crate::fixtures::*;

/// Returns an area that covers the tiles `column` and `column + 1`. Its id is `id-NAME`.
fn build_area(name: &str, column: u32, properties: Value) -> Value {
    json!({"id": format!("id-{name}"), "name": name, "x": column * 10, "y": 0, "width": 20, "height": 10,
        "visible": true, "properties": properties})
}

fn build_wam(map_url: &str, areas: Value) -> String {
    json!({"version": "2.1.0", "mapUrl": map_url, "entities": {}, "areas": areas, "entityCollections": []})
        .to_string()
}

fn build_silent_wam(map_url: &str) -> String {
    build_wam(map_url, json!([build_area("library", 0, json!([{"type": "silent"}]))]))
}

fn build_town() -> MapDirectory {
    MapDirectory::new(build_tmx(12, 1, &build_tile_layer("start", &["11.........."])))
}

fn load_areas(areas: Value) -> Maps {
    build_town().with_file("town.wam", build_wam("./town.tmx", areas)).load_maps().unwrap()
}

fn list_map_names(maps: &Maps) -> Vec<&str> {
    maps.iter().map(|map| map.name.as_str()).collect()
}

#[test]
fn areas_become_zones() {
    let description = json!({"type": "areaDescriptionProperties", "description": "", "searchable": false});
    let maps = load_areas(json!([
        build_area(
            "board",
            0,
            json!([description, {"type": "jitsiRoomProperty", "roomName": "B", "trigger": "onenter"},
            {"type": "focusable", "zoom_margin": 0.5}])
        ),
        build_area(
            "booth",
            2,
            json!([{"type": "livekitRoomProperty", "roomName": ""},
            {"type": "openWebsite", "link": "https://example.org/a", "width": 40, "triggerMessage": "Look"},
            {"type": "openFile", "link": "https://example.org/b.pdf", "newTab": true}])
        ),
        build_area("seats", 4, json!([{"type": "listenerMegaphone", "speakerZoneName": "id-podium"}])),
        build_area("podium", 6, json!([{"type": "speakerMegaphone", "name": "hall"}])),
        build_area(
            "pond",
            8,
            json!([{"type": "playAudio", "audioLink": "https://example.org/a.mp3", "volume": 0.5},
            {"type": "tooltipPropertyData", "content": "Hush"}, {"type": "silent"}])
        ),
    ]));
    assert_eq!(
        describe_zones(&maps[0]),
        [
            r#"board: Meeting { name: "B" }"#,
            "board: Focus { top_left: (0.00, 0.00), bottom_right: (2.00, 1.00), margin_percent: 50 }",
            r#"booth: Meeting { name: "booth" }"#,
            r#"booth: Website { url: "https://example.org/a", prompt: "Look", width_percent: 40 }"#,
            r#"booth: Link { url: "https://example.org/b.pdf", prompt: "Look" }"#,
            r#"seats: Audience { name: "hall" }"#,
            r#"podium: Stage { name: "hall" }"#,
            "pond: Silent",
            r#"pond: Audio { url: "https://example.org/a.mp3", is_looped: false, volume_percent: 50 }"#,
            r#"pond: Message { text: "Hush" }"#,
        ]
    );
    assert_eq!(render_zone_counts(&maps[0]), ["2233111133.."]);
    assert_warnings(&maps, &[]);
}

#[test]
fn a_default_start_area_overrides_the_spawns_of_the_tiled_map() {
    let named = build_area("back", 4, json!([{"type": "start", "isDefault": false}]));
    assert_eq!(render_spawns(&load_areas(json!([named]))[0], None), ["oo.........."]);
    let maps =
        load_areas(json!([named, build_area("front", 2, json!([{"type": "start", "isDefault": true}]))]));
    assert_eq!(render_spawns(&maps[0], None), ["..oo........"]);
    assert_eq!(render_spawns(&maps[0], Some("back")), ["....oo......"]);
}

#[test]
fn everything_else_is_reported() {
    let area = build_area(
        "office",
        0,
        json!([{"type": "restrictedRightsPropertyData", "readTags": ["staff"]}, {"type": "hologram"},
        {"type": "tooltipPropertyData", "content": "a"}, {"type": "tooltipPropertyData", "content": "b"}]),
    );
    let wam =
        build_wam("town.tmx", json!([area])).replace(r#""entities":{}"#, r#""entities":{"a":{},"b":{}}"#);
    assert_warnings(
        &build_town().with_file("town.wam", wam).load_maps().unwrap(),
        &[
            "town.wam: its entities are not drawn",
            r#"town.wam: area "office": `restrictedRightsPropertyData` is not supported yet, so the area is open to everyone"#,
            r#"the unknown property type "hologram""#,
            "one property of each kind",
        ],
    );
}

#[test]
fn the_name_of_a_map_does_not_depend_on_which_file_is_named() {
    for (wam_path, map_url) in [("town.wam", "town.tmx"), ("rooms/lobby.WAM", "../town.tmx?v=2")] {
        let directory = build_town().with_file(wam_path, build_silent_wam(map_url));
        let maps = directory.load_maps_from(wam_path).unwrap();
        assert_eq!(
            (list_map_names(&maps), describe_zones(&maps[0])),
            (vec!["town"], vec!["library: Silent".to_owned()])
        );
        assert_eq!(list_map_names(&directory.load_maps().unwrap()), ["town"]);
    }
}

#[test]
fn exits_are_relative_to_the_wam_file_and_either_file_is_the_same_destination() {
    let build_exit = |column, url: &str, area_name: &str| {
        build_area("door", column, json!([{"type": "exit", "url": url, "areaName": area_name}]))
    };
    let exits = json!([
        build_exit(2, "../inn.wam", "library"),
        build_exit(4, "../inn.tmx", ""),
        build_exit(6, "../town.tmx", "")
    ]);
    let maps = build_town()
        .with_file("rooms/lobby.wam", build_wam("../town.tmx", exits))
        .with_file("inn.tmx", build_tmx(4, 1, ""))
        .with_file("inn.wam", build_silent_wam("inn.tmx"))
        .load_maps_from("rooms/lobby.wam")
        .unwrap();
    assert_eq!(list_map_names(&maps), ["town", "inn"]);
    let build_portal =
        |map: &str, spawn: Option<&str>| Portal { map: map.into(), spawn: spawn.map(String::from) };
    assert_eq!(
        maps[0].portals,
        [build_portal("inn", Some("library")), build_portal("inn", None), build_portal("town", None)]
    );
}

#[test]
fn a_second_room_on_one_tiled_map_has_the_name_of_its_wam_file() {
    let exit = build_area("door", 4, json!([{"type": "exit", "url": "town.wam", "areaName": ""}]));
    let directory = build_town()
        .with_file("town.wam", build_silent_wam("town.tmx"))
        .with_file("annex.wam", build_wam("town.tmx", json!([exit])));
    let maps = directory.load_maps_from("annex.wam").unwrap();
    assert_eq!(list_map_names(&maps), ["annex", "town"]);
    assert_eq!([0, 1].map(|index| maps[index].zones.zones().len()), [0, 1]);
}

#[test]
fn a_web_address_in_map_url_stands_for_the_local_file_of_that_name() {
    let load_wam =
        |map_url| build_town().with_file("a.wam", build_silent_wam(map_url)).load_maps_from("a.wam");
    assert_warnings(
        &load_wam("https://example.org/maps/town.tmx").unwrap(),
        &[r#"the local file "town.tmx" is used"#],
    );
    for (map_url, expected_message) in [
        (
            "https://example.org/inn.tmj",
            "a.wam: mapUrl: https://example.org/inn.tmj is not requested; download",
        ),
        ("inn.tmj", "a.wam: inn.tmj: cannot be read"),
        ("", r#"a.wam: mapUrl: "" is not the path of a Tiled map"#),
        ("a.wam", "a.wam: this is not a Tiled map"),
    ] {
        let message = load_wam(map_url).unwrap_err().to_string();
        assert!(message.starts_with(expected_message), "{message}");
    }
}

#[test]
fn a_sibling_that_is_malformed_or_for_another_map_is_ignored_with_a_warning() {
    for content in ["{".to_owned(), build_silent_wam("inn.tmx")] {
        let maps = build_town().with_file("town.wam", content).load_maps().unwrap();
        assert_eq!(maps[0].zones.zones(), []);
        assert_warnings(&maps, &["town.wam: this file and its areas are ignored"]);
    }
}

#[test]
fn ignored_options_of_meetings_and_websites_are_reported() {
    let properties = json!([
        {"type": "jitsiRoomProperty", "jitsiUrl": "meet.example.org", "jitsiRoomAdminTag": "staff",
            "jitsiRoomConfig": {"startWithAudioMuted": true}},
        {"type": "openWebsite", "link": "https://example.org/", "policy": "camera", "closable": false,
            "trigger": "onenter"}]);
    assert_warnings(
        &load_areas(json!([build_area("booth", 2, properties)])),
        &[
            "`jitsiRoomAdminTag`",
            "`jitsiRoomConfig`",
            "`jitsiUrl`",
            "`openWebsiteClosable`",
            "`openWebsitePolicy`",
            "`openWebsiteTrigger`",
        ],
    );
}
