//! Autocompletion of the player name in a slash command.

use throng_share::protocol::{MAX_SEARCH_RESULTS, PlayerName};
use throng_share::replica::{Input, LocalMs};

use super::command::{ChatCommand, fold_name};
use crate::platform::dom;

/// Keeps searches below the server's rate limit, so that its burst capacity remains for submitted commands.
const SEARCH_INTERVAL_MS: i64 = 250;

#[derive(Default)]
pub struct NameCompletion {
    /// The command being typed, or `None` while the list is closed.
    pub command: Option<ChatCommand>,
    /// The result of the latest search.
    pub search_results: Vec<PlayerName>,
    /// A query whose result is valid for every query that starts with it. It keeps a whisper's text out of searches.
    final_query: Option<String>,
    is_search_pending: bool,
    next_search_at: LocalMs,
    options: Vec<PlayerName>,
    active_index: Option<usize>,
}

impl NameCompletion {
    /// Call [`NameCompletion::set_candidates`] afterwards to update the list.
    pub fn set_command(&mut self, command: Option<ChatCommand>) {
        let query = command.as_ref().map(|command| &command.query);
        self.final_query.take_if(|prefix| !query.is_some_and(|query| query.starts_with(prefix.as_str())));
        self.is_search_pending = query.is_some_and(|query| !query.is_empty()) && self.final_query.is_none();
        if command.is_none() {
            self.search_results.clear();
        } else if self.final_query.is_none() {
            for player in &mut self.search_results {
                player.is_prefix_of_query = false;
            }
        }
        self.command = command;
        self.active_index = None;
    }

    /// Returns the pending search, at most once per [`SEARCH_INTERVAL_MS`].
    pub fn poll_search(&mut self, now: LocalMs) -> Option<Input> {
        let command =
            self.command.as_ref().filter(|_| self.is_search_pending && now >= self.next_search_at)?;
        self.is_search_pending = false;
        self.next_search_at = now + SEARCH_INTERVAL_MS;
        Some(Input::FindPlayers(command.query.clone()))
    }

    /// Ignores the result if `query` is not the current query.
    pub fn handle_search_result(&mut self, query: &str, players: &[PlayerName]) {
        let Some(command) = self.command.as_ref().filter(|command| command.query == query) else { return };
        let is_name_complete = |player| command.find_name_end(player).is_some_and(|end| end < query.len());
        self.final_query = players.iter().all(is_name_complete).then(|| query.into());
        self.search_results = players.into();
    }

    /// Lists the `candidates` that match the command, without duplicate characters.
    pub fn set_candidates(&mut self, candidates: Vec<PlayerName>) {
        let active_character = self.active_index.map(|index| self.options[index].character);
        let options = self.command.as_ref().map_or_default(|command| select_options(command, candidates));
        // Replacing an element between `pointerdown` and `pointerup` would lose the tap.
        if !options.iter().map(|option| &option.name).eq(self.options.iter().map(|option| &option.name)) {
            render_options(&options);
        }
        self.active_index = options.iter().position(|option| Some(option.character) == active_character);
        self.options = options;
        self.render_aria_state();
    }

    pub fn active_index(&self) -> Option<usize> {
        self.active_index
    }

    /// Activates the next or the previous option, wrapping around.
    pub fn move_active_option(&mut self, is_forward: bool) {
        let option_count = self.options.len();
        if option_count == 0 {
            return;
        }
        self.active_index = Some(if is_forward {
            self.active_index.map_or(0, |index| (index + 1) % option_count)
        } else {
            (self.active_index.unwrap_or(0) + option_count - 1) % option_count
        });
        self.render_aria_state();
    }

    pub fn get_option(&self, index: usize) -> Option<&PlayerName> {
        self.options.get(index)
    }

    /// The `keydown` listener of the field reads `aria-expanded` and `aria-activedescendant`.
    fn render_aria_state(&self) {
        let mut active_id = String::new();
        for index in 0..self.options.len() {
            let id = format_option_id(index);
            let is_active = self.active_index == Some(index);
            let option = dom::get_element(&id);
            dom::set_attribute(&option, "aria-selected", &is_active.to_string());
            if is_active {
                dom::scroll_into_view(&option);
                active_id = id;
            }
        }
        // Without options, the field has the default role of a text box.
        let field = dom::get_element("chat-text");
        for (name, value) in
            [("role", "combobox"), ("aria-expanded", "true"), ("aria-activedescendant", &active_id)]
        {
            if !self.options.is_empty() && !value.is_empty() {
                dom::set_attribute(&field, name, value);
            } else {
                let _ = field.remove_attribute(name);
            }
        }
    }
}

fn select_options(command: &ChatCommand, candidates: Vec<PlayerName>) -> Vec<PlayerName> {
    let prefix = fold_name(&command.query);
    let mut options: Vec<PlayerName> = Vec::new();
    let mut max_name_end = None;
    for player in candidates {
        if options.iter().any(|option| option.character == player.character) {
            continue;
        }
        // Tab chooses the first option, so the longest complete name goes first without waiting for a search.
        let name_end = command.find_name_end(&player);
        if name_end > max_name_end {
            max_name_end = name_end;
            options.insert(0, player);
        } else if name_end.is_some() || fold_name(&player.name).starts_with(&prefix) {
            options.push(player);
        }
        options.truncate(MAX_SEARCH_RESULTS);
    }
    options
}

fn render_options(options: &[PlayerName]) {
    dom::set_text("chat-options", "");
    for (index, option) in options.iter().enumerate() {
        let element = dom::append_template("chat-options", "option-template");
        element.set_id(&format_option_id(index));
        dom::set_row_index(&element, index);
        dom::find_descendant(&element, "bdi").set_text_content(Some(&option.name));
    }
}

fn format_option_id(index: usize) -> String {
    format!("chat-option-{index}")
}
