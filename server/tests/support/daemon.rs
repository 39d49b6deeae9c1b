//! What the PostgreSQL, PgBouncer and NATS processes share: program lookup, an unprivileged user and certificates.

use std::fs;
use std::os::unix::fs::chown;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use rustix::process::geteuid;
use tempfile::TempDir;

use super::process::run_to_exit;

/// The password of the user `throng` in every daemon.
pub const PASSWORD: &str = "swordfish";
/// The certificate authority that [`generate_certificates`] creates.
pub const CA_CERTIFICATE_FILE: &str = "authority.pem";
/// The user and group ID of `nobody`. PostgreSQL does not run as root.
const NOBODY_ID: u32 = 65534;

/// Creates [`CA_CERTIFICATE_FILE`] in `directory`, and `server.pem` and `server.key` for `localhost`.
pub async fn generate_certificates(directory: &Path) {
    let request = "req -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256";
    let ca_options = format!("-subj /CN=authority -keyout authority.key -out {CA_CERTIFICATE_FILE}");
    let server_options = format!(
        "-subj /CN=localhost -keyout server.key -out server.pem -CA {CA_CERTIFICATE_FILE} -CAkey authority.key \
         -addext subjectAltName=DNS:localhost -addext basicConstraints=CA:FALSE"
    );
    for options in [ca_options, server_options] {
        run_program(directory, "openssl", &format!("{request} {options}")).await;
    }
}

/// Searches `PATH`, and then the directories in which Debian installs these programs.
pub fn find_program(name: &str) -> PathBuf {
    let search_path = std::env::var_os("PATH").unwrap_or_default();
    let postgres_versions = fs::read_dir("/usr/lib/postgresql").into_iter().flatten().flatten();
    let directories = std::env::split_paths(&search_path)
        .chain(postgres_versions.map(|version| version.path().join("bin")))
        .chain(["/usr/sbin".into()]);
    let program = directories.map(|directory| directory.join(name)).find(|path| path.exists());
    program.unwrap_or_else(|| panic!("{name} is not installed: ./x test installs it"))
}

/// A temporary directory that an [`unprivileged_command`] can write to.
pub fn create_unprivileged_directory() -> TempDir {
    let directory = TempDir::new().unwrap();
    if geteuid().is_root() {
        chown(directory.path(), Some(NOBODY_ID), Some(NOBODY_ID)).unwrap();
    }
    directory
}

/// The program `name` with an empty environment, in `directory`. Under root it runs as `nobody`.
pub fn unprivileged_command(directory: &Path, name: &str) -> Command {
    let mut command = Command::new(find_program(name));
    command.current_dir(directory).env_clear();
    if geteuid().is_root() {
        command.uid(NOBODY_ID).gid(NOBODY_ID);
    }
    command
}

/// Runs an [`unprivileged_command`] with the space-separated `arguments`, asserts success, and returns its output.
pub async fn run_program(directory: &Path, name: &str, arguments: &str) -> String {
    let result = run_to_exit(unprivileged_command(directory, name).args(arguments.split(' '))).await;
    result.unwrap_or_else(|output| panic!("{name} failed:\n{output}"))
}
