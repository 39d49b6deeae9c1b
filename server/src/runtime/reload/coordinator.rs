//! The steps of one reload, and their implementation for a single process.

use std::task::Poll;
use std::time::Instant;

use super::session::ReloadSession;
use crate::reload::{APPLY_TIMEOUT, ReloadError};
use crate::store::SharedStore;

/// Its methods run on the reload thread, and may block.
pub trait ReloadCoordinator: Send + 'static {
    /// The state of one reload in progress.
    type Reload;

    fn start_reload(&mut self, session: &mut ReloadSession) -> Result<Self::Reload, ReloadError>;

    /// Called until it is ready. It succeeds once the worlds run the maps that the files had at the start.
    fn poll_reload(
        &mut self,
        reload: &mut Self::Reload,
        session: &mut ReloadSession,
    ) -> Poll<Result<(), ReloadError>>;

    /// Takes part in the reloads that other processes have started. Called several times a second.
    fn serve_peers(&mut self, _session: &mut ReloadSession) {}
}

pub struct LocalCoordinator {
    /// The admin connection, so that a pooler needs no more than three.
    pub store: SharedStore,
}

impl ReloadCoordinator for LocalCoordinator {
    /// The deadline.
    type Reload = Instant;

    fn start_reload(&mut self, session: &mut ReloadSession) -> Result<Instant, ReloadError> {
        session.prepare_update(|maps| self.store.lock().register_maps(maps))?;
        session.apply_update();
        Ok(Instant::now() + APPLY_TIMEOUT)
    }

    fn poll_reload(
        &mut self,
        deadline: &mut Instant,
        session: &mut ReloadSession,
    ) -> Poll<Result<(), ReloadError>> {
        if session.is_complete() {
            Poll::Ready(Ok(()))
        } else if Instant::now() >= *deadline {
            Poll::Ready(Err(ReloadError::ApplyTimeout))
        } else {
            Poll::Pending
        }
    }
}
