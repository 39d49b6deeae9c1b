//! Fixture access, and a server that runs on an existing data directory.

use std::path::{Path, PathBuf};
use std::process::Command;

use futures_util::{SinkExt, StreamExt};
use rustix::process::Signal;
use serde_json::{Value, json};
use throng_share::protocol::{Hello, Notification, decode_each, encode};
use tokio_tungstenite::connect_async;
use tokio_tungstenite::tungstenite::{ClientRequestBuilder, Message};

use crate::support::{ChildProcess, WAIT_TIMEOUT, throng_command};

pub fn get_fixture_path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/release/fixtures").join(name)
}

pub fn read_fixture(name: &str) -> String {
    std::fs::read_to_string(get_fixture_path(name)).unwrap()
}

/// Runs `command` with `input` on stdin. Returns its stdout and stderr, as `Err` if it failed.
pub async fn run_command(command: &mut Command, input: &str) -> Result<String, String> {
    let mut process = ChildProcess::spawn(command);
    if !input.is_empty() {
        process.write_stdin(input.as_bytes());
    }
    process.wait_for_output().await
}

/// Parses the line of `output` that holds a JSON object.
pub fn parse_json_line(output: &str) -> Value {
    let line = output.lines().find(|line| line.starts_with('{'));
    serde_json::from_str(line.unwrap_or_else(|| panic!("no JSON object in:\n{output}"))).unwrap()
}

/// `throng console` with a copy of the fixture `token_file`, or with no tokens if that is `None`.
/// `fragment` is appended to the server's URL.
pub fn build_console_command(
    address: &str,
    data_directory: &Path,
    token_file: Option<&str>,
    fragment: &str,
) -> Command {
    // Tokens are keyed by the server's address, and the release listened on this one.
    let tokens = token_file.map_or_default(read_fixture).replace("127.0.0.1:38417", address);
    let path = data_directory.with_file_name(format!("tokens-{}.jsonl", fastrand::u64(..)));
    std::fs::write(&path, tokens).unwrap();
    let mut command = throng_command();
    command.args(["console", "--server", &format!("{address}/{fragment}"), "--tokens"]).arg(path);
    command
}

/// Unlike `support::TestServer`, it passes no flag but `--listen` and `--data`, and the caller owns the directory.
pub struct FixtureServer {
    process: ChildProcess,
    data_directory: PathBuf,
    /// `127.0.0.1:PORT`.
    pub address: String,
}

impl FixtureServer {
    pub async fn start(mut command: Command, data_directory: &Path, flags: &[&str]) -> FixtureServer {
        command.args(["serve", "--listen", "127.0.0.1:0", "--data"]).arg(data_directory).args(flags);
        let mut process = ChildProcess::spawn(&mut command);
        let ready_line = process.wait_for_line("Throng is running").await;
        let address = ready_line.split_once("http://").unwrap().1.split('/').next().unwrap().into();
        FixtureServer { process, data_directory: data_directory.into(), address }
    }

    pub async fn stop(mut self) {
        self.process.send_signal(Signal::TERM);
        assert!(self.process.wait_for_exit().await.success(), "{}", self.process.output());
    }

    /// Runs `throng admin --json`, which must succeed.
    pub async fn run_admin(&self, arguments: &[&str]) -> Value {
        let mut command = throng_command();
        command.args(["admin", "--json", "--server", &self.address, "--data"]).arg(&self.data_directory);
        parse_json_line(&run_command(command.args(arguments), "").await.unwrap())
    }

    pub fn build_console_command(&self, token_file: Option<&str>, fragment: &str) -> Command {
        build_console_command(&self.address, &self.data_directory, token_file, fragment)
    }

    /// Logs in as a browser behind a proxy would, then sends a chat message. Returns the `Debug` text of the
    /// notifications up to the reply to that message, or the close code.
    pub async fn log_in_and_chat(
        &self,
        forwarded_for: &str,
        browser_id: i64,
        credential: Value,
    ) -> Result<String, u16> {
        let request = ClientRequestBuilder::new(format!("ws://{}/ws", self.address).parse().unwrap());
        let exchange = async {
            let (mut socket, _) =
                connect_async(request.with_header("X-Forwarded-For", forwarded_for)).await.unwrap();
            let client_info = encode(&json!([9, browser_id, ""]));
            let login = encode(&json!([1, fastrand::u32(..), credential]));
            for frame in [Hello::encode_frame(), client_info, login] {
                socket.send(Message::binary(frame)).await.unwrap();
            }
            let mut transcript = String::new();
            loop {
                let frame = match socket.next().await {
                    Some(Ok(Message::Binary(frame))) if Hello::parse_version(&frame).is_none() => frame,
                    Some(Ok(Message::Close(Some(close)))) => return Err(close.code.into()),
                    Some(Ok(_)) => continue,
                    other => panic!("expected a frame, got {other:?}"),
                };
                for decoded in decode_each::<Notification>(&frame) {
                    let text = format!("{:?}\n", decoded.unwrap().0);
                    transcript += &text;
                    if text.starts_with("Welcome") {
                        socket.send(Message::binary(encode(&json!([5, "chat probe"])))).await.unwrap();
                    } else if text.contains("chat probe") || text.contains("Muted") {
                        return Ok(transcript);
                    }
                }
            }
        };
        tokio::time::timeout(WAIT_TIMEOUT, exchange).await.expect("no reply to the login or the chat message")
    }
}
