//! The dashboard's charts of the last ten minutes: player count, tick duration and outgoing traffic.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use crate::agent::AdminResponse;

pub const SAMPLE_INTERVAL: Duration = Duration::from_secs(2);
/// In SVG units, one per [`SAMPLE_INTERVAL`]. The height is 100.
pub const CHART_WIDTH: usize = 300;
const MAX_SAMPLES: usize = CHART_WIDTH + 1;

struct StatsSample {
    player_count: f64,
    longest_tick_ms: f64,
    sent_kb_per_s: f64,
}

/// The values with which `live.html` draws one chart.
pub struct Chart {
    pub title: &'static str,
    pub unit: &'static str,
    pub latest_value: String,
    /// The value at the top edge.
    pub y_max: f64,
    /// The x coordinate of the oldest sample. The newest is at [`CHART_WIDTH`].
    pub start_x: usize,
    /// The `points` attribute of the SVG polyline.
    pub points: String,
}

#[derive(Default)]
pub struct StatsHistory {
    /// Oldest first.
    samples: VecDeque<StatsSample>,
    last_sampled_at: Option<Instant>,
    /// The cumulative byte count at `last_sampled_at`.
    last_sent_bytes: u64,
}

impl StatsHistory {
    /// `stats` is the response to `AdminRequest::GetStats`.
    pub fn add_sample(&mut self, stats: &AdminResponse, now: Instant) {
        let bytes_per_s = self.last_sampled_at.map_or(0.0, |sampled_at| {
            stats.sent_bytes.saturating_sub(self.last_sent_bytes) as f64 / (now - sampled_at).as_secs_f64()
        });
        self.last_sampled_at = Some(now);
        self.last_sent_bytes = stats.sent_bytes;
        if self.samples.len() == MAX_SAMPLES {
            self.samples.pop_front();
        }
        self.samples.push_back(StatsSample {
            player_count: stats.count as f64,
            longest_tick_ms: stats.longest_tick_us as f64 / 1e3,
            sent_kb_per_s: bytes_per_s / 1e3,
        });
    }

    pub fn build_charts(&self) -> [Chart; 3] {
        [
            self.build_chart("Players", "", 0, |sample| sample.player_count),
            self.build_chart("Longest tick", "ms", 1, |sample| sample.longest_tick_ms),
            self.build_chart("Sent", "kB/s", 1, |sample| sample.sent_kb_per_s),
        ]
    }

    fn build_chart(
        &self,
        title: &'static str,
        unit: &'static str,
        decimal_count: usize,
        get_value: fn(&StatsSample) -> f64,
    ) -> Chart {
        let values = self.samples.iter().map(get_value);
        let y_max = round_up_axis_limit(values.clone().fold(1.0, f64::max));
        let latest_value = format!("{:.decimal_count$}", self.samples.back().map_or(0.0, get_value));
        let start_x = MAX_SAMPLES - self.samples.len();
        let points =
            (start_x..).zip(values).map(|(x, value)| format!("{x},{:.1} ", 100.0 - 100.0 * value / y_max));
        Chart { title, unit, latest_value, y_max, start_x, points: points.collect() }
    }
}

/// The smallest number above `value` that is 1, 2 or 5 times a power of ten, so that the scale rarely changes.
fn round_up_axis_limit(value: f64) -> f64 {
    let power = 10f64.powf(value.log10().floor());
    [2.0, 5.0].into_iter().map(|factor| factor * power).find(|&limit| limit > value).unwrap_or(10.0 * power)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn charts_show_rates_and_keep_only_the_latest_samples() {
        let mut history = StatsHistory::default();
        let start_time = Instant::now();
        for index in 0..1000 {
            let stats = AdminResponse {
                count: 30,
                sent_bytes: 5000 * index,
                longest_tick_us: 1500,
                ..AdminResponse::default()
            };
            history.add_sample(&stats, start_time + SAMPLE_INTERVAL * index as u32);
        }
        let [players, tick, sent] = history.build_charts();
        assert_eq!([players.latest_value, tick.latest_value, sent.latest_value], ["30", "1.5", "2.5"]);
        assert!(players.points.starts_with("0,40.0 ") && players.points.ends_with(" 300,40.0 "));
    }
}
