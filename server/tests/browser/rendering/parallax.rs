//! Parallax displaces a layer by the distance from the parallax origin to the centre of the view.

use super::palette::wait_for_colour_codes;
use super::test_map::{CYAN_TILE, TestMap, WHITE_TILE, build_tile_layer};

#[tokio::test]
async fn layers_scroll_by_their_parallax_factor_and_keep_their_order() {
    let build_tile = |attributes, tile, id| {
        build_tile_layer(attributes, [60, 60], |x, y| if [x, y] == tile { id } else { 0 })
    };
    let layers = [
        build_tile("", [28, 25], CYAN_TILE),
        format!(
            r#"<group parallaxx="0.25">{}</group>"#,
            build_tile(r#"parallaxx="2""#, [26, 25], WHITE_TILE)
        ),
        build_tile(r##"parallaxx="0" parallaxy="0" tintcolor="#ff0000""##, [24, 27], WHITE_TILE),
        build_tile(r##"tintcolor="#0000ff""##, [28, 31], WHITE_TILE),
    ];
    let attributes = r#"parallaxoriginx="480" parallaxoriginy="480""#;
    let map = TestMap { size_tiles: [60, 60], spawn_tile: [30, 30], attributes, layers: layers.concat() };
    let session = map.join_map("").await;
    let ada = &session.ada;

    // The view is centred on the parallax origin, so no layer is displaced.
    session.walk_to([30.0, 30.0]).await;
    wait_for_colour_codes(ada, &[[26.05, 25.5], [26.95, 25.5], [28.5, 25.5], [24.5, 27.5]], "WWCR").await;

    // The white tile moves half as far as the view, and covers the cyan one. The red tile stays on the screen.
    session.walk_to([34.0, 30.0]).await;
    let positions = [[26.5, 25.5], [27.95, 25.5], [28.05, 25.5], [28.95, 25.5], [24.5, 27.5], [28.5, 27.5]];
    wait_for_colour_codes(ada, &positions, "..WW.R").await;

    // The red tile is now under the blue one.
    session.walk_to([34.5, 34.0]).await;
    wait_for_colour_codes(ada, &[[28.75, 25.5], [28.75, 31.5], [29.25, 31.5]], "WBR").await;

    // The minimap has 2 px per tile and centres the map. It shows the red tile without displacement.
    ada.wait_until("minimap.getContext('2d').getImageData((minimap.width - 120) / 2 + 48, (minimap.height - 120) / 2 + 54, 1, 1).data.join() == '255,0,0,255'").await;
}
