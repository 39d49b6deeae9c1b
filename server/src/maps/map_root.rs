//! `map_root`: the directories that must contain every file that a map references.

use std::path::{Component, Path, PathBuf};
use std::{fs, io};

use super::error::{MapError, MapErrorKind, MapResult};
use super::shared_directories::SharedDirectories;

/// Linux's limit for the resolution of one path.
const MAX_SYMLINK_COUNT: usize = 40;

#[derive(Debug, thiserror::Error)]
enum ConfinementError {
    #[error(
        "map_root has no default for a map that lies directly in a home, system or shared directory. \
         Move the map and its files to a directory of their own, or set --map-root"
    )]
    NoDefaultRoot,
    #[error(
        "it is outside map_root ({}). Move it there, or set --map-root to a directory that holds \
         all files of the maps",
        format_directories(directories)
    )]
    OutsideRoot { directories: Vec<PathBuf> },
}

/// Returns whether the cause of `error` is a file outside the root.
pub fn is_outside_root(error: &MapError) -> bool {
    matches!(error.kind(), MapErrorKind::ReadFailed(cause)
        if cause.get_ref().is_some_and(|cause| cause.is::<ConfinementError>()))
}

fn format_directories(directories: &[PathBuf]) -> String {
    let names: Vec<_> = directories.iter().map(|directory| directory.display().to_string()).collect();
    names.join(" and ")
}

pub struct MapRoot {
    /// Absolute, and free of symlinks.
    directories: Vec<PathBuf>,
}

impl MapRoot {
    pub fn from_setting(directory: &Path) -> MapResult<MapRoot> {
        // The trailing dot makes this fail for a file.
        match fs::canonicalize(directory.join(".")) {
            Ok(directory) => Ok(MapRoot { directories: vec![directory] }),
            Err(error) => Err(MapErrorKind::InvalidMapRoot { directory: directory.to_owned(), error }.into()),
        }
    }

    /// The default: the directory of `start_map` and its parent, except for shared directories.
    ///
    /// `start_map` is absolute and has no `..`. If only the parent is shared, its `tilesets` subdirectory replaces it.
    pub fn from_start_map(start_map: &Path) -> MapRoot {
        let shared_directories = SharedDirectories::from_system();
        let mut ancestors = start_map.ancestors().skip(1).map(resolve_symlinks);
        let mut directories = Vec::new();
        if let Some(Some(map_directory)) = ancestors.next()
            && !shared_directories.contains(&map_directory)
        {
            directories.push(map_directory);
            if let Some(Some(parent)) = ancestors.next() {
                let root =
                    if shared_directories.contains(&parent) { parent.join("tilesets") } else { parent };
                directories.retain(|directory| !directory.starts_with(&root));
                directories.push(root);
            }
        }
        MapRoot { directories }
    }

    /// Resolves the symlinks in the absolute `path`, and fails unless the result is inside the root.
    ///
    /// The error does not depend on whether the file exists.
    pub fn resolve_path(&self, path: &Path) -> io::Result<PathBuf> {
        if let Some(resolved_path) = resolve_symlinks(path)
            && self.directories.iter().any(|directory| resolved_path.starts_with(directory))
        {
            return Ok(resolved_path);
        }
        Err(io::Error::other(if self.directories.is_empty() {
            ConfinementError::NoDefaultRoot
        } else {
            ConfinementError::OutsideRoot { directories: self.directories.clone() }
        }))
    }
}

/// Like [`fs::canonicalize`], but keeps components that do not exist. Returns `None` for a symlink loop.
pub fn resolve_symlinks(path: &Path) -> Option<PathBuf> {
    let mut resolved_path = PathBuf::new();
    let mut remaining_path = path.to_owned();
    let mut symlink_count = 0;
    loop {
        let mut components = remaining_path.components();
        let Some(component) = components.next() else { return Some(resolved_path) };
        let mut next_path = components.as_path().to_owned();
        match component {
            Component::CurDir => {}
            Component::ParentDir => {
                resolved_path.pop();
            }
            _ => {
                resolved_path.push(component);
                if let Ok(target) = fs::read_link(&resolved_path) {
                    symlink_count += 1;
                    if symlink_count > MAX_SYMLINK_COUNT {
                        return None;
                    }
                    resolved_path.pop();
                    next_path = target.join(next_path);
                }
            }
        }
        remaining_path = next_path;
    }
}
