//! The tick loop: 20 times a second it reads the inbox, dispatches commands, awaits the worlds and writes frames.
//!
//! It never blocks and takes the clock as an argument, so the simulation runs it unchanged. Its driver passes
//! worker events to [`TickLoop::handle_event`] until [`TickLoop::poll_timeout`], then calls
//! [`TickLoop::handle_timeout`].

use std::ops::ControlFlow;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::time::Instant;

use rayon_core::ThreadPool;
use throng_share::Time;
use tokio::sync::mpsc;

use super::backend::WorldBackend;
use super::worker::{ServiceThread, WorkerEvent};
use crate::admin::AdminCall;
use crate::agent::{
    Agent, FlushLimits, FrameSink, MAX_LOGINS_IN_FLIGHT, MAX_PASSWORD_REQUESTS, SocketMessage,
};
use crate::metrics::Metrics;
use crate::reload::{MapUpdate, UpdateCompletion};
use crate::store::{PasswordRequest, StoreRequest};

/// More than the largest world receives in one tick.
const INBOX_CAPACITY: usize = 32_768;
const ADMIN_QUEUE_CAPACITY: usize = 64;
/// A flush stops this far into the tick, which leaves the rest to the socket readers and the store.
const FLUSH_DEADLINE_MS: i64 = 46;
/// A flush gets this long however late the tick is. Otherwise outboxes could only grow.
const MIN_FLUSH_MS: i64 = 15;
/// With this many commands queued for slow worlds, the inbox is no longer read.
const MAX_PENDING_COMMANDS: usize = 100_000;
const SHUTDOWN_TIMEOUT_MS: i64 = 20_000;
/// After a panic the agent may never see some players leave. The others take a few ticks.
const DRAIN_TIMEOUT_AFTER_PANIC_MS: i64 = 500;

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum TickLoopError {
    #[error("the {0} thread crashed")]
    Crashed(ServiceThread),
    #[error("stopped before the positions of {player_count} players were saved")]
    SaveTimeout { player_count: usize },
    #[cfg(feature = "cluster")]
    #[error(transparent)]
    LeaseLost(crate::cluster::LeaseLost),
}

/// The other ends of a tick loop's channels.
pub struct TickLoopChannels<S> {
    pub inbox: mpsc::Sender<SocketMessage<S>>,
    pub admin_calls: SyncSender<AdminCall>,
    pub map_updates: SyncSender<MapUpdate>,
    pub store_requests: Receiver<Vec<StoreRequest>>,
    pub password_requests: Receiver<PasswordRequest>,
}

#[derive(Clone, Copy)]
enum TickPhase {
    BeforeTick,
    AwaitingWorlds { start: Instant },
}

pub struct TickLoop<S, B> {
    pub agent: Agent<S>,
    pub backend: B,
    inbox: mpsc::Receiver<SocketMessage<S>>,
    admin_calls: Receiver<AdminCall>,
    map_updates: Receiver<MapUpdate>,
    /// That of the last map update, until the worlds run its maps.
    pending_completion: Option<UpdateCompletion>,
    store_requests: SyncSender<Vec<StoreRequest>>,
    password_requests: SyncSender<PasswordRequest>,
    writer_pool: Option<ThreadPool>,
    /// The time of the current tick, or of the next one between two.
    tick: Time,
    phase: TickPhase,
    is_shutdown_requested: bool,
    shutdown_start: Option<Time>,
    crashed_thread: Option<ServiceThread>,
    metrics: Arc<Metrics>,
}

impl<S: FrameSink, B: WorldBackend> TickLoop<S, B> {
    /// The threads of `writer_pool` write frames besides the calling thread.
    pub fn new(
        agent: Agent<S>,
        backend: B,
        first_tick: Time,
        writer_pool: Option<ThreadPool>,
        metrics: Arc<Metrics>,
    ) -> (Self, TickLoopChannels<S>) {
        let (inbox_sender, inbox) = mpsc::channel(INBOX_CAPACITY);
        let (admin_sender, admin_calls) = sync_channel(ADMIN_QUEUE_CAPACITY);
        let (update_sender, map_updates) = MapUpdate::create_queue();
        // These two have capacity for all that the agent allows to be outstanding, so no send blocks.
        let (store_requests, store_receiver) = sync_channel(MAX_LOGINS_IN_FLIGHT + 1);
        let (password_requests, password_receiver) = sync_channel(MAX_PASSWORD_REQUESTS);
        let tick_loop = TickLoop {
            agent,
            backend,
            inbox,
            admin_calls,
            map_updates,
            pending_completion: None,
            store_requests,
            password_requests,
            writer_pool,
            tick: first_tick,
            phase: TickPhase::BeforeTick,
            is_shutdown_requested: false,
            shutdown_start: None,
            crashed_thread: None,
            metrics,
        };
        let channels = TickLoopChannels {
            inbox: inbox_sender,
            admin_calls: admin_sender,
            map_updates: update_sender,
            store_requests: store_receiver,
            password_requests: password_receiver,
        };
        (tick_loop, channels)
    }

    /// The first thread that panicked, if any. The loop then shuts down.
    #[cfg(feature = "internals")]
    pub fn crashed_thread(&self) -> Option<ServiceThread> {
        self.crashed_thread
    }

    /// When to call [`TickLoop::handle_timeout`]. Each event may change it.
    pub fn poll_timeout(&self) -> Time {
        match self.phase {
            TickPhase::BeforeTick => self.tick,
            TickPhase::AwaitingWorlds { .. } => self.tick + self.backend.event_timeout_ms(),
        }
    }

    /// Runs the next half of a tick. Breaks once the loop has ended.
    pub fn handle_timeout(
        &mut self,
        clock: &(dyn Fn() -> Time + Sync),
    ) -> ControlFlow<Result<(), TickLoopError>> {
        match self.phase {
            TickPhase::BeforeTick => {
                self.check_exit()?;
                self.phase = TickPhase::AwaitingWorlds { start: Instant::now() };
                self.begin_tick();
            }
            TickPhase::AwaitingWorlds { start } => {
                self.flush_outboxes(clock);
                self.confirm_map_update();
                self.metrics.record_tick_duration(start.elapsed());
                self.tick = self.backend.finish_tick(self.tick, clock());
                self.phase = TickPhase::BeforeTick;
            }
        }
        ControlFlow::Continue(())
    }

    pub fn handle_event(&mut self, event: WorkerEvent<B::Event>) {
        match event {
            WorkerEvent::Backend(event) => {
                self.catch_panic(|this| this.backend.handle_event(event, &mut this.agent));
            }
            WorkerEvent::StoreResponses(responses) => {
                for response in responses {
                    self.catch_panic(|this| this.backend.handle_store_response(response, &mut this.agent));
                }
            }
            WorkerEvent::Crashed(thread) => self.crashed_thread = Some(thread),
        }
    }

    /// The next tick closes every connection, and the loop ends once all players are saved.
    pub fn request_shutdown(&mut self) {
        self.is_shutdown_requested = true;
    }

    fn begin_shutdown(&mut self) {
        if self.shutdown_start.is_some() {
            return;
        }
        tracing::debug!(crashed_thread = ?self.crashed_thread, "shutting down");
        self.shutdown_start = Some(self.tick);
        if self.crashed_thread.is_some() {
            self.catch_panic(|this| this.agent.save_positions());
        }
        // Each attempt removes at least one connection.
        while !self.catch_panic(|this| this.agent.shut_down()) {}
    }

    fn check_exit(&mut self) -> ControlFlow<Result<(), TickLoopError>> {
        #[cfg(feature = "cluster")]
        if let Err(error) = self.backend.check_lease() {
            self.begin_shutdown();
            return ControlFlow::Break(Err(TickLoopError::LeaseLost(error)));
        }
        if self.is_shutdown_requested || self.crashed_thread.is_some() {
            self.begin_shutdown();
        }
        let Some(elapsed_ms) = self.shutdown_start.map(|start| self.tick - start) else {
            return ControlFlow::Continue(());
        };
        if !self.is_shutdown_complete(elapsed_ms) && elapsed_ms < SHUTDOWN_TIMEOUT_MS {
            return ControlFlow::Continue(());
        }
        ControlFlow::Break(match self.crashed_thread {
            Some(thread) => Err(TickLoopError::Crashed(thread)),
            None if self.agent.is_drained() => Ok(()),
            None => Err(TickLoopError::SaveTimeout { player_count: self.agent.pending_save_count() }),
        })
    }

    fn is_shutdown_complete(&self, elapsed_ms: i64) -> bool {
        match self.crashed_thread {
            // A crashed world never reports that its players have left.
            Some(ServiceThread::World) => self.agent.pending_save_count() == 0,
            Some(ServiceThread::Agent) if elapsed_ms > DRAIN_TIMEOUT_AFTER_PANIC_MS => {
                self.agent.pending_save_count() == 0
            }
            Some(ServiceThread::Store) => true,
            _ => self.agent.is_drained(),
        }
    }

    fn begin_tick(&mut self) {
        self.catch_panic(|this| this.agent.begin_tick(this.tick));
        self.catch_panic(Self::apply_map_updates);
        self.catch_panic(Self::read_inbox);
        if let Ok(AdminCall { request, response_sender }) = self.admin_calls.try_recv() {
            // The send fails only if the caller has timed out.
            self.catch_panic(|this| drop(response_sender.send(this.agent.handle_admin_request(&request))));
        }
        self.catch_panic(|this| this.backend.dispatch_commands(this.tick, &mut this.agent));
        self.send_store_requests();
    }

    fn apply_map_updates(&mut self) {
        while let Ok(update) = self.map_updates.try_recv() {
            self.backend.update_maps(&update, &mut self.agent);
            self.pending_completion = Some(update.completion);
        }
    }

    fn confirm_map_update(&mut self) {
        let is_applied = |_: &mut _| self.backend.has_applied_maps() && !self.agent.has_draining_worlds();
        if let Some(completion) = self.pending_completion.take_if(is_applied) {
            completion.mark_complete();
        }
    }

    fn read_inbox(&mut self) {
        self.metrics.set_queue_depth("inbox", self.inbox.len());
        if self.agent.pending_command_count() < MAX_PENDING_COMMANDS {
            let messages = std::iter::from_fn(|| self.inbox.try_recv().ok());
            for (connection_id, received, event) in messages.take(INBOX_CAPACITY) {
                self.agent.handle_socket_event(connection_id, received, event);
            }
        }
    }

    /// A send fails only if the receiving thread has crashed, which a [`WorkerEvent::Crashed`] reports.
    fn send_store_requests(&mut self) {
        let requests = self.agent.take_store_requests();
        if !requests.is_empty() {
            let _ = self.store_requests.send(requests);
        }
        for request in self.agent.take_password_requests() {
            let _ = self.password_requests.send(request);
        }
    }

    fn flush_outboxes(&mut self, clock: &(dyn Fn() -> Time + Sync)) {
        let deadline = (self.tick + FLUSH_DEADLINE_MS).max(clock() + MIN_FLUSH_MS);
        self.catch_panic(|this| {
            this.agent.flush_outboxes(&FlushLimits {
                clock,
                deadline,
                writer_pool: this.writer_pool.as_ref(),
            });
        });
    }

    /// Runs `step`, and returns whether it completed. After a panic the loop goes on until the players are saved.
    fn catch_panic(&mut self, step: impl FnOnce(&mut Self)) -> bool {
        let is_complete = catch_unwind(AssertUnwindSafe(|| step(self))).is_ok();
        if !is_complete {
            self.crashed_thread.get_or_insert(ServiceThread::Agent);
        }
        is_complete
    }
}
