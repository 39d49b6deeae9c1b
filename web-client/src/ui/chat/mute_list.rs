//! The players that one character has muted.
//!
//! The list is stored under the character's key, with one `ID NAME` entry per line. Version 0.1.0 stored folded
//! names for the whole browser. Each character imports those as `- NAME`, and binds such an entry to the first
//! player that it observes with that name.

use std::sync::Arc;

use throng_share::protocol::{CharacterId, PlayerName};

use super::command::fold_name;
use crate::platform::ScopedStorage;

struct MuteEntry {
    /// `None` for an imported name that is not bound to a character.
    character: Option<CharacterId>,
    name: Arc<str>,
}

pub struct MuteList {
    storage: ScopedStorage,
    legacy_storage: ScopedStorage,
    owner_id: Option<CharacterId>,
    owner_key: String,
    entries: Vec<MuteEntry>,
}

/// Returns a unique negative id for the unbound entry at `index`. Real character ids are never negative.
fn get_placeholder_id(index: usize) -> CharacterId {
    CharacterId(!(index as i64))
}

impl MuteList {
    pub fn new(socket_url: &str) -> MuteList {
        MuteList {
            storage: ScopedStorage::open_local(socket_url, "mutes"),
            legacy_storage: ScopedStorage::open_local(socket_url, "muted"),
            owner_id: None,
            owner_key: String::new(),
            entries: Vec::new(),
        }
    }

    /// Loads the list stored under `owner_key`. If there is none, imports the legacy names.
    pub fn load_entries(&mut self, owner: &PlayerName, owner_key: &str) {
        self.owner_id = Some(owner.character);
        self.owner_key = owner_key.into();
        if let Some(stored) = self.storage.get_item(owner_key) {
            for (id, name) in stored.split('\n').filter_map(|line| line.split_once(' ')) {
                self.entries
                    .push(MuteEntry { character: id.parse().ok().map(CharacterId), name: name.into() });
            }
        } else {
            let owner_name = fold_name(&owner.name);
            for name in self.legacy_storage.list_keys().into_iter().filter(|name| *name != owner_name) {
                self.entries.push(MuteEntry { character: None, name: name.into() });
            }
        }
    }

    pub fn owner_id(&self) -> Option<CharacterId> {
        self.owner_id
    }

    /// `character` is `None` for an NPC, which only an unbound entry can match.
    pub fn is_muted(&self, character: Option<CharacterId>, name: &str) -> bool {
        self.find_index(character, name).is_some()
    }

    fn find_index(&self, character: Option<CharacterId>, name: &str) -> Option<usize> {
        if character == self.owner_id {
            return None;
        }
        self.entries.iter().position(|entry| match entry.character {
            Some(_) => entry.character == character,
            None => *entry.name == fold_name(name),
        })
    }

    /// If an entry matches `player`, updates its name and binds it to the character.
    pub fn observe_player(&mut self, player: &PlayerName) {
        let Some(index) = self.find_index(Some(player.character), &player.name) else { return };
        let entry = &mut self.entries[index];
        if entry.character.is_none() || entry.name != player.name {
            *entry = MuteEntry { character: Some(player.character), name: player.name.clone() };
            self.save_entries();
        }
    }

    pub fn iter_players(&self) -> impl Iterator<Item = PlayerName> {
        self.entries.iter().enumerate().map(|(index, entry)| PlayerName {
            character: entry.character.unwrap_or(get_placeholder_id(index)),
            name: entry.name.clone(),
            is_prefix_of_query: false,
        })
    }

    /// Returns the notice to show in the chat log.
    pub fn set_muted(&mut self, player: &PlayerName, is_muted: bool) -> String {
        let PlayerName { character, name, .. } = player;
        if is_muted && self.owner_id == Some(*character) {
            return "You cannot mute yourself.".into();
        }
        let mut was_muted = false;
        while let Some(index) = self.find_index(Some(*character), name) {
            self.entries.remove(index);
            was_muted = true;
        }
        if is_muted {
            self.entries.push(MuteEntry { character: Some(*character), name: name.clone() });
        } else if was_muted {
            self.legacy_storage.remove_item(&fold_name(name));
        } else {
            return format!("{name} is not muted.");
        }
        self.save_entries();
        if is_muted { format!("You no longer hear {name}.") } else { format!("You hear {name} again.") }
    }

    /// If storage is blocked, the entries last until the page is unloaded.
    fn save_entries(&self) {
        if self.owner_id.is_none() {
            return;
        }
        let mut stored = String::new();
        for MuteEntry { character, name } in &self.entries {
            stored += &format!("{} {name}\n", character.map_or("-".into(), |id| id.0.to_string()));
        }
        self.storage.set_item(&self.owner_key, &stored);
    }
}
