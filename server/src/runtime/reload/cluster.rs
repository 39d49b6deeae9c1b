//! Drives a cluster's reload protocol with this node's files, database connection and NATS client.

use std::sync::{Arc, OnceLock};
use std::task::Poll;
use std::thread::{self, Thread};

use tokio::task::JoinSet;

use super::coordinator::ReloadCoordinator;
use super::session::ReloadSession;
use crate::cluster::{ClusterNode, ClusterReload, MapHost, NodeContext, ReloadParticipant, ReloadSignal};
use crate::reload::ReloadError;
use crate::store::Store;

/// Unlike a [`ClusterNode`], this does not keep the lease.
pub struct ClusterCoordinator {
    context: NodeContext,
    signal: ReloadSignal,
    store: Store,
    participant: ReloadParticipant,
    /// Set by the first poll. A signal from another node unparks it.
    polling_thread: Arc<OnceLock<Thread>>,
    _subscriber: JoinSet<()>,
}

impl ClusterCoordinator {
    /// `store` must be fenced by the lease of `node`.
    pub async fn start(node: &ClusterNode, store: Store) -> anyhow::Result<ClusterCoordinator> {
        let signal = node.create_reload_signal();
        let polling_thread = Arc::<OnceLock<Thread>>::default();
        let thread_to_wake = polling_thread.clone();
        let wake_thread = move || {
            if let Some(thread) = thread_to_wake.get() {
                thread.unpark();
            }
        };
        Ok(ClusterCoordinator {
            context: node.context.clone(),
            _subscriber: signal.spawn_subscriber(wake_thread).await?,
            signal,
            store,
            participant: ReloadParticipant::new(node.context.node_id),
            polling_thread,
        })
    }
}

impl ReloadCoordinator for ClusterCoordinator {
    type Reload = ClusterReload;

    fn start_reload(&mut self, _: &mut ReloadSession) -> Result<ClusterReload, ReloadError> {
        ClusterReload::start(&mut self.store, self.context.current_time())
    }

    fn poll_reload(
        &mut self,
        reload: &mut ClusterReload,
        session: &mut ReloadSession,
    ) -> Poll<Result<(), ReloadError>> {
        self.signal.notify_nodes();
        self.serve_peers(session);
        reload.poll_result(&mut self.store, self.context.current_time())
    }

    fn serve_peers(&mut self, session: &mut ReloadSession) {
        self.polling_thread.get_or_init(thread::current);
        // The lease thread reports a database outage.
        if let Err(error) = self.participant.poll_table(&mut self.store, session) {
            tracing::debug!(%error, "cannot check for a reload");
        }
    }
}

impl MapHost for ReloadSession {
    fn get_fingerprint(&self) -> String {
        self.library.get_current_maps().fingerprint().into()
    }

    fn prepare_vote(&mut self, store: &mut Store) -> Result<String, String> {
        self.prepare_update(|maps| store.register_maps(maps)).map_err(|error| error.to_string())
    }

    fn apply_prepared_maps(&mut self) {
        self.apply_update();
    }

    fn is_update_complete(&self) -> bool {
        self.is_complete()
    }
}
