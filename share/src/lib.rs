//! The code that the Throng server shares with every client. Nothing in it does I/O or reads a clock.
//!
//! | Module | Contents |
//! |---|---|
//! | [`units`] | Integer times, points and paths |
//! | [`walk`] | An entity's position as a function of time |
//! | [`terrain`] | The collision grid |
//! | [`pathfinding`] | Waypoints for a click or for held keys |
//! | [`scenery`] | The render data of a map |
//! | [`places`] | The named places of all maps, and walking to one through portals |
//! | [`link`] | The access token and the place in a link to a world |
//! | [`protocol`] | The websocket messages and their encoding |
//! | [`replica`] | The client state machine: prediction, interpolation, clock sync and reconnection |
//! | [`recording`] | A replica's inputs, for deterministic replay |
//!
//! To write a client in Rust, start with [`replica::Replica`].

#![warn(missing_docs)]

pub mod fixed_point;
pub mod link;
pub mod pathfinding;
pub mod places;
pub mod protocol;
pub mod recording;
pub mod replica;
pub mod scenery;
pub mod terrain;
pub mod units;
pub mod walk;

pub use self::pathfinding::Navigator;
pub use self::terrain::Terrain;
pub use self::units::{Path, Point, Time};
pub use self::walk::Walk;
