//! The parts of a live reload that one process and a cluster share. `runtime::reload` gives them a thread.
//!
//! A reload has two phases. *Preparing* loads the files into a [`MapSet`], and may fail without any effect on the
//! worlds. *Applying* sends a [`MapUpdate`] to the tick loop, and cannot fail.
//!
//! - `client` requests a reload, and `report` and `error` are its result.
//! - `update` is the message to the tick loop.
//! - `source` loads the files, and `watcher` detects changes to them.
//! - `map_set` is one generation of the maps.

mod client;
mod error;
mod map_set;
mod report;
mod source;
mod update;
mod watcher;

pub use self::client::{ReloadClient, ReloadResponder, ReloadResult};
pub use self::error::{APPLY_TIMEOUT, PrepareError, ReloadError};
pub use self::map_set::{MapEntry, MapSet};
pub use self::report::{ReloadReport, log_map_warnings};
pub use self::source::WatchedMapFiles;
pub use self::update::{MapAssignment, MapUpdate, UpdateCompletion};
