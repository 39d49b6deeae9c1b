//! The errors of a reload. The `Display` text of each includes its cause.

use std::error::Error;
use std::time::Duration;

use crate::maps::MapError;
use crate::store::sql::SqlError;

/// How long a reload waits for the worlds to run the new maps.
pub const APPLY_TIMEOUT: Duration = Duration::from_secs(10);

/// Why one process cannot use its map files.
#[derive(Debug, thiserror::Error)]
pub enum PrepareError {
    #[error("there are no map files to reload, because the server was started without --map")]
    NoFiles,
    #[error("{0}")]
    InvalidMap(#[from] MapError),
    #[error("the map {name:?} has a game and cannot be removed, but no portal leads to it any more")]
    GameMapRemoved { name: String },
    #[error("cannot record the added maps in the database: {0}")]
    Database(SqlError),
    #[error("the map loader panicked; see the server's log")]
    LoaderPanicked,
}

/// Why a reload failed. The messages are shown to the administrator.
#[derive(Debug, thiserror::Error)]
pub enum ReloadError {
    /// No world has changed.
    #[error("{0}. The current maps keep running")]
    Rejected(Box<dyn Error + Send + Sync>),
    #[error(
        "the new maps are loaded, but a world has not finished a step within {APPLY_TIMEOUT:?}, and gets its map \
         when it does"
    )]
    ApplyTimeout,
    /// The nodes of a cluster may have applied the new maps.
    #[cfg(feature = "cluster")]
    #[error("{0}")]
    Unconfirmed(Box<dyn Error + Send + Sync>),
    #[error("too many reloads are queued, or the server is shutting down")]
    Unavailable,
}

impl From<PrepareError> for ReloadError {
    fn from(error: PrepareError) -> ReloadError {
        ReloadError::Rejected(error.into())
    }
}
