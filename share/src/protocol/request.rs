//! The messages from a client to the server.

use super::codec::tagged;
use super::entity::{CharacterId, EntityId};
use super::limits::{MAX_CHAT_CHARS, MAX_FIELD_CHARS, MAX_MESSAGE_BYTES, exceeds_length};
use super::login::{Credential, Password, TabId, Token};
use super::move_command::MoveCommand;
use super::notice::Notice;
use super::zone::ChatOrigin;

tagged! {
    /// A message from a client to the server. A frame holds exactly one.
    pub enum Request {
        /// Requests a `Pong`, for clock synchronization. It is also the client's keep-alive.
        0 => Ping {
            /// The client's local time, which the `Pong` echoes.
            sent_ms: i64
        },
        /// Authenticates the connection. The server responds with `LoggedIn` and `Welcome`, or closes it.
        1 => Login {
            /// Identifies the client instance.
            tab: TabId,
            /// Identifies the character, or creates one.
            credential: Credential
        },
        /// Starts a walk, or stops. The server responds with `MoveAck`.
        2 => Move {
            /// The start time and the waypoints.
            command: MoveCommand
        },
        /// Requests a `Snapshot`, after a `Digest` that did not match the view.
        3 => Resync {},
        /// Sets or changes the character's password. The server responds with `Notice`.
        4 => SetPassword {
            /// The existing password. It is ignored if the character has none.
            current: Password,
            /// The new password.
            password: Password
        },
        /// Sends a chat message to the players in earshot. The server responds with `ChatAck`.
        5 => Say {
            /// At most [`MAX_CHAT_CHARS`].
            text: String;
            /// Identifies the request in its `ChatAck`.
            sequence: u32,
            /// If it is `None`, the message counts as written where the sender is when it arrives.
            origin: Option<ChatOrigin>
        },
        /// Sends a chat message to one player in any map. The server responds with `ChatAck`.
        6 => Whisper {
            /// The recipient's name. It is used only if `character` is `None`.
            to: String,
            /// At most [`MAX_CHAT_CHARS`].
            text: String;
            /// Identifies the request in its `ChatAck`.
            sequence: u32,
            /// The recipient.
            character: Option<CharacterId>
        },
        /// Reports a click on an entity to the game.
        7 => Click {
            /// The clicked entity.
            id: EntityId
        },
        /// A custom message for the game, of at most [`MAX_MESSAGE_BYTES`].
        8 => Message {
            /// The message type, as the game defines it.
            kind: String,
            /// The payload, as JSON text.
            data: String
        },
        /// Optional information for the `Login` that follows.
        9 => ClientInfo {
            /// A random ID that all tabs of one browser share, or 0.
            browser: i64,
            /// An invitation code, a JWT, or empty.
            access_token: Token;
            /// The place to arrive at, as `NAME` or `MAP#NAME`. If it is empty, the player resumes as usual.
            arrival_place: String
        },
        /// Revokes all session tokens of the character, which also closes this connection.
        10 => LogOutEverywhere {},
        /// Searches the names of online players. The server responds with `PlayersFound`.
        11 => FindPlayers {
            /// A prefix of a name, or text that starts with a name.
            query: String
        },
    }
}

impl Request {
    /// Checks the size of each field, except for `Login`, which [`Credential::check_length`] covers.
    ///
    /// The server calls this before any other work on a request, and a client so that the request fits in a
    /// frame. The error is the rejection to report.
    pub fn check_size(&self) -> Result<(), Notice> {
        match self {
            Request::Say { text, .. } | Request::Whisper { text, .. }
                if exceeds_length(text, MAX_CHAT_CHARS) =>
            {
                Err(Notice::ChatTooLong)
            }
            Request::Whisper { to: name, .. } | Request::FindPlayers { query: name }
                if exceeds_length(name, MAX_FIELD_CHARS) =>
            {
                Err(Notice::PlayerNotFound)
            }
            Request::SetPassword { current, password }
                if exceeds_length(&current.0, MAX_FIELD_CHARS)
                    || exceeds_length(&password.0, MAX_FIELD_CHARS) =>
            {
                Err(Notice::PasswordLength)
            }
            Request::Message { kind, data } if kind.len() + data.len() > MAX_MESSAGE_BYTES => {
                Err(Notice::InvalidMessage)
            }
            _ => Ok(()),
        }
    }
}
