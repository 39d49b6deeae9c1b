//! A node's registration and its lease renewer, driven by the virtual clock in place of a thread.

use std::sync::Arc;
use std::time::Duration;

use throng_server::cluster::{LeaseConfig, LeaseRenewer, NodeContext, register_node, register_node_maps};
use throng_server::config::Role;
use throng_server::reload::MapSet;
use throng_server::store::sql::SqlResult;
use tokio::sync::watch;

use super::clock::VirtualClock;
use super::database::SimDatabase;
use super::network::{SimBus, SimNetwork};

/// The default of `--lease-ms`.
pub const LEASE_MS: i64 = 4000;

/// What one machine can reach.
pub struct Infrastructure {
    pub clock: Arc<VirtualClock>,
    pub network: SimNetwork,
    pub database: SimDatabase,
}

pub struct SimLease {
    pub context: NodeContext,
    pub bus: Arc<SimBus>,
    /// When a gateway may start to serve.
    pub announced_at: i64,
    /// `None` once the lease is revoked.
    renewer: Option<LeaseRenewer>,
    renewal_interval_ms: i64,
    next_renewal_at: i64,
}

impl SimLease {
    /// Registers a new node, as `ClusterNode::join` does.
    pub fn acquire(
        role: Role,
        maps: watch::Receiver<Arc<MapSet>>,
        infrastructure: &Infrastructure,
    ) -> SqlResult<SimLease> {
        let Infrastructure { clock, network, database } = infrastructure;
        let fingerprint = maps.borrow().fingerprint().to_owned();
        let config = LeaseConfig { role, duration: Duration::from_millis(LEASE_MS as u64), maps };
        let mut connection = database.open_connection();
        let node_id = connection.with_transaction(|db| {
            let node_id = register_node(db, role, "simulation", LEASE_MS)?;
            register_node_maps(db, node_id, &format!("node {}", node_id.0), &fingerprint)?;
            Ok(node_id)
        })?;
        let renewal_interval_ms = config.renewal_interval().as_millis() as i64;
        let announced_at = clock.now_ms() + config.announcement_delay().as_millis() as i64;
        let renewer = LeaseRenewer::new(node_id, config, connection, clock.clone());
        let bus = Arc::new(SimBus { node_id, network: network.clone() });
        Ok(SimLease {
            context: renewer.create_context(bus.clone()),
            bus,
            announced_at,
            renewer: Some(renewer),
            renewal_interval_ms,
            next_renewal_at: clock.now_ms(),
        })
    }

    pub fn renew_if_due(&mut self, now: i64) {
        if now >= self.next_renewal_at {
            self.next_renewal_at = now + self.renewal_interval_ms;
            self.renewer.take_if(|renewer| renewer.renew_lease().is_err());
        }
    }

    pub fn release(self) {
        if let Some(renewer) = self.renewer {
            renewer.release_lease();
        }
    }
}
