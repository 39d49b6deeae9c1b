//! The game of the `npcs` workload.

use std::time::Duration;

use throng_share::Point;
use throng_share::protocol::Looks;

use crate::tools::bots::BotBehavior;
use crate::world::{Game, Handle, Id};

const WALK_RADIUS_M: f64 = 20.0;

/// NPCs that move like [`BotBehavior::Roam`] on a square map without walls.
pub struct WanderingNpcs {
    npc_count: usize,
    side_m: f64,
    npcs: Vec<WanderingNpc>,
    rng: fastrand::Rng,
}

struct WanderingNpc {
    id: Id,
    next_walk_time: Duration,
}

impl WanderingNpcs {
    /// `side_m` is the side length of the map.
    pub fn new(npc_count: usize, side_m: u16) -> WanderingNpcs {
        WanderingNpcs { npc_count, side_m: side_m.into(), npcs: Vec::new(), rng: fastrand::Rng::with_seed(1) }
    }
}

impl Game for WanderingNpcs {
    fn start(&mut self, world: &mut Handle) {
        for index in 0..self.npc_count {
            let position = Point::from_metres(self.rng.f64() * self.side_m, self.rng.f64() * self.side_m);
            let id = world.spawn_npc(&format!("npc{index}"), Looks(index as u8), position);
            self.npcs.push(WanderingNpc { id, next_walk_time: Duration::ZERO });
        }
    }

    fn tick(&mut self, world: &mut Handle) {
        let now = world.now();
        for npc in self.npcs.iter_mut().filter(|npc| npc.next_walk_time <= now) {
            let next_ms =
                BotBehavior::Roam.next_action_time(npc.next_walk_time.as_millis() as i64, &mut self.rng);
            npc.next_walk_time = Duration::from_millis(next_ms as u64);
            let position = world.position(npc.id).expect("wandering NPCs are never removed");
            let target = world.random_place(position, WALK_RADIUS_M);
            world.walk(npc.id, target);
        }
    }
}
