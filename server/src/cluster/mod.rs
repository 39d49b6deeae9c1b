//! Cluster mode: gateways hold the client sockets, and world nodes run the maps.
//!
//! ```text
//! browsers ⇄ gateway ── one link per map, over NATS ──▶ world node
//!               └────── leases, claims and saves ──▶ PostgreSQL ◀──┘
//! ```
//!
//! Every link failure has the same recovery: the world node removes and saves that gateway's players, and the
//! gateway rejoins them on a new incarnation of the link.
//!
//! [`Gateway`], [`ShardScheduler`], [`LeaseRenewer`] and the types in `reload` make all decisions. They reach the
//! network, the database and the clock only through [`NodeContext`], [`PeerTransport`], a `SqlConnection` and
//! queues, so the simulation runs them unchanged. [`ClusterNode`], [`WorldNode`] and `gateway::transport` connect
//! them to NATS, PostgreSQL and threads.

mod claims;
mod context;
mod gateway;
mod lease_renewal;
mod lease_table;
mod link;
mod membership;
mod nats;
mod node;
mod reload;
mod tick_grid;
mod world_node;

pub use self::context::NodeContext;
pub use self::gateway::{AdminFanout, Gateway, GatewayEvent};
pub use self::membership::LeaseLost;
pub use self::nats::ReloadSignal;
pub use self::node::ClusterNode;
pub use self::reload::{ClusterReload, MapHost, MapMismatch, ReloadParticipant};
pub use self::tick_grid::compute_next_tick;
pub use self::world_node::WorldNode;
// For the simulation, which supplies the I/O itself.
#[cfg(feature = "internals")]
pub use self::{
    claims::{ClaimRequest, OrphanedSave, apply_claims, save_orphans},
    context::{Bus, NodeClock},
    gateway::{PeerCall, PeerTransport},
    lease_renewal::{LeaseConfig, LeaseRenewer},
    lease_table::{open_fenced_store, register_node},
    link::Fragment,
    membership::NodeId,
    reload::register_node_maps,
    world_node::{MapShard, ShardEvent, ShardScheduler},
};
