//! The login timeout, idle timeout and keep-alive of a connection.

use throng_share::Time;
use throng_share::protocol::DisconnectReason;

const LOGIN_TIMEOUT_MS: i64 = 10_000;
/// Clients ping every 10 s, so only a frozen or dead client is sent a keep-alive.
const KEEP_ALIVE_AFTER_MS: i64 = 14_000;
const IDLE_TIMEOUT_MS: i64 = 25_000;

pub enum TimeoutAction {
    SendKeepAlive,
    Disconnect(DisconnectReason),
}

pub struct ConnectionTimers {
    opened_at: Time,
    last_received: Time,
    is_keep_alive_sent: bool,
}

impl ConnectionTimers {
    pub fn new(now: Time) -> ConnectionTimers {
        ConnectionTimers { opened_at: now, last_received: now, is_keep_alive_sent: false }
    }

    pub fn record_activity(&mut self, now: Time) {
        self.last_received = now;
        self.is_keep_alive_sent = false;
    }

    /// Extends every deadline by `stall_ms`, the time for which the server itself was stalled.
    pub fn extend_deadlines(&mut self, stall_ms: i64) {
        self.opened_at = self.opened_at + stall_ms;
        self.last_received = self.last_received + stall_ms;
    }

    /// Returns the action that is due at `now`. `SendKeepAlive` is returned once per idle period.
    pub fn poll_timeout(&mut self, is_awaiting_login: bool, now: Time) -> Option<TimeoutAction> {
        let idle_ms = now - self.last_received;
        if is_awaiting_login && now - self.opened_at > LOGIN_TIMEOUT_MS {
            Some(TimeoutAction::Disconnect(DisconnectReason::LoginTimeout))
        } else if idle_ms >= IDLE_TIMEOUT_MS {
            Some(TimeoutAction::Disconnect(DisconnectReason::IdleTimeout))
        } else if idle_ms >= KEEP_ALIVE_AFTER_MS && !self.is_keep_alive_sent {
            self.is_keep_alive_sent = true;
            Some(TimeoutAction::SendKeepAlive)
        } else {
            None
        }
    }
}
