//! Determines whether a built client matches the current sources, by content and not by timestamp.

use std::path::Path;
use std::process::Command;
use std::{fs, io};

/// The file in which the hook in `Trunk.toml` stores the output of [`CHECKSUM_SCRIPT`].
pub const CHECKSUM_FILE: &str = ".checksums";
pub const CHECKSUM_SCRIPT: &str = "scripts/client-checksums";
/// The paths that [`CHECKSUM_SCRIPT`] covers, relative to the workspace root.
pub const SOURCE_PATHS: [&str; 8] = [
    ".cargo/config.toml",
    "Cargo.lock",
    "Cargo.toml",
    "Trunk.toml",
    "index.html",
    "share/Cargo.toml",
    "share/src",
    "web-client",
];

/// Whether `dist_directory` holds a release build of exactly the sources in `workspace_root`.
pub fn is_up_to_date(dist_directory: &Path, workspace_root: &Path) -> io::Result<bool> {
    let Ok(stored_checksums) = fs::read(dist_directory.join(CHECKSUM_FILE)) else { return Ok(false) };
    let output = Command::new("sh").arg(workspace_root.join(CHECKSUM_SCRIPT)).arg("release").output()?;
    if !output.status.success() {
        let stderr = String::from_utf8_lossy(&output.stderr);
        return Err(io::Error::other(format!("{CHECKSUM_SCRIPT} failed: {}", stderr.trim())));
    }
    Ok(output.stdout == stored_checksums && dist_directory.join("index.html").exists())
}
