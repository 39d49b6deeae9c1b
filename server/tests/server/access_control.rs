//! Invite codes and JWTs, as the console and the bots use them, and the validation of their settings.

use jsonwebtoken::{EncodingKey, Header, get_current_timestamp};
use serde_json::json;

use crate::support::{ChildProcess, TestServer, throng_command};

const JWT_SECRET: &str = "0123456789abcdef0123456789abcdef";

struct CommandResult {
    succeeded: bool,
    output: String,
}

async fn run_throng(args: &[&str]) -> CommandResult {
    let mut process = ChildProcess::spawn(throng_command().args(args));
    if args[0] == "console" {
        process.write_stdin(b"login Ada\n");
    }
    let succeeded = process.wait_for_exit().await.success();
    CommandResult { succeeded, output: process.output() }
}

async fn run_console(server: &TestServer, fragment: &str) -> CommandResult {
    let token_file = server.temp_directory().join("tokens");
    run_throng(&["console", "--server", &(server.url() + fragment), "--tokens", token_file.to_str().unwrap()])
        .await
}

#[tokio::test]
async fn console_and_bots_accept_an_invite_link_and_the_code_is_never_printed() {
    let server = TestServer::start(&["--invite-code", "open-sesame", "--log", "debug"]).await;
    assert!(run_console(&server, "").await.output.contains("needs an invitation code"));
    assert!(run_console(&server, "#code=not-sesame").await.output.contains("this code is wrong"));
    let link = server.url() + "/#code=open-sesame";
    for CommandResult { succeeded, output } in [
        run_console(&server, "/#code=open-sesame").await,
        run_throng(&["bots", "--server", &link, "--count", "3", "--seconds", "0"]).await,
    ] {
        assert!(succeeded && !output.contains("sesame"), "{output}");
    }
    let tokens = std::fs::read_to_string(server.temp_directory().join("tokens")).unwrap();
    assert!(!(server.process.output() + &tokens).contains("sesame"));
}

#[tokio::test]
async fn console_and_bots_accept_jwts() {
    let server = TestServer::start(&["--jwt-secret", JWT_SECRET, "--jwt-audience", "fair"]).await;
    let jwts = ["a", "b", "c"].map(|subject| {
        let claims = json!({ "sub": subject, "aud": "fair", "exp": get_current_timestamp() + 3600 });
        jsonwebtoken::encode(
            &Header::default(),
            &claims,
            &EncodingKey::from_secret(JWT_SECRET.as_bytes()).unwrap(),
        )
        .unwrap()
    });
    assert!(run_console(&server, "").await.output.contains("Join from the host's site"));
    assert!(run_console(&server, &format!("#jwt={}", jwts[0])).await.output.contains("welcome Ada"));
    let file = server.temp_directory().join("jwts");
    let url = server.url();
    std::fs::write(&file, jwts.join("\n")).unwrap();
    let run_bots = async |count| {
        run_throng(&[
            "bots",
            "--server",
            &url,
            "--jwts",
            file.to_str().unwrap(),
            "--seconds",
            "0",
            "--count",
            count,
        ])
        .await
    };
    assert!(run_bots("3").await.succeeded);
    assert!(run_bots("4").await.output.contains("holds 3 JWTs for 4 bots"));
}

#[tokio::test]
async fn invalid_access_settings_fail_start_up_without_printing_the_secret() {
    let directory = tempfile::tempdir().unwrap();
    let serve_args = ["serve", "--listen", "127.0.0.1:0", "--data", directory.path().to_str().unwrap()];
    for (flags, expected_error) in [
        (&["--invite-code", "hunter2"][..], "8 to 64 characters"),
        (&["--invite-code", ""], "8 to 64 characters"),
        (&["--invite-code", "hunter2 & more"], "of a-z"),
        (&["--jwt-secret", "hunter2", "--jwt-audience", "fair"], "at least 32"),
        (&["--jwt-audience", "fair"], "set together"),
        (&["--invite-code", "hunter2222", "--jwt-secret", JWT_SECRET], "choose one"),
    ] {
        let CommandResult { succeeded, output } = run_throng(&[&serve_args, flags].concat()).await;
        assert!(!succeeded && output.contains(expected_error) && !output.contains("hunter2"), "{output}");
    }
}
