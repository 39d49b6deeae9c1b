//! A live reload replaces the scenery without a gap.

use super::palette::wait_for_colour_codes;
use super::test_map::{CYAN_TILE, TestMap, WHITE_TILE, build_tile_layer};

/// Defines `watchPixel()`, which collects the colours of one pixel of every later frame in `seenColours`. Requests
/// wait for the promise `window.fetchGate`.
const WATCH_PIXEL_SCRIPT: &str = "
    const originalFetch = fetch;
    window.fetchCount = 0;
    window.fetch = async (...request) => { fetchCount++; await window.fetchGate; return originalFetch(...request); };
    window.seenColours = new Set();
    window.watchPixel = () => {
        seenColours.add(world.getContext('2d').getImageData(700, 500, 1, 1).data.join());
        requestAnimationFrame(watchPixel);
    };";

#[tokio::test]
async fn the_old_scenery_is_drawn_until_the_new_regions_have_loaded() {
    let create_map = |id| TestMap {
        size_tiles: [520; 2],
        spawn_tile: [64, 64],
        attributes: "",
        layers: build_tile_layer("", [520; 2], |_, _| id),
    };
    let session = create_map(WHITE_TILE).join_map(WATCH_PIXEL_SCRIPT).await;
    let ada = &session.ada;
    let position = [[74.5, 71.5]];
    wait_for_colour_codes(ada, &position, "W").await;
    ada.run_script(
        "watchPixel(); fetchCount = 0; window.fetchGate = new Promise(resolve => window.openGate = resolve)",
    )
    .await;

    session.reload_map(&create_map(CYAN_TILE)).await;
    ada.wait_until("fetchCount > 0").await;
    ada.wait_for_frame().await;
    ada.run_script("openGate()").await;
    wait_for_colour_codes(ada, &position, "C").await;
    ada.wait_until("seenColours.has('0,255,255,255')").await;
    assert_eq!(ada.eval::<Vec<String>>("[...seenColours]").await, ["255,255,255,255", "0,255,255,255"]);
}
