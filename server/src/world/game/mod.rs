//! The interface between a world and a game. The crate's top-level `game` module re-exports the public part.

mod handle;
mod hook_runner;
mod hooks;

pub use self::handle::Handle;
pub use self::hook_runner::HookRunner;
pub use self::hooks::Game;
