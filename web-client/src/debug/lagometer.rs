//! Gauges for the connection statistics, each with a graph of the last 12 seconds.

use std::fmt::Write;

use throng_share::replica::{LocalMs, Replica, ReplicaStats};

use crate::platform::dom;

// Gauges are indexed in the order of the children of `#debug-gauges`.
const GAUGE_COUNT: usize = 8;
const ROUND_TRIP_INDEX: usize = 0;
const CLOCK_OFFSET_INDEX: usize = 1;
/// Also the width of a graph's `viewBox`.
const SAMPLE_CAPACITY: usize = 60;
/// A rate is averaged over this many sample intervals.
const RATE_WINDOW_SAMPLES: usize = 5;
/// The height of a graph's `viewBox`.
const GRAPH_HEIGHT: i64 = 100;
const UNKNOWN_ROUND_TRIP_MS: i64 = -1;

#[derive(Clone, Copy)]
struct GaugeSample {
    time: LocalMs,
    stats: ReplicaStats,
    rendered_frame_count: u64,
    values: [i64; GAUGE_COUNT],
}

#[derive(Default)]
pub struct Lagometer {
    /// Oldest first.
    samples: Vec<GaugeSample>,
    rendered_frame_count: u64,
    /// The largest correction since the last sample.
    max_correction_cm: i64,
}

impl Lagometer {
    pub fn record_rendered_frame(&mut self) {
        self.rendered_frame_count += 1;
    }

    pub fn record_correction(&mut self, error_cm: i64) {
        self.max_correction_cm = self.max_correction_cm.max(error_cm);
    }

    pub fn record_sample(&mut self, replica: &Replica, round_trip_ms: Option<i64>, now: LocalMs) {
        let mut sample = GaugeSample {
            time: now,
            stats: replica.stats(),
            rendered_frame_count: self.rendered_frame_count,
            values: [0; GAUGE_COUNT],
        };
        let baseline =
            *self.samples.get(self.samples.len().saturating_sub(RATE_WINDOW_SAMPLES)).unwrap_or(&sample);
        let compute_rate = |count: u64, baseline_count| {
            (count.saturating_sub(baseline_count) * 1000) as i64 / (now - baseline.time).max(1)
        };
        sample.values = [
            round_trip_ms.unwrap_or(UNKNOWN_ROUND_TRIP_MS),
            replica.clock().offset_ms(now),
            replica.local_player().map_or(0, |player| player.pending_command_count() as i64),
            std::mem::take(&mut self.max_correction_cm),
            compute_rate(sample.stats.frame_count, baseline.stats.frame_count),
            compute_rate(sample.stats.byte_count, baseline.stats.byte_count),
            compute_rate(sample.rendered_frame_count, baseline.rendered_frame_count),
            sample.stats.desync_count.into(),
        ];
        if self.samples.len() == SAMPLE_CAPACITY {
            self.samples.remove(0);
        }
        self.samples.push(sample);
    }

    /// Requires at least one sample.
    pub fn render_gauges(&self) {
        for index in 0..GAUGE_COUNT {
            self.render_gauge(index);
        }
    }

    fn render_gauge(&self, index: usize) {
        let values = self.samples.iter().map(|sample| sample.values[index]);
        let min_value = values.clone().fold(i64::MAX, i64::min);
        let max_value = values.clone().fold(i64::MIN, i64::max);
        // The client and server clocks have unrelated origins, so only changes of the offset are meaningful.
        let axis_start = if index == CLOCK_OFFSET_INDEX { min_value - 10 } else { 0 };
        let axis_range = (max_value - axis_start).max(4);
        let mut x = SAMPLE_CAPACITY - self.samples.len();
        let mut latest_value = 0;
        let mut path_data = format!("M{x} 0");
        for value in values {
            x += 1;
            latest_value = value;
            let _ = write!(path_data, "V{}H{x}", (value - axis_start) * GRAPH_HEIGHT / axis_range);
        }
        let gauge =
            dom::find_descendant(&dom::get_element("debug-gauges"), &format!("p:nth-child({})", index + 1));
        // A correction appears in only one sample, so its gauge displays the maximum of the graph.
        let value = if gauge.has_attribute("data-peak") { max_value } else { latest_value };
        let text = if index == ROUND_TRIP_INDEX && value == UNKNOWN_ROUND_TRIP_MS {
            "–"
        } else {
            &value.to_string()
        };
        dom::set_child_texts(&gauge, &[text]);
        dom::set_attribute(&dom::find_descendant(&gauge, "path"), "d", &(path_data + "V0"));
    }
}
