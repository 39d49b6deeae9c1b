//! The map files that `--map` and `--map-root` select.

use std::cell::RefCell;
use std::path::PathBuf;
use std::time::Instant;

use super::watcher::FileWatcher;
use crate::maps::{MapError, Maps};

pub struct WatchedMapFiles {
    start_path: PathBuf,
    map_root: Option<PathBuf>,
    /// Has every file that the last load read, or failed to read.
    watcher: RefCell<FileWatcher>,
}

impl WatchedMapFiles {
    pub fn new(start_path: PathBuf, map_root: Option<PathBuf>) -> WatchedMapFiles {
        WatchedMapFiles { start_path, map_root, watcher: RefCell::default() }
    }

    pub fn load_maps(&mut self) -> Result<Maps, MapError> {
        let watcher = self.watcher.get_mut();
        *watcher = FileWatcher::default();
        // A load can fail before it reads any file.
        watcher.add_file(&self.start_path);
        let on_read = &|path: &_| self.watcher.borrow_mut().add_file(path);
        Maps::load_observed(&self.start_path, self.map_root.as_deref(), on_read)
    }

    /// Whether a file has changed since the last load, and writing seems to have finished. This takes two calls.
    pub fn poll_change(&mut self, now: Instant) -> bool {
        self.watcher.get_mut().poll_change(now)
    }
}
