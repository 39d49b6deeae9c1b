//! The result codes of requests. Only the code is transmitted, and the client chooses the text.

use serde::{Deserialize, Serialize};

/// The result of a request other than `Move`. It is serialized by variant name, and its `Display` output is
/// the English text for the user.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
pub enum Notice {
    /// `SetPassword` succeeded.
    #[error("Your password is set. Your name is now reserved for you.")]
    PasswordSet,
    /// A password is too short or too long.
    #[error("A password needs 8 to 256 characters.")]
    PasswordLength,
    /// `SetPassword` failed: an account has the character's name, or a confusable one.
    #[error("The password was not set: this name is reserved by someone else.")]
    NameReserved,
    /// An account change failed: the database is unavailable, or a queue or rate limit was exceeded.
    #[error("Nothing was changed: the server is busy or cannot save. Try again shortly.")]
    #[serde(rename = "PasswordNotSaved")]
    AccountChangeFailed,
    /// The text exceeds [`MAX_CHAT_CHARS`](super::MAX_CHAT_CHARS).
    #[error("Not sent: a message holds at most 280 characters.")]
    ChatTooLong,
    /// The sender's rate limit was exceeded.
    #[error("Not sent: you are writing too fast.")]
    ChatTooFast,
    /// No online player has the given name.
    #[error("Not sent: nobody of that name is online.")]
    #[serde(rename = "NobodyOfThatName")]
    PlayerNotFound,
    /// The client is not connected, or a search got no response. Only a client generates this.
    #[error("Not sent: you are not connected.")]
    Offline,
    /// A custom message is not valid JSON, or exceeds [`MAX_MESSAGE_BYTES`](super::MAX_MESSAGE_BYTES).
    #[error("Not sent: a custom message must be JSON, of at most 4000 bytes.")]
    #[serde(rename = "MessageUnreadable")]
    InvalidMessage,
    /// An administrator muted the sender.
    #[error("Not sent: the host has muted you.")]
    Muted,
    /// `SetPassword` failed: `current` is wrong.
    #[error("The password was not set: the current one is wrong.")]
    WrongPassword,
    /// `LogOutEverywhere` failed: the character has no password to log in with afterwards.
    #[error("Set a password first, or you could not come back.")]
    #[serde(rename = "PasswordNeeded")]
    PasswordRequired,
    /// The character that a whisper is addressed to is not online.
    #[error("Not sent: that player is not online.")]
    RecipientOffline,
    /// The recipient's limit for incoming whispers was exceeded.
    #[error("Not sent: that player is receiving too many whispers. Try again shortly.")]
    RecipientBusy,
    /// A cluster gateway has too many whispers or searches in progress.
    #[error("Not sent: the server is busy. Try again shortly.")]
    ServerBusy,
    /// No `ChatAck` arrived before the timeout or the disconnect.
    #[error("Your message may not have been sent: the server did not confirm it.")]
    ChatUnconfirmed,
    /// The connection closed before the result of an account change arrived.
    #[error("The connection was lost before the change was confirmed, so it may not have been made.")]
    AccountChangeUnconfirmed,
    /// The game's hook for the request panicked.
    #[error("Not sent: the game failed to handle it.")]
    GameFailed,
    /// The sender is in a `silent` zone.
    #[error("Not sent: this is a quiet zone. You can still whisper.")]
    SilentZone,
    /// The message was written on the other side of a meeting's boundary from where the sender now is.
    #[error("Not sent: you entered or left a meeting while it was being sent.")]
    MeetingChanged,
    /// No map has the place that `ClientInfo` named, so the player is at the usual position.
    #[error("The place in your link does not exist in this world.")]
    UnknownPlace,
    /// A code from a later protocol revision.
    #[error("The server rejected a request.")]
    #[serde(other)]
    Unknown,
}

impl Notice {
    /// Whether this is the server's response to `SetPassword` or `LogOutEverywhere`.
    pub(crate) fn is_account_change_result(self) -> bool {
        use Notice::*;
        matches!(
            self,
            PasswordSet
                | PasswordLength
                | NameReserved
                | AccountChangeFailed
                | WrongPassword
                | PasswordRequired
        )
    }
}
