//! The connection state machine: reconnect backoff, the idle timeout and the ping schedule.

use super::clock_sync::LocalMs;
use crate::protocol::{Close, DisconnectReason};

/// More than two of the server's digest intervals.
const IDLE_TIMEOUT_MS: i64 = 8000;
/// After a suspend the socket has probably failed, and a ping is sent at once to test it.
const IDLE_TIMEOUT_AFTER_RESUME_MS: i64 = 3000;
const INITIAL_BACKOFF_MS: i64 = 250;
const MAX_BACKOFF_MS: i64 = 5000;
/// The first pings are frequent, to synchronize the clock. Later ones only track its drift.
const INITIAL_PING_COUNT: u32 = 4;
const INITIAL_PING_INTERVAL_MS: i64 = 500;
const JOINING_PING_INTERVAL_MS: i64 = 2000;
const ONLINE_PING_INTERVAL_MS: i64 = 10_000;

/// The state of the connection, as shown to the user.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ConnectionStatus {
    /// The first attempt is in progress.
    Connecting,
    /// The player is in a map.
    Online,
    /// The previous connection or attempt ended for this reason, and the replica retries.
    Reconnecting(Close),
    /// The connection ended for this fatal reason, and the replica does not retry.
    Closed(Close),
}

impl ConnectionStatus {
    /// The variant's name in lower case. It is part of `window.throng` and of a recording's state hash.
    pub fn name(&self) -> &'static str {
        match self {
            ConnectionStatus::Connecting => "connecting",
            ConnectionStatus::Online => "online",
            ConnectionStatus::Reconnecting(_) => "reconnecting",
            ConnectionStatus::Closed(_) => "closed",
        }
    }
}

/// The state of the socket.
#[derive(Clone, Copy, PartialEq, Eq)]
enum ConnectionPhase {
    /// There is no socket until the deadline.
    Backoff,
    Connecting,
    AwaitingHello,
    Established,
    /// There is no socket, and there will be no further attempt.
    Terminated,
}

pub(super) enum TimerEvent {
    Connect,
    Ping,
    IdleTimeout,
}

pub(super) struct ReconnectState {
    status: ConnectionStatus,
    phase: ConnectionPhase,
    /// In `Backoff`, the time of the next attempt. Otherwise, the expiry of the idle timeout.
    deadline: LocalMs,
    last_ping_at: LocalMs,
    /// The pings since the socket opened or the device resumed.
    ping_count: u32,
    /// The closed connections since the player was last online.
    failure_count: u32,
    rng: fastrand::Rng,
}

impl ReconnectState {
    pub fn new(jitter_seed: u64) -> ReconnectState {
        ReconnectState {
            status: ConnectionStatus::Connecting,
            phase: ConnectionPhase::Backoff,
            deadline: LocalMs::MIN,
            last_ping_at: 0,
            ping_count: 0,
            failure_count: 0,
            rng: fastrand::Rng::with_seed(jitter_seed),
        }
    }

    pub fn status(&self) -> &ConnectionStatus {
        &self.status
    }

    /// Whether a socket is connecting or open.
    pub fn has_socket(&self) -> bool {
        !matches!(self.phase, ConnectionPhase::Backoff | ConnectionPhase::Terminated)
    }

    pub fn is_open(&self) -> bool {
        matches!(self.phase, ConnectionPhase::AwaitingHello | ConnectionPhase::Established)
    }

    pub fn is_awaiting_hello(&self) -> bool {
        self.phase == ConnectionPhase::AwaitingHello
    }

    /// Returns the time of the next [`TimerEvent`].
    pub fn poll_timeout(&self) -> LocalMs {
        match self.phase {
            ConnectionPhase::Backoff | ConnectionPhase::Connecting | ConnectionPhase::AwaitingHello => {
                self.deadline
            }
            ConnectionPhase::Established => self.deadline.min(self.last_ping_at + self.ping_interval_ms()),
            ConnectionPhase::Terminated => LocalMs::MAX,
        }
    }

    fn ping_interval_ms(&self) -> i64 {
        match self.status {
            _ if self.ping_count < INITIAL_PING_COUNT => INITIAL_PING_INTERVAL_MS,
            ConnectionStatus::Online => ONLINE_PING_INTERVAL_MS,
            _ => JOINING_PING_INTERVAL_MS,
        }
    }

    /// Returns the event that is due at `now`, if any.
    pub fn poll_timer(&mut self, now: LocalMs) -> Option<TimerEvent> {
        if now < self.poll_timeout() {
            None
        } else if self.phase == ConnectionPhase::Backoff {
            self.phase = ConnectionPhase::Connecting;
            self.reset_idle_timeout(now);
            Some(TimerEvent::Connect)
        } else if now >= self.deadline {
            Some(TimerEvent::IdleTimeout)
        } else {
            Some(TimerEvent::Ping)
        }
    }

    pub fn reset_idle_timeout(&mut self, now: LocalMs) {
        self.deadline = now + IDLE_TIMEOUT_MS;
    }

    pub fn record_ping(&mut self, now: LocalMs) {
        self.last_ping_at = now;
        self.ping_count = self.ping_count.saturating_add(1);
    }

    pub fn handle_open(&mut self, now: LocalMs) {
        self.phase = ConnectionPhase::AwaitingHello;
        self.ping_count = 0;
        self.reset_idle_timeout(now);
    }

    pub fn handle_hello(&mut self) {
        self.phase = ConnectionPhase::Established;
    }

    pub fn handle_join(&mut self) {
        self.status = ConnectionStatus::Online;
        self.failure_count = 0;
    }

    pub fn handle_resume(&mut self, now: LocalMs) {
        self.ping_count = 0;
        self.deadline =
            if self.phase == ConnectionPhase::Backoff { now } else { now + IDLE_TIMEOUT_AFTER_RESUME_MS };
    }

    pub fn handle_close(&mut self, now: LocalMs, close: Close) {
        if close.is_fatal() {
            self.phase = ConnectionPhase::Terminated;
            self.status = ConnectionStatus::Closed(close);
            return;
        }
        // An early retry would be rejected by the same limit.
        let is_over_limit = matches!(
            close.reason(),
            DisconnectReason::Full | DisconnectReason::TooManyConnections | DisconnectReason::TooManySignUps
        );
        let backoff_ms = if is_over_limit {
            MAX_BACKOFF_MS
        } else {
            (INITIAL_BACKOFF_MS << self.failure_count.min(8)).min(MAX_BACKOFF_MS)
        };
        // Jitter prevents all clients from reconnecting to a restarted server at once.
        self.deadline = now + self.rng.i64(backoff_ms / 2..=backoff_ms);
        self.failure_count = self.failure_count.saturating_add(1);
        self.phase = ConnectionPhase::Backoff;
        self.status = ConnectionStatus::Reconnecting(close);
    }
}
