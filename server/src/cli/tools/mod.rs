//! The subcommands of the Cargo feature `tools`. Their implementations are in [`crate::tools`].

mod admin;
#[cfg(target_os = "linux")]
mod bench;
mod bots;
mod server_arg;

use std::path::PathBuf;

use anyhow::Result;
use clap::Subcommand;
use tokio::runtime::Builder;

use self::server_arg::GameServerArg;
use crate::tools::console::run_console;
use crate::tools::replay::replay_file;

#[derive(Subcommand)]
pub enum ToolCommand {
    /// Find, kick, mute and ban players on a running server
    Admin(admin::AdminArgs),
    /// Run a text client that reads commands from standard input
    Console {
        #[command(flatten)]
        target: GameServerArg,
        /// File that stores login tokens [default: ~/.local/state/throng/tokens.jsonl]
        #[arg(long, value_name = "FILE")]
        tokens: Option<PathBuf>,
    },
    /// Connect simulated players to a running server, and report latency and traffic
    Bots(bots::BotsArgs),
    /// Benchmark a server on one core, with bots on another
    #[cfg(target_os = "linux")]
    Bench(bench::BenchArgs),
    /// Replay a recording from the ?debug overlay, and print each correction and desync
    Replay {
        /// Recording file
        file: PathBuf,
    },
}

pub fn run_tool(command: ToolCommand) -> Result<()> {
    match command {
        ToolCommand::Admin(args) => block_on_current_thread(admin::run_admin(args)),
        ToolCommand::Console { target, tokens } => {
            block_on_current_thread(run_console(target.server, tokens))
        }
        ToolCommand::Bots(args) => block_on_current_thread(bots::run_bots(args)),
        #[cfg(target_os = "linux")]
        ToolCommand::Bench(args) => block_on_current_thread(bench::run_bench(args)),
        ToolCommand::Replay { file } => replay_file(&file, &mut std::io::stdout().lock()),
    }
}

fn block_on_current_thread(future: impl Future<Output = Result<()>>) -> Result<()> {
    Builder::new_current_thread().enable_all().build()?.block_on(future)
}
