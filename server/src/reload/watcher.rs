//! Detects changes to the files of the last load, by comparing their metadata.

use std::collections::BTreeMap;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

/// Changed files must stay unchanged for this long, so that an editor can finish writing all of them.
const DEBOUNCE_INTERVAL: Duration = Duration::from_millis(200);

/// The metadata that changes when a file is written, replaced by a rename, or made readable.
#[derive(Clone, Copy, PartialEq, Eq)]
struct FileVersion {
    inode: u64,
    size_bytes: u64,
    /// Seconds and nanoseconds.
    modified_at: [i64; 2],
    status_changed_at: [i64; 2],
}

/// Follows symlinks. Returns `None` for a file that is missing or inaccessible.
fn read_version(path: &Path) -> Option<FileVersion> {
    let metadata = std::fs::metadata(path).ok()?;
    Some(FileVersion {
        inode: metadata.ino(),
        size_bytes: metadata.len(),
        modified_at: [metadata.mtime(), metadata.mtime_nsec()],
        status_changed_at: [metadata.ctime(), metadata.ctime_nsec()],
    })
}

#[derive(Default)]
pub struct FileWatcher {
    known_versions: BTreeMap<PathBuf, Option<FileVersion>>,
    /// The versions at the last poll if they differ from `known_versions`, and when they were first seen.
    pending_change: Option<(Vec<Option<FileVersion>>, Instant)>,
}

impl FileWatcher {
    /// Call this before reading `path`, so that a write during the read counts as a change.
    pub fn add_file(&mut self, path: &Path) {
        self.known_versions.entry(path.to_owned()).or_insert_with(|| read_version(path));
    }

    /// Whether a file has changed, and none has changed for [`DEBOUNCE_INTERVAL`]. Each change is reported once.
    pub fn poll_change(&mut self, now: Instant) -> bool {
        let versions: Vec<_> = self.known_versions.keys().map(|path| read_version(path)).collect();
        if versions.iter().eq(self.known_versions.values()) {
            self.pending_change = None;
            return false;
        }
        match &self.pending_change {
            Some((pending_versions, seen_at)) if *pending_versions == versions => {
                if now - *seen_at >= DEBOUNCE_INTERVAL {
                    for (known_version, version) in self.known_versions.values_mut().zip(versions) {
                        *known_version = version;
                    }
                    return true;
                }
            }
            _ => self.pending_change = Some((versions, now)),
        }
        false
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    /// Returns whether the watcher reports a change after `modify_file` has run on a file with `content`.
    fn detects_change(content: Option<&str>, modify_file: impl FnOnce(&Path)) -> bool {
        let directory = tempfile::tempdir().unwrap();
        let path = directory.path().join("map.tmx");
        if let Some(content) = content {
            fs::write(&path, content).unwrap();
        }
        let mut watcher = FileWatcher::default();
        watcher.add_file(&path);
        modify_file(&path);
        let now = Instant::now();
        assert!(!watcher.poll_change(now));
        watcher.poll_change(now + DEBOUNCE_INTERVAL)
    }

    #[test]
    fn a_write_a_rename_a_creation_and_a_deletion_are_changes() {
        assert!(!detects_change(Some("old"), |path| drop(fs::read(path).unwrap())));
        assert!(!detects_change(None, |_| {}));
        assert!(detects_change(Some("old"), |path| fs::write(path, "longer").unwrap()));
        assert!(detects_change(Some("old"), |path| fs::remove_file(path).unwrap()));
        assert!(detects_change(None, |path| fs::write(path, "new").unwrap()));
        assert!(detects_change(Some("old"), |path| {
            fs::write(path.with_extension("tmp"), "new").unwrap();
            fs::rename(path.with_extension("tmp"), path).unwrap();
        }));
    }

    #[test]
    fn a_file_that_is_still_growing_is_reported_once_when_it_is_complete() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let mut watcher = FileWatcher::default();
        watcher.add_file(file.path());
        let mut now = Instant::now();
        for size_bytes in 1..5 {
            file.as_file().set_len(size_bytes).unwrap();
            assert!(!watcher.poll_change(now));
            assert!(!watcher.poll_change(now + DEBOUNCE_INTERVAL / 2));
            now += DEBOUNCE_INTERVAL;
        }
        assert!(watcher.poll_change(now));
        assert!(!watcher.poll_change(now + DEBOUNCE_INTERVAL));
    }
}
