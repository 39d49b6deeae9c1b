//! Detects a write-ahead log (WAL) that belongs to another database.
//!
//! The file header is read directly, because opening the database with SQLite would apply the WAL to it.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::error::DataDirError;
use super::files::{WAL_SUFFIX, append_suffix};

const HEADER_MAGIC: &[u8] = b"SQLite format 3\0";
/// The header's "file format write version", which is 1 with a rollback journal and 2 with a WAL.
const WRITE_VERSION_OFFSET: usize = 18;

/// Whether `database` is in rollback-journal mode, as every backup is. A WAL beside it is then not its own.
///
/// Closing a file releases the process's POSIX locks on it, so call this only while SQLite does not have it open.
pub fn uses_rollback_journal(database: &Path) -> bool {
    let mut header = [0; WRITE_VERSION_OFFSET + 1];
    let has_header = File::open(database).and_then(|mut file| file.read_exact(&mut header)).is_ok();
    has_header && header.starts_with(HEADER_MAGIC) && header[WRITE_VERSION_OFFSET] == 1
}

/// Fails if a backup was copied over `database`, and the WAL of the previous database is still there.
pub fn ensure_no_foreign_wal(database: &Path) -> Result<(), DataDirError> {
    let wal = append_suffix(database, WAL_SUFFIX);
    let has_wal = wal.metadata().is_ok_and(|metadata| metadata.len() > 0);
    if has_wal && uses_rollback_journal(database) {
        return Err(DataDirError::ForeignWal { wal, database: database.into() });
    }
    Ok(())
}
