//! A single-process server: the real tick loop and local backend, with their threads replaced by queues.

use std::collections::VecDeque;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, channel};

use throng_server::admin::{ActionExecutor, AdminAction, AdminResult};
use throng_server::agent::{AdminRequest, AdminResponse, Agent};
use throng_server::maps::Map;
use throng_server::metrics::Metrics;
use throng_server::reload::{MapSet, UpdateCompletion};
use throng_server::runtime::{
    LocalBackend, StepResult, StepTask, TickLoop, TickLoopChannels, TickLoopError, WorkerEvent,
};
use throng_server::store::{ConnectionId, MapPosition, Store, StoreRequest, StoreResponse};
use throng_server::world::{CharacterId, WorldEvent, WorldId};
use throng_share::Time;
use throng_share::protocol::{DisconnectReason, Entity, Token, encode};
use throng_share::units::TICK_MS;

use super::listener::SimListener;
use super::setup::SimSetup;
use super::socket::SimSocket;
use crate::checks::InvariantChecker;

/// A shutdown may time out, and lose positions, only if the disk was full this recently.
const SAVE_RETRY_MS: i64 = 8000;

/// The state that a restart loses.
struct SimProcess {
    /// Those of the start or of the last reload.
    maps: Arc<MapSet>,
    tick_loop: TickLoop<SimSocket, LocalBackend>,
    channels: TickLoopChannels<SimSocket>,
    step_tasks: Receiver<StepTask>,
    /// Steps that have run, and whose results the tick loop has yet to receive.
    late_results: Vec<StepResult>,
    /// Each with the true time at which the store received it.
    store_batches: VecDeque<(i64, Vec<StoreRequest>)>,
}

impl SimProcess {
    fn new(setup: &SimSetup, store: &mut Store, first_tick: Time, metrics: &Arc<Metrics>) -> SimProcess {
        let maps = Arc::new(MapSet::new(setup.maps.clone()));
        let mut agent =
            Agent::new(&setup.settings, store.register_maps(&setup.maps).unwrap(), metrics.clone());
        agent.set_place_directory(maps.place_directory().clone());
        let (task_sender, step_tasks) = channel();
        let spawn_step = move |task| task_sender.send(task).unwrap();
        let backend = LocalBackend::new(setup.create_worlds(), spawn_step, metrics.clone());
        let (tick_loop, channels) = TickLoop::new(agent, backend, first_tick, None, metrics.clone());
        SimProcess {
            maps,
            tick_loop,
            channels,
            step_tasks,
            late_results: Vec::new(),
            store_batches: VecDeque::new(),
        }
    }
}

pub struct SimServer {
    /// Changes take effect at the next restart.
    pub setup: SimSetup,
    pub metrics: Arc<Metrics>,
    pub store_delay_ms: i64,
    pub disk_is_full: bool,
    /// For this many ticks, no world's step finishes.
    pub late_ticks: u32,
    /// While set, this world's step does not finish.
    pub blocked_world: Option<WorldId>,
    /// Inserted before the events of the next step.
    pub injected_event: Option<WorldEvent>,
    /// The error with which the process must exit next. Any other fails the test.
    pub expected_error: Option<TickLoopError>,
    pub invariant_checker: InvariantChecker,
    pub listener: SimListener,
    process: SimProcess,
    store: Store,
    /// The true time at which the server's clock read 0.
    clock_start: i64,
    /// The true time of the latest tick on which the disk was full.
    last_full_disk: i64,
}

impl SimServer {
    pub fn new(setup: SimSetup) -> SimServer {
        let metrics = Arc::default();
        let mut store = Store::open(":memory:".as_ref()).unwrap();
        SimServer {
            process: SimProcess::new(&setup, &mut store, Time(setup.uptime_ms + TICK_MS), &metrics),
            invariant_checker: InvariantChecker::new(setup.maps.clone()),
            store,
            clock_start: -setup.uptime_ms,
            last_full_disk: -SAVE_RETRY_MS,
            setup,
            metrics,
            store_delay_ms: 0,
            disk_is_full: false,
            late_ticks: 0,
            blocked_world: None,
            injected_event: None,
            expected_error: None,
            listener: SimListener::default(),
        }
    }

    pub fn to_server_time(&self, now: i64) -> Time {
        Time(now - self.clock_start)
    }

    pub fn iter_entities(&self) -> impl Iterator<Item = (&Map, Option<CharacterId>, &Entity)> {
        let late_worlds = self.process.late_results.iter().map(|result| (result.world_id, &*result.world));
        let mut worlds: Vec<_> =
            self.process.tick_loop.backend.iter_ready_worlds().chain(late_worlds).collect();
        worlds.sort_by_key(|&(id, _)| id);
        worlds.into_iter().flat_map(|(_, world)| {
            world.iter_entities().map(move |(character, entity)| (&**world.map(), character, entity))
        })
    }

    /// The position at which a login with `token` would start.
    pub fn get_saved_position(&mut self, token: Token) -> Option<MapPosition> {
        let request =
            StoreRequest::Load { connection_id: ConnectionId(0), token, identity: Default::default() };
        match self.store.execute_batch(vec![request]).pop() {
            Some(StoreResponse::Loaded { result: Ok((mut character, _)), .. }) => {
                let maps = self.store.register_maps(&self.process.maps.to_maps()).unwrap();
                let (index, position) = character.state.select_position(&maps)?;
                Some(MapPosition { map: maps[index].name.clone(), point: position? })
            }
            response => panic!("cannot load a character whose login was confirmed: {response:?}"),
        }
    }

    pub fn perform_admin_action(&mut self, action: &AdminAction) -> anyhow::Result<AdminResult> {
        let send_request = &mut |request| Ok(self.process.tick_loop.agent.handle_admin_request(&request));
        Ok(ActionExecutor { store: &mut self.store, send_request }.execute_action(action)?)
    }

    pub fn send_admin_request(&mut self, request: &AdminRequest) -> AdminResponse {
        self.process.tick_loop.agent.handle_admin_request(request)
    }

    /// Executes the queued store requests, and returns the responses instead of delivering them.
    pub fn intercept_logins(&mut self) -> Vec<StoreResponse> {
        self.store.execute_batch(self.process.store_batches.drain(..).flat_map(|(_, batch)| batch).collect())
    }

    pub fn deliver_store_responses(&mut self, responses: Vec<StoreResponse>) {
        self.process.tick_loop.handle_event(WorkerEvent::StoreResponses(responses));
    }

    /// Like `throng admin reload` with files that contain `maps`, whose start map must keep its name. The next tick
    /// applies them, and a restart keeps them.
    pub fn reload_maps(&mut self, maps: Vec<Arc<Map>>) -> UpdateCompletion {
        let saved_maps = self.store.register_maps(&maps).unwrap();
        self.process.maps = Arc::new(MapSet::new(maps.clone()).reuse_unchanged(&self.process.maps));
        self.invariant_checker.record_reload(maps.clone());
        self.setup.maps = maps;
        let update = self.setup.create_update(self.process.maps.clone(), saved_maps);
        let completion = update.completion.clone();
        self.process
            .channels
            .map_updates
            .try_send(update)
            .expect("at most 16 reloads are queued for one tick");
        completion
    }

    /// Like SIGTERM. A new process starts once every player is saved.
    pub fn restart_process(&mut self) {
        self.process.tick_loop.request_shutdown();
    }

    /// Like SIGKILL. A new process starts at once.
    pub fn kill_process(&mut self, now: i64) {
        self.invariant_checker.clear_expected_positions();
        self.start_process(now);
    }

    /// Runs the tick that is due at the true time `now`.
    pub fn run_tick(&mut self, now: i64) {
        let tick = self.to_server_time(now);
        assert_eq!(self.process.tick_loop.poll_timeout(), tick, "the tick loop has left the tick grid");
        self.listener.read_sockets(now, self.clock_start, &self.process.channels.inbox);
        if let ControlFlow::Break(result) = self.process.tick_loop.handle_timeout(&|| tick) {
            if matches!(result, Err(TickLoopError::SaveTimeout { .. }))
                && now - self.last_full_disk < SAVE_RETRY_MS
            {
                return self.kill_process(now);
            }
            assert_eq!(result.err(), self.expected_error.take(), "the process exited with another result");
            return self.start_process(now);
        }
        if self.disk_is_full {
            self.last_full_disk = now;
        }
        self.run_steps();
        self.run_store(now);
        let flush_time = self.process.tick_loop.poll_timeout();
        if flush_time > tick {
            self.listener.set_write_time(now + (flush_time - tick));
        }
        assert!(self.process.tick_loop.handle_timeout(&|| flush_time).is_continue());
        // The loop contains panics, also those of the harness's own assertions.
        assert!(self.expected_error.is_some() || self.process.tick_loop.crashed_thread().is_none());
    }

    fn start_process(&mut self, now: i64) {
        self.listener.reset_sockets();
        self.invariant_checker.restart(self.setup.maps.clone());
        self.clock_start = now;
        self.process =
            SimProcess::new(&self.setup, &mut self.store, Time(TICK_MS - now % TICK_MS), &self.metrics);
    }

    fn run_steps(&mut self) {
        let SimProcess { tick_loop, step_tasks, late_results, .. } = &mut self.process;
        for mut task in step_tasks.try_iter() {
            let tick = task.tick;
            if self.setup.serializes_batches {
                task.commands = round_trip(&task.commands);
            }
            let mut result = task.run_step();
            if self.setup.serializes_batches {
                result.events = round_trip(&result.events);
            }
            self.invariant_checker.check_step(tick, result.world_id, result.world.map(), &result.events);
            result.events.splice(..0, self.injected_event.take());
            late_results.push(result);
        }
        if self.late_ticks > 0 {
            self.late_ticks -= 1;
            return;
        }
        for result in late_results.extract_if(.., |result| Some(result.world_id) != self.blocked_world) {
            tick_loop.handle_event(result.into());
        }
    }

    fn run_store(&mut self, now: i64) {
        let SimProcess { tick_loop, channels, store_batches, .. } = &mut self.process;
        store_batches.extend(channels.store_requests.try_iter().map(|batch| (now, batch)));
        let mut responses = Vec::new();
        while let Some((_, batch)) =
            store_batches.pop_front_if(|(received, _)| now - *received >= self.store_delay_ms)
        {
            let should_fail =
                |request: &StoreRequest| self.disk_is_full && !matches!(request, StoreRequest::Load { .. });
            let (failing, succeeding): (Vec<_>, _) = batch.into_iter().partition(should_fail);
            responses.extend(self.store.execute_batch(succeeding));
            responses.extend(failing.iter().map(|request| match request.connection_id() {
                Some(connection_id) => {
                    StoreResponse::Loaded { connection_id, result: Err(DisconnectReason::StoreFailed.into()) }
                }
                None => StoreResponse::Saved { succeeded: false },
            }));
        }
        responses.extend(
            channels.password_requests.try_iter().map(|request| self.store.execute_password_request(request)),
        );
        tick_loop.handle_event(WorkerEvent::StoreResponses(responses));
    }
}

fn round_trip<T: serde::Serialize + serde::de::DeserializeOwned>(batch: &T) -> T {
    rmp_serde::from_slice(&encode(batch)).expect("every encoded batch decodes")
}
