//! Clicks, taps, wheel zoom and pinch zoom on the world and the minimap.

use std::cell::RefCell;
use std::rc::Rc;

use web_sys::{PointerEvent, WheelEvent};

use super::event::ControlEvent;
use crate::platform::dom;
use crate::platform::events::add_listener;

const WHEEL_PX_PER_DOUBLING: f64 = 500.0;
/// A touchpad pinch arrives as `wheel` events with `ctrlKey` set and much smaller deltas.
const PINCH_PX_PER_DOUBLING: f64 = 70.0;

struct TouchPoint {
    pointer_id: i32,
    page_position: [f64; 2],
}

/// Distinguishes a tap from a pinch.
#[derive(Default)]
struct GestureRecognizer {
    touches: Vec<TouchPoint>,
    is_pinch: bool,
}

pub fn install_listeners(emit: fn(ControlEvent)) {
    let world = dom::get_element("world");
    let recognizer = Rc::new(RefCell::new(GestureRecognizer::default()));
    let add_handler =
        |event_type, handler: fn(&mut GestureRecognizer, &PointerEvent) -> Option<ControlEvent>| {
            let recognizer = recognizer.clone();
            add_listener(&world, event_type, move |event: &PointerEvent| {
                let control_event = handler(&mut recognizer.borrow_mut(), event);
                if let Some(control_event) = control_event {
                    emit(control_event);
                }
            });
        };
    add_handler("pointerdown", GestureRecognizer::handle_pointer_down);
    add_handler("pointermove", GestureRecognizer::handle_pointer_move);
    add_handler("pointerup", GestureRecognizer::handle_pointer_up);
    add_handler("pointercancel", |recognizer, event| {
        recognizer.remove_touch(event);
        None
    });
    add_listener(&world, "wheel", move |event: &WheelEvent| {
        event.prevent_default();
        let px_per_doubling = if event.ctrl_key() { PINCH_PX_PER_DOUBLING } else { WHEEL_PX_PER_DOUBLING };
        // Firefox reports `deltaY` in pixels, like other browsers, if `deltaMode` has not been read first.
        let doubling_count = -event.delta_y() / px_per_doubling;
        // The panic message of `clamp` would add float formatting to the download.
        emit(ControlEvent::Zoom { factor: doubling_count.abs().min(0.5).copysign(doubling_count).exp2() });
    });
    add_listener(&dom::get_element("minimap"), "pointerdown", move |event: &PointerEvent| {
        emit(ControlEvent::MinimapPressed { page_position: get_page_position(event) });
    });
}

impl GestureRecognizer {
    fn handle_pointer_down(&mut self, event: &PointerEvent) -> Option<ControlEvent> {
        let page_position = get_page_position(event);
        if event.pointer_type() == "touch" {
            // A touch may start a pinch, so it becomes a tap only on `pointerup`.
            self.touches.push(TouchPoint { pointer_id: event.pointer_id(), page_position });
            self.is_pinch = self.touches.len() > 1;
            return None;
        }
        Some(ControlEvent::WorldPressed {
            page_position,
            is_primary_button: event.button() == 0,
            is_shift_held: event.shift_key(),
        })
    }

    fn handle_pointer_move(&mut self, event: &PointerEvent) -> Option<ControlEvent> {
        let previous_distance = self.get_pinch_distance();
        if let Some(touch) = self.touches.iter_mut().find(|touch| touch.pointer_id == event.pointer_id()) {
            touch.page_position = get_page_position(event);
        }
        Some(ControlEvent::Zoom { factor: self.get_pinch_distance()? / previous_distance? })
    }

    fn handle_pointer_up(&mut self, event: &PointerEvent) -> Option<ControlEvent> {
        let is_tap = self.remove_touch(event) && !self.is_pinch;
        is_tap.then(|| ControlEvent::WorldPressed {
            page_position: get_page_position(event),
            is_primary_button: true,
            is_shift_held: false,
        })
    }

    /// Returns whether the pointer of `event` was an active touch.
    fn remove_touch(&mut self, event: &PointerEvent) -> bool {
        self.touches.extract_if(.., |touch| touch.pointer_id == event.pointer_id()).count() > 0
    }

    /// Returns the distance between the first two touches in CSS pixels, at least 1.
    fn get_pinch_distance(&self) -> Option<f64> {
        let [[x1, y1], [x2, y2]] = self.touches.first_chunk()?.each_ref().map(|touch| touch.page_position);
        Some(((x1 - x2).powi(2) + (y1 - y2).powi(2)).sqrt().max(1.0))
    }
}

fn get_page_position(event: &PointerEvent) -> [f64; 2] {
    [event.client_x().into(), event.client_y().into()]
}
