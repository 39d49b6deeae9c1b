//! `throng console` with piped scripts against a real server.

use std::os::unix::fs::PermissionsExt;

use crate::support::{ChildProcess, ConsoleProcess, TestServer, throng_command};

/// Server flags for a map in which every position is within chat range of every other.
const SMALL_MAP: &[&str] = &["--open-ground", "4"];

/// Asserts that `script` succeeds, and returns its output.
async fn run_script(server: &TestServer, script: impl AsRef<[u8]>) -> String {
    let mut console = ConsoleProcess::spawn(server);
    console.process.write_stdin(script.as_ref());
    console.wait_for_exit().await
}

/// Asserts that `script` exits with code 1, and returns its error line.
async fn run_failing_script(server: &TestServer, script: impl AsRef<[u8]>) -> String {
    let mut console = ConsoleProcess::spawn(server);
    console.process.write_stdin(script.as_ref());
    assert_eq!(console.process.wait_for_exit().await.code(), Some(1), "{}", console.process.output());
    console.process.output().lines().find(|line| line.starts_with("error: ")).unwrap().into()
}

#[tokio::test]
async fn a_console_prints_another_players_enter_move_chat_and_leave() {
    let server = TestServer::start(SMALL_MAP).await;
    let mut ada = ConsoleProcess::spawn_and_log_in(&server, "Ada").await;
    let mut bo = ConsoleProcess::spawn_and_log_in(&server, "Bo").await;
    ada.wait_for_line("enter Bo").await;
    for (command, expected_line) in [
        ("move 1.25 2", "to (1.25, 2.00)"),
        ("say hi all", "Bo says: hi all"),
        ("whisper ada: psst", "Bo whispers to Ada: psst"),
    ] {
        bo.send_line(command);
        ada.wait_for_line(expected_line).await;
    }
    ada.send_line("who");
    ada.wait_for_line("with 1 in view").await;
    bo.wait_for_exit().await;
    ada.wait_for_line("leave Bo").await;
}

#[tokio::test]
async fn the_token_file_restores_the_same_character_for_each_server() {
    let first = TestServer::start(SMALL_MAP).await;
    let second = TestServer::start(SMALL_MAP).await;
    let token_path = first.temp_directory().join("tokens");
    std::os::unix::fs::symlink(&token_path, second.temp_directory().join("tokens")).unwrap();
    tokio::join!(
        run_script(&first, "login Ada\nmove 1 2\nwait 1.5"),
        run_script(&second, "login Ada\nmove 3 1\nwait 1.5")
    );
    for (server, expected_position) in [(&first, "at (1.00, 2.00)"), (&second, "at (3.00, 1.00)")] {
        let output = run_script(server, "login ADA").await;
        assert!(output.starts_with("welcome Ada ") && output.ends_with(expected_position), "{output}");
    }
    assert_eq!(token_path.metadata().unwrap().permissions().mode() & 0o777, 0o600);
}

#[tokio::test]
async fn a_second_console_with_the_same_name_does_not_disconnect_the_first() {
    let server = TestServer::start(SMALL_MAP).await;
    let mut first = ConsoleProcess::spawn_and_log_in(&server, "Ada").await;
    assert!(run_script(&server, "login Ada").await.starts_with("welcome Ada 2 "));
    first.send_line("say still here");
    first.wait_for_line("Ada says: still here").await;
}

#[tokio::test]
async fn responses_are_printed_in_command_order() {
    let server = TestServer::start(SMALL_MAP).await;
    let output =
        run_script(&server, "login Ada\nsay one\nwhisper Ada: two\nwhisper Bo: three\nsay four").await;
    let responses: Vec<_> = output.lines().skip(1).collect();
    let rejection = "Not sent: nobody of that name is online.";
    assert_eq!(responses, ["Ada says: one", "Ada whispers to Ada: two", rejection, "Ada says: four"]);
}

#[tokio::test]
async fn scripts_with_a_bom_crlf_or_utf16_are_accepted() {
    let server = TestServer::start(SMALL_MAP).await;
    let script = "\u{FEFF}LOGIN Zoë\r\n\r\n# A comment\r\n  say\tolá \r\n";
    for bytes in [script.into(), script.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>()] {
        assert!(run_script(&server, bytes).await.ends_with("\nZoë says: olá"));
    }
}

#[tokio::test]
async fn a_password_logs_in_without_the_token_file() {
    let server = TestServer::start(SMALL_MAP).await;
    let output =
        run_script(&server, "login Ada\nmove 1 2\nwait 1.5\npassword open: sesame\nsignin Ada: open: sesame")
            .await;
    assert!(output.contains("Your password is set"), "{output}");
    std::fs::remove_file(server.temp_directory().join("tokens")).unwrap();

    assert!(run_script(&server, "login Ada").await.starts_with("welcome Ada 2 "));
    assert_eq!(
        run_failing_script(&server, "signin Ada: open: barley").await,
        "error: line 1: Wrong name or password"
    );
    assert!(run_script(&server, "signin ada: open: sesame").await.contains("at (1.00, 2.00)"));
}

#[tokio::test]
async fn an_invalid_command_fails_the_script_with_its_line_number_and_cause() {
    let server = TestServer::start(SMALL_MAP).await;
    for (script, expected_error) in [
        (&b"who"[..], "line 1: log in first"),
        (b"# Start\n\ndance", "line 3: unknown command \"dance\""),
        (b"login Ada\nmove 1,5 2", "line 2: move needs two numbers"),
        (b"wait -1", "line 1: wait needs a number"),
        (b"login Ada\nsay \x07", "line 2: the message is empty"),
        (b"login Ada\nwhisper Ada:", "line 2: the message is empty"),
        (b"login Ada\npassword short", "line 2: A password needs 8"),
        (b"login A\x1bda", "line 1: That name cannot be used"),
        (b"login Zo\xeb", "line 1: it is not UTF-8"),
        (b"login Ada\rwho\r", "line 1: lines must end with LF"),
    ] {
        let error_line = run_failing_script(&server, script).await;
        assert!(error_line.contains(expected_error), "{error_line}");
    }
}

#[tokio::test]
async fn a_console_reconnects_after_a_restart_and_a_first_login_fails_without_a_server() {
    let mut server = TestServer::start(SMALL_MAP).await;
    let mut ada = ConsoleProcess::spawn_and_log_in(&server, "Ada").await;
    server.stop().await;
    ada.wait_for_line("reconnecting: The server is shutting down").await;
    ada.send_line("say still here");
    assert!(run_failing_script(&server, "login Bo").await.contains("Connection refused"));
    server.restart().await;
    ada.wait_for_line("Ada says: still here").await;
}

#[tokio::test]
async fn tokens_are_saved_in_the_xdg_state_directory_by_default() {
    let server = TestServer::start(SMALL_MAP).await;
    let mut command = throng_command();
    command.args(["console", "--server", &server.url()]).env("XDG_STATE_HOME", server.temp_directory());
    let mut console = ConsoleProcess { process: ChildProcess::spawn(&mut command) };
    console.send_line("login Ada");
    console.wait_for_exit().await;
    assert!(server.temp_directory().join("throng/tokens.jsonl").exists());
}
