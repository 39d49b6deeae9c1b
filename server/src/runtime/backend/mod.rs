//! [`WorldBackend`] and its implementations.

#[cfg(feature = "cluster")]
mod cluster;
pub mod local;
mod world_backend;

pub use self::world_backend::WorldBackend;
