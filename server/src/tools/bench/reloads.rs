//! The edits and reloads of the `reload` workload.

use std::path::Path;
use std::time::Duration;

use anyhow::Result;
use tokio::time::{Instant, sleep_until};

use super::generated_maps::build_venue_map;
use super::workload::VENUE_FILE;
use crate::admin::AdminAction;
use crate::store::{ADMIN_TOKEN_FILE, read_admin_token};
use crate::tools::admin_api::AdminApiClient;

const RELOAD_INTERVAL: Duration = Duration::from_secs(3);

/// Changes the map in `directory` and reloads it, repeatedly for `duration`. Returns the longest time from a
/// request until its response.
pub async fn run_reloads(server_address: &str, directory: &Path, duration: Duration) -> Result<Duration> {
    let client = AdminApiClient::new(&server_address.parse()?)?;
    let token = read_admin_token(&directory.join(ADMIN_TOKEN_FILE))?;
    let end = Instant::now() + duration;
    let mut longest_reload = Duration::ZERO;
    let mut seed = 0;
    while Instant::now() < end {
        seed += 1;
        std::fs::write(directory.join(VENUE_FILE), build_venue_map(seed))?;
        let start = Instant::now();
        client.send_action(&token, &AdminAction::Reload).await?;
        longest_reload = longest_reload.max(start.elapsed());
        sleep_until(end.min(start + RELOAD_INTERVAL)).await;
    }
    Ok(longest_reload)
}
