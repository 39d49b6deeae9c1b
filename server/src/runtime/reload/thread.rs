//! The thread that loads, hashes and compresses maps, on request or when their files change.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, sync_channel};
use std::task::Poll;
use std::thread::{self, Thread};
use std::time::{Duration, Instant};

use super::coordinator::ReloadCoordinator;
use super::session::ReloadSession;
use crate::reload::{
    PrepareError, ReloadClient, ReloadError, ReloadReport, ReloadResponder, log_map_warnings,
};

const MAX_QUEUED_REQUESTS: usize = 64;
/// How often the watched files, and a cluster's table, are checked.
const IDLE_POLL_INTERVAL: Duration = Duration::from_millis(250);
/// How often a reload in progress is checked.
const RELOAD_POLL_INTERVAL: Duration = Duration::from_millis(20);
/// That of the main thread, which loads the same maps at start-up.
const STACK_BYTES: usize = 8 << 20;

/// Dropping it stops the thread without waiting for it.
pub struct ReloadThread {
    pub client: ReloadClient,
    thread: Thread,
    is_stopping: Arc<AtomicBool>,
}

impl ReloadThread {
    pub fn spawn(
        coordinator: impl ReloadCoordinator,
        session: ReloadSession,
        should_watch: bool,
    ) -> io::Result<ReloadThread> {
        let (request_sender, requests) = sync_channel(MAX_QUEUED_REQUESTS);
        let is_stopping = Arc::<AtomicBool>::default();
        let worker = ReloadWorker { coordinator, session, should_watch, is_stopping: is_stopping.clone() };
        let builder = thread::Builder::new().name("reload".into()).stack_size(STACK_BYTES);
        let thread = builder.spawn(move || worker.run_until_stopped(&requests))?.thread().clone();
        Ok(ReloadThread { client: ReloadClient::new(request_sender, thread.clone()), thread, is_stopping })
    }
}

impl Drop for ReloadThread {
    fn drop(&mut self) {
        self.is_stopping.store(true, Ordering::Relaxed);
        self.thread.unpark();
    }
}

struct ReloadWorker<C> {
    coordinator: C,
    session: ReloadSession,
    should_watch: bool,
    is_stopping: Arc<AtomicBool>,
}

impl<C: ReloadCoordinator> ReloadWorker<C> {
    fn run_until_stopped(mut self, requests: &Receiver<ReloadResponder>) {
        while !self.is_stopping.load(Ordering::Relaxed) {
            self.coordinator.serve_peers(&mut self.session);
            // One reload answers every request that was made before it reads the files.
            let responders: Vec<_> = requests.try_iter().take(MAX_QUEUED_REQUESTS).collect();
            let has_changed_files =
                self.should_watch && self.session.library.poll_file_change(Instant::now());
            if responders.is_empty() && !has_changed_files {
                thread::park_timeout(IDLE_POLL_INTERVAL);
                continue;
            }
            let result = self.reload_maps().map_err(Arc::new);
            if let Err(error) = &result {
                tracing::error!("cannot reload: {error}");
            }
            for responder in responders {
                // The requester may have disconnected.
                let _ = responder.send(result.clone());
            }
        }
    }

    fn reload_maps(&mut self) -> Result<ReloadReport, ReloadError> {
        if !self.session.library.has_files() {
            return Err(PrepareError::NoFiles.into());
        }
        let previous_maps = self.session.library.get_current_maps();
        let mut reload = self.coordinator.start_reload(&mut self.session)?;
        while self.coordinator.poll_reload(&mut reload, &mut self.session)? == Poll::Pending {
            if self.is_stopping.load(Ordering::Relaxed) {
                return Err(ReloadError::Unavailable);
            }
            thread::sleep(RELOAD_POLL_INTERVAL);
        }
        let library = &self.session.library;
        let report = ReloadReport::from_difference(&previous_maps, &library.get_current_maps());
        // The library logs a change when it commits it.
        if !report.has_changes() {
            tracing::info!("{report}");
        }
        log_map_warnings(library.warnings());
        Ok(report.with_warnings(library.warnings()))
    }
}
