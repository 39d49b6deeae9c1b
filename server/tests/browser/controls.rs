//! Mouse, keyboard and touch controls.

use fantoccini::key::Key;
use serde_json::json;

use crate::harness::overlay::open_overlay;
use crate::harness::{Browser, Tab, start_open_map_server, start_with_ada};

/// Asserts that after `point_at`, the walk ends within one pixel of the world position that was under the pointer.
async fn assert_walks_to_pointer(tab: &Tab, point_at: impl AsyncFn([f64; 2])) {
    tab.wait_until_stationary().await;
    let initial_state = tab.get_state().await;
    // The camera centres the player in the viewport, which gives an independent check of `pageX` and `pageY`.
    let centre: [f64; 2] = tab.eval("[innerWidth / 2, innerHeight / 2]").await;
    let start_on_page = initial_state.to_page_position([initial_state.me().x, initial_state.me().y]);
    assert!(
        (0..2).all(|axis| (start_on_page[axis] - centre[axis]).abs() <= 1.0),
        "{start_on_page:?} is not at {centre:?}"
    );

    let pointer = [centre[0] - 61.0, centre[1] + 37.0];
    point_at(pointer).await;
    tab.wait_for_state(|state| state.me() != initial_state.me()).await;
    let end = tab.wait_until_stationary().await;
    let end_on_page = initial_state.to_page_position([end.x, end.y]);
    assert!(
        (0..2).all(|axis| (end_on_page[axis] - pointer[axis]).abs() <= 1.0),
        "{end_on_page:?} is not at {pointer:?}"
    );
}

#[tokio::test]
async fn click_target_matches_pointer_at_any_pixel_ratio_zoom_and_viewport() {
    let (_server, _, ada) = start_with_ada().await;
    for (size, pixel_ratio, wheel_delta) in [([700, 500], 1.5, -200), ([520, 640], 2.0, 90)] {
        ada.set_viewport(size, pixel_ratio).await;
        assert_eq!(
            ada.eval::<[f64; 2]>("[world.width, world.height]").await,
            size.map(|css_pixels| f64::from(css_pixels) * pixel_ratio)
        );
        assert_walks_to_pointer(&ada, async |position| ada.click_at(position).await).await;

        let scale = ada.get_state().await.pixels_per_metre;
        let wheel_event =
            json!({ "type": "mouseWheel", "x": 200, "y": 200, "deltaX": 0, "deltaY": wheel_delta });
        ada.call_devtools("Input.dispatchMouseEvent", wheel_event).await;
        ada.wait_for_state(|state| (scale - state.pixels_per_metre) * f64::from(wheel_delta) > 0.0).await;
        assert_walks_to_pointer(&ada, async |position| ada.click_at(position).await).await;
    }
}

#[tokio::test]
async fn tap_moves_and_pinch_only_zooms() {
    let (_server, _, ada) = start_with_ada().await;
    ada.set_viewport([390, 700], 2.0).await;
    ada.call_devtools("Emulation.setTouchEmulationEnabled", json!({ "enabled": true, "maxTouchPoints": 2 }))
        .await;
    let initial_state = ada.get_state().await;

    ada.dispatch_touch("touchStart", &[[150.0, 300.0], [230.0, 300.0]]).await;
    ada.dispatch_touch("touchMove", &[[110.0, 300.0], [270.0, 300.0]]).await;
    ada.dispatch_touch("touchEnd", &[]).await;
    ada.wait_for_state(|state| state.pixels_per_metre == 2.0 * initial_state.pixels_per_metre).await;
    assert_eq!(ada.wait_until_stationary().await, *initial_state.me());

    assert_walks_to_pointer(&ada, async |position| {
        ada.dispatch_touch("touchStart", &[position]).await;
        ada.dispatch_touch("touchEnd", &[]).await;
    })
    .await;
}

#[tokio::test]
async fn held_keys_move_until_release_or_focus_loss() {
    let (_server, _, ada) = start_with_ada().await;
    let arrows = [Key::Up, Key::Left, Key::Down, Key::Right].map(char::from);
    let headings = [[0, -1], [-1, 0], [0, 1], [1, 0]];
    for (key, heading) in "wasd".chars().chain(arrows).zip(headings.into_iter().cycle()) {
        let start = ada.get_state().await.me().clone();
        ada.hold_key(key).await;
        ada.wait_for_state(|state| (state.me().x, state.me().y) != (start.x, start.y)).await;
        ada.release_key(key).await;
        let end = ada.get_state().await.me().clone();
        assert!(!end.moving);
        assert_eq!([end.x.total_cmp(&start.x) as i8, end.y.total_cmp(&start.y) as i8], heading, "{key:?}");
        // A late correction of this stop would move the next walk sideways.
        ada.wait_for_chat_echo().await;
    }

    for blur_script in ["dispatchEvent(new Event('blur'))", "document.querySelector('#chat-text').focus()"] {
        ada.hold_key('d').await;
        ada.wait_for_state(|state| state.me().moving).await;
        ada.run_script(blur_script).await;
        assert!(!ada.get_state().await.me().moving, "{blur_script}");
        ada.release_key('d').await;
    }
}

async fn assert_key_walks(tab: &Tab, key: char) {
    tab.hold_key(key).await;
    tab.wait_for_state(|state| state.me().moving).await;
    tab.release_key(key).await;
    tab.wait_until_stationary().await;
}

#[tokio::test]
async fn controls_capture_arrow_keys_only_when_focused_by_keyboard() {
    let (server, browser) = tokio::join!(start_open_map_server(), Browser::start_chromium());
    let ada = open_overlay(&browser, &server, "Ada", "").await;
    for control in [".switch:has(#debug-pause)", "#chat-log p", "#debug-tabs summary", "#debug-latency"] {
        ada.click(control).await;
        for key in ['d', Key::Left.into()] {
            assert_key_walks(&ada, key).await;
        }
    }

    // The click on the slider has added latency, so a correction of the last stop may still be in flight.
    let position = ada.walk_and_confirm().await;
    ada.press_key(Key::Tab).await;
    ada.press_key(Key::Right).await;
    assert_eq!(ada.get_text("#debug-jitter-ms").await, "1");
    assert_eq!(ada.wait_until_stationary().await, position);
    assert_key_walks(&ada, 'd').await;

    ada.fill("#debug-filter", "wasd").await;
    assert_eq!(ada.eval::<String>("document.getElementById('debug-filter').value").await, "wasd");
}
