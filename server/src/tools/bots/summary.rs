//! The statistics of a bot pool over one interval.

use std::fmt;

use serde::Serialize;

use crate::tools::client::TrafficTotals;

/// The counts and samples from which a [`BotSummary`] is computed.
#[derive(Default)]
pub struct BotStats {
    pub correction_count: u64,
    pub digest_mismatch_count: u64,
    /// Entities that an observer's view lacked, should not have contained, or had a wrong walk for.
    pub view_mismatch_count: u64,
    pub disconnect_count: u64,
    pub last_disconnect_reason: Option<String>,
    pub near_latencies_ms: Vec<i64>,
    pub far_latencies_ms: Vec<i64>,
    pub chat_latencies_ms: Vec<i64>,
    pub portal_latencies_ms: Vec<i64>,
    pub view_sizes: Vec<usize>,
}

/// The field names are keys of `throng bots --json`. A percentile is `None` if there are no samples.
#[derive(Debug, Default, Serialize)]
pub struct BotSummary {
    /// The number of bots in the pool.
    pub players: usize,
    /// The number of bots that are online at the end of the interval.
    pub online: usize,
    /// Received bytes per bot and second, including websocket frame headers.
    pub bytes_per_client_s: f64,
    pub frames_per_client_s: f64,
    /// The latency from a click until an observer within 10 m receives the move.
    pub near_p50_ms: Option<i64>,
    pub near_p99_ms: Option<i64>,
    /// The same latency for observers beyond 10 m.
    pub far_p50_ms: Option<i64>,
    pub far_p99_ms: Option<i64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub chat_p99_ms: Option<i64>,
    /// The number of times that a bot received a chat message.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub chat_samples: Option<usize>,
    /// The latency from entering a portal until the `Welcome` of the destination map.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub portal_p99_ms: Option<i64>,
    /// The number of near and far latency samples.
    pub latency_samples: usize,
    /// The mean number of entities in an observer's view.
    pub in_view: f64,
    /// The number of unintended disconnects.
    pub dropped: u64,
    /// The reason for the last unintended disconnect.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub last_drop: Option<String>,
    /// Digest mismatches plus the view mismatches that observers found.
    pub desyncs: u64,
    pub digest_mismatches: u64,
    /// The number of predicted walks that the server corrected.
    pub corrections: u64,
}

impl BotSummary {
    pub(super) fn new(
        mut stats: BotStats,
        traffic: &TrafficTotals,
        bot_count: usize,
        online_count: usize,
        elapsed_s: f64,
    ) -> BotSummary {
        stats.near_latencies_ms.sort_unstable();
        stats.far_latencies_ms.sort_unstable();
        stats.chat_latencies_ms.sort_unstable();
        stats.portal_latencies_ms.sort_unstable();
        let to_rate_per_bot = |total: u64| round_to_thousandths(total as f64 / bot_count as f64 / elapsed_s);
        let mean_view_size =
            stats.view_sizes.iter().sum::<usize>() as f64 / stats.view_sizes.len().max(1) as f64;
        BotSummary {
            players: bot_count,
            online: online_count,
            bytes_per_client_s: to_rate_per_bot(traffic.byte_count),
            frames_per_client_s: to_rate_per_bot(traffic.frame_count),
            near_p50_ms: get_percentile(&stats.near_latencies_ms, 50),
            near_p99_ms: get_percentile(&stats.near_latencies_ms, 99),
            far_p50_ms: get_percentile(&stats.far_latencies_ms, 50),
            far_p99_ms: get_percentile(&stats.far_latencies_ms, 99),
            chat_p99_ms: get_percentile(&stats.chat_latencies_ms, 99),
            chat_samples: Some(stats.chat_latencies_ms.len()).filter(|&count| count > 0),
            portal_p99_ms: get_percentile(&stats.portal_latencies_ms, 99),
            latency_samples: stats.near_latencies_ms.len() + stats.far_latencies_ms.len(),
            in_view: round_to_thousandths(mean_view_size),
            dropped: stats.disconnect_count,
            last_drop: stats.last_disconnect_reason,
            desyncs: stats.digest_mismatch_count + stats.view_mismatch_count,
            digest_mismatches: stats.digest_mismatch_count,
            corrections: stats.correction_count,
        }
    }

    /// Adds the disconnects of `earlier`, so that those during joining or warm-up are reported too.
    pub fn with_disconnects_from(self, earlier: BotSummary) -> BotSummary {
        BotSummary {
            dropped: self.dropped + earlier.dropped,
            last_drop: self.last_drop.or(earlier.last_drop),
            ..self
        }
    }
}

impl fmt::Display for BotSummary {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let format_latency = |median: Option<i64>, p99: Option<i64>| match median.zip(p99) {
            Some((median, p99)) => format!("{median} ms median, {p99} ms p99"),
            None => "no samples".into(),
        };
        writeln!(f, "Players online      {} of {}", self.online, self.players)?;
        writeln!(f, "In view             {:.0}", self.in_view)?;
        writeln!(
            f,
            "Per client          {:.0} bytes/s in {:.1} frames/s",
            self.bytes_per_client_s, self.frames_per_client_s
        )?;
        writeln!(f, "Moves within 10 m   {}", format_latency(self.near_p50_ms, self.near_p99_ms))?;
        writeln!(f, "Moves beyond 10 m   {}", format_latency(self.far_p50_ms, self.far_p99_ms))?;
        for (label, p99) in [("Chat", self.chat_p99_ms), ("Through a portal", self.portal_p99_ms)] {
            if let Some(p99) = p99 {
                writeln!(f, "{label:20}{p99} ms p99")?;
            }
        }
        let drop_reason = self.last_drop.as_ref().map_or_default(|reason| format!(" ({reason})"));
        writeln!(f, "Dropped             {}{drop_reason}", self.dropped)?;
        writeln!(f, "Desyncs             {}", self.desyncs)?;
        write!(f, "Corrections         {}", self.corrections)
    }
}

/// Rounds to three decimal places, for JSON output.
pub fn round_to_thousandths(value: f64) -> f64 {
    (value * 1000.0).round() / 1000.0
}

/// The nearest-rank percentile, or `None` if `sorted_samples` is empty.
fn get_percentile(sorted_samples: &[i64], percent: usize) -> Option<i64> {
    sorted_samples.get((sorted_samples.len() * percent).div_ceil(100).checked_sub(1)?).copied()
}
