//! A world node's services: the real `ShardScheduler`, with its executor and its save thread replaced by queues.

use std::collections::VecDeque;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering};
use std::sync::mpsc::{Receiver, Sender, channel, sync_channel};

use throng_server::cluster::{MapShard, OrphanedSave, ShardEvent, ShardScheduler, save_orphans};
use throng_server::executor::{Executor, Task};
use throng_server::game::{Game, Handle, Id};
use throng_server::metrics::Metrics;
use throng_server::reload::MapSet;
use throng_server::store::sql::SqlConnection;
use throng_server::world::WorldId;
use throng_share::Time;

use super::database::SimDatabase;
use super::lease::SimLease;
use super::network::{Message, SimBus};
use crate::harness::SimSetup;

/// In a world without another game, the chat hook blocks for [`BLOCK_DURATION_MS`] on this text.
pub const BLOCK_COMMAND: &str = "block";
pub const BLOCK_DURATION_MS: i64 = 1500;
/// The driver's retries of a failed save take this long in total.
const SAVE_TIMEOUT_MS: i64 = 5000;

/// Records how long its hook would have blocked. The harness delays the completion of the step by that.
struct VirtualDelayGame {
    blocked_ms: Arc<AtomicI64>,
}

impl Game for VirtualDelayGame {
    fn chat(&mut self, _: &mut Handle, _: Id, text: &str) -> bool {
        if text == BLOCK_COMMAND {
            self.blocked_ms.fetch_add(BLOCK_DURATION_MS, Ordering::Relaxed);
        }
        true
    }
}

struct QueueExecutor(Sender<Task>);

impl Executor for QueueExecutor {
    fn spawn(&self, task: Task) {
        self.0.send(task).unwrap();
    }
}

/// The state that a world node keeps when it rejoins under a new lease.
pub struct LoadedWorlds {
    shards: Vec<(WorldId, MapShard)>,
    blocked_ms: Arc<AtomicI64>,
}

impl LoadedWorlds {
    pub fn new(setup: &SimSetup, maps: &MapSet) -> LoadedWorlds {
        let blocked_ms = Arc::<AtomicI64>::default();
        let mut shards = Vec::new();
        for entry in maps.entries() {
            let mut world = setup.create_world(&entry.map);
            if !setup.has_game {
                world = world.with_game(Box::new(VirtualDelayGame { blocked_ms: blocked_ms.clone() }));
            }
            shards.push((entry.world_id, MapShard::new(world)));
        }
        LoadedWorlds { shards, blocked_ms }
    }
}

pub struct SimWorldNode {
    pub scheduler: ShardScheduler,
    bus: Arc<SimBus>,
    tasks: Receiver<Task>,
    task_events: Receiver<ShardEvent>,
    /// The results of steps that have run, each with the time at which the step ends.
    running_steps: Vec<(i64, ShardEvent)>,
    blocked_ms: Arc<AtomicI64>,
    connection: Box<dyn SqlConnection>,
    new_saves: Receiver<Vec<OrphanedSave>>,
    /// Each with the time of its first attempt.
    queued_saves: VecDeque<(i64, Vec<OrphanedSave>)>,
}

impl SimWorldNode {
    pub fn start(
        lease: &SimLease,
        worlds: LoadedWorlds,
        database: &SimDatabase,
        metrics: &Arc<Metrics>,
    ) -> SimWorldNode {
        let (task_sender, tasks) = channel();
        let (event_sender, task_events) = sync_channel(1);
        let (save_sender, new_saves) = sync_channel(256);
        let executor = Arc::new(QueueExecutor(task_sender));
        let context = lease.context.clone();
        SimWorldNode {
            scheduler: ShardScheduler::new(
                context,
                worlds.shards,
                executor,
                event_sender,
                save_sender,
                metrics.clone(),
            ),
            bus: lease.bus.clone(),
            tasks,
            task_events,
            running_steps: Vec::new(),
            blocked_ms: worlds.blocked_ms,
            connection: database.open_connection(),
            new_saves,
            queued_saves: VecDeque::new(),
        }
    }

    /// Does all the work that is due at `now`. Breaks once the scheduler has finished. Each database operation takes
    /// as long as `get_database_delay_ms` returns.
    pub fn run_at(&mut self, now: i64, mut get_database_delay_ms: impl FnMut() -> i64) -> ControlFlow<()> {
        while let Some(message) = self.bus.receive_message() {
            let Message::Fragment(payload) = message else { panic!("a world node received a peer message") };
            self.scheduler
                .handle_event(ShardEvent::Fragment(rmp_serde::from_slice(&payload).unwrap()))
                .unwrap();
        }
        if self.scheduler.poll_timeout().is_some_and(|deadline| deadline <= Time(now)) {
            self.scheduler.handle_timeout();
        }
        for task in self.tasks.try_iter() {
            task();
            let end = now + self.blocked_ms.swap(0, Ordering::Relaxed);
            self.running_steps.push((end, self.task_events.try_recv().expect("each task sends one event")));
        }
        for (_, event) in self.running_steps.extract_if(.., |(end, _)| *end <= now) {
            self.scheduler.handle_event(event).unwrap();
        }
        for saves in self.new_saves.try_iter() {
            self.queued_saves.push_back((now + get_database_delay_ms(), saves));
        }
        self.run_saves(now);
        if self.scheduler.is_finished() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    pub fn into_worlds(self) -> LoadedWorlds {
        LoadedWorlds { shards: self.scheduler.into_shards(), blocked_ms: self.blocked_ms }
    }

    fn run_saves(&mut self, now: i64) {
        while let Some((due_at, saves)) = self.queued_saves.front()
            && *due_at <= now
        {
            let result = self.connection.with_transaction(|db| save_orphans(db, self.bus.node_id, saves));
            if result.is_err() && now - due_at < SAVE_TIMEOUT_MS {
                return;
            }
            self.queued_saves.pop_front();
        }
    }
}
