//! Recognises directories that hold unrelated files, and so can never be the default `map_root`.

use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::{env, fs};

/// A `*` matches any one component. The ancestors of each pattern are shared too.
const SYSTEM_DIRECTORY_PATTERNS: [&str; 25] = [
    "/Users/*",
    "/Volumes/*",
    "/boot",
    "/dev/shm",
    "/etc",
    "/export",
    "/home/*",
    "/media/*",
    "/mnt/*",
    "/opt",
    "/private/*",
    "/root",
    "/run/media/*",
    "/run/user/*",
    "/srv",
    "/tmp",
    "/usr/local/etc",
    "/usr/local/share",
    "/usr/share",
    "/var/cache",
    "/var/lib/private",
    "/var/local",
    "/var/opt",
    "/var/tmp",
    "/var/www",
];
/// Shared subdirectories of a home, besides hidden ones. `user-dirs.dirs` lists the localised names.
const HOME_SUBDIRECTORIES: [&str; 12] = [
    ".local/share",
    "Desktop",
    "Documents",
    "Downloads",
    "Dropbox",
    "Library",
    "Movies",
    "Music",
    "OneDrive",
    "Pictures",
    "Public",
    "Videos",
];
/// These identify a home that `/etc/passwd` does not list, such as that of a network account.
const HOME_MARKER_FILES: [&str; 6] = [".bash_history", ".bashrc", ".profile", ".ssh", ".zshrc", "NTUSER.DAT"];
const STICKY_BIT: u32 = 0o1000;

pub struct SharedDirectories {
    /// The current user's home and those in `/etc/passwd`, free of symlinks.
    known_homes: Vec<PathBuf>,
}

impl SharedDirectories {
    pub fn from_system() -> SharedDirectories {
        let passwd = fs::read("/etc/passwd").unwrap_or_default();
        let passwd = String::from_utf8_lossy(&passwd);
        let homes = passwd.lines().filter_map(|line| line.split(':').nth(5)).map(PathBuf::from);
        let known_homes = homes.chain(env::home_dir()).filter_map(|home| fs::canonicalize(home).ok());
        SharedDirectories { known_homes: known_homes.collect() }
    }

    /// `directory` is absolute, and free of symlinks.
    pub fn contains(&self, directory: &Path) -> bool {
        is_system_directory(directory)
            || fs::metadata(directory).is_ok_and(|metadata| metadata.permissions().mode() & STICKY_BIT != 0)
            || self.known_homes.iter().any(|home| home.starts_with(directory))
            || directory.ancestors().any(|home| self.is_home(home) && is_shared_in_home(directory, home))
    }

    fn is_home(&self, directory: &Path) -> bool {
        let is_known_home = |path: &Path| self.known_homes.iter().any(|home| home == path);
        let contains_homes =
            |path: &Path| (path.ends_with("home") || path.ends_with("Users")) && !is_known_home(path);
        is_known_home(directory)
            || directory.parent().is_some_and(contains_homes)
            || HOME_MARKER_FILES.iter().any(|name| directory.join(name).exists())
    }
}

fn is_system_directory(directory: &Path) -> bool {
    SYSTEM_DIRECTORY_PATTERNS.iter().any(|pattern| {
        let mut expected_names = Path::new(pattern).iter();
        directory
            .iter()
            .all(|name| expected_names.next().is_some_and(|expected| expected == "*" || expected == name))
    })
}

/// Whether `directory` is `home` itself, or one of its standard or hidden subdirectories.
fn is_shared_in_home(directory: &Path, home: &Path) -> bool {
    let is_hidden = directory.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
    if directory == home || (is_hidden && directory.parent() == Some(home)) {
        return true;
    }
    let user_dirs = fs::read_to_string(home.join(".config/user-dirs.dirs")).unwrap_or_default();
    let localised_names =
        user_dirs.lines().filter_map(|line| line.split_once("=\"$HOME/")?.1.trim_end().strip_suffix('"'));
    localised_names.chain(HOME_SUBDIRECTORIES).any(|name| directory == home.join(name))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn system_directories_are_shared_and_project_directories_are_not() {
        let shared_directories = SharedDirectories { known_homes: vec!["/accounts/staff/ada".into()] };
        let shared_paths = ["/", "/srv", "/tmp", "/opt", "/var", "/var/lib", "/home", "/home/bob", "/mnt/c"];
        let home_paths = ["/mnt/c/Users/bob", "/home/bob/Pictures", "/accounts/staff", "/accounts/staff/ada"];
        for path in shared_paths.into_iter().chain(home_paths) {
            assert!(shared_directories.contains(Path::new(path)), "{path}");
        }
        for path in ["/maps", "/srv/world", "/var/lib/throng", "/home/bob/world", "/home/bob/Downloads/world"]
        {
            assert!(!shared_directories.contains(Path::new(path)), "{path}");
        }
    }
}
