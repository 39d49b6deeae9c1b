//! The requests that an agent sends to the store, and their responses.

use std::net::IpAddr;
use std::sync::Arc;

use throng_share::protocol::{Close, DisconnectReason, Looks, Notice, Password, SanctionNotice, Token};

use super::character_state::{CharacterState, SaveBatch};
use super::names::NameOptions;
use crate::world::CharacterId;

/// The result of a login step. `Err` holds the close frame for the client.
pub type LoginResult<T> = Result<T, Close>;

/// Identifies a client connection. The store only copies it from a request to the response.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ConnectionId(pub u64);

/// The properties of a client that sanctions and access control match on.
#[derive(Clone, Debug, Default)]
pub struct ClientIdentity {
    /// The client's IP address, if it is known.
    pub address: Option<IpAddr>,
    /// The browser ID that the client reports.
    pub browser: Option<i64>,
    /// The `sub` claim of a verified JWT.
    pub subject: Option<String>,
}

/// A request that can share a transaction with others.
#[derive(Debug)]
pub enum StoreRequest {
    /// Creates a character and a token. A JWT subject that already has a character gets that one.
    SignUp { connection_id: ConnectionId, name: String, avatar: Looks, identity: ClientIdentity },
    /// Loads the character that `token` was issued for.
    Load { connection_id: ConnectionId, token: Token, identity: ClientIdentity },
    /// Writes each state that is newer than the stored one.
    Save(Arc<SaveBatch>),
}

impl StoreRequest {
    /// The connection that waits for the response. A save has none.
    pub fn connection_id(&self) -> Option<ConnectionId> {
        match self {
            StoreRequest::SignUp { connection_id, .. } | StoreRequest::Load { connection_id, .. } => {
                Some(*connection_id)
            }
            StoreRequest::Save(_) => None,
        }
    }
}

/// An account request. These have their own queue, because most of them hash a password, which is slow.
#[derive(Debug)]
pub enum PasswordRequest {
    /// Issues a new token if `password` is that of the account called `name`.
    SignIn { connection_id: ConnectionId, name: String, password: Password, identity: ClientIdentity },
    /// Sets the password, and revokes every token of `character` except `retained_token`.
    SetPassword {
        connection_id: ConnectionId,
        character: CharacterId,
        name: Arc<str>,
        current_password: Password,
        password: Password,
        retained_token: Token,
    },
    /// Revokes every token of `character`.
    LogOut { connection_id: ConnectionId, character: CharacterId },
}

/// The response to a [`StoreRequest`] or a [`PasswordRequest`].
#[derive(Debug)]
#[expect(clippy::large_enum_variant, reason = "most responses are the large variant")]
pub enum StoreResponse {
    /// Answers a sign-up, with the new token, or a load, without one.
    Loaded { connection_id: ConnectionId, result: LoginResult<(StoredCharacter, Option<Token>)> },
    /// Answers [`StoreRequest::Save`].
    Saved { succeeded: bool },
    /// Answers [`PasswordRequest::SignIn`].
    SignedIn { connection_id: ConnectionId, result: Result<Token, DisconnectReason> },
    /// Answers [`PasswordRequest::SetPassword`] or [`PasswordRequest::LogOut`].
    AccountChanged {
        connection_id: ConnectionId,
        notice: Option<Notice>,
        revoked_tokens_of: Option<CharacterId>,
    },
}

/// A character as it is loaded for a login.
#[derive(Clone, Debug)]
pub struct StoredCharacter {
    /// Unique in this database, and never reused.
    pub id: CharacterId,
    /// Distinguishes it from a character with the same `id` in another database.
    pub nonce: u32,
    /// The most recent display name.
    pub name: String,
    /// The avatar chosen at sign-up.
    pub avatar: Looks,
    /// Whether it is an account, whose name is reserved.
    pub has_password: bool,
    /// The active mute that applies to this login, if any.
    pub mute: Option<SanctionNotice>,
    /// The alternatives to `name` in case of a conflict.
    pub name_options: NameOptions,
    /// In a cluster, the name that this gateway has claimed for it.
    pub claimed_name: Option<String>,
    /// The last saved state.
    pub state: CharacterState,
}
