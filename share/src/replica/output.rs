//! The outputs of a replica, and the queue that holds them until the driver polls them.

use std::collections::VecDeque;

use super::event::ReplicaEvent;
use crate::protocol::{Request, encode};

/// A socket operation for the driver to perform, or an event for the application.
#[derive(Debug, PartialEq, Eq)]
pub enum Output {
    /// Open a websocket, and report [`Input::Opened`](super::Input::Opened) or
    /// [`Input::Closed`](super::Input::Closed).
    Connect,
    /// Send this binary frame.
    Send(Vec<u8>),
    /// Close the websocket, and report no further input from it.
    Disconnect,
    /// Something that the application may want to show.
    Event(ReplicaEvent),
}

#[derive(Default)]
pub(super) struct OutputQueue {
    outputs: VecDeque<Output>,
    /// Whether a [`ReplicaEvent::RequestSent`] precedes each request.
    pub is_echo_enabled: bool,
}

impl OutputQueue {
    pub fn push_output(&mut self, output: Output) {
        self.outputs.push_back(output);
    }

    pub fn push_event(&mut self, event: ReplicaEvent) {
        self.push_output(Output::Event(event));
    }

    pub fn push_request(&mut self, request: &Request) {
        let frame = encode(request);
        if self.is_echo_enabled {
            self.push_event(ReplicaEvent::RequestSent { request: request.clone(), bytes: frame.len() });
        }
        self.push_output(Output::Send(frame));
    }

    pub fn pop_output(&mut self) -> Option<Output> {
        self.outputs.pop_front()
    }
}
