//! Helpers that start a server which must fail to open its database.

use crate::support::run_throng;

/// Returns the trace-level output of a server that must fail to start on `database_url`.
pub async fn capture_startup_error(database_url: &str) -> String {
    let arguments = ["serve", "--listen", "127.0.0.1:0", "--log", "trace", "--database", database_url];
    run_throng(&arguments).await.unwrap_err()
}

/// Asserts that another process holds the lock of `database_url`.
pub async fn assert_database_is_locked(database_url: &str) {
    let error = capture_startup_error(database_url).await;
    assert!(error.contains("another server is using it"), "{error}");
}
