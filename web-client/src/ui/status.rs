//! The connection status, the page title, the loading screen and the fatal error screen.

use throng_share::replica::ConnectionStatus;

use crate::platform::dom;

/// `status` is `None` if there is no session. `player_name` is `None` until a map has been joined.
pub fn render_status(status: Option<&ConnectionStatus>, player_name: Option<&str>) {
    let text = match status {
        None => String::new(),
        Some(ConnectionStatus::Connecting) => "Connecting…".into(),
        Some(ConnectionStatus::Online) => "Online".into(),
        Some(ConnectionStatus::Reconnecting(close)) => format!("Reconnecting… {close}."),
        Some(ConnectionStatus::Closed(_)) => "Disconnected".into(),
    };
    let badge = dom::get_element("status");
    badge.set_text_content(Some(&text));
    dom::set_attribute(&badge, "data-status", status.map_or("", ConnectionStatus::name));
    dom::get_document().set_title(&player_name.map_or("Throng".into(), |name| format!("{name} · Throng")));
    dom::set_body_class("joined", player_name.is_some());
}

pub fn remove_loading_screen() {
    dom::get_element("loading").remove();
}

/// Covers the page with `error_text`, and logs it to the console.
pub fn show_fatal_error(error_text: &str) {
    web_sys::console::error_1(&error_text.into());
    dom::set_text("fatal-text", error_text);
    dom::get_element("fatal").set_hidden(false);
}
