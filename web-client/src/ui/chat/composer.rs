//! The chat input field, its recipient, and the list of messages that failed to send.

use throng_share::protocol::PlayerName;
use throng_share::replica::Input;

use crate::platform::dom;

/// Much larger than the number of messages that can be typed before one is acknowledged or times out.
const SENT_HISTORY_CAPACITY: usize = 100;

#[derive(Clone)]
pub struct ChatDraft {
    /// `None` for public chat.
    pub recipient: Option<PlayerName>,
    pub text: String,
}

impl ChatDraft {
    fn to_input(&self) -> Input {
        match &self.recipient {
            Some(player) => Input::WhisperTo { character: player.character, text: self.text.clone() },
            None => Input::Say(self.text.clone()),
        }
    }
}

#[derive(Default)]
pub struct ChatComposer {
    pub recipient: Option<PlayerName>,
    /// The most recent typed messages. A failed message that is not here came from a script, and is not restored.
    sent_history: Vec<ChatDraft>,
    /// Listed above the field, oldest first.
    failed_drafts: Vec<ChatDraft>,
    /// The draft that was restored to the field automatically, until the first edit.
    restored_draft: Option<ChatDraft>,
}

impl ChatComposer {
    /// Also clears the field, the recipient and the list in the page.
    pub fn new() -> ChatComposer {
        let mut composer = ChatComposer::default();
        composer.load_draft(ChatDraft { recipient: None, text: String::new() });
        composer.render_failed_drafts();
        composer
    }

    pub fn set_recipient(&mut self, recipient: Option<PlayerName>) {
        dom::set_text("chat-to-name", recipient.as_ref().map_or("", |player| &player.name));
        dom::get_element("chat-to").set_hidden(recipient.is_none());
        self.recipient = recipient;
    }

    pub fn get_text(&self) -> String {
        dom::get_input("chat-text").value()
    }

    pub fn set_text(&mut self, text: &str) {
        dom::get_input("chat-text").set_value(text);
        self.restored_draft = None;
    }

    pub fn load_draft(&mut self, draft: ChatDraft) {
        self.set_text(&draft.text);
        self.set_recipient(draft.recipient);
    }

    /// Returns the input that sends `draft`.
    pub fn record_sent(&mut self, draft: ChatDraft) -> Input {
        if self.sent_history.len() == SENT_HISTORY_CAPACITY {
            self.sent_history.remove(0);
        }
        let input = draft.to_input();
        self.sent_history.push(draft);
        input
    }

    /// Restores the draft from which the failed `input` was created.
    pub fn handle_failure(&mut self, input: &Input) {
        let Some(index) = self.sent_history.iter().rposition(|draft| draft.to_input() == *input) else {
            return;
        };
        let draft = self.sent_history.remove(index);
        if self.restore_draft(draft.clone()) {
            // Without the selection, a `/w` command typed next would be appended to the text and sent publicly.
            let _ = dom::get_input("chat-text").set_selection_range(0, u32::MAX >> 1);
            self.restored_draft = Some(draft);
        }
    }

    /// Loads `draft` into the field and returns true. If that would overwrite text or change the recipient, adds
    /// `draft` to the failed drafts instead.
    pub fn restore_draft(&mut self, draft: ChatDraft) -> bool {
        let get_character = |player: &Option<PlayerName>| player.as_ref().map(|player| player.character);
        let is_field_available = self.get_text().is_empty()
            && (self.recipient.is_none()
                || get_character(&self.recipient) == get_character(&draft.recipient));
        if is_field_available {
            self.load_draft(draft);
        } else {
            self.add_failed_draft(draft);
        }
        is_field_available
    }

    /// Call before each edit. If the edit overwrites a restored draft, that moves to the failed drafts.
    pub fn handle_edit(&mut self, is_insertion: bool) {
        let field = dom::get_input("chat-text");
        if let Some(draft) = self.restored_draft.take()
            && is_insertion
            && field.selection_start() == Ok(Some(0))
            && field.selection_end() != Ok(Some(0))
        {
            self.add_failed_draft(draft);
        }
    }

    pub fn remove_failed_draft(&mut self, index: usize) -> Option<ChatDraft> {
        let draft = (index < self.failed_drafts.len()).then(|| self.failed_drafts.remove(index));
        self.render_failed_drafts();
        draft
    }

    /// Swaps the failed draft at `index` with the content of the field.
    pub fn edit_failed_draft(&mut self, index: usize) {
        let Some(draft) = self.remove_failed_draft(index) else { return };
        let text = self.get_text();
        if !text.is_empty() {
            let recipient = self.recipient.take();
            self.add_failed_draft(ChatDraft { recipient, text });
        }
        self.load_draft(draft);
    }

    fn add_failed_draft(&mut self, draft: ChatDraft) {
        self.failed_drafts.push(draft);
        self.render_failed_drafts();
    }

    fn render_failed_drafts(&self) {
        dom::set_text("chat-unsent", "");
        for (index, draft) in self.failed_drafts.iter().enumerate() {
            let row = dom::append_template("chat-unsent", "unsent-template");
            let recipient_name = draft.recipient.as_ref().map(|player| &*player.name);
            dom::set_row_index(&row, index);
            dom::find_descendant(&row, "bdi").set_text_content(recipient_name);
            dom::find_descendant(&row, "[dir]").set_text_content(Some(&draft.text));
        }
    }
}
