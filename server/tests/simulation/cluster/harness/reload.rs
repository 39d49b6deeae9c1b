//! A node's maps, and its part in reloads: the real `ReloadParticipant` and `ClusterReload`, without a thread.

use std::sync::Arc;
use std::task::Poll;

use throng_server::cluster::{ClusterReload, MapHost, NodeId, ReloadParticipant, open_fenced_store};
use throng_server::reload::{MapSet, MapUpdate, UpdateCompletion};
use throng_server::store::{SavedMap, Store};
use throng_share::Time;
use tokio::sync::watch;

use super::database::SimDatabase;
use crate::harness::SimSetup;

/// As on the reload thread. No signal arrives, as if NATS had lost them all.
const POLL_INTERVAL_MS: i64 = 250;

/// The maps in a machine's files, or the error with which they fail to load.
pub type MapFiles = Result<Arc<MapSet>, String>;

/// The state that a process keeps across leases.
pub struct SimLibrary {
    pub current: watch::Sender<Arc<MapSet>>,
    prepared: Option<(Arc<MapSet>, Vec<SavedMap>)>,
}

impl SimLibrary {
    pub fn new(maps: Arc<MapSet>) -> SimLibrary {
        SimLibrary { current: watch::Sender::new(maps), prepared: None }
    }

    pub fn get_current_maps(&self) -> Arc<MapSet> {
        self.current.borrow().clone()
    }

    /// For a node whose maps the cluster has rejected, as in `runtime::cluster_role`.
    pub fn switch_to_newest_maps(&mut self, files: &MapFiles) {
        if let Some(maps) = self.prepared.take().map(|(maps, _)| maps).or(files.clone().ok()) {
            self.current.send_replace(maps);
        }
    }
}

struct SimMapHost<'a> {
    library: &'a mut SimLibrary,
    files: &'a MapFiles,
    setup: &'a SimSetup,
    completion: &'a mut Option<UpdateCompletion>,
    update: Option<MapUpdate>,
}

impl MapHost for SimMapHost<'_> {
    fn get_fingerprint(&self) -> String {
        self.library.get_current_maps().fingerprint().into()
    }

    fn prepare_vote(&mut self, store: &mut Store) -> Result<String, String> {
        self.library.prepared = None;
        let maps = self.files.clone()?;
        let saved_maps = store.register_maps(&maps.to_maps()).map_err(|error| error.to_string())?;
        Ok(self.library.prepared.insert((maps, saved_maps)).0.fingerprint().into())
    }

    fn apply_prepared_maps(&mut self) {
        let (maps, saved_maps) = self.library.prepared.take().expect("the node has voted for these maps");
        self.library.current.send_replace(maps.clone());
        let update = self.update.insert(self.setup.create_update(maps, saved_maps));
        *self.completion = Some(update.completion.clone());
    }

    fn is_update_complete(&self) -> bool {
        self.completion.as_ref().is_none_or(UpdateCompletion::is_complete)
    }
}

/// Lasts for one lease.
pub struct SimReloader {
    store: Store,
    participant: ReloadParticipant,
    completion: Option<UpdateCompletion>,
    reload: Option<ClusterReload>,
    /// That of the last reload that this node has requested, once it has ended.
    pub result: Option<Result<(), String>>,
    next_poll_at: i64,
}

impl SimReloader {
    pub fn new(node_id: NodeId, database: &SimDatabase) -> SimReloader {
        SimReloader {
            store: open_fenced_store(database.open_connection(), node_id),
            participant: ReloadParticipant::new(node_id),
            completion: None,
            reload: None,
            result: None,
            next_poll_at: 0,
        }
    }

    pub fn start_reload(&mut self, now: i64) {
        let started = ClusterReload::start(&mut self.store, Time(now));
        self.result = started.as_ref().err().map(|error| Err(error.to_string()));
        self.reload = started.ok();
    }

    /// Returns the update for the node's worlds, if the cluster has committed new maps.
    pub fn poll_if_due(
        &mut self,
        now: i64,
        library: &mut SimLibrary,
        files: &MapFiles,
        setup: &SimSetup,
    ) -> Option<MapUpdate> {
        if now < self.next_poll_at {
            return None;
        }
        self.next_poll_at = now + POLL_INTERVAL_MS;
        let mut host = SimMapHost { library, files, setup, completion: &mut self.completion, update: None };
        // An injected database fault is left to the next poll.
        let _ = self.participant.poll_table(&mut self.store, &mut host);
        if let Some(reload) = &mut self.reload
            && let Poll::Ready(result) = reload.poll_result(&mut self.store, Time(now))
        {
            self.reload = None;
            self.result = Some(result.map_err(|error| error.to_string()));
        }
        host.update
    }
}
