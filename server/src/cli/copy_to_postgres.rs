//! `throng copy-to-postgres`.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use super::output::print_line;
use crate::config::{DEFAULT_DATA_DIRECTORY, SecretUrl};
use crate::store::copy_to_postgres;

#[derive(Args)]
pub struct CopyToPostgresArgs {
    /// The server's data directory
    #[arg(long, env = "THRONG_DATA", value_name = "DIR", default_value = DEFAULT_DATA_DIRECTORY)]
    data: PathBuf,
    /// Destination database: postgres://USER:PASSWORD@HOST/NAME
    #[arg(long, env = "THRONG_DATABASE", value_name = "URL", hide_env_values = true)]
    database: SecretUrl,
}

pub fn run_copy_to_postgres(args: &CopyToPostgresArgs) -> Result<()> {
    for (table, row_count) in copy_to_postgres(&args.data, &args.database)? {
        print_line(format_args!("Copied {row_count} {table}"))?;
    }
    print_line("From now on, start the server with --database, and back it up with pg_dump.")
}
