//! A connection that checks a fence before each write, and keeps the last write error for the health check.

use super::schema;
use super::sql::{Sql, SqlConnection, SqlResult};

/// Runs first in each write transaction. A cluster node uses it to verify that it still holds its lease.
pub type WriteFence = Box<dyn Fn(&dyn Sql) -> SqlResult<()> + Send>;

pub struct FencedConnection {
    connection: Box<dyn SqlConnection>,
    fence: WriteFence,
    last_error: Option<String>,
}

impl FencedConnection {
    /// Starts with a fence that allows every write.
    pub fn new(connection: Box<dyn SqlConnection>) -> FencedConnection {
        FencedConnection { connection, fence: Box::new(|_| Ok(())), last_error: None }
    }

    pub fn set_fence(&mut self, fence: WriteFence) {
        self.fence = fence;
    }

    pub fn last_error(&self) -> Option<&str> {
        self.last_error.as_deref()
    }

    /// Runs `operation` outside a transaction, without the fence.
    pub fn run_read<T>(&mut self, operation: impl FnOnce(&dyn Sql) -> SqlResult<T>) -> SqlResult<T> {
        self.connection.with_connection(operation)
    }

    /// Runs the fence and `operation` in one transaction. Returns `Ok` only after the commit.
    pub fn run_write<T>(&mut self, operation: impl FnOnce(&dyn Sql) -> SqlResult<T>) -> SqlResult<T> {
        let result = self.connection.with_transaction(|db| {
            (self.fence)(db)?;
            operation(db)
        });
        self.last_error = result.as_ref().err().map(ToString::to_string);
        result
    }

    pub fn check_health(&mut self) {
        if self.last_error.is_some() || self.connection.needs_reconnect() {
            // On a migrated database this only rewrites the schema version, so it tests a commit.
            let result = self.connection.with_transaction(schema::migrate_schema);
            self.last_error = result.err().map(|error| error.to_string());
        }
    }

    pub fn checkpoint_wal(&self) {
        self.connection.checkpoint_wal();
    }
}
