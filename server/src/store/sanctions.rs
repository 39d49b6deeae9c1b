//! Bans and mutes. A sanction has one row for each [`SanctionTarget`], so a new character does not evade it.

use std::fmt;
use std::net::IpAddr;

use serde::{Deserialize, Serialize};
use throng_share::protocol::{Close, SanctionCode, SanctionNotice};

use super::messages::{ClientIdentity, LoginResult};
use super::sql::{Sql, SqlResult, SqlRow, params};
use crate::world::CharacterId;

/// The expiry time of a permanent sanction. It is later than any duration in minutes can reach, and still fits in
/// an `i64` as milliseconds.
const PERMANENT_UNIX_S: i64 = 1 << 40;
/// The limit on other characters of the same browsers that [`add_sanction`] returns. The sanction applies to any
/// further ones at their next login.
const MAX_AFFECTED_CHARACTERS: i64 = 1000;
const SANCTION_COLUMNS: &str = "kind, reason, until_unix_s, until_unix_s - unixepoch() AS remaining_s";

/// What a sanction forbids.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum SanctionKind {
    /// Rejects logins.
    Ban,
    /// Rejects chat.
    Mute,
}

impl SanctionKind {
    /// The value of the `kind` column.
    pub fn name(self) -> &'static str {
        match self {
            SanctionKind::Ban => "ban",
            SanctionKind::Mute => "mute",
        }
    }
}

/// The parameters of a ban or a mute that is being added.
pub struct NewSanction {
    /// Ban or mute.
    pub kind: SanctionKind,
    /// Shown to the sanctioned player.
    pub reason: String,
    /// `None` for a permanent sanction.
    pub duration_s: Option<i64>,
    /// An IP address and a duration in seconds, for which the sanction also applies to new characters there.
    pub address: Option<(IpAddr, i64)>,
}

/// An active sanction. The field names are keys in the output of `throng admin --json`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Sanction {
    /// The character that it was added to.
    pub character: CharacterId,
    /// Empty if the character has been deleted.
    pub name: String,
    /// Ban or mute.
    pub kind: SanctionKind,
    /// Shown to the sanctioned player.
    pub reason: String,
    /// Seconds until it expires, or `None` if it is permanent.
    pub left_s: Option<i64>,
    /// Seconds for which it still applies to new characters from the same IP address, if it does.
    pub address_left_s: Option<i64>,
}

/// What one row of `sanctions` matches. The `Display` text is the value of the `mark` column.
pub enum SanctionTarget<'a> {
    Character(CharacterId),
    Subject(&'a str),
    Browser(i64),
    Address(IpAddr),
}

impl fmt::Display for SanctionTarget<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            SanctionTarget::Character(id) => write!(formatter, "character {}", id.0),
            SanctionTarget::Subject(subject) => write!(formatter, "subject {subject}"),
            SanctionTarget::Browser(browser) => write!(formatter, "browser {browser}"),
            SanctionTarget::Address(address) => write!(formatter, "address {address}"),
        }
    }
}

/// A login or sign-up to check against the active sanctions.
pub struct SanctionQuery {
    /// `None` for a sign-up.
    pub character: Option<CharacterId>,
    /// The browser that the token was issued to. Unlike `identity.browser`, the client cannot change it.
    pub token_browser: Option<i64>,
    pub identity: ClientIdentity,
}

/// Returns for each of `queries` the close frame of its ban, or else its mute if it has one.
pub fn check_sanctions(
    db: &dyn Sql,
    queries: &[SanctionQuery],
) -> SqlResult<Vec<LoginResult<Option<SanctionNotice>>>> {
    // The order prefers a ban to a mute, and then the latest expiry.
    let select = format!(
        "SELECT {SANCTION_COLUMNS}, spares_up_to FROM sanctions
         WHERE mark IN ($1, $2, $3, $4) AND spares_up_to < $5 AND until_unix_s > unixepoch()
         ORDER BY kind, until_unix_s DESC, spares_up_to LIMIT 1"
    );
    let batch = queries.iter().map(|SanctionQuery { character, token_browser, identity }| {
        let format_target = |target: Option<SanctionTarget>| target.map(|target| target.to_string());
        let client_targets = match &identity.subject {
            Some(subject) => [Some(SanctionTarget::Subject(subject)), None, None],
            None => [
                token_browser.map(SanctionTarget::Browser),
                identity.browser.map(SanctionTarget::Browser),
                identity.address.map(SanctionTarget::Address),
            ],
        };
        let [first, second, third] = client_targets.map(format_target);
        let character_target = format_target(character.map(SanctionTarget::Character));
        params![first, second, third, character_target, character.map_or(i64::MAX, |id| id.0)]
    });
    let read_result = |rows: &Vec<SqlRow>| {
        let Some(row) = rows.first() else { return Ok(Ok(None)) };
        let notice = read_notice(row)?;
        Ok(Close::from_sanction(&notice).map_or(Ok(Some(notice)), Err))
    };
    db.execute_many(&select, batch.collect())?.iter().map(read_result).collect()
}

fn read_notice(row: &SqlRow) -> SqlResult<SanctionNotice> {
    // Only an address row exempts existing characters.
    let is_by_address = row.get::<i64>("spares_up_to")? > 0;
    let code = match (read_kind(row)?, is_by_address) {
        (SanctionKind::Ban, false) => SanctionCode::Ban,
        (SanctionKind::Ban, true) => SanctionCode::AddressBan,
        (SanctionKind::Mute, false) => SanctionCode::Mute,
        (SanctionKind::Mute, true) => SanctionCode::AddressMute,
    };
    // An unrelated player may share the address, so the reason is withheld.
    let reason = if is_by_address { String::new() } else { row.get("reason")? };
    Ok(SanctionNotice { code, reason, remaining_s: read_remaining_s(row)? })
}

/// Returns `None` for a permanent sanction.
fn read_remaining_s(row: &SqlRow) -> SqlResult<Option<i64>> {
    Ok((row.get::<i64>("until_unix_s")? < PERMANENT_UNIX_S).then_some(row.get("remaining_s")?))
}

fn read_kind(row: &SqlRow) -> SqlResult<SanctionKind> {
    let is_ban = row.get::<String>("kind")? == SanctionKind::Ban.name();
    Ok(if is_ban { SanctionKind::Ban } else { SanctionKind::Mute })
}

/// Replaces any sanction of the same kind on `character`. Returns the existing characters that it applies to.
///
/// It also targets `subject`, or every browser of `character` if that is `None`.
pub fn add_sanction(
    db: &dyn Sql,
    character: CharacterId,
    subject: Option<&str>,
    sanction: &NewSanction,
) -> SqlResult<Vec<CharacterId>> {
    remove_sanction(db, character, sanction.kind)?;
    let select_current = "SELECT unixepoch() AS now_unix_s, max(id) AS max_character_id FROM characters";
    let current = db.query_one(select_current, params![])?;
    let now_unix_s: i64 = current.get("now_unix_s")?;
    let max_character_id: i64 = current.get("max_character_id")?;
    let until_unix_s = sanction.duration_s.map_or(PERMANENT_UNIX_S, |duration_s| now_unix_s + duration_s);

    let build_row = |target: SanctionTarget, exempt_max_character_id: i64, until_unix_s: i64| {
        let kind = sanction.kind.name();
        params![character.0, kind, target.to_string(), exempt_max_character_id, sanction.reason, until_unix_s]
    };
    let mut new_rows = vec![build_row(SanctionTarget::Character(character), 0, until_unix_s)];
    if let Some((address, duration_s)) = sanction.address {
        new_rows.push(build_row(SanctionTarget::Address(address), max_character_id, now_unix_s + duration_s));
    }
    let mut affected_characters = vec![character];
    if let Some(subject) = subject {
        new_rows.push(build_row(SanctionTarget::Subject(subject), 0, until_unix_s));
    } else {
        let select_browsers =
            "SELECT DISTINCT browser FROM tokens WHERE character = $1 AND browser IS NOT NULL";
        for row in db.query(select_browsers, params![character.0])? {
            new_rows.push(build_row(SanctionTarget::Browser(row.get("browser")?), 0, until_unix_s));
        }
        let select_other_characters = format!(
            "SELECT DISTINCT character FROM tokens
             WHERE browser IN ({select_browsers}) AND character != $1 LIMIT $2"
        );
        for row in db.query(&select_other_characters, params![character.0, MAX_AFFECTED_CHARACTERS])? {
            affected_characters.push(CharacterId(row.get("character")?));
        }
    }
    let insert = "INSERT INTO sanctions (character, kind, mark, spares_up_to, name, reason, until_unix_s)
         VALUES ($1, $2, $3, $4, '', $5, $6)";
    db.execute_many(insert, new_rows)?;
    Ok(affected_characters)
}

/// Returns whether `character` had a sanction of this `kind`.
pub fn remove_sanction(db: &dyn Sql, character: CharacterId, kind: SanctionKind) -> SqlResult<bool> {
    let delete = "DELETE FROM sanctions WHERE character = $1 AND kind = $2 RETURNING mark";
    Ok(!db.query(delete, params![character.0, kind.name()])?.is_empty())
}

/// Returns at most `limit` active sanctions, ordered by descending character ID.
pub fn list_sanctions(db: &dyn Sql, limit: usize) -> SqlResult<Vec<Sanction>> {
    let select = format!(
        "SELECT {SANCTION_COLUMNS}, character,
             coalesce((SELECT name FROM characters WHERE id = own.character), '') AS character_name,
             (SELECT max(until_unix_s) - unixepoch() FROM sanctions WHERE character = own.character
              AND kind = own.kind AND mark LIKE 'address %' AND until_unix_s > unixepoch()) AS address_remaining_s
         FROM sanctions AS own WHERE mark LIKE 'character %' AND until_unix_s > unixepoch()
         ORDER BY character DESC, kind LIMIT $1"
    );
    let read_sanction = |row: &SqlRow| {
        Ok(Sanction {
            character: CharacterId(row.get("character")?),
            name: row.get("character_name")?,
            kind: read_kind(row)?,
            reason: row.get("reason")?,
            left_s: read_remaining_s(row)?,
            address_left_s: row.get("address_remaining_s")?,
        })
    };
    db.query(&select, params![limit as i64])?.iter().map(read_sanction).collect()
}

pub fn delete_expired_sanctions(db: &dyn Sql) -> SqlResult<()> {
    db.query("DELETE FROM sanctions WHERE until_unix_s <= unixepoch()", params![])?;
    Ok(())
}
