//! `throng serve` with its own loopback port and data directory.

use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::process::Command;

use rustix::process::Signal;
use tempfile::TempDir;
use tokio::net::TcpSocket;

use super::commands::throng_command;
use super::port::reserve_port;
use super::process::{ChildProcess, run_to_exit};

/// The `metrics_token` of every [`TestServer`] whose flags do not set another.
pub const METRICS_TOKEN: &str = "metrics-token-for-tests";
const READY_TEXT: &str = "Throng is running";

pub struct TestServer {
    pub process: ChildProcess,
    command: Command,
    port_reservation: Option<TcpSocket>,
    address: SocketAddr,
    directory: TempDir,
}

impl TestServer {
    pub async fn start(flags: &[&str]) -> TestServer {
        TestServer::start_with_command(throng_command(), flags).await
    }

    /// `command` is an example game, or [`throng_command`] with extra variables or resource limits.
    pub async fn start_with_command(mut command: Command, flags: &[&str]) -> TestServer {
        command.env("THRONG_METRICS_TOKEN", METRICS_TOKEN);
        TestServer::start_without_metrics_token(command, flags).await
    }

    pub async fn start_without_metrics_token(mut command: Command, flags: &[&str]) -> TestServer {
        let directory = TempDir::new().unwrap();
        let (address, port_reservation) = reserve_port();
        command
            .args(["serve", "--listen", &address.to_string(), "--data"])
            .arg(directory.path().join("data"));
        let process = ChildProcess::spawn_until_ready(command.args(flags), READY_TEXT).await;
        TestServer { process, command, port_reservation, address, directory }
    }

    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// Such as `http://127.0.0.1:40123`, with no trailing slash.
    pub fn url(&self) -> String {
        format!("http://{}", self.address)
    }

    /// A directory for the test's own files, which is deleted when the server is dropped.
    pub fn temp_directory(&self) -> &Path {
        self.directory.path()
    }

    /// The value of `--data`, which is `data` in [`TestServer::temp_directory`].
    pub fn data_directory(&self) -> PathBuf {
        self.temp_directory().join("data")
    }

    pub fn sqlite_path(&self) -> PathBuf {
        self.data_directory().join("throng.sqlite")
    }

    /// Opens a connection of the test's own to the server's SQLite database.
    pub fn open_sqlite(&self) -> rusqlite::Connection {
        rusqlite::Connection::open(self.sqlite_path()).unwrap()
    }

    pub fn admin_token(&self) -> String {
        std::fs::read_to_string(self.data_directory().join("admin-token")).unwrap().trim().into()
    }

    /// Runs `throng admin` against this server. Returns its output, as `Err` if it failed.
    pub async fn run_admin(&self, arguments: &[&str]) -> Result<String, String> {
        let mut command = throng_command();
        command.args(["admin", "--server", &self.url(), "--data"]).arg(self.data_directory());
        run_to_exit(command.args(arguments)).await
    }

    /// Runs `throng` in [`TestServer::temp_directory`]. Returns its output, as `Err` if it failed.
    pub async fn run_in_temp_directory(&self, arguments: &[&str]) -> Result<String, String> {
        run_to_exit(throng_command().current_dir(self.temp_directory()).args(arguments)).await
    }

    /// Sends SIGTERM, and asserts a successful exit status.
    pub async fn stop(&mut self) {
        self.process.send_signal(Signal::TERM);
        let status = self.process.wait_for_exit().await;
        assert!(status.success(), "the server ended with {status} after SIGTERM:\n{}", self.process.output());
    }

    pub async fn kill(&mut self) {
        self.process.send_signal(Signal::KILL);
        self.process.wait_for_exit().await;
    }

    /// Calls [`TestServer::stop`] if the server is running, and starts it with the same port and directory.
    pub async fn restart(&mut self) {
        if self.process.is_running() {
            self.stop().await;
        }
        self.process = ChildProcess::spawn_until_ready(&mut self.command, READY_TEXT).await;
    }
}
