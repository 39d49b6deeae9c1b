//! The unique names of online players, with exact, prefix and substring search.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::ops::Bound;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::store::StoredCharacter;
use crate::text::NameKey;
use crate::world::CharacterId;

/// Identifies a player by character ID or by name.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum PlayerSelector {
    Character(CharacterId),
    Name(NameKey),
}

#[derive(Default)]
pub struct NameIndex {
    characters: BTreeMap<NameKey, CharacterId>,
}

impl NameIndex {
    /// Assigns `character` the first free name: the one claimed in the cluster, or a candidate for `preferred_name`.
    pub fn claim_name(&mut self, character: &StoredCharacter, preferred_name: &str) -> Arc<str> {
        let claimed_name = character.claimed_name.clone().into_iter();
        for name in claimed_name.chain(character.name_options.list_candidates(preferred_name)) {
            if let Entry::Vacant(entry) = self.characters.entry(NameKey::from_name(&name)) {
                entry.insert(character.id);
                return name.into();
            }
        }
        unreachable!("list_candidates is infinite")
    }

    pub fn release_name(&mut self, name: &str) {
        self.characters.remove(&NameKey::from_name(name));
    }

    pub fn find_exact(&self, key: &NameKey) -> Option<CharacterId> {
        self.characters.get(key).copied()
    }

    /// The characters whose name equals the leading words of `query`, longest name first.
    pub fn find_prefixes_of(&self, query: &NameKey) -> impl Iterator<Item = CharacterId> {
        let word_ends = query.0.match_indices(' ').map(|(index, _)| index).chain([query.0.len()]);
        word_ends.rev().filter_map(|end| self.characters.get(&query.0[..end]).copied())
    }

    /// The characters whose name is longer than `query` and starts with it, in alphabetical order.
    pub fn find_completions(&self, query: &NameKey) -> impl Iterator<Item = CharacterId> {
        let successors =
            self.characters.range::<str, _>((Bound::Excluded(query.0.as_str()), Bound::Unbounded));
        successors.take_while(|(key, _)| key.0.starts_with(&query.0)).map(|(_, &character)| character)
    }

    /// The characters whose name contains `substring`, with an exact match first.
    pub fn find_containing(&self, substring: &NameKey) -> impl Iterator<Item = CharacterId> {
        let partial_matches =
            self.characters.iter().filter(move |(key, _)| *key != substring && key.0.contains(&substring.0));
        self.find_exact(substring).into_iter().chain(partial_matches.map(|(_, &character)| character))
    }
}
