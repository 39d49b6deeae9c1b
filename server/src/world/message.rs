//! The messages between an agent and a world: one batch in each direction per tick.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use throng_share::Time;
use throng_share::protocol::{CharacterId, ChatOrigin, EntityId, Looks, MoveCommand, Notification};

use super::entity_set::EntitySet;
use crate::maps::{FilePosition, Portal};

/// An input to a world's tick.
#[derive(Debug, Serialize, Deserialize)]
pub struct WorldCommand {
    /// The player that the command applies to.
    pub character: CharacterId,
    /// The operation and its arguments.
    pub kind: CommandKind,
}

/// The operation that a [`WorldCommand`] requests.
#[derive(Debug, Serialize, Deserialize)]
pub enum CommandKind {
    /// Adds the player. The world responds with [`WorldEvent::Joined`].
    Join {
        /// The display name.
        name: Arc<str>,
        /// The avatar.
        looks: Looks,
        /// The epoch that the player's move commands must carry.
        epoch: u32,
        /// Where the player spawns.
        spawn_target: SpawnTarget,
        /// The game's saved data for the character, as a JSON object.
        data: Option<Arc<str>>,
    },
    /// Removes the player. The world responds with [`WorldEvent::Left`], unless it has already sent that.
    Leave,
    /// Applies a move command, and acknowledges it.
    Move {
        /// The command as the client sent it.
        command: MoveCommand,
        /// When the agent received the command.
        received: Time,
    },
    /// Acknowledges a move command without applying it.
    RejectMove {
        /// The sequence number of the rejected command.
        sequence: u32,
    },
    /// Requests a snapshot of the player's view.
    Resync,
    /// Sends a chat message to the players in earshot.
    Say(ChatRequest),
    /// Calls the game's `click` hook, if the entity is the player or is in the player's view.
    Click(EntityId),
    /// Calls the game's `message` hook.
    Message {
        /// The message type, which the game defines.
        kind: String,
        /// JSON text that the agent has validated. A parsed value does not always round-trip through serialization.
        data: String,
    },
}

impl CommandKind {
    /// Whether the command follows a player through a portal. Other commands refer to the previous map.
    pub fn is_forwardable(&self) -> bool {
        matches!(self, CommandKind::Say(_) | CommandKind::Message { .. })
    }
}

/// A chat message that has passed the agent's checks.
#[derive(Debug, Serialize, Deserialize)]
pub struct ChatRequest {
    /// The sanitized message.
    pub text: Arc<str>,
    /// Returned to the sender in the `ChatAck`.
    pub sequence: u32,
    /// Where the client says that the message was written.
    pub origin: Option<ChatOrigin>,
}

/// Where a joining player spawns.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum SpawnTarget {
    /// At this position, or at one of the map's spawn points if it is solid.
    SavedPosition(FilePosition),
    /// In the area with this name, or at one of the map's spawn points.
    Named(Option<String>),
}

/// An output of a world's tick.
#[derive(Debug, Serialize, Deserialize)]
pub enum WorldEvent {
    /// The player is in the world.
    Joined {
        /// The player's character.
        character: CharacterId,
        /// The id by which later events address the player.
        id: EntityId,
    },
    /// A notification and its recipients.
    Notify(EntitySet, Notification),
    /// These recipients have urgent updates, which skip the coalescing delay.
    Flush(EntitySet),
    /// A player's position is due to be saved.
    SavePosition {
        /// The player's character.
        character: CharacterId,
        /// The position at this tick.
        position: FilePosition,
    },
    /// The game has changed a character's data.
    SaveData {
        /// The player's character.
        character: CharacterId,
        /// The whole data as a JSON object, or `None` if it is empty.
        data: Option<Arc<str>>,
    },
    /// The player is no longer in the world.
    Left {
        /// The player's character.
        character: CharacterId,
        /// The position at this tick.
        position: FilePosition,
        /// The player's last epoch. The next `Join` must use a later one.
        epoch: u32,
        /// The portal that the player entered, or `None` after [`CommandKind::Leave`].
        portal: Option<Portal>,
    },
    /// A forwardable command for a player who had already left.
    Undelivered(WorldCommand),
    /// A game hook panicked. The text has the hook's name, the source location and the panic message.
    HookPanicked(String),
}

// A tick emits one event per `Enter`, `Leave` and `Move`, so the largest variant sets the cost of all of them.
const _: () = assert!(size_of::<WorldEvent>() <= 144, "box the large field of the variant that has grown");
