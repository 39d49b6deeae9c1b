//! The client renders Tiled's features as Tiled does. The test reads the canvas's pixels.

use tempfile::TempDir;

use super::palette::{build_swatch_bitmap, read_colour_codes};
use crate::harness::{Browser, Tab};
use crate::support::{TestServer, wait_until};

/// The top rows of `sampler.tmx`, with one colour code for each quarter of a tile. They show the eight flips, a
/// translucent tile with an offset, and a scaled object that is rotated about its bottom left corner. The columns
/// near the avatar are omitted.
const EXPECTED_STATIC_ROWS: [&str; 7] = [
    "RGRBBYGYGRBRYBYG",
    "BYGYRGRBYBYGGRBR",
    "....BR....",
    ".ww.BR....",
    ".ww.YG....",
    "....YG....",
    "..........",
];

async fn read_quarter_tile_row(tab: &Tab, row: usize, column_count: usize) -> String {
    read_colour_codes(
        tab,
        (0..column_count).map(|column| [column, row].map(|index| index as f64 / 2.0 + 0.25)),
    )
    .await
}

#[tokio::test]
async fn flips_offsets_opacity_objects_images_animation_and_layer_order_match_tiled() {
    let directory = TempDir::new().unwrap();
    let map_path = directory.path().join("sampler.tmx");
    std::fs::write(&map_path, include_str!("sampler.tmx")).unwrap();
    std::fs::write(directory.path().join("swatches.bmp"), build_swatch_bitmap()).unwrap();
    let flags = ["--map", map_path.to_str().unwrap()];
    let (server, browser) = tokio::join!(TestServer::start(&flags), Browser::start_chromium());
    // Joining with `?name=` would pick a random avatar, and some avatars contain a colour of the palette.
    let ada = browser.open_tab(&server.url()).await;
    ada.click("#join-looks [value='0']").await;
    ada.submit("#join-name", "Ada").await;
    ada.wait_until_online().await;
    let walk_to = async |position| {
        ada.move_to(position).await;
        ada.wait_until_stationary().await;
    };

    walk_to([6.5, 2.9]).await;
    for frame in ["W", "C", "W"] {
        wait_until("the animated tile shows its next frame", async || {
            read_colour_codes(&ada, [[0.5, 4.5]]).await == frame
        })
        .await;
    }
    for (row, expected) in EXPECTED_STATIC_ROWS.into_iter().enumerate() {
        assert_eq!(read_quarter_tile_row(&ada, row, expected.len()).await, expected, "row {row}");
    }
    let outermost_pixels =
        [[0.01, 0.01], [0.99, 0.01], [0.01, 0.99], [0.99, 0.99], [7.01, 2.01], [7.99, 2.01]];
    assert_eq!(
        read_colour_codes(&ada, outermost_pixels).await,
        "RGBYCC",
        "the tileset's margin or spacing is visible"
    );
    let image_layer_positions =
        [[1.4, 4.25], [1.47, 4.25], [1.75, 4.25], [2.25, 4.75], [3.0, 4.5], [6.0, 4.5]];
    assert_eq!(read_colour_codes(&ada, image_layer_positions).await, ".MRYW.");

    assert_eq!(read_colour_codes(&ada, [[6.5, 2.5]]).await, "?", "the avatar is not drawn");
    walk_to([7.5, 2.9]).await;
    assert_eq!(read_colour_codes(&ada, [[6.5, 2.5], [7.5, 2.5], [7.5, 1.9]]).await, ".C?");
}
