//! Derives the player limit from the open-file limit.

use anyhow::{Context, Result, ensure};

const DEFAULT_MAX_PLAYERS: u64 = 20_000;

/// Raises the open-file limit to the hard limit, and returns how many players to admit.
pub fn resolve_max_players(configured_max: Option<u32>) -> Result<usize> {
    let file_limit = rlimit::increase_nofile_limit(u64::MAX).context("cannot raise the open-file limit")?;
    // The reserve is for page loads, rejected connections and the database.
    let socket_limit = file_limit.saturating_sub((file_limit / 20).clamp(64, 1000));
    let max_players = configured_max.map_or(socket_limit.clamp(1, DEFAULT_MAX_PLAYERS), u64::from);
    ensure!(
        max_players <= socket_limit,
        "max_players is {max_players}, but the open-file limit of {file_limit} leaves room for {socket_limit}: \
         raise the hard limit (ulimit -Hn, or LimitNOFILE under systemd) or lower max_players"
    );
    Ok(max_players as usize)
}

/// Logs `max_players` if the open-file limit has reduced it below [`DEFAULT_MAX_PLAYERS`].
pub fn log_reduced_default(max_players: usize) {
    if max_players < DEFAULT_MAX_PLAYERS as usize {
        let file_limit = rlimit::Resource::NOFILE.get_soft().ok();
        tracing::info!(max_players, file_limit, "the open-file limit caps the number of players");
    }
}
