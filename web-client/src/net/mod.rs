//! Drives a replica over a WebSocket.
//!
//! This module imports no other module of the crate and does not use the DOM. It needs only the globals
//! `WebSocket`, `performance` and `setTimeout`, which Node.js also has.

mod clock;
mod link_conditioner;
mod session;
mod socket;

pub use self::clock::get_local_time;
pub use self::link_conditioner::LinkConditions;
pub use self::session::{ClientSession, ClientSessionConfig, Interceptor, NetEvent};
