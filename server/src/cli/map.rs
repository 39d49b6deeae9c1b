//! `throng map`.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Subcommand;

use super::output::print_report;
use crate::maps::check_map;

#[derive(Subcommand)]
pub enum MapCommand {
    /// Validate a map, and report its size, solid tiles, spawn points and portals
    Check {
        /// A .tmx, .tmj or .json map
        file: PathBuf,
        /// Directory that must contain every file that the map references [default: as for serve]
        #[arg(long, env = "THRONG_MAP_ROOT", value_name = "DIR")]
        map_root: Option<PathBuf>,
        /// Print the report as one line of JSON
        #[arg(long)]
        json: bool,
    },
}

pub fn run_map_command(command: MapCommand) -> Result<()> {
    let MapCommand::Check { file, map_root, json } = command;
    let report = check_map(&file, map_root.as_deref())?;
    print_report(&report, json)?;
    ensure!(report.broken_portals.is_empty(), "the server would reject this map: it has broken portals");
    Ok(())
}
