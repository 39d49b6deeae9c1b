//! Prepares the client that the binary embeds: `dist/` if it matches the sources, or else a new build.

#[path = "build/compress.rs"]
mod compress;
#[path = "build/sources.rs"]
mod sources;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::SystemTime;
use std::{env, fs, io};

const WASM_TARGET: &str = "wasm32-unknown-unknown";

fn main() {
    println!("cargo::rerun-if-changed=town");
    for path in sources::SOURCE_PATHS.into_iter().chain([sources::CHECKSUM_SCRIPT]) {
        println!("cargo::rerun-if-changed=../{path}");
    }
    match prepare_client() {
        Ok(directory) => println!("cargo::rustc-env=CLIENT_DIRECTORY={}", directory.display()),
        Err(error) => println!("cargo::error=cannot embed the web client: {error}"),
    }
}

/// Returns the directory to embed.
fn prepare_client() -> io::Result<PathBuf> {
    let get_path = |variable| PathBuf::from(env::var_os(variable).expect("Cargo sets the variable"));
    let workspace_root = get_path("CARGO_MANIFEST_DIR").with_file_name("");
    let output_directory = get_path("OUT_DIR");
    let mut dist_directory = workspace_root.join("dist");

    if sources::is_up_to_date(&dist_directory, &workspace_root)? {
        println!("cargo::rerun-if-changed=../dist");
    } else if is_workspace_debug_build() {
        println!(
            "cargo::warning=dist/ is missing or out of date, so this debug build has no web client. \
             To embed one, run `trunk build --release` first, or use ./x"
        );
        watch_for_dist(&dist_directory);
        let empty_directory = output_directory.join("no-client");
        fs::create_dir_all(&empty_directory)?;
        return Ok(empty_directory);
    } else {
        dist_directory = output_directory.join("dist");
        check_tools()?;
        run_trunk(&workspace_root, &dist_directory, &output_directory.join("target"))?;
    }
    let client_directory = output_directory.join("client");
    compress::compress_client(&dist_directory, &client_directory)?;
    Ok(client_directory)
}

/// Such builds are for tests and lints, which must work without the wasm tools.
fn is_workspace_debug_build() -> bool {
    println!("cargo::rerun-if-env-changed=BUILT_IN_THRONG_WORKSPACE");
    env::var("PROFILE").is_ok_and(|profile| profile == "debug")
        && env::var_os("BUILT_IN_THRONG_WORKSPACE").is_some()
}

/// Makes Cargo run this script again once trunk has written `dist_directory`.
fn watch_for_dist(dist_directory: &Path) {
    // Cargo treats a missing or newly modified path as changed. A failure here only causes extra rebuilds.
    if fs::create_dir(dist_directory).is_ok() {
        let _ = fs::File::open(dist_directory)
            .and_then(|directory| directory.set_modified(SystemTime::UNIX_EPOCH));
    }
    println!("cargo::rerun-if-changed=../dist");
}

fn check_tools() -> io::Result<()> {
    let read_stdout = |program: &str, arguments: &[&str]| {
        let output =
            Command::new(program).args(arguments).output().ok().filter(|output| output.status.success());
        output.map(|output| String::from_utf8_lossy(&output.stdout).trim().to_owned())
    };
    let mut install_commands = Vec::new();
    if !read_stdout("rustc", &["--print=target-libdir", "--target", WASM_TARGET])
        .is_some_and(|directory| Path::new(&directory).exists())
    {
        install_commands.push(format!("rustup target add {WASM_TARGET}"));
    }
    if read_stdout("trunk", &["--version"]).is_none() {
        // Trunk downloads wasm-bindgen and wasm-opt unless they are on PATH.
        install_commands.push("cargo install --locked trunk".into());
    }
    if install_commands.is_empty() {
        return Ok(());
    }
    Err(io::Error::other(format!("a tool is missing. Run: {}", install_commands.join(" && "))))
}

fn run_trunk(workspace_root: &Path, dist_directory: &Path, target_directory: &Path) -> io::Result<()> {
    let mut trunk = Command::new("trunk");
    trunk.args(["build", "--release", "--locked", "--skip-version-check", "--dist"]).arg(dist_directory);
    // The outer build's flags are for another target, and its target directory is locked.
    trunk
        .env("CARGO_TARGET_DIR", target_directory)
        .env_remove("CARGO_ENCODED_RUSTFLAGS")
        .env_remove("RUSTC_WORKSPACE_WRAPPER");
    if trunk.current_dir(workspace_root).status()?.success() {
        return Ok(());
    }
    Err(io::Error::other(format!(
        "trunk failed. To see its output, run ./x build in {}",
        workspace_root.display()
    )))
}
