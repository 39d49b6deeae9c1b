//! The traits that each dialect implements, and transactions on top of them.

use super::error::{SqlError, SqlResult};
use super::parameters::SqlParams;
use super::row::SqlRow;

/// Executes statements, inside or outside a transaction.
pub trait Sql: Send {
    /// Executes `sql` once for each element of `batch`, pipelined. Returns the rows of each execution.
    fn execute_many(&self, sql: &str, batch: Vec<SqlParams>) -> SqlResult<Vec<Vec<SqlRow>>>;

    /// Executes one or more statements that have no parameters, and discards their rows.
    fn batch_execute(&self, sql: &str) -> SqlResult<()>;

    /// Executes `sql` once and returns all its rows.
    fn query(&self, sql: &str, params: SqlParams) -> SqlResult<Vec<SqlRow>> {
        Ok(self.execute_many(sql, vec![params])?.pop().unwrap_or_default())
    }

    /// Executes `sql` once and returns its last row, if any.
    fn query_opt(&self, sql: &str, params: SqlParams) -> SqlResult<Option<SqlRow>> {
        Ok(self.query(sql, params)?.pop())
    }

    /// Like [`Sql::query_opt`], but fails with [`SqlError::NoRows`] if there is no row.
    fn query_one(&self, sql: &str, params: SqlParams) -> SqlResult<SqlRow> {
        self.query_opt(sql, params)?.ok_or_else(|| SqlError::NoRows { sql: sql.into() })
    }
}

/// The operations that differ between SQLite and PostgreSQL.
pub trait SqlConnection: Sql {
    /// Reconnects if [`SqlConnection::needs_reconnect`]. Never called within a transaction.
    fn reconnect(&mut self) -> SqlResult<()> {
        Ok(())
    }

    /// Whether the connection is closed, has timed out or is read-only.
    fn needs_reconnect(&self) -> bool {
        false
    }

    /// Starts a write transaction.
    fn begin_transaction(&self) -> SqlResult<()>;

    /// The number of migrations that have been applied.
    fn schema_version(&self) -> SqlResult<usize>;

    /// Records that `version` migrations have been applied.
    fn set_schema_version(&self, version: usize) -> SqlResult<()>;

    /// The SQL of every migration in this dialect, oldest first.
    fn list_migrations(&self) -> &'static [&'static str];

    /// Moves the write-ahead log into the main file. Does nothing if the database server manages its own log.
    fn checkpoint_wal(&self) {}
}

impl dyn SqlConnection {
    /// Reconnects if necessary, and runs `operation` outside a transaction.
    pub fn with_connection<T>(&mut self, operation: impl FnOnce(&dyn Sql) -> SqlResult<T>) -> SqlResult<T> {
        self.reconnect()?;
        operation(self)
    }

    /// Runs `operation` in a transaction. Returns `Ok` only after the commit, and rolls back on any error.
    pub fn with_transaction<T>(
        &mut self,
        operation: impl FnOnce(&dyn SqlConnection) -> SqlResult<T>,
    ) -> SqlResult<T> {
        let result = self.begin_with_reconnect().and_then(|()| {
            let value = operation(self)?;
            self.batch_execute("COMMIT")?;
            Ok(value)
        });
        if result.is_err() {
            // This fails if the error has already ended the transaction.
            let _ = self.batch_execute("ROLLBACK");
        }
        result
    }

    /// An idle connection detects a failover only at its next use, which must not fail that write.
    fn begin_with_reconnect(&mut self) -> SqlResult<()> {
        if !self.needs_reconnect() {
            match self.begin_transaction() {
                Err(_) if self.needs_reconnect() => {}
                result => return result,
            }
        }
        self.reconnect()?;
        self.begin_transaction()
    }
}
