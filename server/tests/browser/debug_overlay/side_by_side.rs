//! Several clients side by side, and the table that compares them.

use serde::Deserialize;
use serde_json::json;

use crate::harness::overlay::{ComparisonTable, wait_for_table};
use crate::harness::{Browser, start_small_map_server};
use crate::support::ConsoleProcess;

/// Whether the server's row and `client_count` client rows all show `position`.
fn all_rows_show_position(table: &ComparisonTable, client_count: usize, position: &str) -> bool {
    table.len() == client_count + 1 && table.values().all(|row| row.position == position)
}

#[tokio::test]
async fn table_compares_panes_and_a_hidden_tab_with_the_server() {
    let (server, browser) = tokio::join!(start_small_map_server(), Browser::start_chromium());
    let mut linus = ConsoleProcess::spawn_and_log_in(&server, "Linus").await;
    linus.send_line("move 3 3");
    let page = browser.open_tab(&format!("{}/?tabs=2&latency=0,200", server.url())).await;
    let hidden_tab = json!({ "url": format!("{}/?name=Ada&debug", server.url()), "background": true });
    page.call_devtools("Target.createTarget", hidden_tab).await;

    wait_for_table(&page, |table| table.len() == 4).await;
    page.fill("#debug-follow", "Linus").await;
    let table = wait_for_table(&page, |table| all_rows_show_position(table, 3, "(3.00, 3.00)")).await;
    assert!(table["Ada"].status.ends_with("hidden"), "{table:?}");
    let build_values_expression =
        |id| format!("[0, 1].map(pane => frames[pane].document.getElementById('debug-{id}').value)");
    assert_eq!(page.eval::<[String; 2]>(&build_values_expression("latency")).await, ["0", "200"]);
    assert_eq!(page.eval::<[String; 2]>(&build_values_expression("follow")).await, ["Linus", "Linus"]);

    let toggle_stall = "frames[1].document.getElementById('debug-stall').click()";
    page.run_script(toggle_stall).await;
    linus.send_line("move 6 7");
    let has_arrived = |table: &ComparisonTable| {
        table.get("Ada").is_some_and(|row| row.position == "(6.00, 7.00)" && row.gap == "0.00 m")
    };
    let table = wait_for_table(&page, |table| has_arrived(table) && table.len() == 4).await;
    let stalled_row = &table["Blue"];
    assert_eq!(
        [&stalled_row.status, &stalled_row.position, &stalled_row.gap],
        ["stalled", "(3.00, 3.00)", "5.00 m"]
    );
    page.run_script(toggle_stall).await;
    wait_for_table(&page, |table| all_rows_show_position(table, 3, "(6.00, 7.00)")).await;

    // The panes' characters are not listed among the browser's saved characters.
    page.navigate_to(&server.url()).await;
    assert_eq!(page.wait_for_text("#join-saved bdi", "Ada").await, "Ada");
    page.navigate_to(&format!("{}/?tabs=9", server.url())).await;
    page.wait_for_text("#fatal", "?tabs= must be 2, 3 or 4").await;
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct PaneLayout {
    canvas_height: f64,
    /// The width of the narrower slider.
    slider_width: f64,
    /// The HTML of each control that extends beyond the pane.
    clipped_controls: Vec<String>,
}

/// Evaluates to one [`PaneLayout`] for each pane, in CSS pixels.
const PANE_LAYOUTS: &str = "[...document.querySelectorAll('iframe')].map(({ contentWindow: pane }) => {
    const getBounds = id => pane.document.getElementById(id).getBoundingClientRect();
    const clipped = [...pane.document.querySelectorAll('#debug-network :is(input, button, output), #debug-log summary')]
        .filter(control => control.getBoundingClientRect().right > pane.innerWidth
            || control.getBoundingClientRect().bottom > pane.innerHeight);
    const sliderWidth = Math.min(getBounds('debug-latency').width, getBounds('debug-jitter').width);
    return { canvasHeight: getBounds('world').height, sliderWidth, clippedControls: clipped.map(control => control.outerHTML) };
})";

#[tokio::test]
async fn panes_fit_every_viewport_and_parameter_lists_allow_spaces() {
    let (server, browser) = tokio::join!(start_small_map_server(), Browser::start_chromium());
    let page = browser.open_tab(&format!("{}/?tabs=3&latency=0,%20150,+400", server.url())).await;
    let latencies = "[0, 1, 2].map(pane => frames[pane]?.document.getElementById('debug-latency-ms')?.value)";
    page.wait_for_expression(latencies, |values: &[String; 3]| *values == ["0", "150", "400"]).await;
    wait_for_table(&page, |table| table.len() == 4).await;

    for (size, min_canvas_height) in
        [([720, 800], 400.0), ([1024, 768], 400.0), ([1600, 900], 550.0), ([390, 700], 180.0)]
    {
        page.set_viewport(size, 1.0).await;
        let is_usable = |pane: &PaneLayout| {
            pane.canvas_height >= min_canvas_height
                && pane.slider_width >= 60.0
                && pane.clipped_controls.is_empty()
        };
        page.wait_for_expression(PANE_LAYOUTS, |panes: &[_; 3]| panes.iter().all(is_usable)).await;
        let table_bottom: f64 =
            page.eval("document.querySelector('table').getBoundingClientRect().bottom").await;
        assert!(table_bottom <= size[1].into(), "at {size:?} the table ends at {table_bottom}");
    }

    page.set_viewport([844, 390], 1.0).await;
    page.wait_for_expression(PANE_LAYOUTS, |panes: &[PaneLayout; 3]| {
        panes.iter().all(|pane| pane.canvas_height >= 150.0)
    })
    .await;

    page.navigate_to(&format!("{}/?tabs=2&jitter=0,soon", server.url())).await;
    assert!(page.wait_for_text("#fatal", "?jitter= must be a whole number").await.contains("\"soon\""));
}
