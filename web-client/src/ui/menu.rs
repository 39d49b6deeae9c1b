//! The events of the Invite and Character buttons and their dialogs, and the content of the account dialog.

use throng_share::protocol::{Notice, Password};
use throng_share::replica::Replica;

use super::dialog::show_message;
use super::invite_dialog;
use crate::platform::dom;
use crate::platform::events::{add_element_listener, add_submit_listener};

const PASSWORD_INPUT_IDS: [&str; 2] = ["current-password", "password"];

pub enum MenuEvent {
    OpenInvitation,
    /// "Link to here" was checked or unchecked.
    ToggleInvitationPlace,
    OpenAccount,
    SetPassword {
        current: Password,
        password: Password,
    },
    LogOutEverywhere,
    SwitchCharacter,
}

pub fn install_listeners(emit: fn(MenuEvent)) {
    add_element_listener("open-invite", "click", move || emit(MenuEvent::OpenInvitation));
    add_element_listener("invite-here", "change", move || emit(MenuEvent::ToggleInvitationPlace));
    add_element_listener("open-account", "click", move || emit(MenuEvent::OpenAccount));
    add_element_listener("log-out", "click", move || emit(MenuEvent::LogOutEverywhere));
    add_element_listener("switch", "click", move || emit(MenuEvent::SwitchCharacter));
    add_element_listener("account", "close", || dom::clear_inputs(&PASSWORD_INPUT_IDS));
    add_submit_listener("password-form", move || {
        let [current, password] = PASSWORD_INPUT_IDS.map(|id| Password(dom::get_input(id).value()));
        emit(MenuEvent::SetPassword { current, password });
    });
}

pub fn show_account_dialog(replica: Option<&Replica>) {
    let name = replica.and_then(Replica::local_player).map_or("", |player| &player.entity().name);
    dom::set_text("account-name", name);
    // Password managers read this hidden field.
    dom::get_input("account-username").set_value(name);
    show_account_result(replica, None);
    dom::open_dialog("account");
}

pub fn show_password_pending() {
    dom::clear_inputs(&PASSWORD_INPUT_IDS);
    show_message("account-outcome", "Saving…", "password-label");
}

/// Shows `notice` in the account dialog, or clears the message if it is `None`.
pub fn show_account_result(replica: Option<&Replica>, notice: Option<Notice>) {
    dom::get_element("current").set_hidden(!replica.is_some_and(Replica::has_password));
    let mut anchor_id = "password-label";
    if notice == Some(Notice::WrongPassword) {
        dom::focus_element("current-password");
        anchor_id = "current";
    }
    show_message("account-outcome", &notice.map_or_default(|notice| notice.to_string()), anchor_id);
}

/// Closes both dialogs and removes the character's data from them.
pub fn close_dialogs() {
    invite_dialog::close_dialog();
    dom::get_dialog("account").close();
    dom::clear_inputs(&["current-password", "password", "account-username"]);
    dom::set_text("account-name", "");
    dom::set_text("account-outcome", "");
}
