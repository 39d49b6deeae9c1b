//! Online players: their names, their worlds, their positions and their unsaved state.

mod login_conflict;
mod name_index;
mod position_cache;
mod registry;
mod save_queue;
mod session;
mod world_table;

pub use self::login_conflict::LoginAttempt;
pub use self::name_index::PlayerSelector;
pub use self::registry::PlayerRegistry;
pub use self::session::EntityRef;
pub use self::world_table::WorldChangeError;
