//! The side-by-side view (`?tabs=3`). The container page has no session, and each pane is a client in an iframe.

use wasm_bindgen::UnwrapThrowExt;
use web_sys::Url;

use super::url_parameters::{MAX_PANE_COUNT, UrlParameterError, parse_delay_ms, parse_pane_count};
use crate::platform::{PANE_NAME_PREFIX, PageUrl, dom, get_pane_name};

const PLAYER_NAMES: [&str; MAX_PANE_COUNT] = ["Amber", "Blue", "Coral", "Jade"];
/// In the container's URL, each is a comma-separated list with one value per pane.
const DELAY_PARAMETERS: [&str; 2] = ["latency", "jitter"];

/// Applies the layout of a pane or of the container, if the page is either. Returns whether it is the container.
/// The pane URLs get `access_fragment` as their fragment.
pub fn apply_pane_layout(page_url: &PageUrl, access_fragment: &str) -> Result<bool, UrlParameterError> {
    if get_pane_name().is_some() {
        dom::set_body_class("pane", true);
        for id in ["debug-tabs", "debug-log"] {
            dom::get_element(id).remove_attribute("open").unwrap_throw();
        }
        set_default_follow_query();
        return Ok(false);
    }
    let Some(value) = page_url.get_parameter("tabs") else { return Ok(false) };
    let pane_count = parse_pane_count(&value)?;
    for name in DELAY_PARAMETERS {
        for value in page_url.get_parameter(name).iter().flat_map(|list| list.split(',')) {
            parse_delay_ms(name, value)?;
        }
    }
    dom::set_body_class("panes", true);
    set_default_follow_query();
    for index in 0..pane_count {
        append_pane(page_url, access_fragment, index);
    }
    Ok(true)
}

fn set_default_follow_query() {
    dom::set_attribute(&dom::get_element("debug-follow"), "value", PLAYER_NAMES[0]);
}

fn append_pane(page_url: &PageUrl, access_fragment: &str, index: usize) {
    let player_name = PLAYER_NAMES[index];
    let pane_url = Url::new(&page_url.format_invitation_link(access_fragment)).unwrap_throw();
    let query = pane_url.search_params();
    query.delete("tabs");
    query.set("debug", "");
    query.set("name", player_name);
    // If a list has too few values, its last value applies to the remaining panes.
    for name in DELAY_PARAMETERS {
        let list = page_url.get_parameter(name).unwrap_or_else(|| "0".into());
        query.set(name, list.split(',').take(index + 1).last().unwrap_or_default());
    }
    // An iframe reads its `name` on insertion, so the attributes are set on the template before it is copied.
    let iframe = dom::get_template_root("pane-template");
    dom::set_attribute(&iframe, "name", &format!("{PANE_NAME_PREFIX}{player_name}"));
    dom::set_attribute(&iframe, "title", player_name);
    dom::set_attribute(&iframe, "src", &pane_url.href());
    dom::append_template("debug-panes", "pane-template");
}
