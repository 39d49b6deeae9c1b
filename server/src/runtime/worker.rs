//! The events that worker threads send to the tick loop, a crash included.

use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};

use crate::store::StoreResponse;

/// A gateway receives a message from every map on each tick.
const EVENT_QUEUE_CAPACITY: usize = 4096;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ServiceThread {
    Agent,
    World,
    Store,
    Hashing,
}

impl fmt::Display for ServiceThread {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            ServiceThread::Agent => "agent",
            ServiceThread::World => "world",
            ServiceThread::Store => "store",
            ServiceThread::Hashing => "hashing",
        })
    }
}

/// `E` is the event type of the world backend.
pub enum WorkerEvent<E> {
    Backend(E),
    StoreResponses(Vec<StoreResponse>),
    Crashed(ServiceThread),
}

impl<E> From<E> for WorkerEvent<E> {
    fn from(event: E) -> WorkerEvent<E> {
        WorkerEvent::Backend(event)
    }
}

/// A send fails only after the tick loop has ended, when no event matters, so senders ignore the error.
pub type WorkerEventSender<E> = SyncSender<WorkerEvent<E>>;

pub fn create_event_queue<E>() -> (WorkerEventSender<E>, Receiver<WorkerEvent<E>>) {
    sync_channel(EVENT_QUEUE_CAPACITY)
}

/// Runs `work`, and sends [`WorkerEvent::Crashed`] if it panics.
pub fn report_panic<E>(thread: ServiceThread, events: &WorkerEventSender<E>, work: impl FnOnce()) {
    if catch_unwind(AssertUnwindSafe(work)).is_err() {
        let _ = events.send(WorkerEvent::Crashed(thread));
    }
}
