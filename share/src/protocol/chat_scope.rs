//! Who hears whom. The server routes chat by this rule, and clients use it to show who is in earshot.

use serde::{Deserialize, Serialize};

/// The wire format is `group * KIND_COUNT + kind`.
const KIND_COUNT: u32 = 8;

/// Identifies a meeting, or a stage with its audience, within one version of one map.
// Packed, so that a `ChatScope` fits in the padding of an `Entity`, which the server copies for each `Enter`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[repr(Rust, packed)]
pub struct GroupId(pub u16);

/// The effect of a player's zones on speaking and hearing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(from = "u32", into = "u32")]
pub enum ChatScope {
    /// In no zone that affects chat.
    #[default]
    Open,
    /// In a `silent` zone.
    Silent,
    /// In a `meeting` zone.
    Meeting(GroupId),
    /// In a `stage` zone.
    Stage(GroupId),
    /// In an `audience` zone.
    Audience(GroupId),
}

/// The distance over which a speaker is heard by one listener.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    /// Not heard at any distance.
    Blocked,
    /// Heard within the radius of the medium, such as [`CHAT_RADIUS_CM`](super::CHAT_RADIUS_CM).
    Nearby,
    /// Heard anywhere in the map.
    Unlimited,
}

impl ChatScope {
    /// Returns how far a speaker in this scope is heard by a listener in the scope `listener`.
    pub fn get_reach(self, listener: ChatScope) -> Reach {
        use ChatScope::*;
        match (self, listener) {
            _ if self.iter_distant_scopes().any(|scope| scope == listener) => Reach::Unlimited,
            (Silent | Meeting(_), _) | (_, Silent | Meeting(_)) => Reach::Blocked,
            _ => Reach::Nearby,
        }
    }

    /// Iterates over the scopes that hear a speaker in this one at any distance.
    pub fn iter_distant_scopes(self) -> impl Iterator<Item = ChatScope> {
        let scopes = match self {
            ChatScope::Meeting(_) => [Some(self), None],
            ChatScope::Stage(group) => [Some(self), Some(ChatScope::Audience(group))],
            ChatScope::Open | ChatScope::Silent | ChatScope::Audience(_) => [None, None],
        };
        scopes.into_iter().flatten()
    }
}

impl From<u32> for ChatScope {
    fn from(code: u32) -> ChatScope {
        let group = GroupId((code / KIND_COUNT) as u16);
        match code % KIND_COUNT {
            1 => ChatScope::Silent,
            2 => ChatScope::Meeting(group),
            3 => ChatScope::Stage(group),
            4 => ChatScope::Audience(group),
            _ => ChatScope::Open,
        }
    }
}

impl From<ChatScope> for u32 {
    fn from(scope: ChatScope) -> u32 {
        let (kind, GroupId(group)) = match scope {
            ChatScope::Open => (0, GroupId(0)),
            ChatScope::Silent => (1, GroupId(0)),
            ChatScope::Meeting(group) => (2, group),
            ChatScope::Stage(group) => (3, group),
            ChatScope::Audience(group) => (4, group),
        };
        u32::from(group) * KIND_COUNT + kind
    }
}
