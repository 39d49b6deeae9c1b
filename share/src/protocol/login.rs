//! Login credentials. The `Debug` output of a secret is redacted, so that it cannot reach a log.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::close::Close;
use super::disconnect_reason::DisconnectReason;
use super::entity::Looks;
use super::limits::{MAX_FIELD_CHARS, exceeds_length};

const REDACTED: &str = "•••";

/// A random ID for one browser tab, console or bot. It persists across reconnects and page reloads.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct TabId(pub u32);

/// What a client logs in with. It is serialized by variant name.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Credential {
    /// Creates a character without a password.
    Guest {
        /// The requested name. The server appends a number if it is taken.
        name: String,
        /// The avatar.
        looks: Looks,
    },
    /// Logs in to an existing character with a session token.
    Token {
        /// The token from an earlier `LoggedIn`.
        token: Token,
        /// What to do if another tab uses the character.
        intent: LoginIntent,
    },
    /// Logs in to an account. This always has the effect of [`LoginIntent::TakeOver`].
    Password {
        /// The account's name.
        name: String,
        /// The account's password.
        password: Password,
    },
}

impl Credential {
    /// Rejects a field that exceeds [`MAX_FIELD_CHARS`]. Both the server and the client call this.
    pub fn check_length(&self) -> Result<(), Close> {
        let is_too_long = |text: &str| exceeds_length(text, MAX_FIELD_CHARS);
        match self {
            Credential::Guest { name, .. } if is_too_long(name) => {
                Err(DisconnectReason::BadName.with_detail("it is too long"))
            }
            Credential::Token { token, .. } if is_too_long(&token.0) => {
                Err(DisconnectReason::UnknownToken.into())
            }
            Credential::Password { name, password } if is_too_long(name) || is_too_long(&password.0) => {
                Err(DisconnectReason::WrongPassword.into())
            }
            _ => Ok(()),
        }
    }
}

/// How a login resolves a conflict with another tab that uses the character. It is serialized by variant name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum LoginIntent {
    /// Continues the session with this login number. Fails if another tab has logged in since.
    Resume(u32),
    /// Fails if the character is online in another tab.
    IfFree,
    /// Closes the other tab's connection with [`DisconnectReason::Replaced`].
    TakeOver,
}

/// A session token, an invitation code or a JWT.
#[derive(Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Token(pub String);

/// A plaintext password.
#[derive(Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Password(pub String);

impl fmt::Debug for Token {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(REDACTED)
    }
}

impl fmt::Debug for Password {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(REDACTED)
    }
}
