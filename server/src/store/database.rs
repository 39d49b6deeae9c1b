//! Selects SQLite or PostgreSQL from the configuration, and opens stores on it.

use super::data_dir::{DataDir, DataDirError};
use super::lock_mode::LockMode;
#[cfg(feature = "postgres")]
use super::postgres::{PostgresConfig, PostgresConfigError, PostgresConnection};
#[cfg(not(feature = "postgres"))]
use super::postgres_disabled::PostgresDisabled;
use super::repository::Store;
#[cfg(feature = "postgres")]
use super::sql::SqlError;
use crate::config::{Config, SecretUrl};

/// The database of a standalone server.
pub enum Database {
    /// The SQLite file in a locked data directory.
    Sqlite(DataDir),
    /// The PostgreSQL database that `--database` names.
    #[cfg(feature = "postgres")]
    Postgres(Box<PostgresConfig>),
}

/// Why the configured database cannot be used.
#[derive(Debug, thiserror::Error)]
pub enum DatabaseError {
    /// The data directory or its SQLite file cannot be used.
    #[error(transparent)]
    DataDir(#[from] DataDirError),
    /// `--database` is invalid.
    #[cfg(feature = "postgres")]
    #[error(transparent)]
    PostgresConfig(#[from] PostgresConfigError),
    /// Connecting, locking or migrating failed.
    #[cfg(feature = "postgres")]
    #[error("cannot open the PostgreSQL database: {0}")]
    OpenPostgres(SqlError),
    /// `--database` is set in a build without the feature `postgres`.
    #[cfg(not(feature = "postgres"))]
    #[error(transparent)]
    PostgresDisabled(#[from] PostgresDisabled),
}

impl Database {
    /// Parses `config.database` if it is set. Otherwise locks the directory `config.data`.
    pub fn from_config(config: &Config) -> Result<Database, DatabaseError> {
        if let Some(url) = &config.database {
            return Database::from_url(url);
        }
        DataDir::ensure_world_is_in_sqlite(&config.data)?;
        Ok(Database::Sqlite(DataDir::lock(&config.data)?))
    }

    #[cfg(feature = "postgres")]
    fn from_url(url: &SecretUrl) -> Result<Database, DatabaseError> {
        Ok(Database::Postgres(PostgresConfig::parse(url)?.into()))
    }

    #[cfg(not(feature = "postgres"))]
    fn from_url(_url: &SecretUrl) -> Result<Database, DatabaseError> {
        Err(PostgresDisabled.into())
    }

    /// Opens a new connection. SQLite ignores `lock_mode`, because its directory is already locked exclusively.
    #[cfg_attr(not(feature = "postgres"), expect(unused_variables))]
    pub fn open_store(&self, lock_mode: LockMode) -> Result<Store, DatabaseError> {
        let connection = match self {
            Database::Sqlite(directory) => directory.open_database()?,
            #[cfg(feature = "postgres")]
            Database::Postgres(config) => {
                PostgresConnection::open(config, lock_mode).map_err(DatabaseError::OpenPostgres)?
            }
        };
        Ok(Store::from_connection(connection))
    }
}
