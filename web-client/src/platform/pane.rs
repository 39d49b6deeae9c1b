//! Detects whether the page runs in an iframe of the side-by-side debug view (`?tabs=3`).

use super::dom;

/// The start of the `name` attribute of each pane's iframe.
pub const PANE_NAME_PREFIX: &str = "throng-pane-";

/// Returns the name of the iframe, or `None` if the page is not a pane.
pub fn get_pane_name() -> Option<String> {
    dom::get_window().name().ok().filter(|name| name.starts_with(PANE_NAME_PREFIX))
}
