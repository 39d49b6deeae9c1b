//! Character lookups for the admin.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::sanctions::{SanctionKind, SanctionTarget};
use super::sql::{Sql, SqlResult, params};
use crate::text::NameKey;
use crate::world::CharacterId;

/// A character as the admin sees it. The field names are keys in the output of `throng admin --json`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CharacterRecord {
    /// The ID that admin commands take.
    pub id: CharacterId,
    /// The most recent display name.
    pub name: String,
    /// The JWT subject that the character belongs to, if any.
    pub subject: Option<String>,
    /// Whether it is an account, whose name is reserved.
    pub has_password: bool,
    /// Seconds since its last save or sign-in.
    pub unseen_for_s: i64,
    /// Whether an active ban names this character.
    pub is_banned: bool,
    /// Whether an active mute names this character.
    pub is_muted: bool,
}

impl fmt::Display for CharacterRecord {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{} #{}", self.name, self.id.0)
    }
}

/// Returns at most `limit` characters: exact matches of `name`, newest first, and then prefix matches.
pub fn find_characters(db: &dyn Sql, name: &NameKey, limit: usize) -> SqlResult<Vec<CharacterId>> {
    let select_exact = "SELECT id FROM characters WHERE name_key = $1 ORDER BY id DESC LIMIT $2";
    let mut rows = db.query(select_exact, params![name.0, limit as i64])?;
    let select_by_prefix =
        "SELECT id FROM characters WHERE name_key > $1 AND name_key < $2 ORDER BY name_key LIMIT $3";
    let upper_bound = format!("{}{}", name.0, char::MAX);
    rows.extend(db.query(select_by_prefix, params![name.0, upper_bound, (limit - rows.len()) as i64])?);
    rows.iter().map(|row| row.get("id").map(CharacterId)).collect()
}

pub fn get_record(db: &dyn Sql, id: CharacterId) -> SqlResult<Option<CharacterRecord>> {
    let format_exists = |kind: SanctionKind| {
        format!(
            "EXISTS (SELECT 1 FROM sanctions WHERE mark = $2 AND kind = '{}' AND until_unix_s > unixepoch())",
            kind.name()
        )
    };
    let select = format!(
        "SELECT name, subject, password_hash IS NOT NULL AS has_password,
         unixepoch() - seen_unix_s AS unseen_for_s, {} AS is_banned, {} AS is_muted
         FROM characters WHERE id = $1",
        format_exists(SanctionKind::Ban),
        format_exists(SanctionKind::Mute),
    );
    let Some(row) = db.query_opt(&select, params![id.0, SanctionTarget::Character(id).to_string()])? else {
        return Ok(None);
    };
    Ok(Some(CharacterRecord {
        id,
        name: row.get("name")?,
        subject: row.get("subject")?,
        has_password: row.get("has_password")?,
        unseen_for_s: row.get("unseen_for_s")?,
        is_banned: row.get("is_banned")?,
        is_muted: row.get("is_muted")?,
    }))
}
