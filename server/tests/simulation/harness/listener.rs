//! The server's ends of the simulated sockets. It stands in for the HTTP listener and the socket readers.

use throng_server::agent::{ConnectionId, SocketEvent, SocketMessage};
use throng_share::Time;
use throng_share::protocol::{DisconnectReason, MAX_REQUEST_BYTES};
use tokio::sync::mpsc::Sender;

use super::socket::{Packet, SimSocket};

#[derive(Default)]
pub struct SimListener {
    /// A socket gets its ID when its `Open` packet arrives.
    sockets: Vec<(Option<ConnectionId>, SimSocket)>,
    accepted_count: u64,
}

impl SimListener {
    pub fn accept_socket(&mut self, socket: SimSocket) {
        self.sockets.push((None, socket));
    }

    /// Resets every connection, as the kernel does when the process exits.
    pub fn reset_sockets(&mut self) {
        for (_, socket) in self.sockets.drain(..) {
            socket.lock_state().send_down(Packet::Close(DisconnectReason::Lost.into()));
        }
    }

    /// Sets the true time at which the server's next writes are sent.
    pub fn set_write_time(&self, now: i64) {
        for (_, socket) in &self.sockets {
            socket.lock_state().write_time = now;
        }
    }

    /// Assigns the server's next writes to the tick that was due at the true time `tick`, which may be overdue.
    #[cfg(feature = "cluster")]
    pub fn set_tick(&self, tick: i64) {
        for (_, socket) in &self.sockets {
            socket.lock_state().tick = tick;
        }
    }

    /// Sends the packets that have arrived by the true time `now` to `inbox`, in order of arrival.
    /// `server_start` is the true time at which the server's clock read 0.
    pub fn read_sockets(&mut self, now: i64, server_start: i64, inbox: &Sender<SocketMessage<SimSocket>>) {
        self.sockets.retain(|(_, socket)| !socket.is_finished());
        let mut arrivals = Vec::new();
        for (index, (_, socket)) in self.sockets.iter().enumerate() {
            let mut state = socket.lock_state();
            state.write_time = now;
            state.tick = now;
            arrivals.extend(std::iter::from_fn(|| state.up.pop_arrived(now)).map(|arrival| (index, arrival)));
        }
        arrivals.sort_by_key(|&(_, (arrival, _))| arrival);
        for (index, (arrival, packet)) in arrivals {
            let (id, socket) = &mut self.sockets[index];
            let event = match packet {
                Packet::Open => {
                    self.accepted_count += 1;
                    *id = Some(ConnectionId(self.accepted_count));
                    socket.lock_state().send_down(Packet::Open);
                    SocketEvent::Opened {
                        socket: socket.clone(),
                        address: socket.lock_state().network.client_addr,
                    }
                }
                Packet::Frame(frame) if frame.len() > MAX_REQUEST_BYTES => {
                    SocketEvent::Closed(DisconnectReason::TooLarge.into())
                }
                Packet::Frame(frame) => SocketEvent::Frame(frame.into()),
                Packet::Ping => SocketEvent::KeepAlive,
                Packet::Close(close) => SocketEvent::Closed(close),
            };
            if let Some(id) = *id {
                inbox.try_send((id, Time(arrival - server_start), event)).expect("the inbox has capacity");
            }
        }
    }
}
