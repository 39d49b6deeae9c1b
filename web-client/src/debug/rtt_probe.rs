//! Measures the round-trip time with extra pings, because the replica's pings are too infrequent for a graph.

use throng_share::protocol::{Notification, Request};
use throng_share::replica::LocalMs;

use crate::net::ClientSession;

const PROBE_INTERVAL_MS: i64 = 1000;
/// The server can delay a pong by this long, so a probe is overdue only after the last round-trip time plus this.
const MAX_PONG_DELAY_MS: i64 = 400;

#[derive(Default)]
pub struct RttProbe {
    /// From the last pong on the current connection.
    round_trip_ms: Option<i64>,
    /// The send times of unanswered probes, oldest first. The connection's idle timeout bounds the length.
    pending_send_times: Vec<LocalMs>,
    next_probe_at: LocalMs,
}

impl RttProbe {
    /// Does nothing while offline, or within [`PROBE_INTERVAL_MS`] of the last probe.
    pub fn send_if_due(&mut self, session: &mut ClientSession, now: LocalMs) {
        if session.replica.is_online() && now >= self.next_probe_at {
            self.pending_send_times.push(now);
            self.next_probe_at = now + PROBE_INTERVAL_MS;
            session.send_raw_request(&Request::Ping { sent_ms: now });
        }
    }

    /// Measures any pong, and returns whether `notification` answers a probe. Such a pong must not reach the replica,
    /// or opening the overlay would affect its clock synchronization.
    pub fn consume_pong(&mut self, now: LocalMs, notification: &Notification) -> bool {
        let &Notification::Pong { sent_ms, held_ms, .. } = notification else { return false };
        let is_probe = self.pending_send_times.contains(&sent_ms);
        // The server answers only the latest of its queued pings, so a pong also acknowledges all earlier probes.
        self.pending_send_times.retain(|send_time| *send_time > sent_ms);
        self.round_trip_ms = Some((now - sent_ms - held_ms).max(0));
        is_probe
    }

    /// Returns the last measurement, or the age of an overdue probe, which is a lower bound of its round-trip time.
    pub fn get_round_trip_ms(&self, now: LocalMs) -> Option<i64> {
        let age_ms = self.pending_send_times.first().map(|send_time| now - send_time);
        age_ms
            .filter(|age_ms| *age_ms > self.round_trip_ms.unwrap_or(0) + MAX_PONG_DELAY_MS)
            .or(self.round_trip_ms)
    }

    /// Call when the connection status changes.
    pub fn reset_measurements(&mut self) {
        self.pending_send_times.clear();
        self.round_trip_ms = None;
    }
}
