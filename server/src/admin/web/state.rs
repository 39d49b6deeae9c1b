//! The state that the `/admin` handlers share, and its periodic maintenance.

use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant};

use tokio::sync::watch;
use tokio::task::spawn_blocking;

use super::charts::{SAMPLE_INTERVAL, StatsHistory};
use super::sessions::AdminSessions;
use crate::admin::action::AdminAction;
use crate::admin::client::AdminClient;
use crate::admin::error::AdminError;
use crate::admin::executor::ActionExecutor;
use crate::admin::result::AdminResult;
use crate::agent::{AdminRequest, AdminResponse};
use crate::reload::{MapSet, ReloadClient};
use crate::secret::SecretHash;
use crate::store::{SharedStore, load_or_create_admin_token};

const PURGE_INTERVAL: Duration = Duration::from_mins(10);

/// The axum state of the `/admin` routes.
pub struct AdminState {
    token_hash: SecretHash,
    sessions: Mutex<AdminSessions>,
    history: Mutex<StatsHistory>,
    maps: watch::Receiver<Arc<MapSet>>,
    /// Not the store thread's connection, so that a search never delays a login.
    store: SharedStore,
    client: AdminClient,
    pub(super) reload_client: ReloadClient,
}

impl AdminState {
    /// Reads the admin token from `data_directory`, and creates it if it does not exist.
    pub fn open(
        data_directory: &Path,
        store: SharedStore,
        maps: watch::Receiver<Arc<MapSet>>,
        client: AdminClient,
        reload_client: ReloadClient,
    ) -> Result<Arc<AdminState>, AdminError> {
        let token = load_or_create_admin_token(data_directory)?;
        Ok(Arc::new(AdminState {
            token_hash: SecretHash::from_secret(&token.0),
            sessions: Mutex::default(),
            history: Mutex::default(),
            maps,
            store,
            client,
            reload_client,
        }))
    }

    /// Samples statistics for the charts, and purges expired sanctions along with their addresses.
    pub async fn run_maintenance(self: Arc<AdminState>) -> ! {
        let mut next_purge_at = Instant::now();
        loop {
            match self.send_request(AdminRequest::GetStats).await {
                Ok(stats) => self.lock_history().add_sample(&stats, Instant::now()),
                Err(error) => tracing::debug!(%error, "cannot sample statistics for the admin charts"),
            }
            if Instant::now() >= next_purge_at {
                next_purge_at = Instant::now() + PURGE_INTERVAL;
                let state = self.clone();
                spawn_blocking(move || {
                    // The store thread reports a database outage, and the next purge covers these rows.
                    if let Err(error) = state.store.lock().purge_sanctions() {
                        tracing::debug!(%error, "cannot purge expired sanctions");
                    }
                });
            }
            tokio::time::sleep(SAMPLE_INTERVAL).await;
        }
    }

    pub(super) fn get_maps(&self) -> Arc<MapSet> {
        self.maps.borrow().clone()
    }

    pub(super) fn is_admin_token(&self, token: &str) -> bool {
        self.token_hash.matches_secret(token)
    }

    pub(super) async fn send_request(&self, request: AdminRequest) -> Result<AdminResponse, AdminError> {
        let client = self.client.clone();
        spawn_blocking(move || client.send_request(request)).await?
    }

    pub(super) async fn execute_action(
        self: &Arc<Self>,
        action: AdminAction,
    ) -> Result<AdminResult, AdminError> {
        // A reload may take seconds, and must not keep other actions from the store.
        if let AdminAction::Reload = action {
            return Ok(AdminResult::from_reload(self.reload_client.clone().reload_maps().await?));
        }
        let state = self.clone();
        spawn_blocking(move || {
            let store = &mut *state.store.lock();
            let send_request = &mut |request| state.client.send_request(request);
            ActionExecutor { store, send_request }.execute_action(&action)
        })
        .await?
    }

    pub(super) fn lock_sessions(&self) -> MutexGuard<'_, AdminSessions> {
        self.sessions.lock().expect("the sessions mutex is not poisoned")
    }

    pub(super) fn lock_history(&self) -> MutexGuard<'_, StatsHistory> {
        self.history.lock().expect("the history mutex is not poisoned")
    }
}
