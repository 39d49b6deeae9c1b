//! The maps of the workloads, as TMX.

use crate::tools::bots::{PORTAL_POSITION, SPEAKER_PLACE};

pub const CROWD_SIDE_M: usize = 25;
const HOT_SPOT_COUNT: usize = 8;
const ROAM_ZONE_COUNT: usize = 1000;
const VENUE_SIDE_M: usize = 200;
const VENUE_ZONE_COUNT: usize = 100;
const VENUE_PILLAR_COUNT: usize = 400;

/// Spawn areas in a grid of four columns, 70 m apart.
pub fn build_hot_spot_map() -> String {
    let build_spawn_area =
        |index| build_object("start", [40 + index % 4 * 70, 40 + index / 4 * 70, 10, 10], None);
    build_tmx(300, 160, &(0..HOT_SPOT_COUNT).map(build_spawn_area).collect::<String>())
}

/// Every spawn position is about 10 m from the portal, so all bots enter it within 250 ms of each other.
pub fn build_portal_map(target_file: &str) -> String {
    let (x, y) = PORTAL_POSITION.tile();
    let portal = build_object("", [x as usize, y as usize, 1, 1], Some(("portal", target_file)));
    build_tmx(CROWD_SIDE_M, CROWD_SIDE_M, &(build_object("start", [5, 9, 1, 3], None) + &portal))
}

/// Open ground with 1,000 zones of all kinds.
pub fn build_zone_map(side_m: usize) -> String {
    build_tmx(
        side_m,
        side_m,
        &(build_object("start", [0, 0, side_m, side_m], None) + &build_zones(side_m, ROAM_ZONE_COUNT)),
    )
}

/// Open ground that is all the audience of one stage.
pub fn build_stage_map(side_m: usize) -> String {
    build_tmx(side_m, side_m, &build_hall(side_m))
}

/// A hall of 200 × 200 m with further zones, and with pillars at positions that depend on `seed`.
pub fn build_venue_map(seed: u64) -> String {
    let mut rng = fastrand::Rng::with_seed(seed);
    let build_pillar =
        |_| build_object("", [rng.usize(4..VENUE_SIDE_M), rng.usize(4..VENUE_SIDE_M), 1, 1], None);
    let pillars: String = (0..VENUE_PILLAR_COUNT).map(build_pillar).collect();
    let objects = build_hall(VENUE_SIDE_M) + &build_zones(VENUE_SIDE_M, VENUE_ZONE_COUNT);
    build_tmx(
        VENUE_SIDE_M,
        VENUE_SIDE_M,
        &format!(r#"{objects}</objectgroup><objectgroup name="collision">{pillars}"#),
    )
}

fn build_hall(side_m: usize) -> String {
    build_object("start", [0, 0, side_m, side_m], None)
        + &build_object("seats", [0, 0, side_m, side_m], Some(("audience", "hall")))
        + &build_object(SPEAKER_PLACE, [0, 0, 2, 2], Some(("stage", "hall")))
}

/// Squares on a grid that cover a quarter of the ground. Consecutive ones differ in kind.
fn build_zones(side_m: usize, zone_count: usize) -> String {
    let column_count = (zone_count as f64).sqrt().ceil() as usize;
    let zone_side_m = (side_m as f64 / column_count as f64 / 2.0).round().max(1.0) as usize;
    let build_zone = |index: usize| {
        let group = format!("group {}", index / 9);
        let property = [
            ("meeting", &*group),
            ("silent", "true"),
            ("stage", &group),
            ("audience", &group),
            ("website", "https://example.org/slides"),
            ("link", "https://example.org/shop"),
            ("audio", "https://example.org/music.ogg"),
            ("focus", "true"),
            ("message", "This is a message of the usual length, on a sign."),
        ][index % 9];
        let [x, y] = [index % column_count, index / column_count]
            .map(|cell| cell * side_m / column_count + zone_side_m / 2);
        build_object(&format!("zone {index}"), [x, y, zone_side_m, zone_side_m], Some(property))
    };
    (0..zone_count).map(build_zone).collect()
}

/// `property` is a name and a value.
fn build_object(name: &str, [x, y, width, height]: [usize; 4], property: Option<(&str, &str)>) -> String {
    let property =
        property.map_or_default(|(name, value)| format!(r#"<property name="{name}" value="{value}"/>"#));
    format!(
        r#"<object name="{name}" x="{x}" y="{y}" width="{width}" height="{height}"><properties>{property}</properties></object>"#
    )
}

/// The coordinates in `objects` are in metres, since a tile is one pixel wide.
fn build_tmx(width_m: usize, height_m: usize, objects: &str) -> String {
    format!(
        r#"<map version="1.10" orientation="orthogonal" width="{width_m}" height="{height_m}"
        tilewidth="1" tileheight="1"><objectgroup>{objects}</objectgroup></map>"#
    )
}
