//! Creates a backup with SQLite's `VACUUM INTO`.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use rusqlite::{Connection, OpenFlags};

use crate::store::data_dir::files::sync_path;
use crate::store::data_dir::{DataDir, DataDirError};

/// Why [`create_backup`] failed.
#[derive(Debug, thiserror::Error)]
pub enum BackupError {
    /// The data directory has no usable SQLite database.
    #[error(transparent)]
    DataDir(#[from] DataDirError),
    /// A backup never overwrites a file.
    #[error("{destination} exists already (choose a new name)")]
    DestinationExists { destination: PathBuf },
    /// Reading `database` or writing `destination` failed.
    #[error("cannot back up {database} to {destination}: {cause}")]
    Copy { database: PathBuf, destination: PathBuf, cause: io::Error },
}

/// Writes a consistent snapshot of the database in `directory` to `destination`. A server may be writing to it.
pub fn create_backup(directory: &Path, destination: &Path) -> Result<(), BackupError> {
    DataDir::ensure_world_is_in_sqlite(directory)?;
    let database = DataDir::find_database(directory)?;
    if destination.exists() {
        return Err(BackupError::DestinationExists { destination: destination.into() });
    }
    write_snapshot(&database, destination).map_err(|cause| BackupError::Copy {
        database,
        destination: destination.into(),
        cause,
    })
}

/// The snapshot has a temporary name until it is complete, so that a partial copy is never mistaken for a backup.
fn write_snapshot(database: &Path, destination: &Path) -> io::Result<()> {
    let output_directory = std::path::absolute(destination)?.with_file_name("");
    let temporary = tempfile::NamedTempFile::new_in(&output_directory)?;
    let Some(temporary_path) = temporary.path().to_str() else {
        return Err(io::Error::new(ErrorKind::InvalidFilename, "the path is not UTF-8"));
    };
    let connection =
        Connection::open_with_flags(database, OpenFlags::SQLITE_OPEN_READ_ONLY).map_err(io::Error::other)?;
    connection.execute("VACUUM INTO ?", [temporary_path]).map_err(io::Error::other)?;
    temporary.as_file().sync_all()?;
    temporary.persist_noclobber(destination)?;
    sync_path(&output_directory)
}
