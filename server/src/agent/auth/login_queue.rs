//! Admission control for store requests.
//!
//! A connection has one queued request for its login and one per pending revalidation.

use std::collections::VecDeque;

use crate::store::{ConnectionId, PasswordRequest, StoreRequest};

/// Admits 1,500 logins per second. With more, their initial views would take up a whole tick.
const LOGINS_PER_TICK: usize = 75;
/// Above this total outbox backlog, logins are throttled: the initial view of a large crowd is hundreds of kB.
const THROTTLE_FROM_BACKLOG_BYTES: usize = 64 << 20;
const THROTTLED_LOGINS_PER_TICK: usize = 5;
/// The maximum number of login requests that the store has not answered.
pub const MAX_LOGINS_IN_FLIGHT: usize = 2 * LOGINS_PER_TICK;
/// The maximum number of unanswered password requests, which is about 30 s of hashing.
pub const MAX_PASSWORD_REQUESTS: usize = 1000;

#[derive(Default)]
pub struct LoginQueue {
    logins: VecDeque<StoreRequest>,
    logins_in_flight: usize,
    password_requests: Vec<PasswordRequest>,
    /// Queued or in flight.
    pending_password_count: usize,
}

impl LoginQueue {
    /// The number of logins that are queued or in flight.
    pub fn pending_login_count(&self) -> usize {
        self.logins.len() + self.logins_in_flight
    }

    pub fn pending_password_count(&self) -> usize {
        self.pending_password_count
    }

    pub(super) fn enqueue_login(&mut self, request: StoreRequest) {
        self.logins.push_back(request);
    }

    /// Removes the queued logins of closed connections.
    pub(super) fn retain_logins(&mut self, is_open: impl Fn(ConnectionId) -> bool) {
        self.logins.retain(|request| request.connection_id().is_some_and(&is_open));
    }

    /// Dequeues this tick's logins. `backlog_bytes` is the total of all outboxes.
    pub fn take_logins(&mut self, backlog_bytes: usize) -> impl Iterator<Item = StoreRequest> {
        let tick_limit = if backlog_bytes < THROTTLE_FROM_BACKLOG_BYTES {
            LOGINS_PER_TICK
        } else {
            THROTTLED_LOGINS_PER_TICK
        };
        let count = self.logins.len().min(tick_limit).min(MAX_LOGINS_IN_FLIGHT - self.logins_in_flight);
        self.logins_in_flight += count;
        self.logins.drain(..count)
    }

    pub fn finish_login(&mut self) {
        self.logins_in_flight -= 1;
    }

    /// Returns false if [`MAX_PASSWORD_REQUESTS`] are already pending.
    pub(super) fn try_enqueue_password_request(&mut self, request: PasswordRequest) -> bool {
        let has_capacity = self.pending_password_count < MAX_PASSWORD_REQUESTS;
        if has_capacity {
            self.pending_password_count += 1;
            self.password_requests.push(request);
        }
        has_capacity
    }

    pub fn take_password_requests(&mut self) -> Vec<PasswordRequest> {
        std::mem::take(&mut self.password_requests)
    }

    pub fn finish_password_request(&mut self) {
        self.pending_password_count -= 1;
    }
}
