//! `map_root`, through `throng map check` and `throng serve`, with a temporary directory as `$HOME`.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;
use throng_server::maps::Maps;

use crate::fixtures::{build_object_layer, build_png, build_portal_layer, build_tile_layer, build_tmx};

/// A directory tree in which `users/ada` is the home directory.
struct MapRootFixture(TempDir);

impl MapRootFixture {
    fn new() -> MapRootFixture {
        let fixture = MapRootFixture(TempDir::new().unwrap());
        fs::create_dir_all(fixture.get_path("users/ada")).unwrap();
        fixture
    }

    fn get_path(&self, relative_path: &str) -> PathBuf {
        self.0.path().join(relative_path)
    }

    fn write_file(&self, path: impl AsRef<Path>, content: impl AsRef<[u8]>) {
        let path = self.0.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    /// Writes `directory/town.tmx` and the image that it references as `image_path`, and returns the map's path.
    fn write_map(&self, directory: &str, image_path: &str) -> String {
        let map_path = format!("{directory}/town.tmx");
        self.write_file(&map_path, build_tmx(2, 2, "").replace("ground.png", image_path));
        self.write_file(Path::new(directory).join(image_path), build_png(40, 20));
        map_path
    }

    /// Returns everything that `throng` printed, as an error if it failed.
    fn run_throng(&self, arguments: &[&str]) -> Result<String, String> {
        let mut command = Command::new(env!("CARGO_BIN_EXE_throng"));
        command.env_clear().env("HOME", self.get_path("users/ada")).current_dir(self.0.path());
        let output = command.args(arguments).output().unwrap();
        let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        if output.status.success() { Ok(text) } else { Err(text) }
    }

    fn check_map(&self, map_path: &str) -> Result<String, String> {
        self.run_throng(&["map", "check", map_path])
    }
}

#[track_caller]
fn assert_rejected(result: &Result<String, String>) {
    assert!(
        result.as_ref().is_err_and(|text| text.contains("map_root") && text.contains("--map-root")),
        "{result:?}"
    );
}

#[test]
fn the_default_accepts_the_usual_layouts() {
    let fixture = MapRootFixture::new();
    for (directory, image_path) in [
        ("users/ada/world/maps", "../tilesets/ground.png"),
        ("users/ada/world/maps", "../ground.png"),
        ("users/ada/world", "art/ground.png"),
        ("users/ada/maps", "ground.png"),
        ("users/ada/maps", "../tilesets/ground.png"),
        ("users/ada/Downloads/world", "ground.png"),
        ("users/ada/Downloads/world/maps", "../art/ground.png"),
    ] {
        fixture.check_map(&fixture.write_map(directory, image_path)).unwrap();
    }
    symlink("users/ada/world", fixture.get_path("current")).unwrap();
    symlink("art", fixture.get_path("users/ada/world/linked-art")).unwrap();
    fixture.check_map(&fixture.write_map("current/maps", "../linked-art/ground.png")).unwrap();
}

#[test]
fn the_default_is_never_a_home_or_shared_directory() {
    let fixture = MapRootFixture::new();
    fixture.write_file("users/ada/.config/user-dirs.dirs", "XDG_PICTURES_DIR=\"$HOME/Imágenes\"\n");
    fixture.write_file("network/carol/.profile", "");
    fs::create_dir_all(fixture.get_path("scratch/temporary")).unwrap();
    fs::set_permissions(fixture.get_path("scratch/temporary"), fs::Permissions::from_mode(0o1777)).unwrap();
    for directory in [
        "users",
        "users/ada",
        "users/ada/Downloads",
        "users/ada/Imágenes",
        "users/ada/.cache",
        "export/home/bob",
        "network/carol",
        "scratch/temporary",
    ] {
        assert_rejected(&fixture.check_map(&fixture.write_map(directory, "photo.png")));
        assert_rejected(&fixture.check_map(&fixture.write_map(&format!("{directory}/maps"), "../photo.png")));
    }
    fixture.write_map("users/ada", "photo.png");
    symlink(".", fixture.get_path("users/ada/tilesets")).unwrap();
    assert_rejected(&fixture.check_map(&fixture.write_map("users/ada/maps", "../tilesets/photo.png")));
}

#[test]
fn a_file_outside_the_root_is_rejected_with_the_same_message_whether_or_not_it_exists() {
    let fixture = MapRootFixture::new();
    fixture.write_file("world/maps/ground.png", build_png(40, 20));
    symlink("../../world-private", fixture.get_path("world/maps/linked-directory")).unwrap();
    symlink(fixture.get_path("world-private/file"), fixture.get_path("world/maps/linked-file")).unwrap();
    let absolute_path = fixture.get_path("world-private/file");
    for path in
        ["../../world-private/file", absolute_path.to_str().unwrap(), "linked-directory/file", "linked-file"]
    {
        let tileset = r#"<tileset name="outer" tilewidth="10" tileheight="10"/>"#;
        let inner_tileset =
            format!(r#"<tileset tilewidth="10" tileheight="10"><image source="{path}"/></tileset>"#);
        fixture.write_file("world/maps/inner.tsx", inner_tileset);
        for (body, content) in [
            (format!(r#"<imagelayer><image source="{path}"/></imagelayer>"#), build_png(10, 10)),
            (r#"<tileset firstgid="9" source="inner.tsx"/>"#.into(), build_png(10, 10)),
            (format!(r#"<tileset firstgid="9" source="{path}"/>"#), tileset.into()),
            (
                build_object_layer("props", &format!(r#"<object template="{path}"/>"#)),
                b"<template><object/></template>".into(),
            ),
            (
                build_portal_layer([0, 0, 1, 1], path),
                br#"<map orientation="orthogonal" width="1" height="1" tilewidth="1" tileheight="1"/>"#
                    .into(),
            ),
        ] {
            fixture.write_file("world/maps/town.tmx", build_tmx(2, 2, &body));
            let result_without_file = fixture.check_map("world/maps/town.tmx");
            fixture.write_file("world-private/file", content);
            assert_rejected(&fixture.check_map("world/maps/town.tmx"));
            assert_eq!(fixture.check_map("world/maps/town.tmx"), result_without_file);
            fixture.run_throng(&["map", "check", "world/maps/town.tmx", "--map-root", "."]).unwrap();
            fs::remove_dir_all(fixture.get_path("world-private")).unwrap();
        }
    }
}

#[test]
fn a_symlink_loop_is_rejected_and_a_missing_file_inside_the_root_is_reported() {
    let fixture = MapRootFixture::new();
    fixture.write_file("world/town.tmx", build_tmx(1, 1, &build_tile_layer("floor", &["1"])));
    let error = fixture.check_map("world/town.tmx").unwrap_err();
    assert!(error.contains("No such file") && !error.contains("map_root"), "{error}");
    symlink("ground.png", fixture.get_path("world/ground.png")).unwrap();
    assert_rejected(&fixture.check_map("world/town.tmx"));
}

#[test]
fn the_server_applies_the_default_and_the_setting() {
    let fixture = MapRootFixture::new();
    let map_path = fixture.write_map("game/levels/maps", "../../art/ground.png");
    // `--data` is a file, so a server that accepts the map still exits.
    let serve = |flags: &[&str]| {
        let arguments = ["serve", "--listen", "127.0.0.1:0", "--map", &map_path, "--data", &map_path];
        fixture.run_throng(&[&arguments, flags].concat())
    };
    assert_rejected(&serve(&[]));
    assert_rejected(&serve(&["--map-root", "game/levels"]));
    fixture.write_file("game/throng.toml", "map_root = '.'");
    let error = serve(&["--config", "game/throng.toml"]).unwrap_err();
    assert!(error.contains("cannot write") && !error.contains("map_root"), "{error}");
    for (map_root, cause) in [("missing", "No such file"), (&map_path, "Not a directory")] {
        let error = serve(&["--map-root", map_root]).unwrap_err();
        assert!(error.contains("map_root") && error.contains(cause), "{error}");
    }
    assert!(
        Maps::load_unconfined(fixture.get_path(&map_path)).is_ok(),
        "a playtest serves no files, and has no root"
    );
}
