//! Commands for the built binaries, without the `THRONG_` variables of the test runner's environment.

use std::ffi::OsStr;
use std::path::Path;
use std::process::Command;

use super::process::run_to_exit;

const THRONG_PATH: &str = env!("CARGO_BIN_EXE_throng");

pub fn throng_command() -> Command {
    isolated_command(THRONG_PATH)
}

/// The command of the example game `name`, which `./x test` builds.
pub fn example_command(name: &str) -> Command {
    isolated_command(Path::new(THRONG_PATH).with_file_name("examples").join(name))
}

/// The `throng` command, started by a shell that first runs `prelude`, such as a `ulimit`.
pub fn throng_command_with_prelude(prelude: &str) -> Command {
    let mut shell = isolated_command("sh");
    shell.args(["-c", &format!(r#"{prelude} && exec "$0" "$@""#), THRONG_PATH]);
    shell
}

/// Runs `throng` with `arguments`. Returns its output, as `Err` if it failed.
pub async fn run_throng(arguments: &[&str]) -> Result<String, String> {
    // A server that starts unexpectedly must not create its default data directory in the source tree.
    let working_directory = tempfile::tempdir().unwrap();
    run_to_exit(throng_command().current_dir(&working_directory).args(arguments)).await
}

fn isolated_command(program: impl AsRef<OsStr>) -> Command {
    let mut command = Command::new(program);
    for (name, _) in std::env::vars_os() {
        if name.as_encoded_bytes().starts_with(b"THRONG_") {
            command.env_remove(name);
        }
    }
    command
}
