//! The built-in town's zones and places.

use throng_server::maps::{Map, Maps, check_map};
use throng_share::Point;
use throng_share::protocol::{ChatScope, ZoneEffect};

fn get_map<'a>(maps: &'a Maps, name: &str) -> &'a Map {
    &maps[maps.find_index(name).unwrap()]
}

/// The chat scopes of the walkable tiles of the area `name`, without consecutive duplicates.
fn list_scopes(map: &Map, name: &str) -> Vec<ChatScope> {
    let area = map.areas.iter().find(|area| area.name == name).unwrap();
    let is_walkable = |point: &Point| !map.terrain.is_solid(point.tile().0, point.tile().1);
    let mut scopes: Vec<_> =
        area.places().filter(is_walkable).map(|point| map.zones.find_scope(point)).collect();
    scopes.dedup();
    scopes
}

#[test]
fn the_town_has_its_zones_and_no_warning() {
    let report = check_map(concat!(env!("CARGO_MANIFEST_DIR"), "/town/town.tmx"), None).unwrap();
    assert!(report.warnings.is_empty() && report.broken_portals.is_empty(), "{report}");
    assert_eq!((report.width, report.height, report.maps.join(" ")), (140, 110, "town inn library".into()));
    let zones = report.zones.iter().filter(|zone| !["focus", "message"].contains(&zone.kind));
    assert_eq!(
        Vec::from_iter(zones.map(|zone| (zone.kind, zone.name.as_str()))),
        [
            ("website", "Notice board"),
            ("website", "Notice board"),
            ("stage", "Town stage"),
            ("audience", "Stage seats"),
            ("meeting", "Café terrace"),
            ("silent", "Quiet garden"),
            ("meeting", "Meeting room"),
            ("audio", "Piano"),
            ("silent", "Reading room"),
        ]
    );
}

#[test]
fn each_room_has_one_chat_scope_and_the_square_is_open() {
    let maps = Maps::load_town();
    let [town, inn, library] = ["town", "inn", "library"].map(|name| get_map(&maps, name));
    assert_eq!(list_scopes(town, "square"), [ChatScope::Open]);
    assert_eq!(list_scopes(inn, "start"), [ChatScope::Open]);
    assert!(matches!(list_scopes(inn, "Meeting room")[..], [ChatScope::Meeting(_)]));
    assert_eq!(list_scopes(library, "Reading room"), [ChatScope::Silent]);
    let [ChatScope::Stage(group)] = list_scopes(town, "stage")[..] else {
        panic!("\"stage\" is not one stage")
    };
    assert_eq!(list_scopes(town, "Stage seats"), [ChatScope::Audience(group)]);
}

#[test]
fn no_zone_covers_the_spawn() {
    let town = Maps::load_town().into_start_map();
    for point in town.areas.iter().find(|area| area.name == "start").unwrap().places() {
        assert_eq!(town.zones.list_zones(town.zones.find_set(point)), [], "{point:?}");
    }
}

#[test]
fn the_embedded_files_are_published_and_no_zone_refers_to_another_site() {
    let maps = Maps::load_town();
    let mut url_count = 0;
    for map in maps.iter() {
        for zone in map.zones.zones() {
            if let ZoneEffect::Website { url, .. }
            | ZoneEffect::Link { url, .. }
            | ZoneEffect::Audio { url, .. } = &zone.effect
            {
                assert!(map.files.iter().any(|file| file.path == *url), "{url}");
                url_count += 1;
            }
        }
        for file in map.files.iter().filter(|file| file.content_type.starts_with("text/")) {
            assert!(!str::from_utf8(&file.bytes).unwrap().contains("//"), "{}", file.path);
        }
    }
    assert_eq!(url_count, 3);
}

#[test]
fn the_list_of_places_omits_doors_and_spawn_markers() {
    let maps = Maps::load_town();
    let listed_places =
        maps[0].places.places.iter().filter(|place| place.is_listed && !place.name.is_empty());
    assert_eq!(
        Vec::from_iter(listed_places.map(|place| place.name.as_str())).join(", "),
        "Café terrace, camp, farm, Notice board, park, pier, Quiet garden, square, stage, Stage seats, \
         Meeting room, Piano, Reading room"
    );
}
