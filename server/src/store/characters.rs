//! The SQL that creates, loads and deletes characters. Logins arrive in bursts, so each function takes a batch.

use throng_share::protocol::{DisconnectReason, Looks, SanctionNotice, Token};

use super::messages::{ClientIdentity, LoginResult, StoredCharacter};
use super::names::{self, NameOptions, NameQuery};
use super::sanctions::{self, SanctionQuery};
use super::saves::{self, STATE_COLUMNS};
use super::sql::{Sql, SqlResult, SqlRow, params};
use super::tokens::{self, TokenOwner};
use crate::text::NameKey;
use crate::world::CharacterId;

/// The characters that one cleanup transaction scans. Saves and logins wait while it runs.
const CLEANUP_BATCH_ROWS: u32 = 1000;
const SECONDS_PER_DAY: i64 = 86_400;

pub struct NewCharacter<'a> {
    pub name: &'a str,
    pub avatar: Looks,
    pub identity: &'a ClientIdentity,
}

/// A token, and the client that presents it.
pub struct TokenLogin<'a> {
    pub token: &'a Token,
    pub identity: &'a ClientIdentity,
}

/// The result of one batch of [`delete_inactive_guests`].
pub struct CleanupProgress {
    pub deleted_count: usize,
    /// `None` if there was no character left to scan.
    pub last_scanned_id: Option<CharacterId>,
}

/// Returns a token for each of `characters`, in order. A JWT subject that already has a character keeps it.
pub fn create_characters(db: &dyn Sql, characters: &[NewCharacter]) -> SqlResult<Vec<Token>> {
    let insert = "INSERT INTO characters (name, name_key, looks, subject, nonce) VALUES ($1, $2, $3, $4, $5)
         ON CONFLICT (subject) DO UPDATE SET seen_unix_s = unixepoch() RETURNING id";
    let batch = characters.iter().map(|NewCharacter { name, avatar, identity }| {
        params![name, NameKey::from_name(name).0, avatar.0, identity.subject, fastrand::u32(..)]
    });
    let inserted = db.execute_many(insert, batch.collect())?;
    let owners = inserted.iter().flatten().zip(characters).map(|(row, character)| {
        Ok(TokenOwner { character: CharacterId(row.get("id")?), identity: character.identity })
    });
    let owners = owners.collect::<SqlResult<Vec<_>>>()?;
    let new_tokens = tokens::insert_tokens(db, &owners)?;
    // Only the character of a subject can have earlier tokens.
    let subjects = owners.iter().filter(|owner| owner.identity.subject.is_some());
    tokens::prune_tokens(db, subjects.map(|owner| owner.character))?;
    Ok(new_tokens)
}

/// Returns the character or the rejection for each of `logins`, in order.
pub fn load_characters(db: &dyn Sql, logins: &[TokenLogin]) -> SqlResult<Vec<LoginResult<StoredCharacter>>> {
    let select = format!(
        "SELECT {STATE_COLUMNS}, name, characters.id AS id, looks, password_hash IS NOT NULL AS has_password,
         subject, browser, coalesce(requested_name, name) AS requested_name, nonce
         FROM tokens JOIN characters ON characters.id = tokens.character
         WHERE sha256 = $1 AND (subject = $2 OR $2 = '')"
    );
    let batch = logins.iter().map(|TokenLogin { token, identity }| {
        params![tokens::hash_token(token), identity.subject.as_deref().unwrap_or("")]
    });
    let matches = db.execute_many(&select, batch.collect())?;

    let mut sanction_queries = Vec::with_capacity(logins.len());
    for (rows, login) in matches.iter().zip(logins) {
        if let Some(row) = rows.first() {
            sanction_queries.push(SanctionQuery {
                character: Some(CharacterId(row.get("id")?)),
                token_browser: row.get("browser")?,
                identity: ClientIdentity { subject: row.get("subject")?, ..login.identity.clone() },
            });
        }
    }
    let mut sanction_results = sanctions::check_sanctions(db, &sanction_queries)?.into_iter();

    let mut results = Vec::with_capacity(logins.len());
    for rows in &matches {
        results.push(match rows.first() {
            None => Err(DisconnectReason::UnknownToken.into()),
            Some(row) => match sanction_results.next().expect("each character has a sanction result") {
                Ok(mute) => Ok(read_character(row, mute)?),
                Err(ban) => Err(ban),
            },
        });
    }
    let name_queries = results.iter_mut().flatten().map(|character| NameQuery {
        current_name: &character.name,
        has_password: character.has_password,
        options: &mut character.name_options,
    });
    names::load_options(db, name_queries.collect())?;
    Ok(results)
}

fn read_character(row: &SqlRow, mute: Option<SanctionNotice>) -> SqlResult<StoredCharacter> {
    let id = CharacterId(row.get("id")?);
    Ok(StoredCharacter {
        id,
        nonce: row.get("nonce")?,
        name: row.get("name")?,
        avatar: Looks(row.get("looks")?),
        has_password: row.get("has_password")?,
        mute,
        name_options: NameOptions::new(id, row.get("requested_name")?),
        claimed_name: None,
        state: saves::read_state(row)?,
    })
}

/// The highest ID among the next `row_count` characters after `previous_id`, or `None` if there are none.
pub fn find_batch_end(db: &dyn Sql, previous_id: i64, row_count: u32) -> SqlResult<Option<i64>> {
    let select = "SELECT max(id) AS last_id
         FROM (SELECT id FROM characters WHERE id > $1 ORDER BY id LIMIT $2) AS batch";
    db.query_one(select, params![previous_id, row_count])?.get("last_id")
}

pub fn delete_character(db: &dyn Sql, id: CharacterId) -> SqlResult<()> {
    db.query("DELETE FROM characters WHERE id = $1", params![id.0])?;
    Ok(())
}

/// Scans [`CLEANUP_BATCH_ROWS`] characters after `previous_id`, and deletes those that have no password, no JWT
/// subject, and no activity for `max_inactive_days`.
pub fn delete_inactive_guests(
    db: &dyn Sql,
    max_inactive_days: u32,
    previous_id: CharacterId,
) -> SqlResult<CleanupProgress> {
    let last_id = find_batch_end(db, previous_id.0, CLEANUP_BATCH_ROWS)?;
    let deleted = db.query(
        "DELETE FROM characters
         WHERE id > $1 AND id <= $2 AND password_hash IS NULL AND subject IS NULL
         AND seen_unix_s < unixepoch() - $3 RETURNING id",
        params![previous_id.0, last_id, i64::from(max_inactive_days) * SECONDS_PER_DAY],
    )?;
    Ok(CleanupProgress { deleted_count: deleted.len(), last_scanned_id: last_id.map(CharacterId) })
}
