//! The SQLite implementation of [`SqlConnection`].

use std::path::Path;
use std::time::Duration;

use rusqlite::params_from_iter;

use super::schema::{self, SCHEMA_VERSION};
use super::sql::{ColumnNames, Sql, SqlConnection, SqlParams, SqlResult, SqlRow};

/// Long enough for a commit on another store thread. A save that still fails is retried.
const BUSY_TIMEOUT: Duration = Duration::from_millis(1000);
const STATEMENT_CACHE_CAPACITY: usize = 64;
const MIGRATIONS: [&str; SCHEMA_VERSION] = [
    include_str!("migrations/sqlite/1-characters.sql"),
    include_str!("migrations/sqlite/2-names-and-positions.sql"),
];

/// A connection to a SQLite database in WAL mode.
pub struct SqliteConnection {
    connection: rusqlite::Connection,
}

impl SqliteConnection {
    /// Opens the database at `path`, creating or migrating it as needed.
    pub fn open(path: &Path) -> SqlResult<Box<dyn SqlConnection>> {
        let connection = rusqlite::Connection::open(path)?;
        connection.busy_timeout(BUSY_TIMEOUT)?;
        connection.set_prepared_statement_cache_capacity(STATEMENT_CACHE_CAPACITY);
        let mut db: Box<dyn SqlConnection> = Box::new(SqliteConnection { connection });
        // Checked before any write, so that a newer database is left unchanged.
        let version = schema::read_supported_version(&*db)?;
        // In WAL mode, any `synchronous` level below FULL may lose the last commits in a power failure.
        db.batch_execute("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON")?;
        // Otherwise a deleted character's name and password hash would stay in the file's free pages.
        db.batch_execute("PRAGMA secure_delete = ON")?;
        if version < SCHEMA_VERSION {
            db.with_transaction(schema::migrate_schema)?;
        }
        Ok(db)
    }
}

impl Sql for SqliteConnection {
    fn execute_many(&self, sql: &str, batch: Vec<SqlParams>) -> SqlResult<Vec<Vec<SqlRow>>> {
        // SQLite treats `$2` as a named parameter and numbers it by first appearance. `?2` is positional.
        let mut statement = self.connection.prepare_cached(&sql.replace('$', "?"))?;
        let mut column_names: Option<ColumnNames> = None;
        let mut convert_row = |row: &rusqlite::Row| {
            let names =
                column_names.get_or_insert_with(|| row.as_ref().column_names().map(Into::into).collect());
            let values = (0..names.len()).map(|index| row.get(index)).collect::<rusqlite::Result<_>>()?;
            Ok(SqlRow::new(names.clone(), values))
        };
        let mut results = Vec::with_capacity(batch.len());
        for params in batch {
            let rows = statement.query_map(params_from_iter(params), &mut convert_row)?;
            results.push(rows.collect::<rusqlite::Result<_>>()?);
        }
        Ok(results)
    }

    fn batch_execute(&self, sql: &str) -> SqlResult<()> {
        Ok(self.connection.execute_batch(sql)?)
    }
}

impl SqlConnection for SqliteConnection {
    fn begin_transaction(&self) -> SqlResult<()> {
        self.batch_execute("BEGIN IMMEDIATE")
    }

    fn schema_version(&self) -> SqlResult<usize> {
        let version: u32 =
            self.connection.pragma_query_value(None, "user_version", |row| row.get("user_version"))?;
        Ok(version as usize)
    }

    fn set_schema_version(&self, version: usize) -> SqlResult<()> {
        Ok(self.connection.pragma_update(None, "user_version", version as u32)?)
    }

    fn list_migrations(&self) -> &'static [&'static str] {
        &MIGRATIONS
    }

    /// Afterwards the main file holds all data, so it can be moved without the write-ahead log.
    fn checkpoint_wal(&self) {
        if let Err(error) = self.batch_execute("PRAGMA wal_checkpoint(TRUNCATE)") {
            tracing::warn!(%error, "cannot checkpoint the SQLite write-ahead log");
        }
    }
}
