//! A large map downloads its scenery region by region.

use std::collections::BTreeSet;

use super::palette::wait_for_colour_codes;
use super::test_map::{CYAN_TILE, TestMap, WHITE_TILE, build_tile_layer};
use crate::harness::Tab;

/// Records the URL of each request in `fetchedUrls`. Requests fail after the first `window.fetchLimit`.
const RECORD_FETCHES_SCRIPT: &str = "
    const originalFetch = fetch;
    window.fetchedUrls = [];
    window.fetch = (url, ...options) => {
        const isFailing = String(url).includes('/maps/') && fetchedUrls.push(url) > window.fetchLimit;
        return isFailing ? Promise.reject(new TypeError('simulated failure')) : originalFetch(url, ...options);
    };";

/// The ground is random, so that no two regions are identical.
fn is_white(column: usize, row: usize) -> bool {
    fastrand::Rng::with_seed((row << 16 | column) as u64).bool()
}

fn build_ground(attributes: &str, size_tiles: [usize; 2]) -> String {
    build_tile_layer(
        attributes,
        size_tiles,
        |column, row| if is_white(column, row) { WHITE_TILE } else { CYAN_TILE },
    )
}

/// Waits until the 8 × 4 tiles from `first_tile` are drawn at `position`.
async fn wait_for_ground(tab: &Tab, first_tile: [usize; 2], position: [f64; 2]) {
    let offsets = (0..32).map(|index| [index % 8, index / 8]);
    let positions =
        offsets.clone().map(|[x, y]| [position[0] + x as f64 + 0.5, position[1] + y as f64 + 0.5]);
    let codes = offsets.map(|[x, y]| if is_white(first_tile[0] + x, first_tile[1] + y) { 'W' } else { 'C' });
    wait_for_colour_codes(tab, &Vec::from_iter(positions), &String::from_iter(codes)).await;
}

#[tokio::test]
async fn the_first_screen_needs_one_region_and_the_next_is_fetched_before_it_is_visible() {
    // The object spans the border between two regions, at column 128.
    let object = r#"<objectgroup><object gid="1" x="2016" y="1120" width="64" height="64"/></objectgroup>"#;
    let layers = build_ground("", [1024; 2]) + object;
    let session = TestMap { size_tiles: [1024; 2], spawn_tile: [78, 64], attributes: "", layers }
        .join_map(RECORD_FETCHES_SCRIPT)
        .await;
    let ada = &session.ada;
    wait_for_ground(ada, [74, 57], [74.0, 57.0]).await;
    let sizes: Vec<u32> = ada
        .wait_for_expression(
            "fetchedUrls.map(url => performance.getEntriesByName(url)[0]?.decodedBodySize)",
            |sizes: &Vec<u32>| !sizes.contains(&0),
        )
        .await;
    assert_eq!(sizes.len(), 3, "expected the index, the image and one region, but got {sizes:?}");
    assert!(sizes.iter().sum::<u32>() < 25_000, "the sizes are {sizes:?}, for 1 MiB of scenery");

    // The viewport ends at column 97, and the minimap at 127.
    session.walk_to([84.5, 64.5]).await;
    ada.wait_until("fetchedUrls.length == 4").await;
    session.walk_to([108.0, 64.5]).await;
    session.walk_to([131.0, 64.5]).await;
    wait_for_ground(ada, [124, 57], [124.0, 57.0]).await;
    wait_for_colour_codes(
        ada,
        &[[126.1, 66.5], [127.95, 66.5], [128.05, 66.5], [127.95, 69.5], [129.9, 69.5]],
        "RRGBY",
    )
    .await;
    assert_eq!(ada.eval::<usize>("fetchedUrls.length").await, 4);
}

#[tokio::test]
async fn a_region_that_fails_to_load_shows_the_placeholder_and_is_retried() {
    // The index, the image and the first of the two visible regions load.
    let script = format!("{RECORD_FETCHES_SCRIPT} window.fetchLimit = 3;");
    let layers = build_ground("", [640; 2]);
    let session = TestMap { size_tiles: [640; 2], spawn_tile: [128, 64], attributes: "", layers }
        .join_map(&script)
        .await;
    let ada = &session.ada;
    ada.wait_for_text("#map-progress", "Loading the scenery").await;
    wait_for_ground(ada, [120, 57], [120.0, 57.0]).await;
    wait_for_colour_codes(ada, &[[132.5, 58.5]], "g").await;

    ada.run_script("window.fetchLimit = Infinity").await;
    wait_for_ground(ada, [128, 57], [128.0, 57.0]).await;
    ada.wait_until("document.getElementById('map-progress').hidden").await;
}

#[tokio::test]
async fn regions_that_are_no_longer_needed_are_evicted() {
    // With this parallax, each metre that the player walks scrolls the ground by one region.
    let layers = build_ground(r#"parallaxx="128""#, [2048, 256]);
    let attributes = r#"parallaxoriginx="1024""#;
    let session = TestMap { size_tiles: [2048, 256], spawn_tile: [64, 128], attributes, layers }
        .join_map(RECORD_FETCHES_SCRIPT)
        .await;
    let ada = &session.ada;
    for step in (0..16).chain([0]) {
        let x = 64.0 + step as f64;
        session.walk_to([x, 128.5]).await;
        wait_for_ground(ada, [67 + step * 128, 126], [x + 3.0, 126.0]).await;
    }
    let urls: Vec<String> = ada.eval("fetchedUrls").await;
    assert!(BTreeSet::from_iter(&urls).len() < urls.len(), "no region was fetched again");
}

#[tokio::test]
async fn a_tile_that_overhangs_from_another_region_is_drawn() {
    // The tile's cell is at column 126, and its offset moves it to column 129.
    let tileset = r#"<tileset firstgid="5" name="shifted" tilewidth="16" tileheight="16" margin="1" spacing="2"
        tilecount="4" columns="4"><tileoffset x="48" y="0"/><image source="swatches.bmp" width="72" height="18"/></tileset>"#;
    let shifted =
        build_tile_layer("", [520; 2], |column, row| if [column, row] == [126, 60] { 5 } else { 0 });
    let layers = tileset.to_owned() + &build_ground("", [520; 2]) + &shifted;
    let map = TestMap { size_tiles: [520; 2], spawn_tile: [128, 64], attributes: "", layers };
    let session = map.join_map("").await;
    wait_for_colour_codes(&session.ada, &[[129.25, 60.25], [129.75, 60.75]], "RY").await;
}
