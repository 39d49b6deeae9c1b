//! The events that a replica reports to the application.

use std::sync::Arc;

use super::entity_diff::EntityDiff;
use super::input::Input;
use crate::protocol::{CharacterId, ChatScope, Entity, EntityId, Notice, PlayerName, Request, Token};
use crate::walk::Walk;

/// A change in a replica's state, or a message for the user.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ReplicaEvent {
    /// [`Replica::status`](super::Replica::status) changed.
    StatusChanged,
    /// The login succeeded. Store both fields to log in as the same character later.
    LoggedIn {
        /// The session token.
        token: Token,
        /// The login number, for [`LoginIntent::Resume`](crate::protocol::LoginIntent::Resume).
        login: u32,
    },
    /// The player joined a map. The view is empty.
    MapJoined,
    /// The player's map was replaced by a new version. The view is unchanged.
    MapReloaded,
    /// [`Replica::zones`](super::Replica::zones) changed.
    ZonesChanged,
    /// An entity entered the view.
    Entered(Entity),
    /// An entity in the view started a walk, or stopped.
    Moved(Entity),
    /// The name, properties or speed of the player or of an entity in the view changed.
    Changed(Entity),
    /// An entity left the view.
    Left(Entity),
    /// These entities were removed from the view, because the connection closed or the map changed.
    ViewCleared(Vec<Entity>),
    /// The game or a map reload teleported the player within the map.
    Teleported,
    /// The server assigned the player a different name. This follows [`ReplicaEvent::MapJoined`].
    Renamed {
        /// The name that the character had or requested.
        previous: Arc<str>,
        /// The assigned name.
        name: Arc<str>,
    },
    /// A chat message from the player or from an entity in earshot.
    Chat {
        /// The sender's entity, or `None` if it is outside the view.
        id: Option<EntityId>,
        /// The sender's meeting or stage. It is `Open` for a message that only nearby players receive.
        scope: ChatScope,
        /// The sender's character, if it is a player.
        character: Option<CharacterId>,
        /// The sender's name.
        name: Arc<str>,
        /// The message.
        text: Arc<str>,
    },
    /// A whisper to or from the player.
    Whisper {
        /// The sender's name.
        from: Arc<str>,
        /// The recipient's name.
        to: Arc<str>,
        /// The message.
        text: Arc<str>,
        /// The sender. It is `None` in protocol version 1.
        from_character: Option<CharacterId>,
        /// The recipient. It is `None` in protocol version 1.
        to_character: Option<CharacterId>,
    },
    /// The server accepted a chat message or a whisper.
    ChatDelivered,
    /// A chat message or a whisper was rejected, or was not acknowledged.
    ChatFailed {
        /// The original input, so that its text can be restored.
        input: Input,
        /// The cause.
        notice: Notice,
    },
    /// The result of [`Input::FindPlayers`].
    PlayersFound {
        /// The text that was searched for.
        query: String,
        /// The names that are a prefix of `query`, longest first, and then those that start with `query`.
        players: Vec<PlayerName>,
    },
    /// An [`Input::FindPlayers`] was rejected, or got no response.
    SearchFailed {
        /// The text that was searched for.
        query: String,
        /// The cause.
        notice: Notice,
    },
    /// The result of an account change, or the rejection of a click or a custom message.
    Notice(Notice),
    /// Text for the chat log, from the game or an administrator.
    SystemMessage(Arc<str>),
    /// A custom message from the game.
    Message {
        /// The message type, as the game defines it.
        kind: Arc<str>,
        /// The payload, as JSON text.
        data: Arc<str>,
    },
    /// Reconciliation changed the predicted walk.
    Corrected {
        /// The walk before reconciliation.
        predicted: Walk,
        /// The walk after reconciliation.
        corrected: Walk,
        /// The distance between the two walks when the acknowledgement arrived.
        error_cm: i64,
    },
    /// A snapshot replaced the view after a desync. It holds the entities that differed, ordered by ID.
    Resynced(Vec<EntityDiff>),
    /// A request was sent. [`Replica::set_request_echo`](super::Replica::set_request_echo) enables this event.
    RequestSent {
        /// The request.
        request: Request,
        /// Its encoded size.
        bytes: usize,
    },
}
