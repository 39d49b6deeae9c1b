//! Creating and restoring backups of the SQLite database.

mod create;
mod restore;

pub use self::create::{BackupError, create_backup};
pub use self::restore::{RestoreError, RestoreErrorKind, restore_backup};
