//! Opens and closes the overlay, and applies its events. While it is closed, it does no work per frame or message.

use throng_share::replica::{LocalMs, ReplicaEvent};
use web_sys::Url;

use super::context::DebugContext;
use super::controls::{self, DebugEvent};
use super::debugger::Debugger;
use super::follow_target::FollowTarget;
use super::panes::apply_pane_layout;
use super::url_parameters::{UrlParameterError, parse_link_conditions};
use crate::net::{ClientSession, Interceptor, LinkConditions};
use crate::platform::js::create_blob;
use crate::platform::{PageUrl, dom};

pub struct DebugOverlay {
    /// `None` while the overlay is closed.
    debugger: Option<Debugger>,
    /// These also apply while the overlay is closed, and to later sessions.
    link_conditions: LinkConditions,
    is_pane_container: bool,
    socket_url: String,
    emit: fn(DebugEvent),
}

impl DebugOverlay {
    /// Applies the URL parameters and installs the listeners. Call it once. The overlay starts closed.
    /// `access_fragment` is the URL fragment for the panes of the side-by-side view.
    pub fn new(
        page_url: &PageUrl,
        access_fragment: &str,
        emit: fn(DebugEvent),
    ) -> Result<DebugOverlay, UrlParameterError> {
        let is_pane_container = apply_pane_layout(page_url, access_fragment)?;
        let link_conditions =
            if is_pane_container { LinkConditions::default() } else { parse_link_conditions(page_url)? };
        controls::install_listeners(emit);
        let socket_url = page_url.socket_url().into();
        Ok(DebugOverlay { debugger: None, link_conditions, is_pane_container, socket_url, emit })
    }

    pub fn is_open(&self) -> bool {
        self.debugger.is_some()
    }

    /// Whether the page is the container of the side-by-side view, which has no session.
    pub fn is_pane_container(&self) -> bool {
        self.is_pane_container
    }

    pub fn link_conditions(&self) -> LinkConditions {
        self.link_conditions
    }

    /// Returns `None` while the overlay is closed.
    pub fn get_interceptor(&mut self) -> Option<&mut impl Interceptor> {
        self.debugger.as_mut().map(|debugger| &mut debugger.inspector)
    }

    pub fn handle_event(&mut self, event: DebugEvent, context: DebugContext) {
        match (event, &mut self.debugger) {
            (DebugEvent::ToggleOverlay, _) => self.toggle_overlay(context.session),
            (DebugEvent::LinkConditionsEdited, _) => {
                self.set_link_conditions(controls::read_link_conditions(), context.session);
            }
            (DebugEvent::ForceDisconnect, _) => {
                if let Some(session) = context.session {
                    session.force_disconnect();
                }
            }
            (DebugEvent::SaveRecording, _) => {
                if let Some(session) = context.session.filter(|session| !session.is_closed()) {
                    save_recording(session);
                }
            }
            (_, None) => {}
            (DebugEvent::DismissDesyncReports, Some(debugger)) => debugger.desync_reports.dismiss_reports(),
            (DebugEvent::ControlEdited, Some(debugger)) => debugger.apply_controls(&context),
            (DebugEvent::FollowQueryEdited, Some(debugger)) => {
                debugger.follow_in_all_tabs(
                    &controls::read_follow_query(),
                    FollowTarget::default(),
                    &context,
                );
            }
            (DebugEvent::FollowName(name), Some(debugger)) => {
                debugger.follow_in_all_tabs(&name, FollowTarget::default(), &context);
            }
            (DebugEvent::FollowNearestEntity(position), Some(debugger)) => {
                debugger.follow_nearest_entity(position, &context);
            }
            (DebugEvent::PeerMessageReceived(message), Some(debugger)) => {
                debugger.handle_peer_message(message, context);
            }
        }
    }

    pub fn handle_replica_event(&mut self, event: &ReplicaEvent) {
        if let Some(debugger) = &mut self.debugger {
            debugger.handle_replica_event(event);
        }
    }

    /// Call after the renderer has drawn the frame.
    pub fn draw_frame(&mut self, context: DebugContext, now: LocalMs) {
        if let Some(debugger) = &mut self.debugger {
            debugger.draw_frame(context, now);
        }
    }

    /// Removes all names and messages from the overlay's state and from its elements.
    pub fn clear_session_data(&mut self) {
        controls::reset_text_inputs();
        self.reset_debugger(self.is_open());
    }

    fn toggle_overlay(&mut self, session: Option<&mut ClientSession>) {
        // The container page has no content besides the overlay.
        if self.is_open() && self.is_pane_container {
            return;
        }
        self.reset_debugger(!self.is_open());
        let _ = dom::get_element("debug-style").remove_attribute("disabled");
        dom::set_body_class("debugging", self.is_open());
        // With the overlay closed, a stall would be indistinguishable from a server failure.
        self.set_link_conditions(LinkConditions { is_stalled: false, ..self.link_conditions }, session);
    }

    fn reset_debugger(&mut self, is_open: bool) {
        self.debugger = is_open.then(|| Debugger::new(&self.socket_url, self.emit));
        for id in ["debug-lines", "debug-desyncs", "debug-rows", "debug-hash", "debug-recorded"] {
            dom::set_text(id, "");
        }
        controls::set_follow_placeholder("");
        controls::set_recording_url("");
    }

    fn set_link_conditions(&mut self, conditions: LinkConditions, session: Option<&mut ClientSession>) {
        self.link_conditions = conditions;
        if let Some(session) = session {
            session.conditions = conditions;
        }
        controls::render_link_conditions(conditions);
    }
}

/// Downloads the recording, and displays the state hash that `throng replay` must reproduce.
fn save_recording(session: &mut ClientSession) {
    let (file, state_hash) = session.recorder.encode_file(&session.replica);
    controls::set_recording_url(&Url::create_object_url_with_blob(&create_blob(&file)).unwrap_or_default());
    dom::get_element("debug-file").click();
    dom::set_text("debug-hash", &format!("{state_hash:016x}"));
}
