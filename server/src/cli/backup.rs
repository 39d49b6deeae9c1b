//! `throng backup` and `throng restore`.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::Args;
use tracing::level_filters::LevelFilter;

use super::output::{init_logging, print_line};
use crate::config::{DEFAULT_DATA_DIRECTORY, SecretUrl};
use crate::store::backup::{create_backup, restore_backup};

#[derive(Args)]
pub struct BackupArgs {
    /// Backup file to create
    file: PathBuf,
    #[command(flatten)]
    pub storage: StorageArgs,
}

#[derive(Args)]
pub struct RestoreArgs {
    /// Backup file, which is not modified
    file: PathBuf,
    #[command(flatten)]
    pub storage: StorageArgs,
}

// The field names equal the config keys, so that a config file can supply their values.
#[derive(Args)]
pub struct StorageArgs {
    /// The server's data directory
    #[arg(long, env = "THRONG_DATA", value_name = "DIR", default_value = DEFAULT_DATA_DIRECTORY)]
    data: PathBuf,
    /// The server's config file, if it sets the data directory
    #[arg(long, env = "THRONG_CONFIG", value_name = "FILE")]
    config: Option<PathBuf>,
    /// Set if the server uses PostgreSQL, whose backups are made with pg_dump
    #[arg(long, env = "THRONG_DATABASE", hide = true)]
    database: Option<SecretUrl>,
}

impl StorageArgs {
    pub fn config_path(&self) -> Option<&Path> {
        self.config.as_deref()
    }
}

pub fn run_backup(BackupArgs { file, storage }: &BackupArgs) -> Result<()> {
    ensure!(
        storage.database.is_none(),
        "--database is set, so this world is in PostgreSQL: back it up with pg_dump"
    );
    create_backup(&storage.data, file)?;
    print_line(format_args!("Wrote {}", file.display()))
}

pub fn run_restore(RestoreArgs { file, storage }: &RestoreArgs) -> Result<()> {
    ensure!(
        storage.database.is_none(),
        "--database is set, so this world is in PostgreSQL: restore it with psql or pg_restore"
    );
    // The store logs a warning if it finds an earlier restore that was interrupted.
    init_logging(LevelFilter::WARN)?;
    let replaced_path = restore_backup(file, &storage.data)?;
    print_line(format_args!("Restored {} into {}", file.display(), storage.data.display()))?;
    if let Some(path) = replaced_path {
        print_line(format_args!("The replaced database is kept as {}", path.display()))?;
    }
    Ok(())
}
