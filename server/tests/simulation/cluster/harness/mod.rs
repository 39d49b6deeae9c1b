//! Simulated cluster nodes and their infrastructure.

mod checks;
mod clock;
mod database;
mod gateway;
mod lease;
mod machine;
mod network;
mod reload;
mod simulation;
mod world_node;

pub use self::database::DatabaseFault;
pub use self::lease::LEASE_MS;
pub use self::network::NetworkFaults;
pub use self::simulation::{ClusterSetup, ClusterSimulation};
pub use self::world_node::{BLOCK_COMMAND, BLOCK_DURATION_MS};
