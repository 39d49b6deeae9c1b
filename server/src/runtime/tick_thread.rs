//! The thread that drives the tick loop with the real clock, and the pool that helps it to write frames.

use std::io;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::Receiver;
use std::thread::{self, JoinHandle};

use rayon_core::{ThreadPool, ThreadPoolBuildError, ThreadPoolBuilder};
use tokio::sync::oneshot;

use super::backend::WorldBackend;
use super::tick_loop::{TickLoop, TickLoopError};
use super::worker::{ServiceThread, WorkerEvent};
use crate::clock::ServerClock;
use crate::http::WebSocketWriter;

/// Dropping it requests a shutdown.
pub struct TickThread {
    is_shutdown_requested: Arc<AtomicBool>,
    exit: oneshot::Receiver<Result<(), TickLoopError>>,
}

impl TickThread {
    pub fn spawn<B: WorldBackend<Event: Send> + Send + 'static>(
        tick_loop: TickLoop<WebSocketWriter, B>,
        events: Receiver<WorkerEvent<B::Event>>,
        clock: ServerClock,
        store_thread: JoinHandle<()>,
    ) -> io::Result<TickThread> {
        let is_shutdown_requested = Arc::<AtomicBool>::default();
        let shutdown_flag = is_shutdown_requested.clone();
        let (exit_sender, exit) = oneshot::channel();
        thread::Builder::new().name(ServiceThread::Agent.to_string()).spawn(move || {
            let result = run_tick_loop(tick_loop, events, clock, &shutdown_flag);
            // After a failure the store may be stuck, and must not block the exit.
            if result.is_ok() {
                let _ = store_thread.join();
            }
            exit_sender.send(result)
        })?;
        Ok(TickThread { is_shutdown_requested, exit })
    }

    /// Resolves before a shutdown only if a service has failed.
    pub async fn wait_for_exit(&mut self) -> Result<(), TickLoopError> {
        (&mut self.exit).await.unwrap_or(Err(TickLoopError::Crashed(ServiceThread::Agent)))
    }

    pub async fn shut_down(&mut self) -> Result<(), TickLoopError> {
        self.is_shutdown_requested.store(true, Ordering::Relaxed);
        self.wait_for_exit().await
    }
}

impl Drop for TickThread {
    fn drop(&mut self) {
        self.is_shutdown_requested.store(true, Ordering::Relaxed);
    }
}

/// One thread for each core but the tick thread's. `None` on a single core.
pub fn create_writer_pool() -> Result<Option<ThreadPool>, ThreadPoolBuildError> {
    match thread::available_parallelism().map_or(1, usize::from) - 1 {
        0 => Ok(None),
        thread_count => ThreadPoolBuilder::new()
            .num_threads(thread_count)
            .thread_name(|_| "writer".into())
            .build()
            .map(Some),
    }
}

/// Consumes `tick_loop` and `events`, as closing their channels is what ends the worker threads.
fn run_tick_loop<B: WorldBackend + Send + 'static>(
    mut tick_loop: TickLoop<WebSocketWriter, B>,
    events: Receiver<WorkerEvent<B::Event>>,
    clock: ServerClock,
    is_shutdown_requested: &AtomicBool,
) -> Result<(), TickLoopError> {
    loop {
        while let Ok(event) = events.recv_timeout(clock.duration_until(tick_loop.poll_timeout())) {
            tick_loop.handle_event(event);
        }
        if is_shutdown_requested.load(Ordering::Relaxed) {
            tick_loop.request_shutdown();
        }
        if let ControlFlow::Break(result) = tick_loop.handle_timeout(&|| clock.now()) {
            // A game's `Drop` may block or panic, and must not affect the exit.
            let backend = tick_loop.backend;
            thread::spawn(move || drop(backend));
            return result;
        }
    }
}
