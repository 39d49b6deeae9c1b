//! The report of `throng map check`.

use serde_json::json;
use throng_server::maps::{MapReport, check_map};

use crate::fixtures::*;

fn check_directory(files: MapDirectory) -> MapReport {
    let directory = tempfile::tempdir().unwrap();
    files.write_to(directory.path());
    check_map(directory.path().join("town.tmx"), None).unwrap()
}

#[test]
fn a_report_lists_size_walls_spawns_portals_and_zones() {
    let start = build_object_layer("markers", r#"<object name="start" x="10" y="15"/>"#)
        + &add_layer_properties(
            build_tile_layer("study", &["...", "1.."]),
            &[("silent", "true"), ("focus", "true")],
        );
    let start_map = build_tmx(
        3,
        2,
        &(build_tile_layer("floor", &["..#", "..#"]) + &start + &build_portal_layer([0, 0, 1, 1], "inn.tmx")),
    );
    let report = check_directory(MapDirectory::new(start_map).with_file(
        "inn.tmx",
        build_tmx(
            2,
            2,
            &(build_tile_layer("start", &["..", "1#"]) + &build_portal_layer([0, 0, 1, 1], "#attic")),
        ),
    ));
    let location = r#"layer "doors": object "door""#;
    assert_eq!(
        serde_json::to_value(&report).unwrap(),
        json!({"width": 3, "height": 2, "solid": 2, "spawns": [[1.0, 1.5]], "maps": ["town", "inn"],
            "portals": [{"file": "town.tmx", "place": location, "target": "inn.tmx"}],
            "broken_portals": [
                {"file": "inn.tmx", "place": location, "target": "#attic", "cause": "inn.tmx has nothing named \"attic\""}],
            "zones": [{"name": "study", "kind": "silent"}, {"name": "study", "kind": "focus"}],
            "public_files": ["ground.png"], "warnings": []})
    );
    let text = report.to_string();
    assert!(
        text.starts_with("size     3 × 2 tiles, 2 solid\n") && text.contains("\nbroken   inn.tmx: "),
        "{text}"
    );
    assert!(text.contains("\nzone     town: silent \"study\"\n"), "{text}");
}

#[test]
fn a_report_warns_of_ignored_attributes_and_unusable_markers() {
    let floor = build_tile_layer("floor", &["#."]).replace("<layer", r#"<layer mode="multiply""#);
    let outside_spawn = build_object_layer("markers", r#"<object name="start" x="900" y="0"/>"#);
    let start_map = build_tmx(2, 1, &(floor + &outside_spawn + &build_portal_layer([0, 0, 1, 1], "#door")));
    assert_eq!(
        check_directory(MapDirectory::new(start_map)).warnings,
        [
            r#"town.tmx: layer "floor": a layer's blend mode is ignored"#,
            r#"town.tmx: layer "doors": object "door": nobody can enter this portal, which covers no walkable tile"#,
            r#"town.tmx: layer "markers": object "start": this spawn has no walkable tile and is unused"#,
            r#"town.tmx: the map has no spawn, so players start around (1.5, 0.5); add an object or a tile layer named "start""#,
        ]
    );
}
