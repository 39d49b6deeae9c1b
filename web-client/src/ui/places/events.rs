//! Translates the DOM events of the Places dialog to [`PlaceEvent`]s.

use std::sync::Arc;

use wasm_bindgen::JsCast;
use web_sys::{Event, HtmlElement, KeyboardEvent};

use crate::platform::dom;
use crate::platform::events::{add_element_listener, add_listener, add_submit_listener};

pub enum PlaceEvent {
    OpenDialog,
    FilterEdited,
    /// Enter was pressed in the filter field.
    FilterSubmitted,
    ChooseRow {
        index: usize,
    },
    /// The download of the directory at `path` has ended. `file` is `None` if it failed.
    DirectoryFetched {
        path: Arc<str>,
        file: Option<Vec<u8>>,
    },
    TimerFired,
}

pub fn install_listeners(emit: fn(PlaceEvent)) {
    add_element_listener("open-places", "click", move || emit(PlaceEvent::OpenDialog));
    add_element_listener("places-filter", "input", move || emit(PlaceEvent::FilterEdited));
    add_submit_listener("places-form", move || emit(PlaceEvent::FilterSubmitted));
    let dialog = dom::get_element("places");
    add_listener(&dialog, "click", move |event: &Event| {
        if let Some(index) = dom::get_row_index(event) {
            emit(PlaceEvent::ChooseRow { index });
        }
    });
    add_listener(&dialog, "keydown", |event: &Event| {
        // Autofill dispatches a `keydown` that is not a `KeyboardEvent`.
        if let Some(event) = event.dyn_ref() {
            move_focus(event);
        }
    });
}

/// Moves the focus between the filter field and the rows, if `event` is for a vertical arrow key.
fn move_focus(event: &KeyboardEvent) {
    let row_index = dom::get_row_index(event);
    let target_index = match event.key().as_str() {
        _ if event.is_composing() => return,
        "ArrowDown" => Some(row_index.map_or(0, |index| index + 1)),
        "ArrowUp" => row_index.and_then(|index| index.checked_sub(1)),
        _ => return,
    };
    event.prevent_default();
    let selector =
        target_index.map_or("#places-filter".into(), |index| format!("#places [data-index='{index}']"));
    if let Ok(Some(target)) = dom::get_document().query_selector(&selector) {
        let _ = target.unchecked_ref::<HtmlElement>().focus();
    }
}
