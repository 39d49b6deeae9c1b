//! The Invite dialog: the link to the world, optionally with the place that the player is at.

use wasm_bindgen::JsCast;
use web_sys::HtmlDocument;

use super::dialog::scroll_to_message;
use crate::platform::dom;

/// Opens the dialog without a place.
pub fn open_dialog() {
    clear_content();
    dom::open_dialog("invite");
}

pub fn close_dialog() {
    dom::get_dialog("invite").close();
    clear_content();
}

/// Also copies `link` to the clipboard, which succeeds only within a user gesture.
pub fn show_link(link: &str) {
    let link_input = dom::get_input("invite-link");
    link_input.set_value(link);
    link_input.select();
    // `navigator.clipboard` requires a secure context, and a server on a LAN usually has plain HTTP.
    let is_copied = dom::get_document().unchecked_into::<HtmlDocument>().exec_command("copy") == Ok(true);
    dom::set_text("invite-outcome", if is_copied { "Copied to your clipboard." } else { "" });
    scroll_to_message();
}

/// Shows the "Link to here" checkbox for the place `query`, unless the link already has a place.
pub fn offer_place(label: &str, query: &str) {
    if read_chosen_place().is_none() {
        dom::get_input("invite-here").set_value(query);
        dom::set_text("invite-place", label);
    }
}

/// Returns the `query` of [`offer_place`] if the checkbox is checked.
pub fn read_chosen_place() -> Option<String> {
    let checkbox = dom::get_input("invite-here");
    checkbox.checked().then(|| checkbox.value())
}

fn clear_content() {
    dom::get_input("invite-here").set_checked(false);
    dom::clear_inputs(&["invite-link", "invite-here"]);
    dom::set_text("invite-place", "");
}
