//! A directory of map files that a test edits while a server runs them.

use std::fs;
use std::path::PathBuf;

use tempfile::TempDir;

/// A layer for [`MapFiles::write_map`]: a wall that fills column 6.
pub const WALL_LAYER: &str =
    r#"<objectgroup name="collision"><object x="6" y="0" width="1" height="9"/></objectgroup>"#;

/// Returns a layer with a portal to `target` on the tile (0, 1).
pub fn build_portal_layer(target: &str) -> String {
    format!(
        r#"<objectgroup><object x="0" y="1" width="1" height="1">
        <properties><property name="portal" value="{target}"/></properties></object></objectgroup>"#
    )
}

/// Its start map is `lobby.tmx`.
pub struct MapFiles {
    directory: TempDir,
}

impl MapFiles {
    /// Creates the start map with `layers`.
    pub fn create(layers: &str) -> MapFiles {
        let files = MapFiles { directory: TempDir::new().unwrap() };
        files.write_map("lobby.tmx", layers);
        files
    }

    pub fn get_path(&self, file_name: &str) -> PathBuf {
        self.directory.path().join(file_name)
    }

    /// The flag that makes a server load these files.
    pub fn to_flag(&self) -> String {
        format!("--map={}", self.get_path("lobby.tmx").display())
    }

    /// Writes a map of 9 × 9 tiles with `layers`, in which players spawn on the tile (1, 1).
    pub fn write_map(&self, file_name: &str, layers: &str) {
        let tmx = format!(
            r#"<map version="1.10" orientation="orthogonal" width="9" height="9" tilewidth="1" tileheight="1">
            <objectgroup><object name="start" x="1" y="1" width="1" height="1"/></objectgroup>{layers}</map>"#
        );
        self.write_file(file_name, tmx);
    }

    /// Saves by rename, as many editors do.
    pub fn write_file(&self, file_name: &str, content: impl AsRef<[u8]>) {
        let temporary_path = self.get_path("saving.tmp");
        fs::write(&temporary_path, content).unwrap();
        fs::rename(temporary_path, self.get_path(file_name)).unwrap();
    }
}
