//! Downloads the place directory on first use, and keeps it until the server publishes another.

use std::sync::Arc;

use throng_share::places::PlaceDirectory;
use wasm_bindgen_futures::spawn_local;

use super::events::PlaceEvent;
use crate::platform::fetch_bytes;

pub enum DirectoryState {
    NotRequested,
    Loading,
    Failed,
    Loaded(PlaceDirectory),
}

pub struct DirectoryCache {
    pub state: DirectoryState,
    /// Relative to `server_root_url`. It is `None` if the player is in no map, or the server has no places.
    path: Option<Arc<str>>,
    server_root_url: String,
}

impl DirectoryCache {
    pub fn new(server_root_url: &str) -> DirectoryCache {
        DirectoryCache {
            state: DirectoryState::NotRequested,
            path: None,
            server_root_url: server_root_url.into(),
        }
    }

    /// Discards the directory and returns true if `path` differs from the current one.
    pub fn set_path(&mut self, path: Option<Arc<str>>) -> bool {
        let has_changed = self.path != path;
        if has_changed {
            self.path = path;
            self.state = DirectoryState::NotRequested;
        }
        has_changed
    }

    /// Starts the download, unless it is in progress or has succeeded. `emit` reports its end.
    pub fn request_directory(&mut self, emit: fn(PlaceEvent)) {
        if matches!(self.state, DirectoryState::Loading | DirectoryState::Loaded(_)) {
            return;
        }
        let Some(path) = self.path.clone() else {
            self.state = DirectoryState::Loaded(PlaceDirectory::default());
            return;
        };
        self.state = DirectoryState::Loading;
        let url = format!("{}{path}", self.server_root_url);
        spawn_local(
            async move { emit(PlaceEvent::DirectoryFetched { file: fetch_bytes(&url).await, path }) },
        );
    }

    /// Ignores the result if `path` has been replaced during the download.
    pub fn handle_response(&mut self, path: &str, file: Option<Vec<u8>>) {
        if self.path.as_deref() == Some(path) && self.get_directory().is_none() {
            let directory = file.and_then(|file| PlaceDirectory::decode_file(&file));
            self.state = directory.map_or(DirectoryState::Failed, DirectoryState::Loaded);
        }
    }

    pub fn get_directory(&self) -> Option<&PlaceDirectory> {
        match &self.state {
            DirectoryState::Loaded(directory) => Some(directory),
            _ => None,
        }
    }
}
