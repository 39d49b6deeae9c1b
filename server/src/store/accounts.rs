//! Signing in, setting and resetting passwords, and logging out.
//!
//! Hashing is slow, so it runs outside the transaction. A write that depends on a verified hash therefore checks
//! that the hash is unchanged.

use std::error::Error;

use throng_share::protocol::{DisconnectReason, Notice, Password, Token};

use super::fenced_connection::FencedConnection;
use super::messages::{ClientIdentity, ConnectionId, PasswordRequest, StoreResponse};
use super::names::{self, NameOptions, NameQuery};
use super::passwords::{hash_password, verify_password};
use super::records::CharacterRecord;
use super::sql::{Sql, SqlError, SqlResult, params};
use super::tokens;
use crate::text::{NameKey, to_skeleton};
use crate::world::CharacterId;

/// Returns whether an online player has the given name.
pub type OnlineNameCheck<'a> = dyn FnMut(&str) -> Result<bool, Box<dyn Error + Send + Sync>> + 'a;
/// `Err` holds the notice that tells the player why the change was rejected.
type AccountChangeResult = Result<(), Notice>;

/// Why an admin could not reset a password.
#[derive(Debug, thiserror::Error)]
pub enum ResetPasswordError {
    /// Another account has reserved the guest's name, or a lookalike of it.
    #[error("{record} is a guest whose name someone else has reserved")]
    NameReserved { record: CharacterRecord },
    /// The `is_in_use` callback failed.
    #[error(transparent)]
    OnlineNameCheck(Box<dyn Error + Send + Sync>),
    /// The search for a free name failed.
    #[error(transparent)]
    Read(#[from] SqlError),
    /// The transaction failed.
    #[error("cannot save the password: {0}")]
    Write(SqlError),
}

pub fn execute_password_request(
    connection: &mut FencedConnection,
    request: PasswordRequest,
) -> StoreResponse {
    match request {
        PasswordRequest::SignIn { connection_id, name, password, identity } => {
            let result = match sign_in(connection, &NameKey::from_name(&name), &password, &identity) {
                Ok(token) => token.ok_or(DisconnectReason::WrongPassword),
                Err(error) => {
                    tracing::error!(%error, connection_id = connection_id.0, "cannot sign in");
                    Err(DisconnectReason::StoreFailed)
                }
            };
            StoreResponse::SignedIn { connection_id, result }
        }
        PasswordRequest::SetPassword {
            connection_id,
            character,
            name,
            current_password,
            password,
            retained_token,
        } => {
            let result =
                change_password(connection, character, &name, &current_password, &password, &retained_token);
            build_account_response(connection_id, character, result, Some(Notice::PasswordSet))
        }
        PasswordRequest::LogOut { connection_id, character } => {
            let result = connection.run_write(|db| log_out(db, character));
            build_account_response(connection_id, character, result, None)
        }
    }
}

fn build_account_response(
    connection_id: ConnectionId,
    character: CharacterId,
    result: SqlResult<AccountChangeResult>,
    success_notice: Option<Notice>,
) -> StoreResponse {
    let result = result.unwrap_or_else(|error| match error {
        SqlError::UniqueViolation => Err(Notice::NameReserved),
        error => {
            tracing::error!(%error, character_id = character.0, "cannot change an account");
            Err(Notice::AccountChangeFailed)
        }
    });
    let notice = result.err().or(success_notice);
    tracing::debug!(
        character_id = character.0,
        succeeded = result.is_ok(),
        ?notice,
        "handled an account change"
    );
    StoreResponse::AccountChanged {
        connection_id,
        notice,
        revoked_tokens_of: result.is_ok().then_some(character),
    }
}

/// Returns a new token, or `None` if no account has `name` and `password`.
fn sign_in(
    connection: &mut FencedConnection,
    name: &NameKey,
    password: &Password,
    identity: &ClientIdentity,
) -> SqlResult<Option<Token>> {
    // No stored name contains NUL, and PostgreSQL rejects it in a text parameter.
    if name.0.contains('\0') {
        return Ok(None);
    }
    let select = "SELECT id, password_hash FROM characters WHERE reserved_key = $1";
    let Some(row) = connection.run_read(|db| db.query_opt(select, params![name.0]))? else { return Ok(None) };
    let character = CharacterId(row.get("id")?);
    let hash: String = row.get("password_hash")?;
    if !verify_password(password, &hash)? {
        return Ok(None);
    }
    connection.run_write(|db| {
        if !lock_row_if_hash_matches(db, character, Some(&hash))? {
            return Ok(None);
        }
        tokens::issue_token(db, character, identity).map(Some)
    })
}

/// Ignores `current_password` if `character` has no password yet.
fn change_password(
    connection: &mut FencedConnection,
    character: CharacterId,
    name: &str,
    current_password: &Password,
    new_password: &Password,
    retained_token: &Token,
) -> SqlResult<AccountChangeResult> {
    let select = "SELECT password_hash FROM characters WHERE id = $1";
    let row = connection.run_read(|db| db.query_one(select, params![character.0]))?;
    let current_hash: Option<String> = row.get("password_hash")?;
    if let Some(hash) = &current_hash
        && !verify_password(current_password, hash)?
    {
        return Ok(Err(Notice::WrongPassword));
    }
    let new_hash = hash_password(new_password);
    connection.run_write(|db| {
        if !lock_row_if_hash_matches(db, character, current_hash.as_deref())? {
            return Ok(Err(Notice::WrongPassword));
        }
        set_password(db, character, name, &new_hash, retained_token).map(Ok)
    })
}

/// Returns the name that the account has afterwards.
pub fn reset_password(
    connection: &mut FencedConnection,
    record: &CharacterRecord,
    password: &Password,
    online_name: Option<&str>,
    is_in_use: &mut OnlineNameCheck,
) -> Result<String, ResetPasswordError> {
    let name = match online_name {
        _ if record.has_password => record.name.clone(),
        Some(name) => name.into(),
        None => find_free_name(connection, record, is_in_use)?,
    };
    let hash = hash_password(password);
    match connection.run_write(|db| set_password(db, record.id, &name, &hash, &Token::default())) {
        Ok(()) => Ok(name),
        Err(SqlError::UniqueViolation) => Err(ResetPasswordError::NameReserved { record: record.clone() }),
        Err(error) => Err(ResetPasswordError::Write(error)),
    }
}

/// Returns the first candidate name of `record` that no online or more recently seen character has.
fn find_free_name(
    connection: &mut FencedConnection,
    record: &CharacterRecord,
    is_in_use: &mut OnlineNameCheck,
) -> Result<String, ResetPasswordError> {
    let options = connection.run_read(|db| {
        let select = "SELECT coalesce(requested_name, name) AS requested_name FROM characters WHERE id = $1";
        let requested_name = db.query_one(select, params![record.id.0])?.get("requested_name")?;
        let mut options = NameOptions::new(record.id, requested_name);
        let query = NameQuery { current_name: &record.name, has_password: false, options: &mut options };
        names::load_options(db, vec![query])?;
        Ok(options)
    })?;
    // Of two characters with equal `seen_unix_s`, the one with the lower ID had the name first.
    let select_conflict = "SELECT 1 FROM characters AS other, characters AS own
         WHERE own.id = $2 AND other.name_key = $1 AND (other.seen_unix_s, own.id) > (own.seen_unix_s, other.id)
         LIMIT 1";
    for name in options.list_candidates(&record.name) {
        let conflict = connection.run_read(|db| {
            db.query_opt(select_conflict, params![NameKey::from_name(&name).0, record.id.0])
        })?;
        if conflict.is_none() && !is_in_use(&name).map_err(ResetPasswordError::OnlineNameCheck)? {
            return Ok(name);
        }
    }
    unreachable!("list_candidates is an infinite iterator")
}

/// Returns whether the password hash of `character` equals `hash`. If so, its row is locked until the commit.
fn lock_row_if_hash_matches(db: &dyn Sql, character: CharacterId, hash: Option<&str>) -> SqlResult<bool> {
    let update = "UPDATE characters SET seen_unix_s = unixepoch()
         WHERE id = $1 AND coalesce(password_hash, '') = $2 RETURNING id";
    Ok(db.query_opt(update, params![character.0, hash.unwrap_or("")])?.is_some())
}

/// The first password also reserves `name`. That fails with [`SqlError::UniqueViolation`] if another character has
/// reserved `name` or a lookalike of it.
fn set_password(
    db: &dyn Sql,
    character: CharacterId,
    name: &str,
    hash: &str,
    retained_token: &Token,
) -> SqlResult<()> {
    let reserve_name =
        "UPDATE characters SET name = $2, name_key = $3, reserved_key = $3, reserved_skeleton = $4,
         requested_name = NULL WHERE id = $1 AND reserved_key IS NULL RETURNING id";
    let reserve_params = params![character.0, name, NameKey::from_name(name).0, to_skeleton(name)];
    let is_first_password = db.query_opt(reserve_name, reserve_params)?.is_some();
    if is_first_password && names::imitates_reserved_name(db, character, name)? {
        return Err(SqlError::UniqueViolation);
    }
    let update = "UPDATE characters SET password_hash = $2 WHERE id = $1 RETURNING id";
    db.query_one(update, params![character.0, hash])?;
    tokens::revoke_tokens(db, character, retained_token)
}

/// Rejects a guest, whose token is the only credential for its character.
fn log_out(db: &dyn Sql, character: CharacterId) -> SqlResult<AccountChangeResult> {
    let select =
        "SELECT id FROM characters WHERE id = $1 AND (password_hash IS NOT NULL OR subject IS NOT NULL)";
    if db.query_opt(select, params![character.0])?.is_none() {
        return Ok(Err(Notice::PasswordRequired));
    }
    tokens::revoke_tokens(db, character, &Token::default()).map(Ok)
}
