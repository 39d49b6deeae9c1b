//! Schema migrations.
//!
//! Each migration has one file in `migrations/sqlite` and one in `migrations/postgres`, which must define the same
//! tables, columns and indexes. The statements of a released migration never change. To add a migration, write both
//! files, raise [`SCHEMA_VERSION`], and append each file to its connection's `MIGRATIONS`.

use super::characters;
use super::sql::{Sql, SqlConnection, SqlError, SqlResult, params};
use crate::text::to_skeleton;

/// The number of migrations, which is the version of a current database.
pub const SCHEMA_VERSION: usize = 2;
/// Rows per backfill statement. One statement over a large table would exceed PostgreSQL's request timeout.
const BACKFILL_BATCH_ROWS: u32 = 2000;

/// Returns the database's schema version. Fails if it is greater than [`SCHEMA_VERSION`].
pub fn read_supported_version(db: &dyn SqlConnection) -> SqlResult<usize> {
    let version = db.schema_version()?;
    if version > SCHEMA_VERSION {
        return Err(SqlError::SchemaTooNew { version, max_version: SCHEMA_VERSION });
    }
    Ok(version)
}

/// Applies the pending migrations. Call it in a transaction.
pub fn migrate_schema(db: &dyn SqlConnection) -> SqlResult<()> {
    let version = read_supported_version(db)?;
    if (1..SCHEMA_VERSION).contains(&version) {
        tracing::info!(from_schema = version, to_schema = SCHEMA_VERSION, "migrating the database");
    }
    for migration in &db.list_migrations()[version..] {
        db.batch_execute(migration)?;
    }
    if version < 2 {
        backfill_nonces(db)?;
        backfill_skeletons(db)?;
    }
    db.set_schema_version(SCHEMA_VERSION)
}

/// Derives the nonce of each character of schema 1 from its row, so migrating a backup again gives the same nonce.
fn backfill_nonces(db: &dyn Sql) -> SqlResult<()> {
    let update = "UPDATE characters SET nonce = seen_unix_s & 4294967295 WHERE id > $1 AND id <= $2";
    let mut previous_id = 0;
    while let Some(last_id) = characters::find_batch_end(db, previous_id, BACKFILL_BATCH_ROWS)? {
        db.query(update, params![previous_id, last_id])?;
        previous_id = last_id;
    }
    Ok(())
}

/// Sets `reserved_skeleton` for each account of schema 1. SQL cannot compute a Unicode skeleton.
fn backfill_skeletons(db: &dyn Sql) -> SqlResult<()> {
    let select = "SELECT id, name, reserved_key FROM characters WHERE reserved_key > $1 ORDER BY reserved_key LIMIT $2";
    let update = "UPDATE characters SET reserved_skeleton = $2 WHERE id = $1";
    let mut previous_key = String::new();
    loop {
        let rows = db.query(select, params![previous_key, BACKFILL_BATCH_ROWS])?;
        let Some(last_row) = rows.last() else { return Ok(()) };
        previous_key = last_row.get("reserved_key")?;
        let batch = rows
            .iter()
            .map(|row| Ok(params![row.get::<i64>("id")?, to_skeleton(&row.get::<String>("name")?)]));
        db.execute_many(update, batch.collect::<SqlResult<_>>()?)?;
    }
}
