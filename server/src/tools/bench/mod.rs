//! `throng bench`: a server process on one core, and bots on another. `docs/performance.md` has the method.

mod generated_maps;
mod reloads;
mod report;
mod runner;
mod server_process;
mod wandering_npcs;
mod workload;

pub use self::report::BenchReport;
pub use self::runner::{BenchConfig, run_benchmark};
pub use self::wandering_npcs::WanderingNpcs;
pub use self::workload::Workload;
