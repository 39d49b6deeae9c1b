//! Links to named places, and walking to them.

mod links;
mod walking;

use crate::harness::Tab;
use crate::harness::venue::{Venue, format_object};

/// Returns the maps `lobby` and `annex`, which portals connect. Each has a place named "Desk".
fn create_two_map_venue() -> Venue {
    let venue = Venue::new(&list_lobby_objects());
    let annex_objects = [
        format_object("", [0, 6, 1, 1], &[("portal", "lobby.tmx")]),
        format_object("Desk", [6, 1, 2, 2], &[]),
        format_object("Café 100%", [6, 6, 2, 2], &[]),
    ];
    venue.write_map("annex.tmx", &annex_objects);
    venue
}

fn list_lobby_objects() -> Vec<String> {
    vec![
        format_object("", [6, 1, 1, 1], &[("portal", "annex.tmx")]),
        format_object("Desk", [10, 10, 2, 2], &[]),
        format_object("Q&A", [30, 15, 2, 2], &[]),
        format_object("Vault", [37, 5, 2, 2], &[]),
    ]
}

/// Waits until the player is in `map`, within the 2 × 2 tiles whose top left corner is `[x, y]`.
async fn wait_until_at(tab: &Tab, map: &str, [x, y]: [f64; 2]) {
    tab.wait_for_state(|state| {
        state.status == "online"
            && state.map.as_deref() == Some(map)
            && (x..=x + 2.0).contains(&state.me().x)
            && (y..=y + 2.0).contains(&state.me().y)
    })
    .await;
}
