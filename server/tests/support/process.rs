//! A child process whose output is collected, and which is killed when it is dropped.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;

use rustix::process::{Pid, Signal, kill_process};

use super::wait::{WAIT_TIMEOUT, poll_until_timeout};

type SharedLines = Arc<Mutex<Vec<String>>>;

pub struct ChildProcess {
    child: Child,
    /// The lines of stdout and stderr, in order of arrival.
    lines: SharedLines,
    /// The index in `lines` at which [`ChildProcess::wait_for_line`] starts its next search.
    next_line_index: usize,
    collectors: [JoinHandle<()>; 2],
}

impl ChildProcess {
    pub fn spawn(command: &mut Command) -> ChildProcess {
        let command = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn().unwrap_or_else(|error| panic!("cannot run {command:?}: {error}"));
        let lines = SharedLines::default();
        let collectors = [
            spawn_collector(child.stdout.take().unwrap(), &lines),
            spawn_collector(child.stderr.take().unwrap(), &lines),
        ];
        ChildProcess { child, lines, next_line_index: 0, collectors }
    }

    /// Spawns `command`, and waits for a line that contains `ready_text`.
    pub async fn spawn_until_ready(command: &mut Command, ready_text: &str) -> ChildProcess {
        let mut process = ChildProcess::spawn(command);
        process.wait_for_line(ready_text).await;
        process
    }

    pub fn pid(&self) -> Pid {
        Pid::from_child(&self.child)
    }

    pub fn is_running(&mut self) -> bool {
        self.child.try_wait().unwrap().is_none()
    }

    pub fn send_signal(&self, signal: Signal) {
        kill_process(self.pid(), signal).unwrap();
    }

    pub fn write_stdin(&mut self, input: &[u8]) {
        let stdin = self.child.stdin.as_mut().expect("wait_for_exit has closed stdin");
        if let Err(error) = stdin.write_all(input) {
            panic!("cannot write to stdin: {error}; output:\n{}", self.output());
        }
    }

    /// The stdout and stderr so far.
    pub fn output(&self) -> String {
        self.lines.lock().unwrap().join("\n")
    }

    /// Waits for a line that contains `text`, after the line that the previous call returned.
    pub async fn wait_for_line(&mut self, text: &str) -> String {
        let search = poll_until_timeout(async || {
            // Read before the search, so that a line that arrives just before the end is not missed.
            let is_output_closed = self.is_output_closed();
            let lines = self.lines.lock().unwrap();
            let index = (self.next_line_index..lines.len()).find(|&index| lines[index].contains(text));
            (index.is_some() || is_output_closed).then_some(index)
        });
        let Some(index) = search.await.flatten() else { panic!("no {text:?} in:\n{}", self.output()) };
        self.next_line_index = index + 1;
        self.lines.lock().unwrap()[index].clone()
    }

    /// Closes stdin, and waits until the process has exited and all its output is collected.
    pub async fn wait_for_exit(&mut self) -> ExitStatus {
        self.child.stdin = None;
        let status =
            poll_until_timeout(async || self.child.try_wait().unwrap().filter(|_| self.is_output_closed()));
        let Some(status) = status.await else {
            panic!("the process is still running after {WAIT_TIMEOUT:?}; output:\n{}", self.output())
        };
        status
    }

    /// Like [`ChildProcess::wait_for_exit`], but returns the output, as `Err` if the exit status is a failure.
    pub async fn wait_for_output(&mut self) -> Result<String, String> {
        if self.wait_for_exit().await.success() { Ok(self.output()) } else { Err(self.output()) }
    }

    fn is_output_closed(&self) -> bool {
        self.collectors.iter().all(JoinHandle::is_finished)
    }
}

impl Drop for ChildProcess {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// Runs `command` with empty stdin. Returns its stdout and stderr, as `Err` if the exit status is a failure.
pub async fn run_to_exit(command: &mut Command) -> Result<String, String> {
    ChildProcess::spawn(command).wait_for_output().await
}

fn spawn_collector(pipe: impl Read + Send + 'static, lines: &SharedLines) -> JoinHandle<()> {
    let lines = lines.clone();
    std::thread::spawn(move || {
        for line in BufReader::new(pipe).lines().map_while(Result::ok) {
            lines.lock().unwrap().push(line);
        }
    })
}
