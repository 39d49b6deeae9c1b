//! A test tileset of known colours, and the one-letter codes that tests use to compare canvas pixels with it.

use tokio::time::Instant;

use crate::harness::Tab;
use crate::support::WAIT_TIMEOUT;

type Colour = [u8; 3];

/// Each colour with its code. `g` and `s` are the ground and solid tiles of the placeholder map.
const PALETTE: [(char, Colour); 12] = [
    ('R', [255, 0, 0]),
    ('G', [0, 255, 0]),
    ('B', [0, 0, 255]),
    ('Y', [255, 255, 0]),
    ('W', [255, 255, 255]),
    ('C', [0, 255, 255]),
    ('M', [255, 0, 255]),
    ('w', [102, 102, 102]),
    ('r', [102, 0, 0]),
    ('.', [0, 0, 0]),
    ('g', [0x8f, 0x9a, 0x8a]),
    ('s', [0x45, 0x4c, 0x62]),
];

/// Builds the tileset as a 24-bit BMP file: one four-colour tile, one white tile and two cyan tiles, with magenta
/// margin and spacing.
pub fn build_swatch_bitmap() -> Vec<u8> {
    let get_code_at = |x: usize, y: usize| match (x / 18, x % 18, y) {
        (_, 0 | 17, _) | (_, _, 0 | 17) => 'M',
        (0, x, y) => [['R', 'G'], ['B', 'Y']][y / 9][x / 9],
        (1, ..) => 'W',
        _ => 'C',
    };
    let get_colour = |code| PALETTE.iter().find(|(palette_code, _)| *palette_code == code).unwrap().1;
    let pixels = (0..18)
        .rev()
        .flat_map(|y| (0..72).flat_map(move |x| get_colour(get_code_at(x, y)).into_iter().rev()));
    let header: [u32; 13] = [54 + 72 * 18 * 3, 0, 54, 40, 72, 18, 24 << 16 | 1, 0, 0, 0, 0, 0, 0];
    b"BM".iter().copied().chain(header.into_iter().flat_map(u32::to_le_bytes)).chain(pixels).collect()
}

/// Waits until the canvas has the `expected` colour codes at `positions`. On timeout, panics with the last codes.
pub async fn wait_for_colour_codes(tab: &Tab, positions: &[[f64; 2]], expected: &str) {
    let deadline = Instant::now() + WAIT_TIMEOUT;
    loop {
        let actual = read_colour_codes(tab, positions.iter().copied()).await;
        if actual == expected {
            return;
        }
        assert!(Instant::now() < deadline, "the colours at {positions:?} are {actual:?}, not {expected:?}");
        tab.wait_for_frame().await;
    }
}

/// Returns the colour code of the canvas at each of `positions`, in metres. A colour outside the palette is `?`.
pub async fn read_colour_codes(tab: &Tab, positions: impl IntoIterator<Item = [f64; 2]>) -> String {
    let state = tab.get_state().await;
    let pixels: Vec<_> =
        positions.into_iter().map(|position| state.to_page_position(position).map(f64::floor)).collect();
    let expression = format!(
        "{pixels:?}.map(([x, y]) => [...world.getContext('2d').getImageData(x, y, 1, 1).data].slice(0, 3))"
    );
    let find_code = |actual: Colour| {
        let is_close = |palette_colour: &Colour| {
            (0..3).all(|channel| palette_colour[channel].abs_diff(actual[channel]) <= 2)
        };
        PALETTE.iter().find(|(_, palette_colour)| is_close(palette_colour)).map_or('?', |(code, _)| *code)
    };
    tab.eval::<Vec<Colour>>(&expression).await.into_iter().map(find_code).collect()
}
