//! The camera frames a `focus` zone.

use serde_json::json;

use super::test_map::{MapSession, TestMap, WHITE_TILE, build_tile_layer};
use crate::harness::Tab;

/// The zone covers the tiles from (30, 26) to (42, 34), with a margin of 100%. It touches the map's right edge.
async fn join_focus_map() -> MapSession {
    let zone = r#"<objectgroup><object x="480" y="416" width="192" height="128"><properties>
        <property name="focus" type="bool" value="true"/><property name="zoomMargin" type="float" value="1"/>
        </properties></object></objectgroup>"#;
    let layers = build_tile_layer("", [42, 70], |_, _| WHITE_TILE) + zone;
    TestMap { size_tiles: [42, 70], spawn_tile: [27, 30], attributes: "", layers }.join_map("").await
}

/// Waits until the scale is `px_per_m`, and the centre of the viewport shows `position`.
async fn wait_for_view(tab: &Tab, position: [f64; 2], px_per_m: f64) {
    let [width, height]: [f64; 2] = tab.eval("[world.clientWidth, world.clientHeight]").await;
    tab.wait_for_state(|state| {
        let [x, y] = state.to_page_position(position);
        state.pixels_per_metre == px_per_m && (x - width / 2.0).hypot(y - height / 2.0) < 2.0
    })
    .await;
}

/// Walks to `position`, and returns the distinct scales of the frames until the scale is `final_px_per_m`.
async fn record_scales(tab: &Tab, [x, y]: [f64; 2], final_px_per_m: f64) -> Vec<f64> {
    let script = format!(
        "const scales = new Set();
         throng.moveTo({x}, {y});
         while (!scales.has({final_px_per_m})) {{
             scales.add(throng.state().pixelsPerMetre);
             await new Promise(requestAnimationFrame);
         }}
         return [...scales]"
    );
    serde_json::from_value(tab.run_script(&script).await).unwrap()
}

#[tokio::test]
async fn the_zone_is_framed_on_any_screen_and_the_players_zoom_returns() {
    let session = join_focus_map().await;
    let ada = &session.ada;
    ada.press_key('+').await;
    session.walk_to([31.0, 30.0]).await;
    wait_for_view(ada, [36.0, 30.0], 33.0).await;

    ada.click_at(ada.get_state().await.to_page_position([34.0, 28.0])).await;
    ada.wait_for_state(|state| (state.me().x - 34.0).hypot(state.me().y - 28.0) < 0.1 && !state.me().moving)
        .await;
    ada.set_viewport([360, 640], 1.0).await;
    wait_for_view(ada, [36.0, 30.0], 15.0).await;
    ada.set_viewport([640, 320], 1.0).await;
    wait_for_view(ada, [36.0, 30.0], 20.0).await;

    // Zooming in on the zone's centre must not push the player off the screen.
    session.walk_to([31.0, 27.0]).await;
    for _ in 0..9 {
        ada.press_key('+').await;
    }
    let state = ada.wait_for_state(|state| state.pixels_per_metre == 128.0).await;
    assert!(
        (0.0..640.0).contains(&state.drawn[0].page_x) && (0.0..320.0).contains(&state.drawn[0].page_y),
        "{state:?}"
    );

    session.walk_to([27.0, 27.0]).await;
    wait_for_view(ada, [27.0, 27.0], 40.0).await;
}

#[tokio::test]
async fn the_transition_is_gradual_unless_the_player_prefers_reduced_motion() {
    let session = join_focus_map().await;
    let ada = &session.ada;
    ada.set_viewport([360, 640], 1.0).await;
    let scales = record_scales(ada, [31.0, 30.0], 15.0).await;
    assert!(scales.len() > 2, "{scales:?}");

    let features = json!({ "features": [{ "name": "prefers-reduced-motion", "value": "reduce" }] });
    ada.call_devtools("Emulation.setEmulatedMedia", features).await;
    assert_eq!(record_scales(ada, [27.0, 30.0], 32.0).await, [15.0, 32.0]);
}
