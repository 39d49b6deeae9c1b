//! The backend whose worlds run in this process. Each steps as a task of its own, so a slow one delays no other.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Arc;
use std::time::{Duration, Instant};

use throng_share::Time;
use throng_share::units::TICK_MS;

use super::world_backend::{SHARED_EVENT_TIMEOUT_MS, WorldBackend};
use crate::agent::{Agent, FrameSink};
use crate::metrics::{Metrics, StepRecorder};
use crate::reload::{MapAssignment, MapEntry, MapUpdate};
use crate::world::{World, WorldCommand, WorldEvent, WorldId, WorldRegistry};

/// A flush waits this far into the tick for a late world, while that delays no player of another world.
const MAX_EVENT_TIMEOUT_MS: i64 = 46;

/// One step of one world. It owns the world until its [`StepResult`] returns it.
pub struct StepTask {
    pub world_id: WorldId,
    pub tick: Time,
    pub commands: Vec<WorldCommand>,
    world: Box<World>,
}

impl StepTask {
    pub fn run_step(mut self) -> StepResult {
        let start = Instant::now();
        let events = self.world.step(self.tick, self.commands);
        StepResult { world_id: self.world_id, world: self.world, events, duration: start.elapsed() }
    }
}

pub struct StepResult {
    pub world_id: WorldId,
    pub world: Box<World>,
    pub events: Vec<WorldEvent>,
    duration: Duration,
}

enum WorldPhase {
    /// `was_on_time` is whether its previous step finished before the flush of the tick that started it.
    Ready { world: Box<World>, was_on_time: bool },
    /// `is_awaited` is false after a late step, as this one would probably miss the flush too.
    Stepping { tick: Time, is_awaited: bool },
}

struct WorldSlot {
    phase: WorldPhase,
    assignment: MapAssignment,
}

impl WorldSlot {
    fn new(world: World) -> WorldSlot {
        WorldSlot {
            assignment: MapAssignment::from_world(&world),
            phase: WorldPhase::Ready { world: Box::new(world), was_on_time: true },
        }
    }
}

/// What the flush of the current tick waits for.
#[derive(Default)]
struct TickProgress {
    /// `None` after the flush.
    tick: Option<Time>,
    /// Steps in progress, from this tick or an earlier one.
    running_count: usize,
    /// Those that this tick started, and that are expected to finish before [`SHARED_EVENT_TIMEOUT_MS`].
    awaited_count: usize,
    /// Whether a world with players has finished a step during this tick.
    has_waiting_players: bool,
}

pub struct LocalBackend {
    worlds: WorldRegistry<WorldSlot>,
    spawn_step: Box<dyn FnMut(StepTask) + Send>,
    progress: TickProgress,
    step_recorder: StepRecorder,
    metrics: Arc<Metrics>,
}

impl LocalBackend {
    /// The first of `worlds` is the start world. `spawn_step` must not block, and must get the task's result to
    /// [`WorldBackend::handle_event`].
    pub fn new(
        worlds: Vec<World>,
        spawn_step: impl FnMut(StepTask) + Send + 'static,
        metrics: Arc<Metrics>,
    ) -> LocalBackend {
        LocalBackend {
            worlds: WorldId::assign_ids(worlds).map(|(id, world)| (id, WorldSlot::new(world))).collect(),
            spawn_step: Box::new(spawn_step),
            progress: TickProgress::default(),
            step_recorder: StepRecorder::default(),
            metrics,
        }
    }

    /// The worlds that are not in a step.
    #[cfg(feature = "internals")]
    pub fn iter_ready_worlds(&self) -> impl Iterator<Item = (WorldId, &World)> {
        self.worlds.iter().filter_map(|(id, slot)| match &slot.phase {
            WorldPhase::Ready { world, .. } => Some((id, &**world)),
            WorldPhase::Stepping { .. } => None,
        })
    }
}

impl WorldBackend for LocalBackend {
    type Event = StepResult;

    fn dispatch_commands(&mut self, tick: Time, agent: &mut Agent<impl FrameSink>) {
        // A removed world that is in a step is kept, as its events may hold saves.
        self.worlds
            .retain(|id, slot| matches!(slot.phase, WorldPhase::Stepping { .. }) || agent.has_world(id));
        self.progress = TickProgress {
            tick: Some(tick),
            running_count: self.progress.running_count,
            ..TickProgress::default()
        };
        let mut oldest_running_tick = tick;
        for (world_id, slot) in self.worlds.iter_mut() {
            let (world, is_awaited) = match &mut slot.phase {
                WorldPhase::Ready { world, was_on_time } => (world, *was_on_time),
                // Its commands stay queued in the agent.
                WorldPhase::Stepping { tick, .. } => {
                    oldest_running_tick = oldest_running_tick.min(*tick);
                    continue;
                }
            };
            slot.assignment.begin_step(world);
            let commands = agent.take_commands(world_id);
            if world.is_idle() && commands.is_empty() {
                continue;
            }
            if let WorldPhase::Ready { world, .. } =
                std::mem::replace(&mut slot.phase, WorldPhase::Stepping { tick, is_awaited })
            {
                self.progress.running_count += 1;
                self.progress.awaited_count += usize::from(is_awaited);
                (self.spawn_step)(StepTask { world_id, tick, commands, world });
            }
        }
        // Ticks count at the rate of the slowest world, so that a stuck one fails the health check.
        if self.step_recorder.advance_to(oldest_running_tick, &self.metrics) {
            self.metrics.record_tick(oldest_running_tick);
        }
    }

    /// A removed world is stepped until its players have left, and then dropped.
    fn update_maps(&mut self, update: &MapUpdate, agent: &mut Agent<impl FrameSink>) {
        update.apply_to_agent(agent);
        for MapEntry { world_id, map, .. } in update.maps.entries() {
            match self.worlds.get_mut(*world_id) {
                Some(slot) => slot.assignment.assign_map(map),
                None => drop(self.worlds.insert(*world_id, WorldSlot::new(update.create_world(map)))),
            }
        }
    }

    fn has_applied_maps(&self) -> bool {
        self.worlds.values().all(|slot| slot.assignment.is_applied())
    }

    fn handle_event(&mut self, result: StepResult, agent: &mut Agent<impl FrameSink>) {
        let StepResult { world_id, world, events, duration } = result;
        self.step_recorder.add_step(duration);
        self.progress.running_count -= 1;
        self.progress.has_waiting_players |= world.has_players();
        let slot = &mut self.worlds[world_id];
        let was_on_time =
            matches!(slot.phase, WorldPhase::Stepping { tick, .. } if Some(tick) == self.progress.tick);
        if was_on_time && matches!(slot.phase, WorldPhase::Stepping { is_awaited: true, .. }) {
            self.progress.awaited_count -= 1;
        }
        slot.assignment.finish_step();
        slot.phase = WorldPhase::Ready { world, was_on_time };
        deliver_events(world_id, events, agent);
    }

    fn event_timeout_ms(&self) -> i64 {
        match self.progress {
            TickProgress { running_count: 0, .. } => 0,
            TickProgress { has_waiting_players: false, .. } => MAX_EVENT_TIMEOUT_MS,
            TickProgress { awaited_count: 0, .. } => 0,
            TickProgress { .. } => SHARED_EVENT_TIMEOUT_MS,
        }
    }

    fn finish_tick(&mut self, tick: Time, now: Time) -> Time {
        self.progress.tick = None;
        (tick + TICK_MS).max(now - TICK_MS / 2)
    }
}

/// If an event makes the agent panic, the rest are delivered before the panic resumes, as they may hold saves.
fn deliver_events(world_id: WorldId, events: Vec<WorldEvent>, agent: &mut Agent<impl FrameSink>) {
    let mut events = events.into_iter();
    let mut deliver_remaining = || {
        for event in &mut events {
            agent.handle_world_event(world_id, event);
        }
    };
    let mut first_panic = None;
    while let Err(panic) = catch_unwind(AssertUnwindSafe(&mut deliver_remaining)) {
        first_panic.get_or_insert(panic);
    }
    if let Some(panic) = first_panic {
        resume_unwind(panic);
    }
}
