//! Calls a game's hooks, and turns their panics into events.

use std::cell::{Cell, RefCell};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Once;

use super::handle::Handle;
use super::hooks::Game;
use crate::world::message::WorldEvent;
use crate::world::state::WorldState;

thread_local! {
    static IS_IN_HOOK: Cell<bool> = const { Cell::new(false) };
    static LAST_PANIC_MESSAGE: RefCell<String> = const { RefCell::new(String::new()) };
}

/// The default has no game.
#[derive(Default)]
pub struct HookRunner {
    game: Option<Box<dyn Game>>,
    has_started: bool,
}

impl HookRunner {
    pub fn new(game: Box<dyn Game>) -> HookRunner {
        install_panic_hook();
        HookRunner { game: Some(game), has_started: false }
    }

    pub fn has_game(&self) -> bool {
        self.game.is_some()
    }

    /// Calls the `start` hook, unless it has been called before.
    pub fn ensure_started(&mut self, state: &mut WorldState) {
        if !std::mem::replace(&mut self.has_started, true) {
            self.call_hook(state, "start", |game, world| game.start(world));
        }
    }

    /// Returns the result of `hook`, or `None` if there is no game or `hook` panicked.
    pub fn call_hook<T>(
        &mut self,
        state: &mut WorldState,
        hook_name: &str,
        hook: impl FnOnce(&mut dyn Game, &mut Handle) -> T,
    ) -> Option<T> {
        let game = self.game.as_deref_mut()?;
        IS_IN_HOOK.set(true);
        let result = catch_unwind(AssertUnwindSafe(|| hook(game, &mut Handle::new(state))));
        IS_IN_HOOK.set(false);
        if result.is_err() {
            let message = format!("the game's {hook_name} hook {}", LAST_PANIC_MESSAGE.take());
            state.events.push(WorldEvent::HookPanicked(message));
        }
        result.ok()
    }
}

/// Captures the message of a panic in a game hook, where the default handler would print it. A hook may panic
/// thousands of times a second, and the receiver of the events can rate-limit the log.
fn install_panic_hook() {
    static INSTALLATION: Once = Once::new();
    INSTALLATION.call_once(|| {
        let previous_hook = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic_info| {
            if IS_IN_HOOK.get() {
                LAST_PANIC_MESSAGE.set(panic_info.to_string());
            } else {
                previous_hook(panic_info);
            }
        }));
    });
}
