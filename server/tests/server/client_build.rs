//! The build script's check that `dist/` matches the client's sources.

#[path = "../../build/sources.rs"]
mod sources;

use std::fs;
use std::path::Path;
use std::process::Command;

use self::sources::{CHECKSUM_FILE, CHECKSUM_SCRIPT, SOURCE_PATHS, is_up_to_date};

const WORKSPACE_ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/..");

fn write_file(path: &Path, content: impl AsRef<[u8]>) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, content).unwrap();
}

/// Runs the hook of `Trunk.toml` as trunk does, with `root/dist` as the staging directory.
fn run_trunk_hook(root: &Path, profile: &str) {
    let config: toml::Table =
        fs::read_to_string(Path::new(WORKSPACE_ROOT).join("Trunk.toml")).unwrap().parse().unwrap();
    let hook = &config["hooks"][0];
    let mut command = Command::new(hook["command"].as_str().unwrap());
    command.args(hook["command_arguments"].as_array().unwrap().iter().map(|value| value.as_str().unwrap()));
    command.current_dir(root).env("TRUNK_PROFILE", profile).env("TRUNK_STAGING_DIR", root.join("dist"));
    assert!(command.status().unwrap().success());
}

#[test]
fn dist_is_up_to_date_only_for_a_release_build_of_the_same_sources() {
    let directory = tempfile::Builder::new().prefix("work space").tempdir().unwrap();
    let root = directory.path();
    let dist_directory = root.join("dist");
    let check_dist = || is_up_to_date(&dist_directory, root).unwrap();
    let source_files = SOURCE_PATHS.map(|path| match Path::new(WORKSPACE_ROOT).join(path).is_dir() {
        true => root.join(path).join("nested/module.rs"),
        false => root.join(path),
    });
    for file in &source_files {
        write_file(file, "version 1");
    }
    write_file(
        &root.join(CHECKSUM_SCRIPT),
        fs::read(Path::new(WORKSPACE_ROOT).join(CHECKSUM_SCRIPT)).unwrap(),
    );
    assert!(!check_dist(), "dist/ is missing");
    write_file(&dist_directory.join("index.html"), "page");
    assert!(!check_dist(), "dist/ has no {CHECKSUM_FILE}");
    run_trunk_hook(root, "debug");
    assert!(!check_dist(), "dist/ is a debug build");
    run_trunk_hook(root, "release");
    assert!(check_dist());

    for file in &source_files {
        write_file(file, "version 2");
        assert!(!check_dist(), "{file:?} is modified");
        write_file(file, "version 1");
        assert!(check_dist(), "{file:?} has a new timestamp and the original content");
    }
    let added_file = root.join("web-client/assets/new image.png");
    write_file(&added_file, "");
    assert!(!check_dist(), "a source file is added");
    run_trunk_hook(root, "release");
    fs::remove_file(added_file).unwrap();
    assert!(!check_dist(), "a source file is removed");
}
