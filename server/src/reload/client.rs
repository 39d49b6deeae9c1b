//! Requests a reload from the thread that performs them.

use std::sync::Arc;
use std::sync::mpsc::SyncSender;
use std::thread::Thread;

use tokio::sync::oneshot;

use super::error::ReloadError;
use super::report::ReloadReport;

/// Shared by all requests that were queued when the reload started.
pub type ReloadResult = Result<ReloadReport, Arc<ReloadError>>;
pub type ReloadResponder = oneshot::Sender<ReloadResult>;

#[derive(Clone)]
pub struct ReloadClient {
    request_sender: SyncSender<ReloadResponder>,
    reload_thread: Thread,
}

impl ReloadClient {
    /// `reload_thread` reads the queue of `request_sender` whenever it is unparked.
    pub fn new(request_sender: SyncSender<ReloadResponder>, reload_thread: Thread) -> ReloadClient {
        ReloadClient { request_sender, reload_thread }
    }

    /// Resolves once the worlds run the maps that are in the files now. Dropping the future cancels nothing.
    pub async fn reload_maps(self) -> ReloadResult {
        let (responder, response) = oneshot::channel();
        self.request_sender.try_send(responder).map_err(|_| ReloadError::Unavailable)?;
        self.reload_thread.unpark();
        response.await.map_err(|_| ReloadError::Unavailable)?
    }
}
