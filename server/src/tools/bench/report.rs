//! The result of one measurement, and the targets that it is checked against.

use std::fmt;
use std::time::Duration;

use serde::Serialize;

use super::server_process::ProcessSample;
use super::workload::Workload;
use crate::tools::bots::{BotSummary, SPEECH_INTERVAL_MS, round_to_thousandths};

/// As a fraction of one core.
const MAX_CPU: f64 = 0.8;
const MIN_TICK_HZ: f64 = 19.5;
const MAX_NEAR_P99_MS: i64 = 120;
const MAX_STAGE_P99_MS: i64 = 120;
const MAX_RELOAD_MS: u128 = 1000;
const MAX_RELOAD_TICK_MS: f64 = 100.0;

/// The serialized field names are the keys of `throng bench --json`.
#[derive(Serialize)]
pub struct BenchReport {
    workload: Workload,
    #[serde(rename = "holds")]
    meets_targets: bool,
    /// The server's CPU time, as a fraction of one core.
    cpu: f64,
    /// The time spent in the steps of all worlds, as a fraction of one core.
    world_cpu: f64,
    /// The bots' CPU time, as a fraction of one core.
    bots_cpu: f64,
    rss_mib: f64,
    tick_hz: f64,
    /// No tick and no world step took longer. It is the bound of a histogram bucket, and so a power of two.
    tick_bound_ms: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    longest_reload_ms: Option<u128>,
    #[serde(rename = "seconds")]
    elapsed_s: f64,
    #[serde(flatten)]
    bot_summary: BotSummary,
}

impl BenchReport {
    pub(super) fn new(
        workload: Workload,
        start: &ProcessSample,
        end: &ProcessSample,
        bot_summary: BotSummary,
        longest_reload: Option<Duration>,
    ) -> BenchReport {
        let elapsed_s = (end.time - start.time).as_secs_f64();
        let to_rate = |increase: f64| round_to_thousandths(increase / elapsed_s);
        let cpu = to_rate(end.server_cpu_s - start.server_cpu_s);
        let tick_hz = to_rate(end.tick_count - start.tick_count);
        // Only the idle workload may have no near samples.
        let meets_near_target =
            bot_summary.near_p99_ms.map_or(workload == Workload::Idle, |ms| ms <= MAX_NEAR_P99_MS);
        let meets_far_target = bot_summary.far_p99_ms.is_none_or(|ms| ms <= workload.max_far_p99_ms());
        let tick_bound_ms = end.find_tick_bound_s(start) * 1000.0;
        let longest_reload_ms = longest_reload.map(|duration| duration.as_millis());
        let meets_reload_target =
            longest_reload_ms.is_none_or(|ms| ms <= MAX_RELOAD_MS && tick_bound_ms <= MAX_RELOAD_TICK_MS);
        BenchReport {
            workload,
            meets_targets: cpu <= MAX_CPU
                && tick_hz >= MIN_TICK_HZ
                && meets_near_target
                && meets_far_target
                && meets_reload_target
                && (workload != Workload::Stage || meets_stage_target(&bot_summary, elapsed_s))
                && bot_summary.dropped == 0
                && bot_summary.desyncs == 0,
            cpu,
            world_cpu: to_rate(end.world_step_s - start.world_step_s),
            bots_cpu: to_rate(end.bots_cpu_s - start.bots_cpu_s),
            rss_mib: round_to_thousandths(end.rss_mib),
            tick_hz,
            tick_bound_ms,
            longest_reload_ms,
            elapsed_s: round_to_thousandths(elapsed_s),
            bot_summary,
        }
    }
}

/// Every listener must have received every message in time, except one in flight at an end of the interval.
fn meets_stage_target(summary: &BotSummary, elapsed_s: f64) -> bool {
    let message_count = (elapsed_s * 1000.0 / SPEECH_INTERVAL_MS as f64) as usize;
    summary.chat_samples.unwrap_or(0) >= message_count.saturating_sub(1) * (summary.players - 1)
        && summary.chat_p99_ms.is_some_and(|ms| ms <= MAX_STAGE_P99_MS)
}

impl fmt::Display for BenchReport {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "Measured for        {:.1} s", self.elapsed_s)?;
        writeln!(
            f,
            "Server CPU          {:.0}% of a core (bots {:.0}%)",
            self.cpu * 100.0,
            self.bots_cpu * 100.0
        )?;
        writeln!(f, "Server memory       {:.0} MiB", self.rss_mib)?;
        writeln!(
            f,
            "Ticks               {:.1} per second, each within {} ms",
            self.tick_hz, self.tick_bound_ms
        )?;
        if let Some(ms) = self.longest_reload_ms {
            writeln!(f, "Longest reload      {ms} ms")?;
        }
        writeln!(f, "{}", self.bot_summary)?;
        write!(f, "Meets targets       {}", if self.meets_targets { "yes" } else { "no" })
    }
}
