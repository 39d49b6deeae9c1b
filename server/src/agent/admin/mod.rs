//! The admin requests that an agent answers, and the read-only queries behind them.

mod inspector;
mod message;

pub use self::inspector::PlayerInspector;
pub use self::message::{AdminRequest, AdminResponse, OnlinePlayer};
