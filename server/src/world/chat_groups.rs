//! The players of each meeting, stage and audience of one world.

use std::collections::{BTreeMap, BTreeSet};

use throng_share::protocol::{ChatScope, EntityId};

use super::entity_set::EntitySet;

#[derive(Default)]
pub struct ChatGroups {
    members: BTreeMap<ChatScope, EntitySet>,
    /// The meetings and stages whose size has changed since [`ChatGroups::take_resized`].
    resized: BTreeSet<ChatScope>,
}

impl ChatGroups {
    /// Records that player `id` has gone from the scope `from` to the scope `to`.
    pub fn move_player(&mut self, id: EntityId, from: ChatScope, to: ChatScope) {
        if let Some(members) = self.resize_group(from) {
            members.difference_with(&EntitySet::from_id(id));
        }
        if let Some(members) = self.resize_group(to) {
            members.insert(id);
        }
    }

    /// Returns the players in `scope`, which must be a meeting, a stage or an audience.
    pub fn get_members(&self, scope: ChatScope) -> EntitySet {
        self.members.get(&scope).cloned().unwrap_or_default()
    }

    /// Iterates over the sets of players who hear a speaker in `scope` at any distance.
    pub fn iter_distant_listeners(&self, scope: ChatScope) -> impl Iterator<Item = &EntitySet> {
        scope.iter_distant_scopes().filter_map(|listener_scope| self.members.get(&listener_scope))
    }

    /// Returns the scopes for which [`ChatGroups::iter_distant_listeners`] has changed since the last call.
    pub fn take_resized(&mut self) -> BTreeSet<ChatScope> {
        std::mem::take(&mut self.resized)
    }

    fn resize_group(&mut self, scope: ChatScope) -> Option<&mut EntitySet> {
        self.resized.insert(match scope {
            ChatScope::Open | ChatScope::Silent => return None,
            ChatScope::Audience(group) => ChatScope::Stage(group),
            ChatScope::Meeting(_) | ChatScope::Stage(_) => scope,
        });
        Some(self.members.entry(scope).or_default())
    }
}
