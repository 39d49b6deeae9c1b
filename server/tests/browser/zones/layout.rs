//! The zone cards and the website panel in desktop and phone viewports.

use serde_json::json;

use crate::harness::venue::{Venue, format_object, walk_into_zones};

/// Evaluates to the ids of the visible panels that overlap another, leave the viewport or cover the player.
const MISPLACED_PANELS: &str = "(() => {
    const panels = [...document.querySelectorAll('#status, nav, #minimap, #nearby, #chat, #zone-cards')];
    const { pageX, pageY } = throng.state().drawn[0];
    const boxes = [...panels.map(panel => panel.getBoundingClientRect()), new DOMRect(pageX - 8, pageY - 24, 16, 24)];
    const overlaps = (a, b) => a != b && a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
    const isMisplaced = box => box.left < 0 || box.top < 0 || box.right > innerWidth || boxes.some(other => overlaps(box, other));
    return panels.filter((panel, index) => isMisplaced(boxes[index])).map(panel => panel.id || panel.tagName);
})()";
const SMALL_TOUCH_TARGETS: &str = "[...document.querySelectorAll('button, a, summary, input')]
    .filter(control => control.checkVisibility() && Math.min(control.offsetWidth, control.offsetHeight) < 44)
    .map(control => control.outerHTML)";

#[tokio::test]
async fn cards_overlap_nothing_and_the_panel_fills_a_phone_screen() {
    let message = "Talks start on the hour. ".repeat(12);
    let properties = [
        ("meeting", "Board"),
        ("message", &message),
        ("website", "board.html"),
        ("link", "https://shop.test/"),
    ];
    let venue = Venue::new(&[format_object("Booth", [10, 8, 6, 4], &properties)]);
    venue.write_file("board.html", "Agenda");
    let (_server, _browser, ada) = venue.start_with_ada().await;
    ada.call_devtools("Emulation.setTouchEmulationEnabled", json!({ "enabled": true })).await;
    walk_into_zones(&ada, [14.0, 10.0], &["Booth"]).await;

    for viewport in [[1200, 700], [360, 640], [740, 340]] {
        ada.set_viewport(viewport, 1.0).await;
        assert_eq!(ada.eval::<Vec<String>>(MISPLACED_PANELS).await, [""; 0], "at {viewport:?}");
        assert_eq!(ada.eval::<Vec<String>>(SMALL_TOUCH_TARGETS).await, [""; 0], "at {viewport:?}");
        ada.tap("#zone-cards > button:has(small:empty)").await;
        ada.wait_until_on_screen("#website iframe").await;
        let panel_size: [u32; 2] = ada.eval("[website.offsetWidth, website.offsetHeight]").await;
        assert_eq!(panel_size == viewport, viewport != [1200, 700], "{panel_size:?} in {viewport:?}");
        ada.tap("#website-close").await;
        ada.wait_for_texts("#website", &[]).await;
    }
}
