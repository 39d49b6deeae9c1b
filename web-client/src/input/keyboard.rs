//! Movement keys and shortcuts. Movement keys are matched by physical position, so WASD works on every layout.

use std::cell::Cell;
use std::rc::Rc;

use wasm_bindgen::JsCast;
use web_sys::{Event, KeyboardEvent};

use super::event::{ControlEvent, HeldDirection};
use crate::platform::dom;
use crate::platform::events::add_listener;

/// `KeyboardEvent.code`, with the x and y of its direction.
const MOVEMENT_KEYS: [(&str, i8, i8); 8] = [
    ("KeyW", 0, -1),
    ("KeyA", -1, 0),
    ("KeyS", 0, 1),
    ("KeyD", 1, 0),
    ("ArrowUp", 0, -1),
    ("ArrowLeft", -1, 0),
    ("ArrowDown", 0, 1),
    ("ArrowRight", 1, 0),
];
/// The key of each zone prompt. The first also has the key 1, for layouts in which E is a movement key.
pub const PROMPT_KEY_LABELS: [&str; 9] = ["E", "2", "3", "4", "5", "6", "7", "8", "9"];
const ZOOM_STEP: f64 = 1.25;
/// While the focus is within a matching element, every key keeps its default action.
const TEXT_ENTRY_SELECTOR: &str = "input:not([type=checkbox],[type=radio],[type=range],[type=button]),textarea,select,dialog,[contenteditable]";
/// A matching element gets the arrow keys only if it was focused with Tab. After a click, they move the player.
const ARROW_KEY_SELECTOR: &str = "[type=radio],[type=range],[role=log],.scroller";

/// The fields are `Cell`s because `emit` can move the focus, which re-enters these listeners.
struct KeyboardTracker {
    /// Bit `i` is set while `MOVEMENT_KEYS[i]` is held.
    held_key_mask: Cell<u8>,
    /// Whether Tab was pressed more recently than a pointer.
    is_keyboard_focus: Cell<bool>,
    emit: fn(ControlEvent),
}

pub fn install_listeners(emit: fn(ControlEvent)) {
    let tracker =
        Rc::new(KeyboardTracker { held_key_mask: Cell::new(0), is_keyboard_focus: Cell::new(false), emit });
    let add_handler = |event_type, handler: fn(&KeyboardTracker, &Event)| {
        let tracker = tracker.clone();
        add_listener(&dom::get_window(), event_type, move |event: &Event| handler(&tracker, event));
    };
    add_handler("keydown", KeyboardTracker::handle_key_down);
    add_handler("keyup", KeyboardTracker::handle_key_up);
    add_handler("pointerdown", |tracker, _| tracker.is_keyboard_focus.set(false));
    add_handler("blur", |tracker, _| tracker.set_held_keys(0));
    add_handler("focusin", |tracker, event| {
        if is_target_within(event, TEXT_ENTRY_SELECTOR) {
            tracker.set_held_keys(0);
        }
    });
}

impl KeyboardTracker {
    fn handle_key_down(&self, event: &Event) {
        // Autofill dispatches key events that are not `KeyboardEvent`s.
        let Some(event) = event.dyn_ref::<KeyboardEvent>() else { return };
        let key = event.key();
        if key == "Tab" {
            self.is_keyboard_focus.set(true);
        }
        let is_for_focused_element = is_target_within(event, TEXT_ENTRY_SELECTOR)
            || self.is_keyboard_focus.get()
                && key.starts_with("Arrow")
                && is_target_within(event, ARROW_KEY_SELECTOR);
        if is_for_focused_element || event.ctrl_key() || event.meta_key() || event.alt_key() {
            return;
        }
        let emit = self.emit;
        match (get_movement_key_bit(event), key.as_str()) {
            (Some(key_bit), _) => self.set_held_keys(self.held_key_mask.get() | key_bit),
            (_, "Enter") if !is_target_within(event, "button, summary, a") => emit(ControlEvent::FocusChat),
            _ if event.code() == "Backquote" && !event.repeat() => emit(ControlEvent::ToggleDebugOverlay),
            (_, "+" | "=") => emit(ControlEvent::Zoom { factor: ZOOM_STEP }),
            (_, "-") => emit(ControlEvent::Zoom { factor: 1.0 / ZOOM_STEP }),
            (_, "Escape") => return emit(ControlEvent::ClosePanel),
            _ => {
                // The default action stays, because a game's page may use the same key.
                if let Some(index) = get_prompt_index(event).filter(|_| !event.repeat()) {
                    emit(ControlEvent::ActivatePrompt { index });
                }
                return;
            }
        }
        event.prevent_default();
    }

    fn handle_key_up(&self, event: &Event) {
        let Some(event) = event.dyn_ref::<KeyboardEvent>() else { return };
        match get_movement_key_bit(event) {
            Some(key_bit) => self.set_held_keys(self.held_key_mask.get() & !key_bit),
            // macOS sends no `keyup` for a key that is released while Command is held.
            None if event.key() == "Meta" => self.set_held_keys(0),
            None => {}
        }
    }

    /// Emits [`ControlEvent::Steer`] if `key_mask` changes the direction.
    fn set_held_keys(&self, key_mask: u8) {
        let previous_mask = self.held_key_mask.replace(key_mask);
        let direction = compute_direction(key_mask);
        if direction != compute_direction(previous_mask) {
            (self.emit)(ControlEvent::Steer(direction));
        }
    }
}

fn compute_direction(key_mask: u8) -> HeldDirection {
    let mut sum = HeldDirection::default();
    for (index, (_, x, y)) in MOVEMENT_KEYS.iter().enumerate() {
        if key_mask & (1 << index) != 0 {
            sum.x += x;
            sum.y += y;
        }
    }
    HeldDirection { x: sum.x.signum(), y: sum.y.signum() }
}

fn get_movement_key_bit(event: &KeyboardEvent) -> Option<u8> {
    let code = event.code();
    MOVEMENT_KEYS.iter().position(|(key_code, ..)| *key_code == code).map(|index| 1 << index)
}

/// Matches E by its label or by its position, which serves non-Latin layouts, and a digit by its position.
fn get_prompt_index(event: &KeyboardEvent) -> Option<usize> {
    let code = event.code();
    if code == "KeyE" || event.key().eq_ignore_ascii_case("e") {
        return Some(0);
    }
    code.strip_prefix("Digit").or(code.strip_prefix("Numpad"))?.parse::<usize>().ok()?.checked_sub(1)
}

fn is_target_within(event: &Event, selector: &str) -> bool {
    dom::find_ancestor(event, selector).is_some()
}
