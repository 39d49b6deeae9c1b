//! The input controls of the dock: their events, and access to their values.

use throng_share::Point;
use throng_share::recording::Recorder;
use web_sys::{Event, Url};

use super::peer_channel::PeerMessage;
use crate::net::LinkConditions;
use crate::platform::dom;
use crate::platform::events::{add_element_listener, add_listener};

/// An event for an edited field carries no value. It can be applied after the field has been cleared, and the old
/// text must not reappear.
pub enum DebugEvent {
    ToggleOverlay,
    ForceDisconnect,
    SaveRecording,
    DismissDesyncReports,
    LinkConditionsEdited,
    FollowQueryEdited,
    /// Any control of the dock has been edited.
    ControlEdited,
    FollowName(String),
    FollowNearestEntity(Point),
    PeerMessageReceived(PeerMessage),
}

pub fn install_listeners(emit: fn(DebugEvent)) {
    let bind_event = |id, event_type, create_event: fn() -> DebugEvent| {
        add_element_listener(id, event_type, move || emit(create_event()));
    };
    bind_event("debug-close", "click", || DebugEvent::ToggleOverlay);
    bind_event("debug-cut", "click", || DebugEvent::ForceDisconnect);
    bind_event("debug-save", "click", || DebugEvent::SaveRecording);
    bind_event("debug-dismiss", "click", || DebugEvent::DismissDesyncReports);
    bind_event("debug-network", "input", || DebugEvent::LinkConditionsEdited);
    bind_event("debug-follow", "input", || DebugEvent::FollowQueryEdited);
    bind_event("debug", "input", || DebugEvent::ControlEdited);
    add_listener(&dom::get_element("debug-rows"), "mousedown", move |event: &Event| {
        if let Some(name) = dom::find_ancestor(event, "tr + tr th").and_then(|cell| cell.text_content()) {
            // Keeps the keyboard focus in its pane.
            event.prevent_default();
            emit(DebugEvent::FollowName(name));
        }
    });
}

/// Returns the text of the Follow field: a name, an `#id`, or empty for the local player.
pub fn read_follow_query() -> String {
    dom::get_input("debug-follow").value().trim().into()
}

pub fn set_follow_query(query: &str) {
    // Assigning unconditionally would remove a trailing space that has just been typed.
    if read_follow_query() != query {
        dom::get_input("debug-follow").set_value(query);
    }
}

pub fn set_follow_placeholder(text: &str) {
    dom::set_attribute(&dom::get_element("debug-follow"), "placeholder", text);
}

/// Resets the Follow field and the log filter to their default values.
pub fn reset_text_inputs() {
    for id in ["debug-follow", "debug-filter"] {
        let input = dom::get_input(id);
        input.set_value(&input.get_attribute("value").unwrap_or_default());
    }
}

pub fn read_link_conditions() -> LinkConditions {
    let read_slider = |id| dom::get_input(id).value().parse().unwrap_or_default();
    LinkConditions {
        latency_ms: read_slider("debug-latency"),
        jitter_ms: read_slider("debug-jitter"),
        is_stalled: dom::get_input("debug-stall").checked(),
    }
}

pub fn render_link_conditions(conditions: LinkConditions) {
    for (id, delay_ms) in [("debug-latency", conditions.latency_ms), ("debug-jitter", conditions.jitter_ms)] {
        let slider = dom::get_input(id);
        let value = delay_ms.to_string();
        // A URL parameter can exceed the slider's default range.
        if slider.get_attribute("max").and_then(|max| max.parse().ok()) < Some(delay_ms) {
            dom::set_attribute(&slider, "max", &value);
        }
        slider.set_value(&value);
        dom::set_text(&format!("{id}-ms"), &value);
    }
    dom::get_input("debug-stall").set_checked(conditions.is_stalled);
}

pub fn render_recording_size(recorder: &Recorder) {
    dom::set_text("debug-recorded", &(recorder.byte_count() >> 10).to_string());
    dom::get_element("debug-full").set_hidden(!recorder.is_full());
}

/// Sets the download link to `url`, and revokes the object URL of the previous recording.
pub fn set_recording_url(url: &str) {
    let link = dom::get_element("debug-file");
    let _ = Url::revoke_object_url(&link.get_attribute("href").unwrap_or_default());
    dom::set_attribute(&link, "href", url);
}
