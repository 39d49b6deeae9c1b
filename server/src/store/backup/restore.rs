//! Validates and installs a backup. SQLite only opens a copy of it, so the backup file is never changed.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use crate::store::catalog;
use crate::store::data_dir::files::{
    DATABASE_FILE, DATABASE_SUFFIXES, WAL_SUFFIX, append_suffix, create_private_file, ignore_not_found,
};
use crate::store::data_dir::wal::uses_rollback_journal;
use crate::store::data_dir::{DataDir, DataDirError, swap};
use crate::store::sql::{Sql, SqlConnection, SqlError, SqlResult, params};
use crate::store::sqlite::SqliteConnection;

/// A failure of [`restore_backup`], with its arguments.
#[derive(Debug, thiserror::Error)]
#[error("cannot restore {backup} into {directory}: {kind}")]
pub struct RestoreError {
    /// The file that was to be restored.
    pub backup: PathBuf,
    /// The data directory.
    pub directory: PathBuf,
    /// The cause.
    pub kind: Box<RestoreErrorKind>,
}

/// The cause of a [`RestoreError`]. In the messages, "it" is the backup.
#[derive(Debug, thiserror::Error)]
pub enum RestoreErrorKind {
    /// The backup is a directory or a special file.
    #[error("it is not a file")]
    NotAFile,
    /// The backup is the database that it would replace.
    #[error("it is that directory's current database (move it elsewhere first)")]
    SameFile,
    /// The backup is the database of a running server.
    #[error("a server is writing to it (make a copy with throng backup, and restore that)")]
    InUse,
    /// `PRAGMA user_version` is not positive.
    #[error("it is not a Throng database (it has no schema version)")]
    NoSchemaVersion,
    /// The last page is incomplete.
    #[error("it is truncated ({size_bytes} bytes is not a whole number of {page_bytes}-byte pages)")]
    Truncated { size_bytes: u64, page_bytes: u64 },
    /// `PRAGMA integrity_check` reported `problem`.
    #[error("it is malformed ({problem})")]
    Corrupt { problem: String },
    /// Opening or migrating the copy failed.
    #[error("it is not a Throng database that this version can open: {0}")]
    Incompatible(SqlError),
    /// A column of the current schema is missing after the migration.
    #[error("it is not a Throng database (it has no {table}.{column})")]
    MissingColumn { table: String, column: String },
    /// The data directory cannot be used.
    #[error(transparent)]
    DataDir(#[from] DataDirError),
    /// A statement on the copy failed.
    #[error(transparent)]
    Sql(#[from] SqlError),
    /// A file operation failed.
    #[error(transparent)]
    Io(#[from] io::Error),
}

impl From<rusqlite::Error> for RestoreErrorKind {
    fn from(error: rusqlite::Error) -> RestoreErrorKind {
        RestoreErrorKind::Sql(error.into())
    }
}

/// Makes `backup` the database of `directory`. Returns the new path of the replaced database, if there was one.
pub fn restore_backup(backup: &Path, directory: &Path) -> Result<Option<PathBuf>, RestoreError> {
    install_backup(backup, directory).map_err(|kind| RestoreError {
        backup: backup.into(),
        directory: directory.into(),
        kind: kind.into(),
    })
}

fn install_backup(backup: &Path, directory: &Path) -> Result<Option<PathBuf>, RestoreErrorKind> {
    DataDir::ensure_world_is_in_sqlite(directory)?;
    // SQLite keeps the WAL beside the target of a symbolic link.
    let source = backup.canonicalize()?;
    let current_database = directory.join(DATABASE_FILE);
    if !source.is_file() {
        return Err(RestoreErrorKind::NotAFile);
    }
    if is_same_file(&source, &current_database) {
        return Err(RestoreErrorKind::SameFile);
    }
    if source.ends_with(DATABASE_FILE) && source.parent().is_some_and(DataDir::is_locked) {
        return Err(RestoreErrorKind::InUse);
    }
    let _lock = DataDir::lock_directory(directory)?;
    swap::swap_database(directory, |new_database| {
        let last_character_id = read_last_character_id(&current_database, new_database)?;
        copy_database(&source, new_database)?;
        check_integrity(new_database)?;
        let db = migrate_and_check_schema(new_database)?;
        // Browsers store mutes by character ID, so an ID that was issued after the backup must not be reused.
        if let Some(last_id) = last_character_id {
            skip_character_ids(&*db, last_id)?;
        }
        // This leaves a single file. Unlike the checkpoint on closing, it reports a failure.
        Ok(db.batch_execute("PRAGMA journal_mode = DELETE")?)
    })
}

fn is_same_file(first: &Path, second: &Path) -> bool {
    let get_file_id = |path: &Path| path.metadata().ok().map(|metadata| (metadata.dev(), metadata.ino()));
    get_file_id(first).is_some_and(|id| Some(id) == get_file_id(second))
}

/// Also copies the WAL, which holds the last commits if `source` is the database of a crashed server.
fn copy_database(source: &Path, destination: &Path) -> io::Result<()> {
    let copy_file = |suffix| {
        let mut input = File::open(append_suffix(source, suffix))?;
        io::copy(&mut input, &mut create_private_file(&append_suffix(destination, suffix))?)
    };
    copy_file("")?;
    if !uses_rollback_journal(destination) && append_suffix(source, WAL_SUFFIX).try_exists()? {
        copy_file(WAL_SUFFIX)?;
    }
    Ok(())
}

/// Reads the highest character ID that `database` has issued, from a copy at `temporary_path`. Returns `None` if it
/// has issued none, or is missing or corrupt, which must not prevent a restore.
fn read_last_character_id(database: &Path, temporary_path: &Path) -> io::Result<Option<i64>> {
    let query_last_id = || -> rusqlite::Result<Option<i64>> {
        let select = "SELECT max(seq) AS last_id FROM sqlite_sequence WHERE name = 'characters'";
        rusqlite::Connection::open(temporary_path)?.query_one(select, [], |row| row.get("last_id"))
    };
    let last_id = match copy_database(database, temporary_path) {
        Ok(()) => query_last_id().ok().flatten(),
        Err(error) if error.kind() == ErrorKind::StorageFull => return Err(error),
        Err(_) => None,
    };
    for suffix in DATABASE_SUFFIXES {
        ignore_not_found(fs::remove_file(append_suffix(temporary_path, suffix)))?;
    }
    Ok(last_id)
}

/// Makes the ID of the next new character exceed `last_id`. The sequence has no row before the first character.
fn skip_character_ids(db: &dyn Sql, last_id: i64) -> SqlResult<()> {
    let insert = "INSERT INTO sqlite_sequence (name, seq) SELECT 'characters', 0
         WHERE NOT EXISTS (SELECT 1 FROM sqlite_sequence WHERE name = 'characters')";
    db.batch_execute(insert)?;
    db.query("UPDATE sqlite_sequence SET seq = max(seq, $1) WHERE name = 'characters'", params![last_id])?;
    Ok(())
}

fn check_integrity(database: &Path) -> Result<(), RestoreErrorKind> {
    let size_bytes = database.metadata()?.len();
    let connection = rusqlite::Connection::open(database)?;
    let read_pragma = |name: &str| connection.pragma_query_value(None, name, |row| row.get::<_, i64>(name));
    if read_pragma("user_version")? <= 0 {
        return Err(RestoreErrorKind::NoSchemaVersion);
    }
    // SQLite would pad a partial last page with zeros.
    let page_bytes = read_pragma("page_size")?.unsigned_abs();
    if !size_bytes.is_multiple_of(page_bytes) {
        return Err(RestoreErrorKind::Truncated { size_bytes, page_bytes });
    }
    let report: String =
        connection.query_one("PRAGMA integrity_check(1)", [], |row| row.get("integrity_check"))?;
    if report != "ok" {
        return Err(RestoreErrorKind::Corrupt { problem: report.replace('\n', " ") });
    }
    Ok(())
}

/// Opens `database` as a server would, and checks that it has every column of the current schema.
fn migrate_and_check_schema(database: &Path) -> Result<Box<dyn SqlConnection>, RestoreErrorKind> {
    let db = SqliteConnection::open(database).map_err(RestoreErrorKind::Incompatible)?;
    let reference = catalog::open_reference_database()?;
    for table in catalog::list_tables(&*reference)? {
        let actual_columns = catalog::list_columns(&*db, &table)?;
        for column in catalog::list_columns(&*reference, &table)? {
            if !actual_columns.contains(&column) {
                return Err(RestoreErrorKind::MissingColumn { table, column });
            }
        }
    }
    Ok(db)
}
