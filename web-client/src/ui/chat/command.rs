//! Parses slash commands, and resolves the player name in a command's argument.

use js_sys::{JsString, RegExp};
use throng_share::protocol::{MAX_FIELD_CHARS, PlayerName};

/// Captures a slash, the command name and the argument, after any invisible characters. The prefixes that are not
/// captured are backslashes, and the characters that the slash key produces in Japanese and Chinese IMEs.
const COMMAND_PATTERN: &str = r"^[\s\p{C}\p{DI}\u2800]*(?:([/／⁄∕])|[\\＼・、])\s*(\S*)\s*(.*)";
/// These may directly follow a name, as in "Fox 2, hello".
const NAME_DELIMITERS: [char; 4] = [':', ',', '，', '、'];

#[derive(Clone, Copy, PartialEq)]
pub enum ChatCommandKind {
    Whisper,
    Mute,
    Unmute,
}

pub enum ParsedLine {
    Text,
    Command(ChatCommand),
    /// Must not be sent as public chat, because it may be a mistyped whisper.
    UnknownCommand,
}

pub struct ChatCommand {
    pub kind: ChatCommandKind,
    argument: String,
    /// The prefix of `argument` to search for. It ends before the colon of `NAME: TEXT`, if there is one.
    pub query: String,
    /// The byte offset in `argument` after that colon.
    text_offset: Option<usize>,
}

pub enum NameResolution {
    Found {
        player: PlayerName,
        text: String,
    },
    /// A name matches, but the argument may start with the longer name of an offline player.
    Ambiguous,
    NotFound,
}

pub fn parse_line(line: &str) -> ParsedLine {
    let Some(captures) = RegExp::new(COMMAND_PATTERN, "su").exec(line) else { return ParsedLine::Text };
    let get_capture = |index| captures.get(index).as_string().unwrap_or_default();
    let kind = match fold_name(&get_capture(2)).as_str() {
        "w" | "whisper" => ChatCommandKind::Whisper,
        "mute" => ChatCommandKind::Mute,
        "unmute" => ChatCommandKind::Unmute,
        _ if get_capture(1).is_empty() => return ParsedLine::Text,
        _ => return ParsedLine::UnknownCommand,
    };
    let argument = get_capture(3);
    let mut query = String::new();
    let mut text_offset = None;
    for (offset, current_char) in argument.char_indices().take(MAX_FIELD_CHARS) {
        let next_offset = offset + current_char.len_utf8();
        let is_word_end = argument[next_offset..].chars().next().is_none_or(char::is_whitespace);
        if current_char == '：' || current_char == ':' && is_word_end {
            text_offset = Some(next_offset);
            break;
        }
        query.push(current_char);
    }
    query.truncate(query.trim_end().len());
    ParsedLine::Command(ChatCommand { kind, argument, query, text_offset })
}

impl ChatCommand {
    /// If the argument starts with the full name of `player`, returns the byte offset at which that name ends.
    pub fn find_name_end(&self, player: &PlayerName) -> Option<usize> {
        let name = fold_name(&player.name);
        let word_count = player.name.split_whitespace().count();
        for (source, is_server_match) in [(&self.query, player.is_prefix_of_query), (&self.argument, false)] {
            let Some(end) = find_word_end(source, word_count) else { continue };
            let words = &source[..end];
            if is_server_match
                || [words, words.trim_end_matches(NAME_DELIMITERS)].map(fold_name).contains(&name)
            {
                return Some(end);
            }
        }
        None
    }

    /// Returns the message text after a name that ends at the offset `name_end`.
    pub fn get_text(&self, name_end: usize) -> &str {
        let colon_end = self.text_offset.filter(|_| name_end == self.query.len());
        self.argument[colon_end.unwrap_or(name_end)..].trim()
    }

    /// Selects the candidate with the longest matching name. Of equally long matches, the first wins.
    pub fn resolve_name(&self, candidates: &[PlayerName]) -> NameResolution {
        let mut best_match = None;
        let mut name_end = 0;
        for candidate in candidates {
            if let Some(end) = self.find_name_end(candidate).filter(|end| *end > name_end) {
                best_match = Some(candidate);
                name_end = end;
            }
        }
        let text = self.get_text(name_end);
        let Some(player) = best_match.filter(|_| self.kind == ChatCommandKind::Whisper || text.is_empty())
        else {
            return NameResolution::NotFound;
        };
        let is_digit = |value: char| value.is_ascii_digit();
        let may_continue_name = match self.text_offset {
            Some(_) => name_end < self.query.len(),
            // The server makes duplicate names unique by appending a number.
            None => fold_name(text).starts_with(is_digit) && !player.name.ends_with(is_digit),
        };
        if may_continue_name {
            return NameResolution::Ambiguous;
        }
        NameResolution::Found { player: player.clone(), text: text.into() }
    }
}

/// Returns the byte offset at which the first `word_count` words of `text` end.
fn find_word_end(text: &str, word_count: usize) -> Option<usize> {
    let word = text.split_whitespace().nth(word_count.checked_sub(1)?)?;
    Some(text.substr_range(word)?.end)
}

/// Applies NFKC and lowercases. It calls JavaScript, which keeps Rust's Unicode tables out of the download.
pub fn fold_name(name: &str) -> String {
    JsString::from(name).normalize("NFKC").to_lower_case().into()
}
