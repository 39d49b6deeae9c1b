//! Page lifecycle, navigation and connectivity events.

use web_sys::{Event, PageTransitionEvent};

use super::event::ControlEvent;
use crate::platform::dom;
use crate::platform::events::add_listener;

pub fn install_listeners(emit: fn(ControlEvent)) {
    let window = dom::get_window();
    add_listener(&window, "pagehide", move |_: &Event| emit(ControlEvent::PageHidden));
    add_listener(&window, "pageshow", move |event: &PageTransitionEvent| {
        if event.persisted() {
            emit(ControlEvent::PageRestored);
        }
    });
    add_listener(&window, "hashchange", move |_: &Event| emit(ControlEvent::FragmentChanged));
    add_listener(&window, "online", move |_: &Event| emit(ControlEvent::NetworkOnline));
}
