//! The release's metric names, types and labels. `protocol` checks the other values of `reason`.

use std::io::{Read, Write};
use std::net::TcpStream;

use crate::harness::{FixtureServer, run_command};
use crate::support::{throng_command, wait_for_value};

const METRICS_TOKEN: &str = "0123456789abcdef";
const GAUGES: [&str; 3] = ["players", "connections", "maps"];
const COUNTERS: [&str; 7] =
    ["ticks", "sent_frames", "sent_bytes", "postponed_frames", "skipped_chat", "broken_links", "hook_panics"];
const HISTOGRAMS: [&str; 3] = ["tick_seconds", "world_seconds", "hop_seconds"];
const QUEUES: [&str; 6] = ["inbox", "orders", "logins", "passwords", "saves", "outboxes"];

fn fetch_metrics(server: &FixtureServer) -> String {
    let mut stream = TcpStream::connect(&server.address).unwrap();
    let headers = format!("Host: localhost\r\nAuthorization: Bearer {METRICS_TOKEN}\r\nConnection: close");
    stream.write_all(format!("GET /metrics HTTP/1.1\r\n{headers}\r\n\r\n").as_bytes()).unwrap();
    let mut response = String::new();
    stream.read_to_string(&mut response).unwrap();
    assert!(response.starts_with("HTTP/1.1 200"), "{response}");
    response
}

#[tokio::test]
async fn every_metric_and_label_exists() {
    let directory = tempfile::tempdir().unwrap();
    let flags = ["--metrics-token", METRICS_TOKEN];
    let server = FixtureServer::start(throng_command(), &directory.path().join("data"), &flags).await;
    run_command(&mut server.build_console_command(None, ""), "login Ada\n").await.unwrap();
    let metrics = wait_for_value("throng_disconnects_total has a series", async || {
        Some(fetch_metrics(&server)).filter(|metrics| metrics.contains("\nthrong_disconnects_total{"))
    })
    .await;

    let mut expected_prefixes = vec![
        "# TYPE throng_queue_depth gauge".into(),
        "# TYPE throng_disconnects counter".into(),
        r#"throng_disconnects_total{reason="left"} "#.into(),
    ];
    for name in GAUGES {
        expected_prefixes.extend([format!("# TYPE throng_{name} gauge"), format!("throng_{name} ")]);
    }
    for name in COUNTERS {
        expected_prefixes.extend([format!("# TYPE throng_{name} counter"), format!("throng_{name}_total ")]);
    }
    for name in HISTOGRAMS {
        expected_prefixes.push(format!("# TYPE throng_{name} histogram"));
        expected_prefixes
            .extend(["sum ", "count ", "bucket{le="].map(|suffix| format!("throng_{name}_{suffix}")));
    }
    expected_prefixes.extend(QUEUES.map(|queue| format!(r#"throng_queue_depth{{queue="{queue}"}} "#)));
    for prefix in expected_prefixes {
        assert!(metrics.lines().any(|line| line.starts_with(&prefix)), "no {prefix:?} in:\n{metrics}");
    }
}
