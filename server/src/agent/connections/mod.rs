//! Open connections: their login state, timeouts and mutes, and the addresses of recently closed ones.

mod connection;
mod disconnect_log;
mod mute;
mod registry;
mod timeouts;

pub use self::connection::{Connection, ConnectionState};
pub use self::registry::ConnectionRegistry;
pub use self::timeouts::TimeoutAction;
