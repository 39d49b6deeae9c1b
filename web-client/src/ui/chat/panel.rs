//! The chat state of one character. It routes events to the log, the composer, the completion and the mute list.

use std::sync::Arc;

use throng_share::protocol::{CharacterId, Entity, Notice, PlayerName};
use throng_share::replica::{Input, LocalMs, ReplicaEvent};

use super::command::{ChatCommand, ChatCommandKind, NameResolution, ParsedLine, parse_line};
use super::completion::NameCompletion;
use super::composer::{ChatComposer, ChatDraft};
use super::events::ChatEvent;
use super::log::{ChatLineKind, ChatLog};
use super::mute_list::MuteList;
use crate::platform::dom;

const RECENT_PLAYER_CAPACITY: usize = 256;
const USAGE: &str = "Commands: /w NAME TEXT, /mute NAME and /unmute NAME.";
const AMBIGUOUS_RECIPIENT: &str = "Not sent: choose the recipient from the list, or write /w NAME: TEXT.";

/// A submitted command that is waiting for the search result for its query.
struct PendingChatCommand {
    /// The text as submitted, which is restored if the command fails.
    line: String,
    command: ChatCommand,
}

pub struct ChatPanel {
    mute_list: MuteList,
    log: ChatLog,
    composer: ChatComposer,
    completion: NameCompletion,
    /// Newest first. After one of them goes offline, a whisper to that name must not resolve to a shorter name.
    recent_players: Vec<PlayerName>,
    pending_commands: Vec<PendingChatCommand>,
}

/// Returns `None` if `character` is `None`, as for an NPC or an object.
pub fn to_player_name(character: Option<CharacterId>, name: &Arc<str>) -> Option<PlayerName> {
    Some(PlayerName { character: character?, name: name.clone(), is_prefix_of_query: false })
}

impl ChatPanel {
    /// Also removes the previous character's chat from the page.
    pub fn new(socket_url: &str) -> ChatPanel {
        dom::set_text("chat-options", "");
        let mut panel = ChatPanel {
            log: ChatLog::new(),
            mute_list: MuteList::new(socket_url),
            composer: ChatComposer::new(),
            completion: NameCompletion::default(),
            recent_players: Vec::new(),
            pending_commands: Vec::new(),
        };
        panel.set_completion_command(None);
        panel
    }

    /// Binds the panel to the character of `player`, and loads the mutes that are stored under `character_key`.
    pub fn load_character(&mut self, player: &Entity, character_key: &str) {
        if let Some(owner) = to_player_name(player.character, &player.name) {
            self.mute_list.load_entries(&owner, character_key);
        }
    }

    /// Returns `None` before [`ChatPanel::load_character`].
    pub fn get_character_id(&self) -> Option<CharacterId> {
        self.mute_list.owner_id()
    }

    pub fn is_player_muted(&self, player: &PlayerName) -> bool {
        self.mute_list.is_muted(Some(player.character), &player.name)
    }

    /// Whether `event` is a message from a muted player. Such a message is neither displayed nor passed to scripts.
    pub fn is_event_muted(&self, event: &ReplicaEvent) -> bool {
        match event {
            ReplicaEvent::Chat { character, name, .. }
            | ReplicaEvent::Whisper { from_character: character, from: name, .. } => {
                self.mute_list.is_muted(*character, name)
            }
            _ => false,
        }
    }

    /// Returns the input to send, if there is one.
    pub fn handle_chat_event(&mut self, event: ChatEvent) -> Option<Input> {
        match event {
            ChatEvent::Submit => return self.submit_line(),
            ChatEvent::BeforeEdit { is_insertion } => self.composer.handle_edit(is_insertion),
            ChatEvent::UpdateCompletion => self.update_completion(),
            ChatEvent::MoveActiveOption { is_forward } => self.completion.move_active_option(is_forward),
            ChatEvent::ChooseActiveOption => self.choose_option(self.completion.active_index().unwrap_or(0)),
            ChatEvent::ChooseOption { index } => self.choose_option(index),
            ChatEvent::CloseCompletion => self.set_completion_command(None),
            ChatEvent::BlurInput => self.blur_input(),
            ChatEvent::EditFailedDraft { index } => {
                self.composer.edit_failed_draft(index);
                self.update_completion();
                self.focus_input();
            }
            ChatEvent::DiscardFailedDraft { index } => {
                self.composer.remove_failed_draft(index);
                self.update_completion();
                self.focus_input();
            }
            ChatEvent::SetRecipient(recipient) => {
                self.composer.set_recipient(recipient);
                self.focus_input();
            }
            ChatEvent::ToggleMute(player) => self.set_muted(&player, !self.is_player_muted(&player)),
            ChatEvent::ScrollToNewest => self.log.resume_auto_scroll(),
        }
        None
    }

    /// Returns the whisper to send if `event` resolves the recipient of a pending command.
    pub fn handle_replica_event(&mut self, event: &ReplicaEvent) -> Option<Input> {
        let is_muted = self.is_event_muted(event);
        match event {
            ReplicaEvent::Entered(entity) | ReplicaEvent::Left(entity) => {
                self.observe_player(entity.character, &entity.name);
            }
            ReplicaEvent::Chat { character, name, text, scope, .. } => {
                self.observe_player(*character, name);
                if !is_muted {
                    self.log.add_line(ChatLineKind::Public(*scope), name, text);
                }
            }
            ReplicaEvent::Whisper { from, to, text, from_character, to_character } => {
                self.observe_player(*from_character, from);
                self.observe_player(*to_character, to);
                if !is_muted {
                    // U+2068 and U+2069 isolate the text direction of each name.
                    let sender = format!("\u{2068}{from}\u{2069} to \u{2068}{to}\u{2069}");
                    self.log.add_line(ChatLineKind::Whisper, &sender, text);
                }
            }
            ReplicaEvent::SystemMessage(text) => self.log.add_line(ChatLineKind::System, "", text),
            ReplicaEvent::Notice(notice) => self.log.add_notice(&notice.to_string()),
            ReplicaEvent::Renamed { previous, name } => {
                let text = format!(
                    "The name \u{2068}{previous}\u{2069} is taken, so you are \u{2068}{name}\u{2069}."
                );
                self.log.add_line(ChatLineKind::System, "", &text);
            }
            ReplicaEvent::ChatFailed { input, notice } => {
                self.log.add_notice(&notice.to_string());
                self.composer.handle_failure(input);
            }
            ReplicaEvent::PlayersFound { query, players } => {
                for player in players {
                    self.observe_player(Some(player.character), &player.name);
                }
                self.completion.handle_search_result(query, players);
                self.update_options();
                return self.finish_command(query, Ok(players));
            }
            ReplicaEvent::SearchFailed { query, notice } => return self.finish_command(query, Err(*notice)),
            _ => {}
        }
        None
    }

    /// Call once per frame.
    pub fn render_log(&mut self) {
        self.log.render_lines();
    }

    /// Returns the search for name completion that is due at `now`, if there is one.
    pub fn poll_search(&mut self, now: LocalMs) -> Option<Input> {
        self.completion.poll_search(now)
    }

    pub fn show_notice(&mut self, text: &str) {
        self.log.add_notice(text);
    }

    pub fn focus_input(&self) {
        dom::focus_element("chat-text");
    }

    fn blur_input(&self) {
        let _ = dom::get_element("chat-text").blur();
    }

    fn set_muted(&mut self, player: &PlayerName, is_muted: bool) {
        self.log.add_notice(&self.mute_list.set_muted(player, is_muted));
    }

    /// Records the current `name` of `character` in the mute list, the recipient and the recent players.
    fn observe_player(&mut self, character: Option<CharacterId>, name: &Arc<str>) {
        let Some(player) = to_player_name(character, name) else { return };
        self.mute_list.observe_player(&player);
        if self.composer.recipient.as_ref().is_some_and(|recipient| recipient.character == player.character) {
            self.composer.set_recipient(Some(player.clone()));
        }
        self.recent_players.retain(|recent| recent.character != player.character);
        self.recent_players.truncate(RECENT_PLAYER_CAPACITY - 1);
        self.recent_players.insert(0, player);
    }

    /// Returns the message to send, or for a command the search for its player name.
    fn submit_line(&mut self) -> Option<Input> {
        let line = String::from(self.composer.get_text().trim());
        self.log.resume_auto_scroll();
        let input = match parse_line(&line) {
            ParsedLine::Text if line.is_empty() => {
                self.blur_input();
                None
            }
            ParsedLine::Text => {
                let draft = ChatDraft { recipient: self.composer.recipient.clone(), text: line };
                Some(self.composer.record_sent(draft))
            }
            ParsedLine::Command(command) if !command.query.is_empty() => {
                let search = Input::FindPlayers(command.query.clone());
                self.pending_commands.push(PendingChatCommand { line, command });
                Some(search)
            }
            _ => {
                self.log.add_notice(USAGE);
                return None;
            }
        };
        self.composer.set_text("");
        self.set_completion_command(None);
        input
    }

    /// Executes the oldest pending command with this `query`. If it fails, restores its line.
    fn finish_command(&mut self, query: &str, search_result: Result<&[PlayerName], Notice>) -> Option<Input> {
        let index = self.pending_commands.iter().position(|pending| pending.command.query == query)?;
        let PendingChatCommand { line, command } = self.pending_commands.remove(index);
        let mut candidates = Vec::new();
        if command.kind == ChatCommandKind::Unmute {
            candidates.extend(self.mute_list.iter_players());
        }
        // After a failed search, recent players are excluded, because their names may have been reassigned.
        if let Ok(players) = search_result {
            candidates.extend_from_slice(players);
            candidates.extend_from_slice(&self.recent_players);
        }
        let error_text = match (command.resolve_name(&candidates), search_result) {
            (NameResolution::Found { player, .. }, _) if command.kind != ChatCommandKind::Whisper => {
                self.set_muted(&player, command.kind == ChatCommandKind::Mute);
                return None;
            }
            (NameResolution::Found { text, .. }, _) if text.is_empty() => USAGE.into(),
            (NameResolution::Found { player, text }, _) => {
                return Some(self.composer.record_sent(ChatDraft { recipient: Some(player), text }));
            }
            (NameResolution::Ambiguous, _) => AMBIGUOUS_RECIPIENT.into(),
            _ if command.kind == ChatCommandKind::Unmute => "Nobody of that name is muted.".into(),
            (_, Err(notice)) => notice.to_string(),
            _ if command.kind == ChatCommandKind::Mute => "Nobody of that name is online.".into(),
            _ => Notice::PlayerNotFound.to_string(),
        };
        self.log.add_notice(&error_text);
        if self.composer.restore_draft(ChatDraft { recipient: self.composer.recipient.clone(), text: line }) {
            self.update_completion();
        }
        None
    }

    /// Opens, updates or closes the completion list according to the text of the field.
    fn update_completion(&mut self) {
        self.set_completion_command(match parse_line(&self.composer.get_text()) {
            ParsedLine::Command(command) => Some(command),
            _ => None,
        });
    }

    fn set_completion_command(&mut self, command: Option<ChatCommand>) {
        self.completion.set_command(command);
        self.update_options();
    }

    fn update_options(&mut self) {
        let mut candidates = Vec::new();
        match &self.completion.command {
            Some(ChatCommand { kind: ChatCommandKind::Unmute, .. }) => {
                candidates.extend(self.mute_list.iter_players());
            }
            Some(ChatCommand { kind, query, .. }) => {
                candidates.extend_from_slice(&self.completion.search_results);
                // An offline player can be muted, and an empty query has no search results.
                if *kind == ChatCommandKind::Mute || query.is_empty() {
                    candidates.extend_from_slice(&self.recent_players);
                }
            }
            None => {}
        }
        candidates.retain(|player| Some(player.character) != self.mute_list.owner_id());
        self.completion.set_candidates(candidates);
    }

    fn choose_option(&mut self, index: usize) {
        let Some(player) = self.completion.get_option(index).cloned() else { return };
        let Some(command) = self.completion.command.take() else { return };
        if command.kind == ChatCommandKind::Whisper {
            let text = command.find_name_end(&player).map_or("", |end| command.get_text(end));
            self.composer.load_draft(ChatDraft { recipient: Some(player), text: text.into() });
        } else {
            self.set_muted(&player, command.kind == ChatCommandKind::Mute);
            self.composer.set_text("");
        }
        self.set_completion_command(None);
    }
}
