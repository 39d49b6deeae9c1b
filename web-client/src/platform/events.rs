//! DOM event listeners. They are not passive, so a handler can call `prevent_default`.

use gloo_events::{EventListener, EventListenerOptions};
use wasm_bindgen::JsCast;
use web_sys::{Event, EventTarget};

use super::dom::get_element;

/// Calls `handler` for each `event_type` event on `target` until the returned listener is dropped.
/// The cast to `E` is unchecked.
pub fn add_scoped_listener<E: JsCast>(
    target: &EventTarget,
    event_type: &'static str,
    handler: impl Fn(&E) + 'static,
) -> EventListener {
    attach_handler(target, event_type, Box::new(move |event| handler(event.unchecked_ref())))
}

/// Not generic, so the WebAssembly file contains one copy of it and not one per handler.
fn attach_handler(
    target: &EventTarget,
    event_type: &'static str,
    handler: Box<dyn Fn(&Event)>,
) -> EventListener {
    let options = EventListenerOptions::enable_prevent_default();
    EventListener::new_with_options(target, event_type, options, handler)
}

/// Like [`add_scoped_listener`], for the lifetime of the page.
pub fn add_listener<E: JsCast>(
    target: &EventTarget,
    event_type: &'static str,
    handler: impl Fn(&E) + 'static,
) {
    add_scoped_listener(target, event_type, handler).forget();
}

/// Calls `handler` for each `event_type` event on the element `id`, for the lifetime of the page.
pub fn add_element_listener(id: &str, event_type: &'static str, handler: impl Fn() + 'static) {
    add_listener(&get_element(id), event_type, move |_: &Event| handler());
}

/// Calls `handler` when the form `id` is submitted, and cancels the navigation.
pub fn add_submit_listener(id: &str, handler: impl Fn() + 'static) {
    add_listener(&get_element(id), "submit", move |event: &Event| {
        event.prevent_default();
        handler();
    });
}
