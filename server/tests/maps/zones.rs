//! Reading zones from the properties of objects, layers and tiles.

use throng_server::maps::Maps;
use throng_server::maps::limits::{MAX_MESSAGE_CHARS, MAX_NAME_CHARS, MAX_PROPERTY_BYTES, MAX_URL_BYTES};
use throng_share::Point;
use throng_share::protocol::{ChatScope, ZoneEffect};

use crate::fixtures::*;

/// Returns a directory whose map has one object for each name and its properties, on consecutive tiles.
fn build_zone_directory(zones: &[(&str, &[(&str, &str)])]) -> MapDirectory {
    let mut objects = String::new();
    for (column, (name, properties)) in (0..).zip(zones) {
        objects +=
            &build_object(&format!(r#"name="{name}""#), [column, 0, 1, 1], &build_properties(properties));
    }
    MapDirectory::new(build_tmx(8, 1, &build_object_layer("areas", &objects)))
}

fn load_zones(zones: &[(&str, &[(&str, &str)])]) -> Maps {
    build_zone_directory(zones).load_maps().unwrap()
}

fn load_zone(properties: &[(&str, &str)]) -> Maps {
    load_zones(&[("", properties)])
}

fn get_scope(maps: &Maps, column: i32) -> ChatScope {
    maps[0].zones.find_scope(Point::tile_centre(column, 0))
}

#[test]
fn every_property_name_selects_its_kind_in_any_case_and_with_spaces() {
    let url = "https://example.org/a";
    for (expected_kind, names, value) in [
        ("meeting", &["meeting", "jitsiRoom", "bbbMeeting"][..], "a"),
        ("silent", &["silent"], "true"),
        ("stage", &["stage", "speakerMegaphone"], "a"),
        ("audience", &["audience", "listenerMegaphone"], "a"),
        ("website", &["website", "openWebsite"], url),
        ("link", &["link", "openTab", "exitUrl", "portal"], url),
        ("audio", &["audio", "playAudio", "playAudioLoop"], url),
        ("focus", &["focus", "focusable"], "true"),
        ("message", &["message"], "a"),
    ] {
        for name in names {
            let maps = load_zone(&[(&format!(" {} ", name.to_uppercase()), value)]);
            let kinds = Vec::from_iter(maps[0].zones.zones().iter().map(|zone| zone.effect.kind_name()));
            assert_eq!(kinds, [expected_kind], "{name}");
        }
    }
}

#[test]
fn options_are_read_and_an_unnamed_zone_is_named_after_its_value_or_kind() {
    let maps = load_zone(&[
        ("meeting", "7"),
        ("website", " HTTPS://example.org/Köln "),
        ("openWebsiteWidth", "30%"),
        ("openWebsiteTriggerMessage", "Read"),
        ("audio", "//example.org/a.mp3"),
        ("audioLoop", "true"),
        ("audioVolume", "0.25"),
        ("focus", "1"),
        ("zoom_margin", "0.35"),
        ("message", "one&#13;&#10;two &lt;b&gt;"),
    ]);
    assert_eq!(
        describe_zones(&maps[0]),
        [
            r#"7: Meeting { name: "7" }"#,
            r#"website: Website { url: "https://example.org/Köln", prompt: "Read", width_percent: 30 }"#,
            r#"audio: Audio { url: "https://example.org/a.mp3", is_looped: true, volume_percent: 25 }"#,
            "focus: Focus { top_left: (0.00, 0.00), bottom_right: (1.00, 1.00), margin_percent: 35 }",
            r#"message: Message { text: "one\ntwo <b>" }"#,
        ]
    );
    assert_warnings(&maps, &[]);
}

#[test]
fn an_invalid_number_is_replaced_by_the_default_with_a_warning() {
    for value in ["loud", "50", "-1", "NaN"] {
        let maps = load_zone(&[("audio", "https://example.org/a.mp3"), ("audioVolume", value)]);
        assert!(matches!(maps[0].zones.zones()[0].effect, ZoneEffect::Audio { volume_percent: 100, .. }));
        assert_warnings(&maps, &["is not a number from 0 to 1"]);
    }
}

#[test]
fn false_turns_a_zone_off_and_a_missing_value_is_reported() {
    let maps = load_zone(&[
        ("meeting", "false"),
        ("silent", "False"),
        ("focus", "0"),
        ("link", "false"),
        ("exitUrl", "false"),
    ]);
    assert_eq!((describe_zones(&maps[0]).len(), maps[0].portals.len()), (0, 0));
    assert_warnings(&maps, &[]);

    let maps = load_zone(&[("silent", ""), ("website", "true"), ("message", " "), ("portal", "")]);
    assert_eq!(describe_zones(&maps[0]), ["silent: Silent"]);
    assert_warnings(
        &maps,
        &["`silent` has no value", "`website` is ignored", "`message` is ignored", "`portal` is ignored"],
    );
}

#[test]
fn only_meetings_with_the_same_name_merge() {
    let long_names = ["a", "b"].map(|suffix| "x".repeat(MAX_NAME_CHARS) + suffix);
    let maps = load_zones(&[
        ("Room", &[("meeting", "true")]),
        ("Room", &[("meeting", "")]),
        ("", &[("meeting", "true")]),
        ("", &[("meeting", "true")]),
        ("", &[("meeting", &long_names[0])]),
        ("", &[("meeting", &long_names[1])]),
        ("east", &[("meeting", "room")]),
        ("west", &[("jitsiRoom", " ROOM ")]),
    ]);
    let scopes = std::collections::BTreeSet::from_iter((0..7).map(|column| get_scope(&maps, column)));
    assert_eq!(scopes.len(), 7, "{:#?}", describe_zones(&maps[0]));
    assert_eq!(get_scope(&maps, 6), get_scope(&maps, 7));
}

#[test]
fn an_audience_finds_its_stage_by_value_by_object_name_or_as_the_only_one() {
    for audience_value in ["HALL", "podium", "true"] {
        let maps =
            load_zones(&[("seats", &[("audience", audience_value)]), ("podium", &[("stage", "hall")])]);
        let ChatScope::Stage(group) = get_scope(&maps, 1) else { panic!("tile 1 is not a stage") };
        assert_eq!(get_scope(&maps, 0), ChatScope::Audience(group), "{audience_value}");
        assert_warnings(&maps, &[]);
    }
}

#[test]
fn an_unmatched_stage_and_audience_are_reported() {
    assert_warnings(
        &load_zones(&[("seats", &[("audience", "hal")]), ("podium", &[("stage", "hall")])]),
        &[
            r#"object "seats": this audience hears nobody, as the map has no stage "hal""#,
            r#"object "podium": the stage "hall" has no audience"#,
        ],
    );
}

#[test]
fn a_url_that_is_not_http_drops_only_its_effect() {
    let long_url = format!("https://example.org/{}", "a".repeat(MAX_URL_BYTES));
    for (value, expected_cause) in [
        ("javascript:alert(1)", "not an http or https URL"),
        (" JavaScript://example.org/%0aalert(1)", "not an http or https URL"),
        ("data:text/html,hello", "not an http or https URL"),
        ("file:///etc/hostname", "not an http or https URL"),
        ("java&#9;script:alert(1)", "is ignored"),
        ("https:example.org", "not a valid URL"),
        ("https://", "not a valid URL"),
        ("https://exa mple.org", "not a valid URL"),
        ("https://example.org:port/", "not a valid URL"),
        ("https://example.org@example.net/", "user name"),
        ("https://example.org/{{ page }}", "placeholder"),
        ("www.example.org", "a web address starts with https://"),
        ("example.org:8080/slides", "a web address starts with https://"),
        ("slides.pdf", r#""slides.pdf" is not served"#),
        (&long_url, "longer than 2048 bytes"),
    ] {
        for name in ["website", "link"] {
            let maps = load_zone(&[(name, value), ("silent", "true")]);
            assert_eq!(describe_zones(&maps[0]), ["silent: Silent"], "{value}");
            assert_warnings(&maps, &[expected_cause]);
        }
    }
}

#[test]
fn a_local_file_is_served_from_beside_the_map_or_from_the_public_directory() {
    for path in ["my page.html", "public/my page.html"] {
        let directory = build_zone_directory(&[("booth", &[("website", "./my%20page.html#top")])]);
        let maps = directory.with_file(path, "<p>Hello</p>").load_maps().unwrap();
        let ZoneEffect::Website { url, .. } = &maps[0].zones.zones()[0].effect else {
            panic!("not a website")
        };
        assert!(maps[0].files.iter().any(|file| format!("{}#top", file.path) == **url), "{url}");
        assert_warnings(&maps, &[]);
    }
}

#[test]
fn long_texts_are_truncated_with_a_warning() {
    let text = "é".repeat(MAX_MESSAGE_CHARS + 1);
    let maps = load_zones(&[(&text, &[("message", &text)])]);
    let zone = &maps[0].zones.zones()[0];
    let ZoneEffect::Message { text } = &zone.effect else { panic!("not a message") };
    assert_eq!((zone.name.chars().count(), text.chars().count()), (MAX_NAME_CHARS, MAX_MESSAGE_CHARS));
    assert_warnings(&maps, &["`message` is truncated to 1000", "its name is truncated to 100"]);
}

#[test]
fn a_tile_layer_is_one_zone_and_a_tile_is_one_for_each_layer() {
    let library = add_layer_properties(build_tile_layer("library", &["1..4"]), &[("silent", "true")]);
    let body = library + &build_tile_layer("a", &["5.5."]) + &build_tile_layer("b", &["..5."]);
    let map = MapDirectory::new(add_tile(build_tmx(4, 1, &body), 4, &[("message", "Hi")])).load_start_map();
    assert_eq!(
        describe_zones(&map),
        ["library: Silent", r#"a: Message { text: "Hi" }"#, r#"b: Message { text: "Hi" }"#]
    );
    assert_eq!(render_zone_counts(&map), ["2.21"]);
}

#[test]
fn an_object_overrides_its_template_then_its_tile_then_its_layer_and_group() {
    let build_prop =
        |attributes: &str, column, children: &str| build_object(attributes, [column, 1, 1, 1], children);
    let objects = build_property("silent", "true")
        + &build_prop(
            r#"name="own" template="a.tx""#,
            0,
            &build_properties(&[("message", "own"), ("silent", "false")]),
        )
        + &build_prop(r#"name="template" template="a.tx" gid="5""#, 1, "")
        + &build_prop(r#"name="tile" gid="5""#, 2, "")
        + &build_prop(r#"name="group""#, 3, "");
    let group = format!(
        "<group>{}{}</group>",
        build_property("message", "group"),
        build_object_layer("props", &objects)
    );
    let template = format!("<template><object>{}</object></template>", build_property("message", "template"));
    let directory = MapDirectory::new(add_tile(build_tmx(4, 2, &group), 4, &[("message", "tile")]));
    let mut expected = vec![r#"own: Message { text: "own" }"#.to_owned()];
    for name in ["template", "tile", "group"] {
        expected.extend([format!("{name}: Silent"), format!("{name}: Message {{ text: {name:?} }}")]);
    }
    assert_eq!(describe_zones(&directory.with_file("a.tx", template).load_start_map()), expected);
}

#[test]
fn the_tile_layers_of_a_group_with_a_nameless_meeting_are_one_meeting() {
    let layers = build_tile_layer("floor", &["11."]) + &build_tile_layer("chairs", &[".11"]);
    let group = format!("<group>{}{layers}</group>", build_property("meeting", "true"));
    let maps = MapDirectory::new(build_tmx(3, 1, &group)).load_maps().unwrap();
    assert!(matches!(get_scope(&maps, 0), ChatScope::Meeting(_)));
    assert_eq!(get_scope(&maps, 0), get_scope(&maps, 2));
}

#[test]
fn a_zone_without_a_walkable_tile_is_reported() {
    let silent = build_property("silent", "true");
    let objects = build_object(r#"name="wall""#, [0, 0, 1, 1], &silent)
        + &build_object(r#"name="far""#, [9, 9, 1, 1], &silent);
    let empty_layer = add_layer_properties(build_tile_layer("empty", &[".."]), &[("jitsiRoom", "a")]);
    let body = build_tile_layer("floor", &["#."]) + &empty_layer + &build_object_layer("areas", &objects);
    assert_warnings(
        &MapDirectory::new(build_tmx(2, 1, &body)).load_maps().unwrap(),
        &[
            r#"layer "empty": `jitsiRoom` has no effect"#,
            r#"object "wall": nobody can enter this zone"#,
            r#"object "far": nobody can enter this zone"#,
        ],
    );
}

#[test]
fn zones_and_plain_objects_are_listed_as_places() {
    let objects = [
        ("desk", String::new()),
        ("start", String::new()),
        ("door", build_property("portal", "#desk")),
        ("sign", "<text>Hi</text>".to_owned()),
        ("vault", build_property("unlisted", "true")),
    ];
    let objects = String::from_iter((0..).zip(objects).map(|(column, (name, children))| {
        build_object(&format!(r#"name="{name}""#), [column, 0, 1, 1], &children)
    }));
    let body = add_layer_properties(build_tile_layer("library", &[".....11."]), &[("silent", "true")])
        + &build_object_layer("areas", &objects)
        + &build_object_layer("collisions", &build_object(r#"name="wall""#, [7, 0, 1, 1], ""));
    let map = load_map(8, 1, &body);
    assert_eq!(
        Vec::from_iter(map.places.places.iter().skip(1).map(|place| (&*place.name, place.is_listed))),
        [
            ("desk", true),
            ("door", false),
            ("library", true),
            ("sign", false),
            ("start", false),
            ("wall", false)
        ]
    );
}

#[test]
fn a_zone_layer_does_not_hide_a_later_destination_of_the_same_name() {
    let layer = add_layer_properties(build_tile_layer("inn", &["11.."]), &[("silent", "true")]);
    let object = build_object_layer("areas", &build_object(r#"name="inn""#, [2, 0, 2, 1], ""));
    assert_eq!(render_spawns(&load_map(4, 1, &(layer + &object)), Some("inn")), ["..oo"]);
}

#[test]
fn an_oversized_value_is_truncated_once_for_all_objects_that_inherit_it() {
    let objects = build_property("meeting", &"€".repeat(MAX_PROPERTY_BYTES))
        + &build_object("", [0, 0, 1, 1], "")
        + &build_object("", [1, 0, 1, 1], "");
    let maps =
        MapDirectory::new(build_tmx(2, 1, &build_object_layer("rooms", &objects))).load_maps().unwrap();
    assert_eq!(get_scope(&maps, 0), get_scope(&maps, 1));
    assert_warnings(&maps, &[r#"layer "rooms": `meeting` is truncated to 4096 bytes"#]);
}
