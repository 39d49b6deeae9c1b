//! Behaviour common to all dialogs: keeping messages visible, and ignoring keystrokes that were meant for the game.

use std::cell::Cell;

use wasm_bindgen::JsCast;
use web_sys::{Event, HtmlDialogElement, KeyboardEvent};

use crate::platform::dom;
use crate::platform::events::add_listener;

/// After this long without a keystroke, Tab moves the focus within the dialog.
const TYPING_IDLE_MS: f64 = 1000.0;

pub fn install_dialog_listeners() {
    let window = dom::get_window();
    let last_keystroke_ms = Cell::new(f64::MIN);
    add_listener(&window, "keydown", move |event: &Event| {
        if let Some(event) = event.dyn_ref() {
            filter_keystroke(event, &last_keystroke_ms);
        }
    });
    // A phone resizes the window when it is rotated and when its on-screen keyboard opens.
    add_listener(&window, "resize", |_: &Event| scroll_to_message());
}

/// A dialog that interrupts play is itself focused. This cancels the keys that would close it, scroll it or focus
/// one of its controls while the player is still typing.
fn filter_keystroke(event: &KeyboardEvent, last_keystroke_ms: &Cell<f64>) {
    let should_cancel = match event.key().as_str() {
        "Shift" => false,
        "Tab" => event.time_stamp() < last_keystroke_ms.get() + TYPING_IDLE_MS,
        key => {
            last_keystroke_ms.set(event.time_stamp());
            matches!(key, " " | "Escape")
        }
    };
    if should_cancel && event.target().is_some_and(|target| target.is_instance_of::<HtmlDialogElement>()) {
        event.prevent_default();
    }
}

/// Shows `text` in the element `message_id`, and moves that directly after the element `anchor_id`. A message next to
/// its field stays visible when the browser scrolls the field above an on-screen keyboard.
pub fn show_message(message_id: &str, text: &str, anchor_id: &str) {
    let _ = dom::get_element(anchor_id).after_with_node_1(&dom::get_element(message_id));
    dom::set_text(message_id, text);
    scroll_to_message();
}

/// Scrolls the focused field and then the message of the open dialog into view.
pub fn scroll_to_message() {
    for selector in ["dialog[open] input:focus", "dialog[open] .message:not(:empty)"] {
        if let Ok(Some(element)) = dom::get_document().query_selector(selector) {
            dom::scroll_into_view(&element);
        }
    }
}
