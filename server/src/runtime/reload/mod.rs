//! Performs live reloads on a thread of their own, one at a time.
//!
//! - `thread` waits for requests and for changed files.
//! - `coordinator` runs one reload, in this process alone or, in `cluster`, on all nodes.
//! - `session` connects the maps to one tick loop and its store.
//! - `library` has the maps and their files for the lifetime of the process.

#[cfg(feature = "cluster")]
mod cluster;
mod coordinator;
mod library;
mod session;
mod thread;

#[cfg(feature = "cluster")]
pub use self::cluster::ClusterCoordinator;
pub use self::coordinator::{LocalCoordinator, ReloadCoordinator};
pub use self::library::MapLibrary;
pub use self::session::ReloadSession;
pub use self::thread::ReloadThread;
