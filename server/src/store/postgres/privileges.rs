//! Revokes other roles' access to Throng's tables. Some providers grant it on every new table by default.
//!
//! This runs at each start, because restoring a dump applies the default privileges again. Until then, row security
//! with no policy hides the rows. Row security does not apply to the owner, so `pg_dump` works.

use crate::store::catalog;
use crate::store::sql::{Sql, SqlResult, params};

pub fn restrict_access(db: &dyn Sql) -> SqlResult<()> {
    let mut tables = catalog::list_tables(&*catalog::open_reference_database()?)?;
    tables.push("throng".into());
    for row in db.query(include_str!("privileges.sql"), params![tables.join(",")])? {
        let statement: String = row.get("statement")?;
        tracing::debug!(statement, "restricting access to PostgreSQL");
        db.batch_execute(&statement)?;
    }
    Ok(())
}
