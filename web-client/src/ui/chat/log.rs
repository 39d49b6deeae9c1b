//! The chat log. It scrolls to the newest line unless the player has scrolled up.

use throng_share::protocol::ChatScope;

use crate::platform::dom;

const LINE_CAPACITY: usize = 200;
/// A scroll position within this distance of the end counts as the end.
const END_TOLERANCE_PX: i32 = 20;

#[derive(Clone, Copy)]
pub enum ChatLineKind {
    /// Said aloud, by a sender in this scope.
    Public(ChatScope),
    Whisper,
    System,
    Notice,
}

impl ChatLineKind {
    fn to_css_class(self) -> &'static str {
        match self {
            ChatLineKind::Public(_) => "said",
            ChatLineKind::Whisper => "whisper",
            ChatLineKind::System => "told",
            ChatLineKind::Notice => "notice",
        }
    }

    /// Returns the text that marks a line from a meeting or a stage.
    fn get_badge(self) -> Option<&'static str> {
        match self {
            ChatLineKind::Public(ChatScope::Meeting(_)) => Some("Meeting"),
            ChatLineKind::Public(ChatScope::Stage(_)) => Some("Stage"),
            _ => None,
        }
    }
}

struct ChatLine {
    kind: ChatLineKind,
    sender: String,
    text: String,
}

pub struct ChatLog {
    /// Appended once per frame, because one layout per line is too slow at a crowd's message rate.
    queued_lines: Vec<ChatLine>,
    is_auto_scrolling: bool,
    /// `clientHeight` and `scrollHeight` after the last render. If they have changed, a new scroll position was
    /// caused by layout and not by the player.
    heights_px: [i32; 2],
}

impl ChatLog {
    /// Also resets the log element to the controls hint.
    pub fn new() -> ChatLog {
        dom::set_text("chat-log", "");
        dom::append_template("chat-log", "hint-template");
        dom::get_element("chat-newest").set_hidden(true);
        ChatLog { queued_lines: Vec::new(), is_auto_scrolling: true, heights_px: [0; 2] }
    }

    pub fn add_line(&mut self, kind: ChatLineKind, sender: &str, text: &str) {
        self.queued_lines.drain(..self.queued_lines.len().saturating_sub(LINE_CAPACITY - 1));
        self.queued_lines.push(ChatLine { kind, sender: sender.into(), text: text.into() });
    }

    pub fn add_notice(&mut self, text: &str) {
        self.add_line(ChatLineKind::Notice, "", text);
    }

    pub fn resume_auto_scroll(&mut self) {
        self.is_auto_scrolling = true;
        self.heights_px = [0; 2];
    }

    pub fn render_lines(&mut self) {
        let log = dom::get_element("chat-log");
        let measure_heights = || [log.client_height(), log.scroll_height()];
        let [visible_px, total_px] = measure_heights();
        let is_resized = [visible_px, total_px] != self.heights_px;
        let was_auto_scrolling = self.is_auto_scrolling;
        self.is_auto_scrolling =
            is_resized && was_auto_scrolling || total_px - visible_px - log.scroll_top() < END_TOLERANCE_PX;
        if self.queued_lines.is_empty() && !is_resized && self.is_auto_scrolling == was_auto_scrolling {
            return;
        }
        if self.is_auto_scrolling || !self.queued_lines.is_empty() {
            dom::get_element("chat-newest").set_hidden(self.is_auto_scrolling);
        }
        for ChatLine { kind, sender, text } in self.queued_lines.drain(..) {
            let line = dom::append_template("chat-log", "line-template");
            line.set_class_name(kind.to_css_class());
            dom::find_descendant(&line, "small").set_text_content(kind.get_badge());
            dom::find_descendant(&line, "bdi").set_text_content(Some(&sender));
            dom::find_descendant(&line, "span").set_text_content(Some(&text));
        }
        dom::remove_oldest_children("chat-log", LINE_CAPACITY);
        self.heights_px = measure_heights();
        if self.is_auto_scrolling {
            log.set_scroll_top(self.heights_px[1]);
        }
    }
}
