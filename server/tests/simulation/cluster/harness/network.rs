//! The message bus between nodes, in place of NATS. It can lose, delay and duplicate messages.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard};

use throng_server::cluster::{Bus, NodeId};

use super::clock::VirtualClock;

const LATENCY_MS: i64 = 1;
/// Longer than the link timeout, so that some late messages are stale on arrival.
const MAX_LATE_MS: i64 = 2000;
/// Small, so that many batches have several fragments.
const MAX_FRAGMENT_BYTES: usize = 400;

/// Each rate is the probability per message, from 0 to 1.
#[derive(Clone, Copy, Debug, Default)]
pub struct NetworkFaults {
    pub loss_rate: f64,
    /// A late message is delayed by up to [`MAX_LATE_MS`], so later ones overtake it.
    pub late_rate: f64,
    /// The copy arrives up to [`MAX_LATE_MS`] after the original.
    pub duplicate_rate: f64,
}

#[derive(Clone)]
pub enum Message {
    Fragment(Vec<u8>),
    Request { reply_to: String, payload: Vec<u8> },
    Response { sender: NodeId, call_id: u64, payload: Vec<u8> },
}

pub struct NetworkState {
    pub faults: NetworkFaults,
    /// No message from or to this node is sent.
    pub isolated_node: Option<NodeId>,
    /// No message arrives before this time. Their order is kept.
    pub stalled_until: i64,
    /// For each recipient, ordered by arrival time and then by `sent_count`.
    inboxes: BTreeMap<NodeId, BTreeMap<(i64, u64), Message>>,
    sent_count: u64,
    rng: fastrand::Rng,
}

#[derive(Clone)]
pub struct SimNetwork {
    state: Arc<Mutex<NetworkState>>,
    clock: Arc<VirtualClock>,
}

impl SimNetwork {
    pub fn new(clock: Arc<VirtualClock>, rng: fastrand::Rng) -> SimNetwork {
        let state = NetworkState {
            faults: NetworkFaults::default(),
            isolated_node: None,
            stalled_until: 0,
            inboxes: BTreeMap::new(),
            sent_count: 0,
            rng,
        };
        SimNetwork { state: Arc::new(Mutex::new(state)), clock }
    }

    pub fn lock_state(&self) -> MutexGuard<'_, NetworkState> {
        self.state.lock().unwrap()
    }

    fn send_message(&self, sender: NodeId, recipient: NodeId, message: Message) {
        let state = &mut *self.lock_state();
        let is_isolated = state.isolated_node.is_some_and(|node| node == sender || node == recipient);
        if is_isolated || state.rng.f64() < state.faults.loss_rate {
            return;
        }
        let mut arrival = self.clock.now_ms() + LATENCY_MS;
        if state.rng.f64() < state.faults.late_rate {
            arrival += state.rng.i64(1..MAX_LATE_MS);
        }
        let inbox = state.inboxes.entry(recipient).or_default();
        if state.rng.f64() < state.faults.duplicate_rate {
            state.sent_count += 1;
            inbox.insert((arrival + state.rng.i64(1..MAX_LATE_MS), state.sent_count), message.clone());
        }
        state.sent_count += 1;
        inbox.insert((arrival, state.sent_count), message);
    }
}

/// One node's connection to the network.
pub struct SimBus {
    pub node_id: NodeId,
    pub network: SimNetwork,
}

impl SimBus {
    /// Returns the next message for this node that has arrived.
    pub fn receive_message(&self) -> Option<Message> {
        let now = self.network.clock.now_ms();
        let mut state = self.network.lock_state();
        if now < state.stalled_until {
            return None;
        }
        let entry = state.inboxes.get_mut(&self.node_id)?.first_entry()?;
        (entry.key().0 <= now).then(|| entry.remove())
    }

    pub fn send_request(&self, recipient: NodeId, call_id: u64, payload: Vec<u8>) {
        let reply_to = format!("{}.{call_id}", self.node_id.0);
        self.network.send_message(self.node_id, recipient, Message::Request { reply_to, payload });
    }
}

impl Bus for SimBus {
    fn max_fragment_bytes(&self) -> usize {
        MAX_FRAGMENT_BYTES
    }

    fn max_response_bytes(&self) -> usize {
        1 << 20
    }

    fn send_fragment(&self, recipient: NodeId, payload: Vec<u8>) {
        self.network.send_message(self.node_id, recipient, Message::Fragment(payload));
    }

    fn send_response(&self, reply_to: &str, payload: Vec<u8>) {
        let (recipient, call_id) = reply_to.split_once('.').unwrap();
        let response = Message::Response { sender: self.node_id, call_id: call_id.parse().unwrap(), payload };
        self.network.send_message(self.node_id, NodeId(recipient.parse().unwrap()), response);
    }
}
