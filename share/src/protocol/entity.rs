//! The replicated state of players, NPCs and objects.

use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::chat_scope::ChatScope;
use super::codec::record;
use crate::walk::Walk;

/// The ID of a stored character. It is independent of the map and the name, and is never reused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct CharacterId(pub i64);

/// The ID of an entity within one map. For a client, it is valid from the entity's `Enter` to its `Leave`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct EntityId(pub u32);

impl EntityId {
    /// The ID as an array index.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl fmt::Display for EntityId {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "#{}", self.0)
    }
}

impl fmt::Debug for EntityId {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// The index of an avatar, below [`Looks::COUNT`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Looks(pub u8);

impl Looks {
    /// The number of avatars.
    pub const COUNT: u8 = 32;
}

/// The type of an entity. It is encoded as one integer: 0 for a player, 1 for an NPC, or `sprite + 2`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "u32", into = "u32")]
pub enum EntityKind {
    /// An avatar that a client controls.
    Player,
    /// An avatar that the game controls.
    Npc,
    /// A sprite that the game controls.
    Object {
        /// An index into [`Scenery::sprites`](crate::scenery::Scenery::sprites).
        sprite: u32,
    },
}

impl From<u32> for EntityKind {
    fn from(code: u32) -> EntityKind {
        match code {
            0 => EntityKind::Player,
            1 => EntityKind::Npc,
            _ => EntityKind::Object { sprite: code - 2 },
        }
    }
}

impl From<EntityKind> for u32 {
    fn from(kind: EntityKind) -> u32 {
        match kind {
            EntityKind::Player => 0,
            EntityKind::Npc => 1,
            EntityKind::Object { sprite } => sprite + 2,
        }
    }
}

record! {
    /// The state of a player, an NPC or an object that is replicated to clients.
    pub struct Entity {
        /// The ID within its map.
        pub id: EntityId,
        /// A player's name, or the label of an NPC or an object.
        pub name: Arc<str>,
        /// The type.
        pub kind: EntityKind,
        /// The avatar of a player or an NPC.
        pub looks: Looks,
        /// The latest walk, which determines the position.
        pub walk: Walk,
        /// The properties that the game has set, as the text of a JSON object.
        pub properties: Option<Arc<str>>;
        /// A player's character. It is `None` for an NPC or an object.
        pub character: Option<CharacterId>,
        /// Whom a player hears and is heard by. It is `Open` for an NPC or an object.
        pub scope: ChatScope,
    }
}

impl Entity {
    /// Creates an entity without properties or a character.
    pub fn new(id: EntityId, name: Arc<str>, kind: EntityKind, looks: Looks, walk: Walk) -> Entity {
        Entity { id, name, kind, looks, walk, properties: None, character: None, scope: ChatScope::Open }
    }

    /// Hashes the ID, and the times and endpoints of the walk. A [`Digest`](super::Notification::Digest) is
    /// the wrapping sum of this over a view.
    pub fn fingerprint(&self) -> u32 {
        let walk = &self.walk;
        let coordinates = [walk.origin(), walk.destination()]
            .into_iter()
            .flat_map(|point| [point.x.into(), point.y.into()]);
        let values =
            [self.id.0.into(), walk.start_time().0, walk.end_time().0].into_iter().chain(coordinates);
        let combine_hash =
            |hash: u64, value: i64| (hash.rotate_left(26) ^ value as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        (values.fold(1, combine_hash) >> 32) as u32
    }
}

record! {
    /// An online player in a search result.
    pub struct PlayerName {
        /// The player's character.
        pub character: CharacterId,
        /// The player's current name.
        pub name: Arc<str>,
        /// Whether the whole name equals the first words of the query.
        pub is_prefix_of_query: bool,
    }
}
