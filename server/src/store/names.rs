//! The display names that a character may use. The store excludes reserved names, and the agent those in use.

use unicode_security::MixedScript;

use super::sql::{Sql, SqlResult, SqlRow, params};
use crate::text::{NameKey, is_lookalike, to_skeleton};
use crate::world::CharacterId;

/// The suffixes that are tried first, because they are short. The later ones start at the character's ID, which
/// finds a free number without a long search.
const SMALL_NUMBERS: std::ops::RangeInclusive<i64> = 2..=20;
const SMALL_NUMBER_COUNT: u32 = 19;
/// The reserved forms of one name that a login reads. Far fewer earlier candidates are ever online at once.
const MAX_RESERVED_FORMS: usize = 200;

/// The alternative names of a character whose current name is in use or reserved.
#[derive(Clone, Debug)]
pub struct NameOptions {
    character: CharacterId,
    /// The name without the number that an earlier conflict appended.
    requested_name: String,
    /// Forms of the name that other characters have reserved, and lookalikes of those.
    reserved_forms: Vec<NameKey>,
    /// Suffixes of other stored characters, which would be renamed at their next login if these were reused.
    used_numbers: Vec<i64>,
}

impl NameOptions {
    pub(super) fn new(character: CharacterId, requested_name: String) -> NameOptions {
        NameOptions { character, requested_name, reserved_forms: Vec::new(), used_numbers: Vec::new() }
    }

    /// An infinite iterator over `current_name` and then the numbered names, without the reserved ones.
    pub fn list_candidates<'a>(&'a self, current_name: &str) -> impl Iterator<Item = String> + use<'a> {
        let names = std::iter::once(current_name.to_owned()).chain(self.list_numbered());
        names.filter(|name| {
            self.reserved_forms.is_empty() || !self.reserved_forms.contains(&NameKey::from_name(name))
        })
    }

    fn list_numbered(&self) -> impl Iterator<Item = String> {
        let small_numbers = SMALL_NUMBERS.filter(|number| !self.used_numbers.contains(number));
        let numbers = small_numbers.chain(self.character.0.max(SMALL_NUMBERS.end() + 1)..);
        numbers.map(|number| format!("{} {number}", self.requested_name))
    }
}

/// A character whose `options` [`load_options`] fills in.
pub struct NameQuery<'a> {
    pub current_name: &'a str,
    pub has_password: bool,
    pub options: &'a mut NameOptions,
}

/// Fills in the reserved forms and the used numbers of each of `queries`.
pub fn load_options(db: &dyn Sql, queries: Vec<NameQuery>) -> SqlResult<()> {
    let keys: Vec<_> =
        queries.iter().map(|query| NameKey::from_name(&query.options.requested_name).0).collect();
    // ':' is the code point after '9', so each range covers the name followed by a space and any digit.
    let numbered_rows = db.execute_many(
        "SELECT name_key FROM characters WHERE name_key BETWEEN $1 || ' 0' AND $1 || ' :' LIMIT $2",
        keys.iter().map(|key| params![key, SMALL_NUMBER_COUNT]).collect(),
    )?;
    let limit = MAX_RESERVED_FORMS as u32;
    let reserved_rows = db.execute_many(
        "SELECT reserved_key FROM characters
         WHERE (reserved_key = $1 OR reserved_key BETWEEN $1 || ' 0' AND $1 || ' :') AND id != $2 LIMIT $3",
        queries
            .iter()
            .zip(&keys)
            .map(|(query, key)| params![key, query.options.character.0, limit])
            .collect(),
    )?;
    let similar_rows = db.execute_many(
        "SELECT name, id, reserved_key FROM characters WHERE reserved_skeleton BETWEEN $1 AND $1 || ' :'
         ORDER BY reserved_skeleton LIMIT $2",
        queries.iter().map(|query| params![to_skeleton(&query.options.requested_name), limit]).collect(),
    )?;
    for (index, query) in queries.into_iter().enumerate() {
        query.options.used_numbers = read_used_numbers(&numbered_rows[index], &keys[index])?;
        query.options.reserved_forms = match reserved_rows[index].len() {
            ..MAX_RESERVED_FORMS => read_keys(&reserved_rows[index], "reserved_key")?,
            _ => probe_reserved_forms(db, &query)?,
        };
        // An account keeps its name, including a lookalike that was reserved under schema 1.
        if !query.has_password {
            let lookalikes = find_lookalike_forms(query.options, &keys[index], &similar_rows[index])?;
            query.options.reserved_forms.extend(lookalikes);
        }
    }
    Ok(())
}

fn read_used_numbers(rows: &[SqlRow], key: &str) -> SqlResult<Vec<i64>> {
    if rows.len() >= SMALL_NUMBER_COUNT as usize {
        return Ok(SMALL_NUMBERS.collect());
    }
    let forms = read_keys(rows, "name_key")?;
    Ok(forms.iter().filter_map(|form| form.0.strip_prefix(key)?.trim().parse().ok()).collect())
}

/// For a name with too many reserved forms to read at every login. Looks up its candidates in order, until
/// [`MAX_RESERVED_FORMS`] of them are free, and returns those that are not.
fn probe_reserved_forms(db: &dyn Sql, query: &NameQuery) -> SqlResult<Vec<NameKey>> {
    let select = "SELECT reserved_key FROM characters WHERE reserved_key = $1 AND id != $2";
    let forms = std::iter::once(query.current_name.to_owned()).chain(query.options.list_numbered());
    let mut lookups = forms.map(|form| params![NameKey::from_name(&form).0, query.options.character.0]);
    let mut reserved_forms = Vec::new();
    let mut missing_count = MAX_RESERVED_FORMS;
    while missing_count > 0 {
        let results = db.execute_many(select, lookups.by_ref().take(missing_count).collect())?;
        let matches = read_keys(results.iter().flatten(), "reserved_key")?;
        missing_count = matches.len();
        reserved_forms.extend(matches);
    }
    Ok(reserved_forms)
}

/// Returns the forms of the requested name, whose key is `key`, that imitate a name in `similar_rows`.
fn find_lookalike_forms(
    options: &NameOptions,
    key: &str,
    similar_rows: &[SqlRow],
) -> SqlResult<Vec<NameKey>> {
    let NameOptions { character, requested_name, .. } = options;
    let mut forms = Vec::new();
    for row in similar_rows {
        if row.get::<String>("reserved_key")?.starts_with(key) {
            continue;
        }
        let reserved_name: String = row.get("name")?;
        let number = reserved_name.rsplit(' ').next().unwrap_or_default();
        for form in [requested_name.clone(), format!("{requested_name} {number}")] {
            if is_imitation(*character, &form, row)? {
                forms.push(NameKey::from_name(&form));
            }
        }
    }
    Ok(forms)
}

/// Whether `name` imitates the `name` column of `account_row`.
///
/// A single-script name of a character that is older than the account is exempt. Otherwise reserving a lookalike
/// would take a name away from an existing player.
fn is_imitation(character: CharacterId, name: &str, account_row: &SqlRow) -> SqlResult<bool> {
    let is_newer = character > CharacterId(account_row.get("id")?);
    Ok((is_newer || !name.is_single_script()) && is_lookalike(name, &account_row.get::<String>("name")?))
}

fn read_keys<'a>(rows: impl IntoIterator<Item = &'a SqlRow>, column: &str) -> SqlResult<Vec<NameKey>> {
    rows.into_iter().map(|row| row.get(column).map(NameKey)).collect()
}

pub fn imitates_reserved_name(db: &dyn Sql, character: CharacterId, name: &str) -> SqlResult<bool> {
    let select = "SELECT name, id FROM characters WHERE reserved_skeleton = $1";
    for row in db.query(select, params![to_skeleton(name)])? {
        if is_imitation(character, name, &row)? {
            return Ok(true);
        }
    }
    Ok(false)
}
