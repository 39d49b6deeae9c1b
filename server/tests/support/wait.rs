//! Polls a condition until it holds or a timeout expires.

use std::time::{Duration, Instant};

/// Only a failing test waits this long, so the value allows for a heavily loaded machine.
pub const WAIT_TIMEOUT: Duration = Duration::from_secs(40);
pub const POLL_INTERVAL: Duration = Duration::from_millis(20);

/// Polls until `condition` is true. Panics with `description` after [`WAIT_TIMEOUT`].
pub async fn wait_until(description: &str, mut condition: impl AsyncFnMut() -> bool) {
    wait_for_value(description, async || condition().await.then_some(())).await
}

/// Polls until `get_value` returns `Some`. Panics with `description` after [`WAIT_TIMEOUT`].
pub async fn wait_for_value<T>(description: &str, get_value: impl AsyncFnMut() -> Option<T>) -> T {
    let value = poll_until_timeout(get_value).await;
    value.unwrap_or_else(|| panic!("timed out after {WAIT_TIMEOUT:?} waiting until {description}"))
}

/// Returns `None` after [`WAIT_TIMEOUT`].
pub async fn poll_until_timeout<T>(mut get_value: impl AsyncFnMut() -> Option<T>) -> Option<T> {
    let deadline = Instant::now() + WAIT_TIMEOUT;
    loop {
        match get_value().await {
            None if Instant::now() < deadline => tokio::time::sleep(POLL_INTERVAL).await,
            value => return value,
        }
    }
}
