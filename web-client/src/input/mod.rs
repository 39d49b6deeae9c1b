//! Translates keyboard, pointer and page lifecycle events to [`ControlEvent`]s.

mod event;
mod keyboard;
mod lifecycle;
mod pointer;

pub use self::event::{ControlEvent, HeldDirection};
pub use self::keyboard::PROMPT_KEY_LABELS;

/// Adds the listeners for the lifetime of the page.
pub fn install_listeners(emit: fn(ControlEvent)) {
    keyboard::install_listeners(emit);
    pointer::install_listeners(emit);
    lifecycle::install_listeners(emit);
}
