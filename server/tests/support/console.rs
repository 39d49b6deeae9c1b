//! `throng console` with its input and output piped.

use super::commands::throng_command;
use super::process::ChildProcess;
use super::server::TestServer;

pub struct ConsoleProcess {
    pub process: ChildProcess,
}

impl ConsoleProcess {
    /// All consoles of `server` share one token file in its temporary directory.
    pub fn spawn(server: &TestServer) -> ConsoleProcess {
        let token_file = server.temp_directory().join("tokens");
        let mut command = throng_command();
        command.args(["console", "--server", &server.url(), "--tokens"]).arg(token_file);
        ConsoleProcess { process: ChildProcess::spawn(&mut command) }
    }

    /// Returns once the character `name` has joined a map.
    pub async fn spawn_and_log_in(server: &TestServer, name: &str) -> ConsoleProcess {
        let mut console = ConsoleProcess::spawn(server);
        console.send_line(&format!("login {name}"));
        console.wait_for_line("welcome").await;
        console
    }

    pub fn send_line(&mut self, line: &str) {
        self.process.write_stdin(format!("{line}\n").as_bytes());
    }

    /// Waits for a line that contains `text`, after the line that the previous call returned.
    pub async fn wait_for_line(&mut self, text: &str) -> String {
        self.process.wait_for_line(text).await
    }

    /// Closes stdin, asserts a successful exit status, and returns the whole output.
    pub async fn wait_for_exit(mut self) -> String {
        self.process.wait_for_output().await.unwrap_or_else(|output| panic!("the console failed:\n{output}"))
    }
}
