//! A game that calls random `Handle` methods on random entities, a few times after each chat message.

use throng_server::game::{Game, Handle, Id, Looks, Value};

/// About 20 s of ticks, so that the game is idle before a wait for convergence times out.
const MAX_REMAINING_ACTIONS: u32 = 100;

pub struct FuzzGame {
    rng: fastrand::Rng,
    /// Includes removed entities, so that stale IDs are used too.
    known_ids: Vec<Id>,
    remaining_actions: u32,
}

impl FuzzGame {
    pub fn new(seed: u64) -> FuzzGame {
        FuzzGame { rng: fastrand::Rng::with_seed(seed), known_ids: Vec::new(), remaining_actions: 0 }
    }

    fn perform_random_action(&mut self, world: &mut Handle) {
        let Some(remaining_actions) = self.remaining_actions.checked_sub(1) else { return };
        self.remaining_actions = remaining_actions;
        let target = self.known_ids[self.rng.usize(..self.known_ids.len())];
        let origin = world.position(target).unwrap_or_default();
        let position = world.random_place(origin, [3.0, 60.0][self.rng.usize(..2)]);
        match self.rng.u8(..12) {
            0 | 1 => self.known_ids.push(world.spawn_npc("Cat", Looks(1), position)),
            2 => world.remove(target),
            3 | 4 => world.walk(target, position),
            5 | 6 => _ = world.teleport(target, position),
            7 => world.set_speed(target, [3.0, 5.0, 50.0][self.rng.usize(..3)]),
            8 => world.set_property(target, "mood", self.rng.u8(..3)),
            9 => world.set_label(target, ["Cat", "Dog"][self.rng.usize(..2)]),
            10 => world.say(target, "purr"),
            _ => world.broadcast(target, "spark", ()),
        }
    }
}

impl Game for FuzzGame {
    fn join(&mut self, world: &mut Handle, player: Id) {
        self.known_ids.push(player);
        self.perform_random_action(world);
    }

    fn leave(&mut self, world: &mut Handle, player: Id) {
        world.tell(player, "farewell");
        world.send(player, "farewell", ());
        self.perform_random_action(world);
    }

    fn arrive(&mut self, world: &mut Handle, _: Id) {
        self.perform_random_action(world);
    }

    fn chat(&mut self, world: &mut Handle, _: Id, text: &str) -> bool {
        assert_ne!(text, "crash");
        self.remaining_actions = (self.remaining_actions + 8).min(MAX_REMAINING_ACTIONS);
        self.perform_random_action(world);
        true
    }

    /// Counts the character's messages in its saved data, and responds with the count.
    fn message(&mut self, world: &mut Handle, player: Id, kind: &str, _: Value) {
        let count = world.data(player, "messages").unwrap_or(0) + 1;
        world.set_data(player, "messages", count);
        assert_ne!(kind, "crash");
        world.send(player, kind, count);
    }

    fn tick(&mut self, world: &mut Handle) {
        if self.rng.u8(..4) == 0 {
            self.perform_random_action(world);
        }
    }
}
