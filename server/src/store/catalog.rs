//! Table and column names from SQLite's catalog, so that no list of them has to be updated with each migration.

use std::path::Path;

use super::sql::{Sql, SqlConnection, SqlResult, SqlRow, params};
use super::sqlite::SqliteConnection;

/// An empty in-memory database with every migration applied.
pub fn open_reference_database() -> SqlResult<Box<dyn SqlConnection>> {
    SqliteConnection::open(Path::new(":memory:"))
}

/// In order of creation, so that a table precedes those that reference it.
pub fn list_tables(sqlite: &dyn Sql) -> SqlResult<Vec<String>> {
    let select =
        "SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE 'sqlite%' ORDER BY rowid";
    read_names(&sqlite.query(select, params![])?)
}

/// Empty if `table` does not exist.
pub fn list_columns(sqlite: &dyn Sql, table: &str) -> SqlResult<Vec<String>> {
    read_names(&sqlite.query("SELECT name FROM pragma_table_info($1)", params![table])?)
}

fn read_names(rows: &[SqlRow]) -> SqlResult<Vec<String>> {
    rows.iter().map(|row| row.get("name")).collect()
}
