//! The release's subcommands, flags, `THRONG_` variables and config keys.

use std::collections::HashSet;

use regex::Regex;

use crate::harness::{read_fixture, run_command};
use crate::support::throng_command;

const CONFIG_FILE: &str = r#"
allow_origin = ["https://cdn.example.com"]
data = "data"
database = "postgres://localhost/throng"
far_delay_ms = 200
forget_guests_after_days = 30
invite_code = "open-sesame"
jwt_audience = "fair"
jwt_secret = "0123456789abcdef0123456789abcdef"
lease_ms = 4000
listen = "127.0.0.1:0"
log = "info"
map = "campus.tmx"
max_per_address = 2500
max_players = 20000
metrics_token = "0123456789abcdef"
nats = "nats://localhost:4222"
nats_ca = "ca.pem"
nats_credentials = "user.creds"
open_ground = 100
role = "gateway"
trusted_proxy = ["127.0.0.1", "10.0.0.0/8"]
view_cap = 2000
"#;

/// Lists the flags and variables in the help text of `command`, such as `throng admin ban`, in the format of
/// `commands.txt`.
async fn list_options(command: &str) -> Vec<String> {
    let help = run_command(throng_command().args(command.split(' ').skip(1)).arg("--help"), "").await;
    let Ok(help) = help else { return Vec::new() };
    let option_start = Regex::new(r"\n {2,6}(-\w, )?--").unwrap();
    let variable = Regex::new(r"\[env:\s+(THRONG_\w+)").unwrap();
    let mut lines = vec![command.to_owned()];
    for option in option_start.split(&help).skip(1) {
        let flag = option.split_whitespace().next().unwrap();
        lines.push(format!("{command} --{flag}"));
        lines
            .extend(variable.captures(option).map(|captures| format!("{command} --{flag} {}", &captures[1])));
    }
    lines
}

#[tokio::test]
async fn every_subcommand_flag_and_variable_exists() {
    let mut expected = read_fixture("commands.txt");
    if !cfg!(target_os = "linux") {
        expected = Regex::new("throng bench.*\n").unwrap().replace_all(&expected, "").into();
    }
    let mut actual = HashSet::new();
    for command in expected.lines().filter(|line| !line.contains("--")) {
        actual.extend(list_options(command).await);
    }
    let missing: Vec<_> = expected.lines().filter(|line| !actual.contains(*line)).collect();
    assert!(missing.is_empty(), "missing from --help: {missing:#?}");
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn every_workload_exists() {
    let help = run_command(throng_command().args(["bench", "--help"]), "").await.unwrap();
    let workloads =
        "roam roam-eager crowd crowd-capped chat portal hot-spots march keys churn idle npcs town stampede";
    for workload in workloads.split(' ') {
        assert!(help.contains(&format!("- {workload}:")), "no workload {workload} in:\n{help}");
    }
}

#[tokio::test]
async fn every_config_key_is_accepted() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("throng.toml");
    // Only the first invalid key is reported. The last one keeps the server from starting.
    std::fs::write(&path, format!("{CONFIG_FILE}zzz_unknown = 1\n")).unwrap();
    let error = run_command(throng_command().args(["serve", "--config"]).arg(path), "").await.unwrap_err();
    assert!(error.contains(r#"key "zzz_unknown""#), "{error}");
}
