//! Passes the library's maps to one tick loop, or to one world node's scheduler.

use std::sync::Arc;
use std::sync::mpsc::SyncSender;

use tokio::sync::OwnedMutexGuard;

use super::library::MapLibrary;
use crate::maps::Map;
use crate::reload::{MapUpdate, PrepareError, UpdateCompletion};
use crate::store::SavedMap;
use crate::store::sql::SqlResult;

/// It lasts as long as its recipient. A node that rejoins its cluster starts another.
pub struct ReloadSession {
    pub library: OwnedMutexGuard<MapLibrary>,
    update_sender: SyncSender<MapUpdate>,
    view_cap: usize,
    /// For the prepared maps that are new.
    added_saved_maps: Vec<SavedMap>,
    /// That of the last update.
    completion: Option<UpdateCompletion>,
}

impl ReloadSession {
    pub fn new(
        library: OwnedMutexGuard<MapLibrary>,
        update_sender: SyncSender<MapUpdate>,
        view_cap: usize,
    ) -> ReloadSession {
        ReloadSession { library, update_sender, view_cap, added_saved_maps: Vec::new(), completion: None }
    }

    /// Does everything that can fail, without any effect on the worlds. Returns the fingerprint of the files.
    pub fn prepare_update(
        &mut self,
        register_maps: impl FnOnce(&[Arc<Map>]) -> SqlResult<Vec<SavedMap>>,
    ) -> Result<String, PrepareError> {
        let current = self.library.get_current_maps();
        let Some(maps) = self.library.prepare_maps()? else { return Ok(current.fingerprint().into()) };
        let added_maps: Vec<_> = maps.iter_maps_not_in(&current).cloned().collect();
        // Without added maps, a reload works during a database outage too.
        self.added_saved_maps = if added_maps.is_empty() {
            Vec::new()
        } else {
            register_maps(&added_maps).map_err(PrepareError::Database)?
        };
        Ok(maps.fingerprint().into())
    }

    /// Call this only after a successful [`ReloadSession::prepare_update`].
    pub fn apply_update(&mut self) {
        if self.library.commit_prepared_maps() {
            let saved_maps = std::mem::take(&mut self.added_saved_maps);
            self.send_current_maps(saved_maps);
        }
    }

    /// `saved_maps` must have each map that the recipient lacks.
    pub fn send_current_maps(&mut self, saved_maps: Vec<SavedMap>) {
        let update = MapUpdate {
            maps: self.library.get_current_maps(),
            saved_maps,
            view_cap: self.view_cap,
            seed: fastrand::u64(..),
            completion: self.completion.insert(UpdateCompletion::default()).clone(),
        };
        // This fails only if the recipient has ended. The next one starts with the library's current maps.
        let _ = self.update_sender.send(update);
    }

    pub fn is_complete(&self) -> bool {
        self.completion.as_ref().is_none_or(UpdateCompletion::is_complete)
    }
}
