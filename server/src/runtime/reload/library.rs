//! The current maps of a process, and the maps that are prepared to replace them.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::Instant;

use tokio::sync::watch;

use crate::http::ServedFiles;
use crate::reload::{MapSet, PrepareError, ReloadReport, WatchedMapFiles};

pub struct MapLibrary {
    /// `None` for built-in maps.
    source: Option<WatchedMapFiles>,
    /// The names of the maps that have a game.
    game_map_names: Vec<String>,
    /// `None` on a world node.
    files: Option<Arc<ServedFiles>>,
    current: watch::Sender<Arc<MapSet>>,
    prepared: Option<Arc<MapSet>>,
    /// Those of the last successful [`MapLibrary::prepare_maps`].
    warnings: Vec<String>,
}

impl MapLibrary {
    pub fn new(
        source: Option<WatchedMapFiles>,
        game_map_names: Vec<String>,
        files: Option<Arc<ServedFiles>>,
        current: watch::Sender<Arc<MapSet>>,
    ) -> MapLibrary {
        MapLibrary { source, game_map_names, files, current, prepared: None, warnings: Vec::new() }
    }

    pub fn get_current_maps(&self) -> Arc<MapSet> {
        self.current.borrow().clone()
    }

    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    pub fn has_files(&self) -> bool {
        self.source.is_some()
    }

    /// See [`WatchedMapFiles::poll_change`].
    pub fn poll_file_change(&mut self, now: Instant) -> bool {
        self.source.as_mut().is_some_and(|source| source.poll_change(now))
    }

    /// Loads the files, and starts serving their content. Returns `None` if it equals the current maps.
    pub fn prepare_maps(&mut self) -> Result<Option<Arc<MapSet>>, PrepareError> {
        self.prepared = None;
        let current = self.get_current_maps();
        let source = self.source.as_mut().ok_or(PrepareError::NoFiles)?;
        let loaded = catch_unwind(AssertUnwindSafe(|| source.load_maps()));
        let loaded = loaded.map_err(|_| PrepareError::LoaderPanicked)??;
        self.warnings = loaded.warnings().to_vec();
        let maps = MapSet::new(loaded.into_iter().map(Arc::new).collect()).reuse_unchanged(&current);
        if let Some(name) = self.game_map_names.iter().find(|name| maps.find_entry(name).is_none()) {
            return Err(PrepareError::GameMapRemoved { name: name.clone() });
        }
        if maps.fingerprint() != current.fingerprint() {
            if let Some(files) = &self.files {
                files.stage_maps(&maps.to_maps(), Instant::now());
            }
            self.prepared = Some(Arc::new(maps));
        }
        Ok(self.prepared.clone())
    }

    /// For a node whose maps its cluster has rejected. Switches to the prepared maps, whose commit it may have missed,
    /// or else to those in the files. Unchanged files are loaded only if `should_load`, which that clears.
    #[cfg(feature = "cluster")]
    pub fn switch_to_newest_maps(&mut self, should_load: &mut bool) {
        if self.prepared.is_none()
            && (std::mem::take(should_load) || self.poll_file_change(Instant::now()))
            && let Err(error) = self.prepare_maps()
        {
            tracing::error!("cannot reload: {error}");
        }
        self.commit_prepared_maps();
    }

    /// Makes the prepared maps the current ones. Returns whether there were any.
    pub fn commit_prepared_maps(&mut self) -> bool {
        let Some(maps) = self.prepared.take() else { return false };
        if let Some(files) = &self.files {
            files.commit_staged(Instant::now());
        }
        let previous = self.current.send_replace(maps.clone());
        tracing::info!("{}", ReloadReport::from_difference(&previous, &maps));
        true
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn build_tmx(objects: &str) -> String {
        format!(
            r#"<map version="1.10" orientation="orthogonal" width="9" height="1" tilewidth="1" tileheight="1">
            <objectgroup>{objects}</objectgroup></map>"#
        )
    }

    #[test]
    fn a_map_that_has_a_game_cannot_be_removed() {
        let directory = tempfile::tempdir().unwrap();
        let lobby_path = directory.path().join("lobby.tmx");
        let portal = r#"<object x="0" y="0" width="1" height="1">
            <properties><property name="portal" value="cave.tmx"/></properties></object>"#;
        std::fs::write(&lobby_path, build_tmx(portal)).unwrap();
        std::fs::write(directory.path().join("cave.tmx"), build_tmx("")).unwrap();
        let mut source = WatchedMapFiles::new(lobby_path.clone(), None);
        let maps = MapSet::new(source.load_maps().unwrap().into_iter().map(Arc::new).collect());
        let mut library =
            MapLibrary::new(Some(source), vec!["cave".into()], None, watch::Sender::new(Arc::new(maps)));

        std::fs::write(&lobby_path, build_tmx("")).unwrap();
        assert!(
            matches!(library.prepare_maps(), Err(PrepareError::GameMapRemoved { name }) if name == "cave")
        );
        assert!(!library.commit_prepared_maps());
        assert!(library.get_current_maps().find_entry("cave").is_some());
    }
}
