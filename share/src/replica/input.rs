//! The inputs of a replica: socket events, timers and user actions.

use serde::{Deserialize, Serialize};

use crate::protocol::{CharacterId, ChatOrigin, Close, EntityId, Password, Request};
use crate::units::{Path, Point};

/// An argument of [`Replica::handle_input`](super::Replica::handle_input).
///
/// A replica's state depends only on its inputs and their times. Recordings store them by variant name.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Input {
    /// The deadline from [`Replica::poll_timeout`](super::Replica::poll_timeout) was reached.
    Timer,
    /// The websocket opened.
    Opened,
    /// The websocket received a binary frame.
    Frame(#[serde(with = "serde_bytes")] Vec<u8>),
    /// The websocket closed, or failed to open.
    Closed(Close),
    /// The device resumed from suspend or changed networks, so the clock offset and the socket may be invalid.
    #[serde(rename = "Woke")]
    Resumed,
    /// Walks to this position, or to the nearest reachable one.
    MoveTo(Point),
    /// Walks through these waypoints, up to the first wall.
    MoveAlong(Path),
    /// Walks in the direction `(dx, dy)` of the held keys, each -1, 0 or 1. `(0, 0)` stops.
    Steer(i8, i8),
    /// Sends a chat message to those in earshot. It results in one `ChatDelivered` or `ChatFailed` event.
    Say(String),
    /// Sends a whisper by name. It results in one `ChatDelivered` or `ChatFailed` event.
    Whisper {
        /// The name that the recipient has when the server handles the request.
        to: String,
        /// The message.
        text: String,
    },
    /// Sends a whisper by character ID. It results in one `ChatDelivered` or `ChatFailed` event.
    WhisperTo {
        /// The recipient.
        character: CharacterId,
        /// The message.
        text: String,
    },
    /// Searches the names of online players. It results in one `PlayersFound` or `SearchFailed` event.
    FindPlayers(String),
    /// Sets or changes the character's password. It results in one `Notice` event.
    SetPassword {
        /// The existing password. It is ignored if the character has none.
        current: Password,
        /// The new password.
        password: Password,
    },
    /// Revokes all session tokens of the character, including this connection's.
    LogOutEverywhere,
    /// Reports a click on an entity to the game.
    Click(EntityId),
    /// Sends a custom message to the game.
    Message {
        /// The message type, as the game defines it.
        kind: String,
        /// The payload, as JSON text.
        data: String,
    },
}

impl Input {
    /// Stops the player.
    pub const STOP: Input = Input::Steer(0, 0);

    /// Returns the request that this input translates to directly, or `None` for a timer, a socket event or
    /// movement. `sequence` identifies a chat request, and `origin` is where it is written.
    pub(super) fn to_request(&self, sequence: u32, origin: Option<ChatOrigin>) -> Option<Request> {
        Some(match self {
            Input::Say(text) => Request::Say { text: text.clone(), sequence, origin },
            Input::Whisper { to, text } => {
                Request::Whisper { to: to.clone(), text: text.clone(), sequence, character: None }
            }
            Input::WhisperTo { character, text } => Request::Whisper {
                to: String::new(),
                text: text.clone(),
                sequence,
                character: Some(*character),
            },
            Input::FindPlayers(query) => Request::FindPlayers { query: query.clone() },
            Input::SetPassword { current, password } => {
                Request::SetPassword { current: current.clone(), password: password.clone() }
            }
            Input::LogOutEverywhere => Request::LogOutEverywhere {},
            Input::Click(id) => Request::Click { id: *id },
            Input::Message { kind, data } => Request::Message { kind: kind.clone(), data: data.clone() },
            Input::Timer
            | Input::Opened
            | Input::Frame(_)
            | Input::Closed(_)
            | Input::Resumed
            | Input::MoveTo(_)
            | Input::MoveAlong(_)
            | Input::Steer(..) => return None,
        })
    }
}
