//! Renders the Places dialog: the places that match the filter, grouped by map.

use throng_share::places::PlaceDirectory;

use super::directory_cache::DirectoryState;
use super::labels::{format_label, format_query, normalize_query};
use crate::platform::dom;

/// Bounds the layout work for each keystroke.
const MAX_ROW_COUNT: usize = 200;
pub const LOAD_ERROR: &str = "The list of places does not load. Try again.";

pub fn open_dialog() {
    dom::clear_inputs(&["places-filter"]);
    dom::open_dialog("places");
}

pub fn close_dialog() {
    dom::get_dialog("places").close();
    dom::clear_inputs(&["places-filter"]);
    dom::set_text("places-list", "");
}

pub fn read_filter() -> String {
    normalize_query(&dom::get_input("places-filter").value())
}

/// Lists the places of `current_map` first. Returns the `MAP#NAME` of each row.
pub fn render_rows(state: &DirectoryState, current_map: &str) -> Vec<String> {
    dom::set_text("places-list", "");
    let mut row_queries = Vec::new();
    let summary = match state {
        DirectoryState::Loaded(directory) => match append_rows(directory, current_map, &mut row_queries) {
            0 => "No place matches.",
            1 => "1 place",
            match_count @ ..=MAX_ROW_COUNT => &format!("{match_count} places"),
            match_count => {
                &format!("The first {MAX_ROW_COUNT} of {match_count} places. Type to find the others.")
            }
        },
        DirectoryState::Failed => LOAD_ERROR,
        _ => "Loading…",
    };
    dom::update_text(&dom::get_element("places-summary"), summary);
    row_queries
}

/// Returns the number of matching places, including those that got no row.
fn append_rows(directory: &PlaceDirectory, current_map: &str, row_queries: &mut Vec<String>) -> usize {
    let filter = read_filter();
    let mut match_count = 0;
    let mut group = None;
    for is_current_map in [true, false] {
        for place in &directory.places {
            let map_name = directory.get_map_name(place);
            let map_key = directory.map_keys.get(usize::from(place.map)).map_or("", String::as_str);
            let is_match = place.is_listed
                && (map_name == current_map) == is_current_map
                && (place.key.contains(&*filter) || map_key.starts_with(&*filter));
            match_count += usize::from(is_match);
            if !is_match || match_count > MAX_ROW_COUNT {
                continue;
            }
            group.take_if(|(map, _)| *map != place.map);
            let (_, group_element) = group.get_or_insert_with(|| {
                let element = dom::append_row("places-list", "place-group-template", &[map_name]);
                dom::set_attribute(&element, "aria-label", map_name);
                (place.map, element)
            });
            let row = dom::append_template_to(group_element, "place-template");
            row.set_text_content(Some(&format_label(directory, place)));
            dom::set_row_index(&row, row_queries.len());
            row_queries.push(format_query(directory, place));
        }
    }
    match_count
}
