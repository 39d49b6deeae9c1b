//! Text objects. The assertions hold for any font, because they compare the extents of the drawn pixels.

use serde::Deserialize;

use super::palette::wait_for_colour_codes;
use super::test_map::{CYAN_TILE, MapSession, TestMap, build_tile_layer};
use crate::harness::Tab;

/// Defines `measureInk(x, y, width, height)`, which returns the [`Ink`] of a rectangle of the map. It returns
/// `null` until the rectangle shows red on black.
const MEASURE_INK_SCRIPT: &str = "window.measureInk = (...rect) => {
    const { drawn: [player], pixelsPerMetre } = throng.state();
    const scale = pixelsPerMetre * devicePixelRatio / 16;
    const [x, y, width, height] = rect.map(px => px * scale);
    const { data } = world.getContext('2d').getImageData(
        Math.round(player.pageX * devicePixelRatio - player.x * 16 * scale + x),
        Math.round(player.pageY * devicePixelRatio - player.y * 16 * scale + y), width, height);
    const ink = { left: 1e6, top: 1e6, right: 0, bottom: 0, area: 0, maxRed: 0, edgeFraction: 0, lineCount: 0, longestRun: 0 };
    let previousRow = -1e6, run = 0, pixelCount = 0;
    for (let index = 0; index < width * height; index++) {
        const red = data[4 * index], column = index % width, row = Math.floor(index / width);
        if (data[4 * index + 1] > 0) return null;
        run = red > 20 ? run + 1 : 0;
        if (!run) continue;
        ink.left = Math.min(ink.left, column / scale);
        ink.top = Math.min(ink.top, row / scale);
        ink.right = Math.max(ink.right, (column + 1) / scale);
        ink.bottom = (row + 1) / scale;
        ink.area += red / 255 / scale ** 2;
        ink.maxRed = Math.max(ink.maxRed, red);
        ink.edgeFraction += red < 235;
        ink.lineCount += row > previousRow + 1;
        ink.longestRun = Math.max(ink.longestRun, run / scale);
        previousRow = row;
        pixelCount++;
    }
    ink.edgeFraction /= pixelCount;
    return pixelCount ? ink : null;
}";

/// The red pixels in a rectangle. Lengths are in map pixels, from the rectangle's top left corner.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Ink {
    left: f64,
    top: f64,
    right: f64,
    bottom: f64,
    area: f64,
    max_red: u8,
    /// The share of the pixels that are only partly covered.
    edge_fraction: f64,
    /// The number of bands of rows that have a red pixel.
    line_count: usize,
    /// The longest horizontal stroke.
    longest_run: f64,
}

/// Each sample has a box of 60 × 40 px, in a grid of 6 columns whose cells are 64 × 48 px. None spans two chunks.
fn get_sample_position(index: usize) -> [usize; 2] {
    [index % 6 * 64, index / 6 * 48]
}

/// Returns an object with `attributes` on its `<text>` element. The text is red and 10 px high.
fn build_sample(index: usize, attributes: &str, text: &str) -> String {
    let [x, y] = get_sample_position(index);
    format!(
        r##"<object x="{x}" y="{y}" width="60" height="40"><text color="#ff0000" pixelsize="10" {attributes}>{text}</text></object>"##
    )
}

async fn measure_sample(tab: &Tab, index: usize) -> Ink {
    let [x, y] = get_sample_position(index);
    tab.wait_for_expression(&format!("measureInk({x}, {y}, 64, 48)"), |_| true).await
}

async fn join_text_map(layers: String) -> MapSession {
    let map = TestMap { size_tiles: [24, 12], spawn_tile: [12, 11], attributes: "", layers };
    map.join_map(MEASURE_INK_SCRIPT).await
}

#[tokio::test]
async fn text_is_aligned_styled_and_wrapped_within_its_box() {
    let samples = [
        ("", "HHH"),
        (r#"halign="center" valign="center""#, "HHH"),
        (r#"halign="right" valign="bottom""#, "HHH"),
        (r#"bold="1""#, "HHH"),
        (r#"underline="1""#, "HHH"),
        (r#"strikeout="1""#, "HHH"),
        ("", "I"),
        (r#"italic="1" fontfamily="serif""#, "I"),
        (r#"fontfamily="monospace""#, "lllll"),
        ("", "lllll"),
        (r#"fontfamily="x&quot;; &lt;b&gt;\""#, "HHH"),
        ("", "H&#13;&#10;H&#10;H"),
        (r#"wrap="1""#, "HH HH HHHHH"),
        (r#"wrap="1" halign="justify""#, "HH HH HHHHH"),
        (r#"wrap="1""#, "HHHHHHHHHHHHHHHHHH"),
        ("", "HHHHHHHHHHHHHHHHHH"),
        (r#"wrap="1""#, "国国国国国国国国国国国国国国国国"),
        ("", "HHHHHHHHH"),
    ];
    let objects =
        samples.iter().enumerate().map(|(index, (attributes, text))| build_sample(index, attributes, text));
    let session = join_text_map(format!("<objectgroup>{}</objectgroup>", String::from_iter(objects))).await;
    let mut inks = Vec::new();
    for index in 0..samples.len() {
        inks.push(measure_sample(&session.ada, index).await);
    }
    let [
        plain,
        centred,
        bottom_right,
        bold,
        underlined,
        struck_out,
        upright,
        italic,
        monospace,
        proportional,
        unknown_font,
        broken,
        wrapped,
        justified,
        long_word,
        clipped,
        chinese,
        shrunk,
    ] = inks.as_array().unwrap();
    let is_near = |actual: f64, expected: f64| (actual - expected).abs() <= 2.5;

    assert!(is_near(plain.left, 0.0) && is_near(plain.top, 1.0) && is_near(plain.bottom, 9.0), "{plain:?}");
    assert!(
        is_near(centred.left + centred.right, 60.0) && is_near(centred.top + centred.bottom, 40.0),
        "{centred:?}"
    );
    assert!(is_near(bottom_right.right, 60.0) && is_near(bottom_right.bottom, 38.0), "{bottom_right:?}");
    assert!(bold.area > plain.area * 1.2, "{bold:?}");
    assert!(underlined.longest_run > 20.0 && underlined.bottom > plain.bottom, "{underlined:?}");
    assert!(struck_out.longest_run > 20.0 && struck_out.bottom == plain.bottom, "{struck_out:?}");
    assert!(italic.right - italic.left > upright.right - upright.left + 0.5, "{italic:?} {upright:?}");
    assert!(monospace.right > proportional.right * 1.5, "{monospace:?} {proportional:?}");
    assert_eq!([unknown_font.right, unknown_font.bottom], [plain.right, plain.bottom]);
    assert_eq!(broken.line_count, 3);
    assert!(wrapped.line_count == 2 && wrapped.right < 45.0, "{wrapped:?}");
    assert!(justified.line_count == 2 && is_near(justified.right, 60.0), "{justified:?}");
    assert!(long_word.line_count == 3 && long_word.right <= 60.0, "{long_word:?}");
    assert!(
        clipped.line_count == 1 && clipped.right <= 60.0 && clipped.bottom == plain.bottom,
        "{clipped:?}"
    );
    assert!(chinese.bottom > 15.0 && chinese.right <= 60.0, "{chinese:?}");
    assert!(is_near(shrunk.area / plain.area * 10.0, 21.8) && shrunk.bottom < plain.bottom, "{shrunk:?}");
}

#[tokio::test]
async fn text_is_rotated_translucent_and_in_layer_order() {
    let rotated = build_sample(1, "", "HHH").replace(r#"x="64""#, r#"x="124" rotation="90""#);
    let underline = |index| build_sample(index, r#"underline="1""#, "HHHHH");
    let cover = r#"<object gid="3" x="192" y="16" width="16" height="16"/>"#;
    let layers = [
        build_tile_layer("", [24, 12], |column, row| if [column, row] == [13, 0] { CYAN_TILE } else { 0 }),
        format!(
            r#"<objectgroup opacity="0.5">{}</objectgroup>"#,
            underline(0).replace("#ff0000", "#ccff0000")
        ),
        format!("<objectgroup>{rotated}{}{cover}{}</objectgroup>", underline(3), underline(4)),
        build_tile_layer("", [24, 12], |column, row| if [column, row] == [16, 0] { CYAN_TILE } else { 0 }),
    ];
    let session = join_text_map(layers.concat()).await;
    let ada = &session.ada;
    let translucent = measure_sample(ada, 0).await;
    assert!(translucent.max_red.abs_diff(102) <= 2, "{translucent:?}");
    let rotated = measure_sample(ada, 1).await;
    assert!(rotated.left > 48.0 && rotated.right <= 60.0 && rotated.bottom > 18.0, "{rotated:?}");
    // Along the underlines: under a later object, over an earlier layer, under a later layer, and uncovered.
    let positions = [12.5, 13.5, 16.5, 17.5].map(|x| [x, 10.25 / 16.0]);
    wait_for_colour_codes(ada, &positions, "CRCR").await;
}

#[tokio::test]
async fn text_is_rasterized_at_the_resolution_of_the_screen() {
    let session = join_text_map(format!("<objectgroup>{}</objectgroup>", build_sample(15, "", "OSO"))).await;
    let ada = &session.ada;
    // A magnified bitmap would keep its share of partly covered pixels. In sharp text, that share falls.
    let [x, y] = get_sample_position(15);
    let expression = format!("measureInk({x}, {y}, 40, 12)");
    let initial: Ink = ada.wait_for_expression(&expression, |_| true).await;
    ada.set_viewport([800, 576], 3.0).await;
    let dense: Ink = ada
        .wait_for_expression(&expression, |ink: &Ink| ink.edge_fraction < initial.edge_fraction * 0.6)
        .await;
    for _ in 0..3 {
        ada.press_key('+').await;
    }
    let zoomed: Ink =
        ada.wait_for_expression(&expression, |ink: &Ink| ink.edge_fraction < dense.edge_fraction * 0.7).await;
    assert!((zoomed.right - initial.right).abs() < 1.0, "{zoomed:?} {initial:?}");
}
