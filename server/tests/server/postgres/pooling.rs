//! PostgreSQL behind PgBouncer.

use futures_util::future::join_all;

use super::startup::{assert_database_is_locked, capture_startup_error};
use crate::http_client::http_get;
use crate::player::{TestPlayer, build_guest_credential};
use crate::support::{PostgresServer, TestServer, wait_until};

#[tokio::test]
async fn a_pooler_is_rejected_without_side_effects_unless_it_is_in_session_mode() {
    let postgres = PostgresServer::start().await;
    for (settings, backend_count) in [
        ("pool_mode = transaction", 1),
        ("pool_mode = transaction\ndefault_pool_size = 1", 1),
        ("pool_mode = transaction\nserver_round_robin = 1", 2),
        ("pool_mode = statement", 1),
    ] {
        let pooler = postgres.start_pooler(settings).await;
        let url = pooler.url();
        // Concurrent queries fill the pool.
        let queries = (0..backend_count).map(|_| postgres.query_at(&url, "SELECT pg_sleep(0.2)"));
        assert!(join_all(queries).await.iter().all(Result::is_ok));

        let error = capture_startup_error(&url).await;
        assert!(error.contains("session mode") && error.contains("--database"), "{settings}: {error}");
        let count_leaked_state = "SELECT (SELECT count(*) FROM pg_settings WHERE source = 'session' AND name != 'application_name'),
            (SELECT count(*) FROM pg_locks WHERE locktype = 'advisory'), (SELECT count(*) FROM pg_prepared_statements)";
        for _ in 0..backend_count {
            assert_eq!(postgres.query_at(&url, count_leaked_state).await.unwrap(), "0|0|0", "{settings}");
        }
    }

    // One server needs three connections, and the pooler check must not need a fourth.
    let pooler = postgres.start_pooler("pool_mode = session\ndefault_pool_size = 3").await;
    let server = TestServer::start(&["--database", &pooler.url()]).await;
    TestPlayer::join(&server, build_guest_credential("Ada")).await;
    assert_database_is_locked(&postgres.url()).await;

    // The pooler would reuse the read-only backends unless the server terminated them.
    postgres.begin_read_only().await;
    wait_until("the health check fails", async || {
        http_get(&server, "/healthz", &[]).await.text().contains("read-only")
    })
    .await;
    postgres.end_read_only().await;
    wait_until("the health check passes", async || http_get(&server, "/healthz", &[]).await.status == 200)
        .await;
    TestPlayer::join(&server, build_guest_credential("Bo")).await;
}
