//! Converts places to text for players and for links, and text to places.

use js_sys::JsString;
use throng_share::places::{Place, PlaceDirectory};

/// Returns the name to display. The spawn of a map has no name of its own.
pub fn format_label(directory: &PlaceDirectory, place: &Place) -> String {
    if place.name.is_empty() {
        format!("Start of {}", directory.get_map_name(place))
    } else {
        place.name.clone()
    }
}

/// Returns `MAP#NAME`, which identifies `place` also if another map has a place of that name.
pub fn format_query(directory: &PlaceDirectory, place: &Place) -> String {
    format!("{}#{}", directory.get_map_name(place), place.name)
}

/// Converts `query` to the form of [`Place::key`]. It calls JavaScript, which keeps Rust's Unicode tables out of the
/// download.
pub fn normalize_query(query: &str) -> String {
    JsString::from(query.trim()).to_lower_case().into()
}
