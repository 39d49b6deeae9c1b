//! A layer's tint multiplies the colours of its tiles, tile objects and images.

use super::gpu_crash::{ERASE_CANVAS_BITMAPS, crash_gpu_process};
use super::palette::wait_for_colour_codes;
use super::test_map::{FOUR_COLOUR_TILE, TestMap, WHITE_TILE, build_tile_layer};

#[tokio::test]
async fn tints_multiply_colours_keep_alpha_and_survive_context_loss() {
    let build_tile = |attributes, column, id| {
        build_tile_layer(attributes, [12, 8], |x, y| if [x, y] == [column, 0] { id } else { 0 })
    };
    let layers = [
        build_tile(r##"tintcolor="#ffff00""##, 0, FOUR_COLOUR_TILE),
        format!(r##"<group tintcolor="#00ffff">{}</group>"##, build_tile(r##"tintcolor="#ff00ff""##, 1, WHITE_TILE)),
        build_tile(r##"tintcolor="#66ff0000""##, 2, WHITE_TILE),
        build_tile("", 3, WHITE_TILE),
        r##"<objectgroup tintcolor="#00ff00"><object gid="2" x="64" y="16" width="16" height="16"/></objectgroup>
            <imagelayer tintcolor="#ffff00" offsetx="80"><image source="translucent.png" width="32" height="16"/></imagelayer>"##.to_owned(),
    ];
    let map = TestMap { size_tiles: [12, 8], spawn_tile: [9, 6], attributes: "", layers: layers.concat() };
    let session = map.join_map(ERASE_CANVAS_BITMAPS).await;

    let mut positions = vec![[0.25, 0.25], [0.75, 0.25], [0.25, 0.75], [0.75, 0.75]];
    positions.extend((1..7).map(|column| [f64::from(column) + 0.5, 0.5]));
    let expected = "RG.YBrWGr.";
    wait_for_colour_codes(&session.ada, &positions, expected).await;
    crash_gpu_process(&session.ada).await;
    session.ada.wait_for_frame().await;
    wait_for_colour_codes(&session.ada, &positions, expected).await;
}
