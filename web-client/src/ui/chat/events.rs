//! Translates the DOM events of the chat form and its lists to [`ChatEvent`]s.

use throng_share::protocol::PlayerName;
use wasm_bindgen::JsCast;
use web_sys::{Event, InputEvent, KeyboardEvent};

use crate::platform::dom;
use crate::platform::events::{add_element_listener, add_listener, add_submit_listener};

/// Safari ends an IME composition before it dispatches the Enter that ended it, and marks that only by this `keyCode`.
const IME_KEY_CODE: u32 = 229;

pub enum ChatEvent {
    Submit,
    /// The text of the field is about to change.
    BeforeEdit {
        is_insertion: bool,
    },
    /// The field has been edited or focused.
    UpdateCompletion,
    MoveActiveOption {
        is_forward: bool,
    },
    /// Chooses the first option if none is active.
    ChooseActiveOption,
    ChooseOption {
        index: usize,
    },
    CloseCompletion,
    BlurInput,
    EditFailedDraft {
        index: usize,
    },
    DiscardFailedDraft {
        index: usize,
    },
    /// `None` switches from whispering to public chat.
    SetRecipient(Option<PlayerName>),
    ToggleMute(PlayerName),
    ScrollToNewest,
}

pub fn install_chat_listeners(emit: fn(ChatEvent)) {
    add_submit_listener("chat-form", move || emit(ChatEvent::Submit));
    add_element_listener("chat-to", "click", move || emit(ChatEvent::SetRecipient(None)));
    add_element_listener("chat-newest", "click", move || emit(ChatEvent::ScrollToNewest));

    let field = dom::get_element("chat-text");
    add_listener(&field, "keydown", move |event: &Event| {
        // Autofill dispatches a `keydown` that is not a `KeyboardEvent`.
        if let Some(event) = event.dyn_ref() {
            handle_key_down(event, emit);
        }
    });
    add_listener(&field, "beforeinput", move |event: &InputEvent| {
        emit(ChatEvent::BeforeEdit { is_insertion: event.input_type().starts_with("insert") });
    });
    for event_type in ["input", "focus"] {
        add_element_listener("chat-text", event_type, move || emit(ChatEvent::UpdateCompletion));
    }

    let options = dom::get_element("chat-options");
    // Keeps the focus in the field, so that an on-screen keyboard stays open.
    add_listener(&options, "mousedown", |event: &Event| event.prevent_default());
    add_listener(&options, "click", move |event: &Event| {
        if let Some(index) = dom::get_row_index(event) {
            emit(ChatEvent::ChooseOption { index });
        }
    });
    add_listener(&dom::get_element("chat-unsent"), "click", move |event: &Event| {
        let Some(index) = dom::get_row_index(event) else { return };
        let is_discard = dom::find_ancestor(event, "[value=discard]").is_some();
        emit(if is_discard {
            ChatEvent::DiscardFailedDraft { index }
        } else {
            ChatEvent::EditFailedDraft { index }
        });
    });
}

/// `prevent_default` depends on the state of the completion list, which the ARIA attributes of the field reflect.
fn handle_key_down(event: &KeyboardEvent, emit: fn(ChatEvent)) {
    let field = dom::get_element("chat-text");
    let is_list_open = field.has_attribute("aria-expanded");
    let has_active_option = field.has_attribute("aria-activedescendant");
    let is_composing = event.is_composing() || event.key_code() == IME_KEY_CODE;
    match event.key().as_str() {
        // The Enter that ends a composition must not submit the form.
        "Enter" if is_composing => {}
        _ if is_composing => return,
        key @ ("ArrowDown" | "ArrowUp") if is_list_open => {
            emit(ChatEvent::MoveActiveOption { is_forward: key == "ArrowDown" });
        }
        "Enter" if has_active_option => emit(ChatEvent::ChooseActiveOption),
        "Tab" if is_list_open && !event.shift_key() => emit(ChatEvent::ChooseActiveOption),
        "Escape" if is_list_open => emit(ChatEvent::CloseCompletion),
        "Escape" => emit(ChatEvent::BlurInput),
        _ => return,
    }
    event.prevent_default();
}
