//! Translates the DOM events of the zone cards and the website panel to [`ZoneEvent`]s.

use web_sys::Event;

use crate::platform::dom;
use crate::platform::events::{add_element_listener, add_listener};

pub enum ZoneEvent {
    /// The button of the card at `index` was pressed.
    ActivateCard {
        index: usize,
    },
    CloseWebsite,
    /// An audio element has started, paused or failed.
    AudioStateChanged,
}

pub fn install_listeners(emit: fn(ZoneEvent)) {
    add_element_listener("website-close", "click", move || emit(ZoneEvent::CloseWebsite));
    let cards = dom::get_element("zone-cards");
    add_listener(&cards, "click", move |event: &Event| {
        if let Some(index) = dom::find_ancestor(event, "button").and(dom::get_row_index(event)) {
            emit(ZoneEvent::ActivateCard { index });
        }
    });
    // A clicked button does not take the focus, because Enter would then press it again instead of starting a chat.
    add_listener(&cards, "mousedown", |event: &Event| {
        if dom::find_ancestor(event, "button").is_some() {
            event.prevent_default();
        }
    });
}
