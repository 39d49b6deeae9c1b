//! The interface common to SQLite and PostgreSQL. Each query is written once, in SQL that both accept.

mod connection;
mod error;
mod parameters;
mod row;

pub use self::connection::{Sql, SqlConnection};
#[cfg(feature = "postgres")]
pub use self::error::PostgresError;
pub use self::error::{SqlError, SqlResult};
pub(crate) use self::parameters::params;
pub use self::parameters::{SqlParams, ToSqlValue};
pub use self::row::{ColumnNames, SqlRow};
