//! A simulated websocket: one ordered queue per direction, with delay, jitter, stalls and cuts.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard};

use throng_server::agent::{ClientAddr, FrameSink};
use throng_share::protocol::{Close, Notification, decode};

/// The capacity of the kernel's send buffer.
const SEND_BUFFER_BYTES: usize = 16 << 10;

/// The path between a client and the server, which is the same in both directions.
#[derive(Clone, Copy)]
pub struct NetworkConditions {
    pub delay_ms: i64,
    pub jitter_ms: i64,
    pub bytes_per_ms: usize,
    /// A packet that is sent before this time departs at this time.
    pub stalled_until: i64,
    /// Every packet is lost, and neither side is notified.
    pub is_cut: bool,
    pub client_addr: ClientAddr,
}

impl Default for NetworkConditions {
    fn default() -> NetworkConditions {
        NetworkConditions {
            delay_ms: 20,
            jitter_ms: 0,
            bytes_per_ms: 10_000,
            stalled_until: 0,
            is_cut: false,
            client_addr: ClientAddr::Local,
        }
    }
}

pub enum Packet {
    Open,
    Frame(Vec<u8>),
    /// A protocol-level ping, or its pong.
    Ping,
    Close(Close),
}

impl Packet {
    fn payload_bytes(&self) -> usize {
        if let Packet::Frame(frame) = self { frame.len() } else { 0 }
    }
}

/// One direction of a socket.
#[derive(Default)]
pub struct Pipe {
    /// Each with its time of arrival.
    packets: VecDeque<(i64, Packet)>,
    last_arrival: i64,
    /// The longest interval between two arrivals, which a proxy's idle timeout must exceed.
    pub max_idle_ms: i64,
}

impl Pipe {
    pub fn next_arrival(&self) -> Option<i64> {
        self.packets.front().map(|&(arrival, _)| arrival)
    }

    pub fn pop_arrived(&mut self, now: i64) -> Option<(i64, Packet)> {
        self.packets.pop_front_if(|(arrival, _)| *arrival <= now)
    }

    fn push_packet(
        &mut self,
        now: i64,
        packet: Packet,
        network: &NetworkConditions,
        rng: &mut fastrand::Rng,
    ) {
        if network.is_cut {
            return;
        }
        let start = now.max(network.stalled_until) + network.delay_ms + rng.i64(0..=network.jitter_ms);
        let arrival = start.max(self.last_arrival) + (packet.payload_bytes() / network.bytes_per_ms) as i64;
        if !matches!(packet, Packet::Open) {
            self.max_idle_ms = self.max_idle_ms.max(arrival - self.last_arrival);
        }
        self.last_arrival = arrival;
        self.packets.push_back((arrival, packet));
    }
}

pub struct SocketState {
    pub network: NetworkConditions,
    /// From the client to the server.
    pub up: Pipe,
    pub down: Pipe,
    /// The true time at which the server writes.
    pub write_time: i64,
    /// The true time at which the server's current tick was due.
    pub tick: i64,
    sent_frame_count: u64,
    last_frame_tick: i64,
    rng: fastrand::Rng,
}

impl SocketState {
    pub fn send_up(&mut self, now: i64, packet: Packet) {
        self.up.push_packet(now, packet, &self.network, &mut self.rng);
    }

    pub fn send_down(&mut self, packet: Packet) {
        self.down.push_packet(self.write_time, packet, &self.network, &mut self.rng);
    }

    /// The bytes that are in transit or unread, minus [`SEND_BUFFER_BYTES`].
    fn unsent_bytes(&self) -> usize {
        let pending_bytes =
            self.down.packets.iter().map(|(arrival, packet)| match arrival - self.write_time {
                ..=0 => packet.payload_bytes(),
                remaining_ms => packet.payload_bytes().min(remaining_ms as usize * self.network.bytes_per_ms),
            });
        pending_bytes.sum::<usize>().saturating_sub(SEND_BUFFER_BYTES)
    }
}

#[derive(Clone)]
pub struct SimSocket(Arc<Mutex<SocketState>>);

impl SimSocket {
    pub fn connect(now: i64, network: NetworkConditions, rng: fastrand::Rng) -> SimSocket {
        let mut state = SocketState {
            network,
            up: Pipe::default(),
            down: Pipe::default(),
            write_time: now,
            tick: now,
            sent_frame_count: 0,
            last_frame_tick: 0,
            rng,
        };
        state.send_up(now, Packet::Open);
        SimSocket(Arc::new(Mutex::new(state)))
    }

    pub fn lock_state(&self) -> MutexGuard<'_, SocketState> {
        self.0.lock().unwrap()
    }

    /// Whether this is the last reference to the socket, and every packet from the client has been read.
    pub fn is_finished(&self) -> bool {
        Arc::strong_count(&self.0) == 1 && self.lock_state().up.next_arrival().is_none()
    }
}

impl FrameSink for SimSocket {
    fn send_frame(&mut self, frame: &[u8]) -> usize {
        let mut state = self.lock_state();
        // Two frames are written outside the flush: `Hello` on opening, and a sanction notice on closing.
        let is_sanction = || matches!(decode(frame), Ok(Notification::Sanctioned { .. }));
        assert!(
            state.sent_frame_count < 2 || state.last_frame_tick < state.tick || is_sanction(),
            "the server sent two frames in one tick"
        );
        state.sent_frame_count += 1;
        state.last_frame_tick = state.tick;
        state.send_down(Packet::Frame(frame.to_vec()));
        state.unsent_bytes()
    }

    fn retry_write(&mut self) -> usize {
        self.lock_state().unsent_bytes()
    }

    fn send_keep_alive(&mut self) {
        self.lock_state().send_down(Packet::Ping);
    }

    fn send_close(self, close: &Close) {
        self.lock_state().send_down(Packet::Close(close.clone()));
    }
}
