//! Connects a replica to a socket, a timer and a recorder.

use std::rc::Rc;

use gloo_timers::callback::Timeout;
use throng_share::protocol::{Credential, DisconnectReason, Looks, Request, TabId, Token, encode};
use throng_share::recording::{MAX_RECORDING_BYTES, Recorder};
use throng_share::replica::{
    ConnectionStatus, Input, LocalMs, NavigatorCache, Output, Replica, ReplicaEvent,
};

use super::clock::{get_local_time, get_wall_clock_offset_ms};
use super::link_conditioner::{DelayQueue, DelayRamp, LinkConditions};
use super::socket::ClientSocket;

/// A larger increase of the wall clock offset between two inputs means that the device was asleep.
const SLEEP_THRESHOLD_MS: i64 = 2000;
const MAX_TIMER_DELAY_MS: i64 = 60_000;
/// A replay starts at the first input, so every session records. This limit applies until it has an [`Interceptor`].
const INITIAL_RECORDING_LIMIT_BYTES: usize = 2 << 20;

/// An event from the session's socket or timer.
///
/// The owner must pass it to [`ClientSession::handle_net_event`] and drain [`ClientSession::poll_event`] within the
/// callback. Waiting for an animation frame would stop the session in a hidden tab, which gets none.
pub enum NetEvent {
    Socket(Input),
    TimerFired,
}

/// Observes and filters the traffic between the replica and the socket.
pub trait Interceptor {
    fn observe_outgoing_frame(&mut self, now: LocalMs, frame: &[u8]);
    /// Returns the part of `frame` to deliver to `replica`, or `None` to drop all of it.
    fn filter_incoming_frame(&mut self, now: LocalMs, frame: &[u8], replica: &Replica) -> Option<Vec<u8>>;
    /// Called when `replica` has encoded `request` in `byte_count` bytes.
    fn observe_request(&mut self, now: LocalMs, request: &Request, byte_count: usize, replica: &Replica);
}

pub struct ClientSessionConfig {
    pub socket_url: String,
    pub tab_id: TabId,
    pub credential: Credential,
    pub browser_id: i64,
    /// An invitation code, a JWT, or empty.
    pub access_token: Token,
    /// `NAME` or `MAP#NAME`, or empty to resume at the saved position.
    pub arrival_place: String,
    pub conditions: LinkConditions,
}

struct ScheduledTimer {
    due_at: LocalMs,
    /// Dropping it cancels the callback.
    _timeout: Timeout,
}

/// The session of one character. It spans reconnects.
pub struct ClientSession {
    pub replica: Replica,
    pub recorder: Recorder,
    pub conditions: LinkConditions,
    socket_url: String,
    socket: Option<ClientSocket>,
    delay_ramp: DelayRamp,
    outgoing: DelayQueue<Vec<u8>>,
    incoming: DelayQueue<Input>,
    timer: Option<ScheduledTimer>,
    wall_clock_offset_ms: i64,
    emit: Rc<dyn Fn(NetEvent)>,
}

impl ClientSession {
    /// The first [`ClientSession::poll_event`] opens the socket. No method calls `emit` synchronously.
    pub fn new(config: ClientSessionConfig, emit: Rc<dyn Fn(NetEvent)>) -> ClientSession {
        ClientSession {
            recorder: Recorder::new(config.tab_id, config.credential.clone(), INITIAL_RECORDING_LIMIT_BYTES),
            replica: Replica::new(config.tab_id, config.credential, NavigatorCache::default())
                .with_client_info(config.browser_id, config.access_token)
                .with_arrival_place(&config.arrival_place),
            conditions: config.conditions,
            socket_url: config.socket_url,
            socket: None,
            delay_ramp: DelayRamp::default(),
            outgoing: DelayQueue::default(),
            incoming: DelayQueue::default(),
            timer: None,
            wall_clock_offset_ms: get_wall_clock_offset_ms(),
            emit,
        }
    }

    /// Whether the connection has closed and the replica will not reconnect.
    pub fn is_closed(&self) -> bool {
        matches!(self.replica.status(), ConnectionStatus::Closed(_))
    }

    pub fn handle_net_event(&mut self, event: NetEvent) {
        match event {
            NetEvent::Socket(input) => self.enqueue_incoming(input),
            NetEvent::TimerFired => self.timer = None,
        }
    }

    /// Records `input` and passes it to the replica. Every input must go through here, or a replay diverges.
    pub fn handle_input(&mut self, input: Input) {
        if self.is_closed() {
            return self.replica.handle_input(get_local_time(), &input);
        }
        let previous_offset_ms =
            std::mem::replace(&mut self.wall_clock_offset_ms, get_wall_clock_offset_ms());
        if self.wall_clock_offset_ms - previous_offset_ms > SLEEP_THRESHOLD_MS {
            self.handle_input(Input::Resumed);
        }
        self.recorder.handle_input(&mut self.replica, get_local_time(), input);
        if self.is_closed() {
            // Discards the recording, so that the tab's next user cannot save this session's messages.
            let anonymous = Credential::Guest { name: String::new(), looks: Looks(0) };
            self.recorder = Recorder::new(TabId(0), anonymous, 0);
        }
    }

    /// Processes due frames, outputs and timeouts until the replica yields an event.
    /// If nothing is due, schedules the timer and returns `None`.
    pub fn poll_event(&mut self, mut interceptor: Option<&mut impl Interceptor>) -> Option<ReplicaEvent> {
        self.replica.set_request_echo(interceptor.is_some());
        if interceptor.is_some() {
            self.recorder.limit_bytes = MAX_RECORDING_BYTES;
        }
        loop {
            let now = get_local_time();
            let deliver_until = if self.conditions.is_stalled { LocalMs::MIN } else { now };
            while let Some(frame) = self.outgoing.pop_due(deliver_until) {
                if let Some(socket) = &self.socket {
                    socket.send_frame(&frame);
                }
            }
            if let Some(output) = self.replica.poll_output() {
                match output {
                    Output::Connect => self.open_socket(),
                    Output::Send(frame) => {
                        if let Some(interceptor) = &mut interceptor {
                            interceptor.observe_outgoing_frame(now, &frame);
                        }
                        self.enqueue_outgoing(frame);
                    }
                    Output::Disconnect => self.close_socket(),
                    Output::Event(ReplicaEvent::RequestSent { request, bytes }) => {
                        if let Some(interceptor) = &mut interceptor {
                            interceptor.observe_request(now, &request, bytes, &self.replica);
                        }
                    }
                    Output::Event(event) => return Some(event),
                }
            } else if let Some(input) = self.incoming.pop_due(deliver_until) {
                match (input, &mut interceptor) {
                    (Input::Frame(frame), Some(interceptor)) => {
                        if let Some(filtered) = interceptor.filter_incoming_frame(now, &frame, &self.replica)
                        {
                            self.handle_input(Input::Frame(filtered));
                        }
                    }
                    (input, _) => self.handle_input(input),
                }
            } else if self.replica.poll_timeout(now) <= now {
                self.handle_input(Input::Timer);
            } else {
                self.schedule_timer(now);
                return None;
            }
        }
    }

    /// Sends `request` without involving the replica or the recorder.
    pub fn send_raw_request(&mut self, request: &Request) {
        self.enqueue_outgoing(encode(request));
    }

    /// Closes the socket as if the network had failed. The replica then reconnects.
    pub fn force_disconnect(&mut self) {
        self.close_socket();
        self.handle_input(Input::Closed(DisconnectReason::Lost.into()));
    }

    fn enqueue_outgoing(&mut self, frame: Vec<u8>) {
        self.outgoing.push_item(self.delay_ramp.sample_due_time(self.conditions, get_local_time()), frame);
    }

    fn enqueue_incoming(&mut self, input: Input) {
        self.incoming.push_item(self.delay_ramp.sample_due_time(self.conditions, get_local_time()), input);
    }

    fn open_socket(&mut self) {
        self.close_socket();
        self.delay_ramp = DelayRamp::new(get_local_time());
        let emit = self.emit.clone();
        match ClientSocket::new(&self.socket_url, move |input| emit(NetEvent::Socket(input))) {
            Ok(socket) => self.socket = Some(socket),
            Err(close) => self.enqueue_incoming(Input::Closed(close)),
        }
    }

    fn close_socket(&mut self) {
        self.socket = None;
        self.outgoing = DelayQueue::default();
        self.incoming = DelayQueue::default();
    }

    /// Keeps the current timer if it fires no later than the next due time.
    fn schedule_timer(&mut self, now: LocalMs) {
        let mut due_at = self.replica.poll_timeout(now);
        if !self.conditions.is_stalled {
            due_at = due_at.min(self.outgoing.get_next_due_time()).min(self.incoming.get_next_due_time());
        }
        if self.timer.as_ref().is_none_or(|timer| due_at < timer.due_at) {
            let delay_ms = (due_at - now).clamp(0, MAX_TIMER_DELAY_MS);
            let emit = self.emit.clone();
            let _timeout = Timeout::new(delay_ms as u32, move || emit(NetEvent::TimerFired));
            self.timer = Some(ScheduledTimer { due_at: now + delay_ms, _timeout });
        }
    }
}
