//! The release's `--json` keys, each with the type of its value.

use serde_json::{Value, json};
use tempfile::TempDir;
use throng_server::tools::bots::BotSummary;

use crate::harness::{FixtureServer, parse_json_line, run_command};
use crate::support::{ChildProcess, throng_command};

/// Asserts that `actual` has every key of `example`, recursively, with a value of the same JSON type.
/// A null in `example` matches any type.
#[track_caller]
fn assert_schema(actual: &Value, example: &Value) {
    match (example, actual) {
        (Value::Object(fields), Value::Object(_)) => {
            for (key, example) in fields {
                let Some(value) = actual.get(key) else { panic!("no key {key:?} in {actual}") };
                assert_schema(value, example);
            }
        }
        (Value::Array(examples), Value::Array(items)) => {
            assert!(items.len() >= examples.len(), "expected an array like {example}, got {actual}");
            for (item, example) in items.iter().zip(examples) {
                assert_schema(item, example);
            }
        }
        (Value::Null, _) => {}
        _ => assert!(
            std::mem::discriminant(actual) == std::mem::discriminant(example),
            "expected a value like {example}, got {actual}"
        ),
    }
}

/// The percentiles are null in a run without samples.
fn build_bots_example() -> Value {
    json!({
        "players": 0, "online": 0, "bytes_per_client_s": 0, "frames_per_client_s": 0,
        "near_p50_ms": null, "near_p99_ms": null, "far_p50_ms": null, "far_p99_ms": null,
        "latency_samples": 0, "in_view": 0, "dropped": 0, "desyncs": 0, "digest_mismatches": 0, "corrections": 0,
    })
}

#[tokio::test]
async fn admin_and_bots_keep_their_keys() {
    let directory = TempDir::new().unwrap();
    let server = FixtureServer::start(throng_command(), &directory.path().join("data"), &[]).await;
    let mut console = ChildProcess::spawn(&mut server.build_console_command(None, ""));
    console.write_stdin(b"login Ada\n");
    console.wait_for_line("welcome").await;

    let search_result = json!({
        "record": {
            "id": 0, "name": "", "subject": null, "has_password": false, "unseen_for_s": 0,
            "is_banned": false, "is_muted": false,
        },
        "online": { "id": 0, "name": "", "map": "", "metres": [0, 0] },
    });
    let example = json!({ "message": "", "found": [search_result], "sanctions": [], "password": null });
    assert_schema(&server.run_admin(&["find", "Ada"]).await, &example);
    server.run_admin(&["mute", "1", "--minutes", "60"]).await;
    let sanction = json!({ "character": 0, "name": "", "kind": "", "reason": "", "left_s": 0 });
    assert_schema(&server.run_admin(&["sanctions"]).await, &json!({ "sanctions": [sanction] }));
    assert_schema(&server.run_admin(&["reset-password", "1"]).await, &json!({ "password": "" }));

    let mut bots = throng_command();
    bots.args(["bots", "--json", "--count", "2", "--seconds", "0", "--server", &server.address]);
    assert_schema(&parse_json_line(&run_command(&mut bots, "").await.unwrap()), &build_bots_example());
}

#[test]
fn bots_and_bench_keep_their_optional_keys() {
    let summary = BotSummary {
        chat_p99_ms: Some(1),
        portal_p99_ms: Some(1),
        last_drop: Some(String::new()),
        ..BotSummary::default()
    };
    let example = json!({ "chat_p99_ms": 0, "portal_p99_ms": 0, "last_drop": "" });
    assert_schema(&serde_json::to_value(summary).unwrap(), &example);
}

/// Two idle bots use almost no CPU, but the warm-up and the measurement take 23 s.
#[cfg(target_os = "linux")]
#[test]
fn bench_keeps_its_keys() {
    let output = throng_command().args(["bench", "idle", "--players", "2", "--json"]).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    let report = parse_json_line(str::from_utf8(&output.stdout).unwrap());
    let example = json!({
        "workload": "", "holds": true, "cpu": 0, "world_cpu": 0, "bots_cpu": 0, "rss_mib": 0, "tick_hz": 0,
        "seconds": 0,
    });
    assert_schema(&report, &example);
    assert_schema(&report, &build_bots_example());
}

#[tokio::test]
async fn map_check_keeps_its_keys() {
    let directory = TempDir::new().unwrap();
    let path = directory.path().join("room.tmx");
    let map = r#"<map version="1.10" orientation="orthogonal" width="9" height="9" tilewidth="1" tileheight="1">
        <objectgroup>
          <object id="1" name="start" x="1" y="1" width="1" height="1"/>
          <object id="2" x="4" y="4" width="1" height="1">
            <properties><property name="portal" value="room.tmx#start"/></properties>
          </object>
          <object id="3" x="7" y="7" width="1" height="1">
            <properties><property name="portal" value="missing.tmx"/></properties>
          </object>
        </objectgroup></map>"#;
    std::fs::write(&path, map).unwrap();
    let output =
        run_command(throng_command().args(["map", "check", "--json"]).arg(path), "").await.unwrap_err();
    let example = json!({
        "width": 0, "height": 0, "solid": 0, "spawns": [[0, 0]], "maps": [""], "warnings": [],
        "portals": [{ "file": "", "place": "", "target": "" }],
        "broken_portals": [{ "file": "", "place": "", "target": "", "cause": "" }],
    });
    assert_schema(&parse_json_line(&output), &example);
}
