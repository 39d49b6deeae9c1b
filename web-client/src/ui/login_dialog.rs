//! The login dialog, and the dialog for an invitation code.

use throng_share::protocol::{Credential, LoginIntent, Looks, Password};
use wasm_bindgen::JsCast;
use web_sys::{Event, HtmlInputElement};

use super::avatar::set_avatar;
use super::dialog::{scroll_to_message, show_message};
use crate::identity::{SavedCharacter, pick_random_avatar};
use crate::platform::dom;
use crate::platform::events::{add_element_listener, add_listener, add_submit_listener};

pub enum LoginEvent {
    CredentialChosen(Credential),
    /// The code dialog has closed with this text in its field.
    CodeEntered(String),
    DialogClosed,
}

/// The element that is focused when the login dialog opens.
#[derive(Clone, Copy)]
pub enum LoginFocus {
    GuestName,
    Password,
    /// The dialog itself. The player may still be typing a chat message, which must not go into a field.
    Dialog,
}

impl LoginFocus {
    /// Returns the focus after the session of `credential` was rejected or closed.
    pub fn after_failure(credential: &Credential) -> LoginFocus {
        match credential {
            Credential::Guest { .. } => LoginFocus::GuestName,
            Credential::Password { .. } => LoginFocus::Password,
            Credential::Token { .. } => LoginFocus::Dialog,
        }
    }
}

pub struct LoginDialog {
    emit: fn(LoginEvent),
}

impl LoginDialog {
    /// Fills the avatar picker and installs the listeners. Call it once.
    pub fn new(emit: fn(LoginEvent)) -> LoginDialog {
        render_avatar_picker(pick_random_avatar());
        add_submit_listener("join-form", move || {
            let name = dom::get_input("join-name").value();
            emit(LoginEvent::CredentialChosen(Credential::Guest { name, looks: get_selected_avatar() }));
        });
        add_submit_listener("sign-in-form", move || {
            let name = dom::get_input("sign-in-name").value();
            let password = Password(dom::get_input("sign-in-password").value());
            emit(LoginEvent::CredentialChosen(Credential::Password { name, password }));
        });
        add_element_listener("code", "close", move || {
            emit(LoginEvent::CodeEntered(dom::get_input("code-text").value().trim().into()));
        });
        add_element_listener("join", "close", move || emit(LoginEvent::DialogClosed));
        LoginDialog { emit }
    }

    /// Opens the dialog with one button for each of `characters`. `error_text` may be empty.
    pub fn show_dialog(&self, characters: Vec<SavedCharacter>, error_text: &str, focus: LoginFocus) {
        dom::set_text("join-saved", "");
        dom::set_text("join-rejected", "");
        for character in characters {
            let list_id = if character.is_rejected { "join-rejected" } else { "join-saved" };
            let button = dom::append_template(list_id, "saved-template");
            set_avatar(&button, character.avatar);
            dom::find_descendant(&button, "bdi").set_text_content(Some(&character.display_name));
            let credential = character.to_credential(LoginIntent::TakeOver);
            let emit = self.emit;
            add_listener(&button, "click", move |_: &Event| {
                emit(LoginEvent::CredentialChosen(credential.clone()))
            });
        }
        let (focus_id, anchor_id) = match focus {
            LoginFocus::GuestName => ("join-name", "join-name-label"),
            LoginFocus::Password => ("sign-in-password", "sign-in-password-label"),
            LoginFocus::Dialog => ("join", "join-title"),
        };
        dom::open_dialog("join");
        dom::focus_element(focus_id);
        show_message("join-problem", error_text, anchor_id);
    }

    /// Opens the dialog with its previous content, unless it is open.
    pub fn reopen_dialog(&self) {
        if !dom::is_dialog_open("join") {
            dom::open_dialog("join");
            dom::focus_element("join");
        }
    }

    pub fn close_dialog(&self) {
        dom::get_dialog("join").close();
    }

    /// If `interrupts_play` is true, the dialog is focused instead of its field.
    pub fn show_code_dialog(&self, error_text: &str, interrupts_play: bool) {
        dom::set_text("code-problem", error_text);
        dom::open_dialog("code");
        dom::focus_element(if interrupts_play { "code" } else { "code-text" });
        scroll_to_message();
    }

    pub fn clear_password(&self) {
        dom::clear_inputs(&["sign-in-password"]);
    }

    pub fn clear_forms(&self) {
        dom::clear_inputs(&["join-name", "sign-in-name", "code-text"]);
        let _ = dom::get_element("sign-in").remove_attribute("open");
    }
}

fn render_avatar_picker(selected: Looks) {
    for avatar in (0..Looks::COUNT).map(Looks) {
        let label = dom::append_template("join-looks", "look-template");
        set_avatar(&label, avatar);
        let radio: HtmlInputElement = dom::find_descendant(&label, "input").unchecked_into();
        radio.set_value(&avatar.0.to_string());
        radio.set_checked(avatar == selected);
        dom::set_attribute(&radio, "aria-label", &format!("Look {}", avatar.0 + 1));
    }
}

fn get_selected_avatar() -> Looks {
    let radio: HtmlInputElement =
        dom::find_descendant(&dom::get_element("join-looks"), ":checked").unchecked_into();
    Looks(radio.value().parse().unwrap_or_default())
}
