//! Tracks the requests that await a response. Each results in exactly one event, even without a response.

use std::collections::VecDeque;

use super::clock_sync::LocalMs;
use super::event::ReplicaEvent;
use super::input::Input;
use crate::protocol::{Notice, PlayerName};

/// In a cluster, a request can be lost while the connection stays open.
const RESPONSE_TIMEOUT_MS: i64 = 15_000;

struct PendingRequest {
    sequence: u32,
    deadline: LocalMs,
    input: Input,
}

#[derive(Default)]
pub(super) struct PendingRequests {
    /// Oldest first.
    requests: VecDeque<PendingRequest>,
    next_sequence: u32,
}

impl PendingRequests {
    /// The sequence number that the next [`PendingRequests::add_request`] assigns.
    pub fn next_sequence(&self) -> u32 {
        self.next_sequence
    }

    pub fn add_request(&mut self, now: LocalMs, input: &Input) {
        // An account change has no timeout: it queues behind other password hashes, and its response is lost
        // only if the connection closes.
        let deadline = if is_account_change(input) { LocalMs::MAX } else { now + RESPONSE_TIMEOUT_MS };
        self.requests.push_back(PendingRequest {
            sequence: self.next_sequence,
            deadline,
            input: input.clone(),
        });
        self.next_sequence = self.next_sequence.wrapping_add(1);
    }

    /// Returns `None` if no request with `sequence` is pending.
    pub fn complete_chat(&mut self, sequence: u32, rejection: Option<Notice>) -> Option<ReplicaEvent> {
        let input = self.remove_first(&|request| request.sequence == sequence)?;
        Some(rejection.map_or(ReplicaEvent::ChatDelivered, |notice| to_failure_event(input, notice)))
    }

    /// Returns `None` if no search for `query` is pending.
    pub fn complete_search(
        &mut self,
        query: String,
        players: Vec<PlayerName>,
        rejection: Option<Notice>,
    ) -> Option<ReplicaEvent> {
        let input = self
            .remove_first(&|request| matches!(&request.input, Input::FindPlayers(sent) if *sent == query))?;
        Some(match rejection {
            Some(notice) => to_failure_event(input, notice),
            None => ReplicaEvent::PlayersFound { query, players },
        })
    }

    pub fn complete_account_change(&mut self) {
        self.remove_first(&|request| is_account_change(&request.input));
    }

    /// Removes one request whose deadline is at or before `now`, and returns its failure event.
    pub fn pop_expired(&mut self, now: LocalMs) -> Option<ReplicaEvent> {
        let input = self.remove_first(&|request| request.deadline <= now)?;
        let notice = match input {
            Input::FindPlayers(_) => Notice::Offline,
            _ if is_account_change(&input) => Notice::AccountChangeUnconfirmed,
            _ => Notice::ChatUnconfirmed,
        };
        Some(to_failure_event(input, notice))
    }

    fn remove_first(&mut self, is_match: &dyn Fn(&PendingRequest) -> bool) -> Option<Input> {
        let index = self.requests.iter().position(is_match)?;
        Some(self.requests.remove(index)?.input)
    }
}

fn is_account_change(input: &Input) -> bool {
    matches!(input, Input::SetPassword { .. } | Input::LogOutEverywhere)
}

/// Returns the event that reports that `input` failed with `notice`.
pub(super) fn to_failure_event(input: Input, notice: Notice) -> ReplicaEvent {
    match input {
        Input::Say(_) | Input::Whisper { .. } | Input::WhisperTo { .. } => {
            ReplicaEvent::ChatFailed { input, notice }
        }
        Input::FindPlayers(query) => ReplicaEvent::SearchFailed { query, notice },
        _ => ReplicaEvent::Notice(notice),
    }
}
