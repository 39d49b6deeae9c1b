//! The PostgreSQL advisory locks that Throng processes coordinate with.

use crate::store::sql::{Sql, SqlResult};

/// The discriminant is the lock's key. Processes of different releases must agree on it.
#[derive(Clone, Copy)]
pub enum AdvisoryLock {
    /// Held for a whole session, in its [`LockMode`](crate::store::LockMode).
    Database = 0x7468_726f,
    /// Serializes migrations, the registration of cluster nodes, and the steps of their reloads.
    Schema,
    /// Serializes a cluster's claims on characters.
    Claims,
}

impl AdvisoryLock {
    /// Waits for the lock, and holds it until the transaction ends.
    pub fn acquire(self, db: &dyn Sql) -> SqlResult<()> {
        db.batch_execute(&format!("SELECT pg_advisory_xact_lock({})", self as i64))
    }
}
