//! The result of `window.throng.state()`, as Rust types.

use serde::Deserialize;

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct PageState {
    pub status: String,
    pub map: Option<String>,
    me: Option<PagePlayer>,
    pub others: Vec<PagePlayer>,
    /// The entities in the last rendered frame. The tab's own player is first.
    pub drawn: Vec<DrawnEntity>,
    pub pixels_per_metre: f64,
    pub corrections: u32,
    pub desyncs: u32,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
pub struct PagePlayer {
    pub name: String,
    pub x: f64,
    pub y: f64,
    pub moving: bool,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct DrawnEntity {
    #[serde(flatten)]
    pub player: PagePlayer,
    pub page_x: f64,
    pub page_y: f64,
}

impl PageState {
    pub fn me(&self) -> &PagePlayer {
        self.me.as_ref().expect("`me` is null, so the tab has no session")
    }

    pub fn is_drawn(&self, player: &PagePlayer) -> bool {
        self.drawn.iter().any(|entity| entity.player == *player)
    }

    /// Converts a world position in metres to a page position in CSS pixels.
    pub fn to_page_position(&self, [x, y]: [f64; 2]) -> [f64; 2] {
        let DrawnEntity { player, page_x, page_y } = &self.drawn[0];
        [page_x + (x - player.x) * self.pixels_per_metre, page_y + (y - player.y) * self.pixels_per_metre]
    }
}
