//! Copies a SQLite database into PostgreSQL.
//!
//! The tables and columns come from SQLite's catalog, so none can be omitted.

use std::path::Path;

use rusqlite::types::Value;

use super::catalog;
use super::data_dir::marker::{self, MarkerReason};
use super::data_dir::{DataDir, DataDirError};
use super::lock_mode::LockMode;
use super::postgres::{PostgresConfig, PostgresConfigError, PostgresConnection};
use super::sql::{Sql, SqlConnection, SqlError, SqlResult, SqlRow, params};
use crate::config::SecretUrl;

const COPY_BATCH_ROWS: u32 = 2000;
/// A database with a row in one of these tables holds a world. Starting a server may fill the other tables.
const WORLD_TABLES: [&str; 2] = ["characters", "sanctions"];

/// Why [`copy_to_postgres`] failed.
#[derive(Debug, thiserror::Error)]
pub enum CopyError {
    /// The source cannot be opened.
    #[error(transparent)]
    DataDir(#[from] DataDirError),
    /// The URL of the destination is invalid.
    #[error(transparent)]
    PostgresConfig(#[from] PostgresConfigError),
    /// The transaction was rolled back, or never started.
    #[error("nothing was copied to PostgreSQL: {0}")]
    NotCopied(SqlError),
    /// The commit returned an error, but may have taken effect.
    #[error(
        "the copy was not confirmed (run the command again to see whether PostgreSQL holds the world): {0}"
    )]
    Unconfirmed(SqlError),
}

#[derive(Debug, thiserror::Error)]
#[error("the database holds a world already, with rows in {table:?} (create an empty database)")]
struct DestinationNotEmpty {
    table: &'static str,
}

/// Copies the SQLite database in `directory` to `url` in one transaction, and marks it as stale. The destination
/// must not hold a world. Returns the name and the row count of each table.
pub fn copy_to_postgres(directory: &Path, url: &SecretUrl) -> Result<Vec<(String, usize)>, CopyError> {
    DataDir::find_database(directory)?;
    let locked_directory = DataDir::lock(directory)?;
    let source = locked_directory.open_database()?;
    let previous_reason = marker::read_reason(directory)?;
    let mut is_marked = false;
    let copy_and_mark = |destination: &dyn SqlConnection| {
        destination.batch_execute("SET LOCAL idle_in_transaction_session_timeout = 0")?;
        ensure_no_world(destination)?;
        if previous_reason == Some(MarkerReason::Copied) {
            return Err(SqlError::aborted(marker::build_marker_error(directory)));
        }
        let row_counts = replace_tables(&*source, destination)?;
        // Written before the commit, so that no crash leaves a copied database without the marker.
        marker::write_marker(directory, MarkerReason::Copied).map_err(SqlError::aborted)?;
        is_marked = true;
        Ok(row_counts)
    };
    let result = PostgresConnection::open(&PostgresConfig::parse(url)?, LockMode::Exclusive)
        .and_then(|mut destination| destination.with_transaction(copy_and_mark));
    // The commit may have succeeded although its response was lost, so a marker is never removed.
    result.map_err(if is_marked { CopyError::Unconfirmed } else { CopyError::NotCopied })
}

fn ensure_no_world(db: &dyn Sql) -> SqlResult<()> {
    for table in WORLD_TABLES {
        if db.query_opt(&format!("SELECT 1 FROM {table} LIMIT 1"), params![])?.is_some() {
            return Err(SqlError::aborted(DestinationNotEmpty { table }));
        }
    }
    Ok(())
}

fn replace_tables(source: &dyn Sql, destination: &dyn Sql) -> SqlResult<Vec<(String, usize)>> {
    let tables = catalog::list_tables(source)?;
    for table in tables.iter().rev() {
        destination.batch_execute(&format!(r#"DELETE FROM "{table}""#))?;
    }
    let mut row_counts = Vec::new();
    for table in tables {
        let row_count = copy_table(source, destination, &table)?;
        row_counts.push((table, row_count));
    }
    Ok(row_counts)
}

/// Returns the row count.
fn copy_table(source: &dyn Sql, destination: &dyn Sql, table: &str) -> SqlResult<usize> {
    let columns = catalog::list_columns(source, table)?;
    let column_list = columns.iter().map(|column| format!(r#""{column}""#)).collect::<Vec<_>>().join(", ");
    let placeholders = (1..=columns.len()).map(|number| format!("${number}")).collect::<Vec<_>>().join(", ");
    let select = format!(
        r#"SELECT rowid AS source_rowid, {column_list} FROM "{table}" WHERE rowid > $1 ORDER BY rowid LIMIT $2"#
    );
    let insert = format!(r#"INSERT INTO "{table}" ({column_list}) VALUES ({placeholders})"#);
    let read_values = |row: &SqlRow| columns.iter().map(|column| row.get::<Value>(column)).collect();
    let mut last_rowid = i64::MIN;
    let mut row_count = 0;
    loop {
        let rows = source.query(&select, params![last_rowid, COPY_BATCH_ROWS])?;
        let Some(last_row) = rows.last() else { break };
        last_rowid = last_row.get("source_rowid")?;
        row_count += rows.len();
        destination.execute_many(&insert, rows.iter().map(read_values).collect::<SqlResult<_>>()?)?;
    }
    // `sqlite_sequence` also counts deleted rows, whose IDs must not be reused.
    let select_last_id =
        "SELECT max($2, ifnull((SELECT seq FROM sqlite_sequence WHERE name = $1), 1)) AS last_id";
    let last_id: i64 = source.query_one(select_last_id, params![table, last_rowid])?.get("last_id")?;
    // This does nothing for a column that has no sequence.
    let set_sequence = "SELECT setval(pg_get_serial_sequence($1, $2), $3)";
    destination
        .execute_many(set_sequence, columns.iter().map(|column| params![table, column, last_id]).collect())?;
    Ok(row_count)
}
