//! The SQL that reads and writes a [`CharacterState`].

use throng_share::Point;
use throng_share::protocol::TabId;

use super::character_state::{CharacterState, SaveBatch};
use super::saved_map::MapPosition;
use super::sql::{Sql, SqlResult, SqlRow, params};
use crate::text::NameKey;
use crate::world::CharacterId;

/// The columns of `characters` that [`read_state`] needs.
pub const STATE_COLUMNS: &str = "login, counter, tab, map, x_cm, y_cm, data, retained_positions";

pub fn read_state(row: &SqlRow) -> SqlResult<CharacterState> {
    let position = match row.get("map")? {
        Some(map) => Some(MapPosition { map, point: Point::new(row.get("x_cm")?, row.get("y_cm")?) }),
        None => None,
    };
    Ok(CharacterState {
        login: row.get("login")?,
        counter: row.get("counter")?,
        tab: TabId(row.get("tab")?),
        position,
        data: row.get("data")?,
        retained_positions: row.get("retained_positions")?,
        new_name: None,
    })
}

/// Returns the state and the stored name of each of `characters`, or `None` for one that does not exist.
pub fn load_states(
    db: &dyn Sql,
    characters: &[CharacterId],
) -> SqlResult<Vec<Option<(CharacterState, String)>>> {
    let select = format!("SELECT {STATE_COLUMNS}, name FROM characters WHERE id = $1");
    let results = db.execute_many(&select, characters.iter().map(|id| params![id.0]).collect())?;
    let read_state_and_name = |row: &SqlRow| Ok((read_state(row)?, row.get("name")?));
    results.iter().map(|rows| rows.first().map(read_state_and_name).transpose()).collect()
}

/// Writes each of `states` whose `(login, counter)` is greater than the stored one.
pub fn save_states(db: &dyn Sql, states: &SaveBatch) -> SqlResult<()> {
    let mut states: Vec<_> = states.iter().collect();
    // Two nodes that lock rows in the same order cannot deadlock.
    states.sort_unstable_by_key(|(id, _)| **id);
    let update = "UPDATE characters SET login = $2, counter = $3, tab = $4, map = $5, x_cm = $6, y_cm = $7,
         data = $8, retained_positions = $9, seen_unix_s = unixepoch()
         WHERE id = $1 AND (login, counter) < ($2, $3)";
    let update_params = states.iter().map(|(id, state)| {
        let position = state.position.as_ref();
        params![
            id.0,
            state.login,
            state.counter,
            state.tab.0,
            position.map(|position| &position.map),
            position.map(|position| position.point.x),
            position.map(|position| position.point.y),
            state.data,
            state.retained_positions
        ]
    });
    db.execute_many(update, update_params.collect())?;

    // A separate statement, because assigning `name_key` in every save would also rewrite its index.
    let rename =
        "UPDATE characters SET requested_name = coalesce(requested_name, name), name = $3, name_key = $4
         WHERE id = $1 AND login = $2 AND reserved_key IS NULL AND name != $3";
    let rename_params = states.iter().filter_map(|(id, state)| {
        let name = state.new_name.as_ref()?;
        Some(params![id.0, state.login, name, NameKey::from_name(name).0])
    });
    db.execute_many(rename, rename_params.collect())?;
    Ok(())
}
