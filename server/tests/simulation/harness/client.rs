//! A simulated browser tab: a real replica, with a skewed clock, on a device that can be suspended.

use throng_share::protocol::{
    Close, DisconnectReason, Entity, EntityId, Notice, Notification, Request, Token, encode,
};
use throng_share::replica::{Input, LocalMs, Output, Pose, Replica, ReplicaEvent};
use throng_share::{Point, Time};

use super::socket::{NetworkConditions, Packet, SimSocket};
use crate::checks::StreamChecker;

/// A browser runs a hidden tab's timers only at multiples of this.
const HIDDEN_TIMER_INTERVAL_MS: i64 = 60_000;

pub struct SimClient {
    pub replica: Replica,
    pub stream: StreamChecker,
    pub events: Vec<ReplicaEvent>,
    /// The token and the login number of the latest login.
    pub login: Option<(Token, u32)>,
    /// The reason for each connection that the server closed.
    pub close_reasons: Vec<DisconnectReason>,
    pub socket: Option<SimSocket>,
    /// The offset of the local clock from the true time.
    pub skew_ms: i64,
    pub drift_ppm: i64,
    pub is_hidden: bool,
    /// The next notification that matches is dropped before it reaches the replica.
    pub drop_filter: Option<fn(&Notification) -> bool>,
    /// If true, every command arrives within the rewind limit, so a correction fails the test.
    pub is_within_rewind_limit: bool,
    /// It has bypassed the replica, whose prediction may therefore differ from the server's state.
    pub has_cheated: bool,
    /// Another client uses the same character, so this one may end up disconnected.
    pub shares_character: bool,
    pub has_quit: bool,
    new_sockets: Vec<SimSocket>,
    network: NetworkConditions,
    resumes_at: Option<i64>,
    now: i64,
    rng: fastrand::Rng,
}

impl SimClient {
    pub fn new(replica: Replica, now: i64, rng: fastrand::Rng) -> SimClient {
        SimClient {
            replica,
            stream: StreamChecker::default(),
            events: Vec::new(),
            login: None,
            close_reasons: Vec::new(),
            socket: None,
            skew_ms: 0,
            drift_ppm: 0,
            is_hidden: false,
            drop_filter: None,
            is_within_rewind_limit: true,
            has_cheated: false,
            shares_character: false,
            has_quit: false,
            new_sockets: Vec::new(),
            network: NetworkConditions::default(),
            resumes_at: None,
            now,
            rng,
        }
    }

    pub fn local_ms(&self) -> LocalMs {
        self.now + self.now * self.drift_ppm / 1_000_000 + self.skew_ms
    }

    pub fn server_time(&self) -> Time {
        self.replica.clock().server_time(self.local_ms())
    }

    /// Returns the sockets that have been opened since the last call.
    pub fn take_new_sockets(&mut self) -> Vec<SimSocket> {
        std::mem::take(&mut self.new_sockets)
    }

    /// Processes the packets and timers up to the true time `end`.
    pub fn run_until(&mut self, end: i64) {
        if let Some(resumes_at) = self.resumes_at.take_if(|resumes_at| *resumes_at <= end) {
            self.now = resumes_at;
            self.send_input(Input::Resumed);
        }
        while self.is_running() {
            let socket = self.socket.as_ref();
            let arrival =
                socket.and_then(|socket| socket.lock_state().down.next_arrival()).unwrap_or(i64::MAX);
            let timer = self.get_timer_deadline();
            if arrival.min(timer) > end {
                break;
            }
            self.now = self.now.max(arrival.min(timer));
            match socket.and_then(|socket| socket.lock_state().down.pop_arrived(self.now)) {
                Some((_, packet)) => self.handle_packet(packet),
                None => self.send_input(Input::Timer),
            }
        }
        self.now = end;
    }

    fn is_running(&self) -> bool {
        !self.has_quit && self.resumes_at.is_none()
    }

    fn get_timer_deadline(&self) -> i64 {
        let wait_ms = self.replica.poll_timeout(self.local_ms()).saturating_sub(self.local_ms());
        let due = self.now + wait_ms.clamp(0, i32::MAX.into());
        if self.is_hidden {
            (due + HIDDEN_TIMER_INTERVAL_MS - 1) / HIDDEN_TIMER_INTERVAL_MS * HIDDEN_TIMER_INTERVAL_MS
        } else {
            due
        }
    }

    fn handle_packet(&mut self, packet: Packet) {
        match packet {
            Packet::Open => {
                self.stream.reset_connection();
                self.send_input(Input::Opened);
            }
            Packet::Frame(frame) => {
                let frame = self.stream.check_frame(self.now, frame, &mut self.drop_filter);
                self.send_input(Input::Frame(frame));
            }
            Packet::Ping => self.send_packet(Packet::Ping),
            Packet::Close(close) => {
                self.close_reasons.push(close.reason());
                self.lose_socket(close);
            }
        }
    }

    pub fn send_input(&mut self, input: Input) {
        if !self.is_running() {
            return;
        }
        self.replica.handle_input(self.local_ms(), &input);
        while let Some(output) = self.replica.poll_output() {
            match output {
                Output::Connect => {
                    let socket =
                        self.socket.insert(SimSocket::connect(self.now, self.network, self.rng.fork()));
                    self.new_sockets.push(socket.clone());
                }
                Output::Send(frame) => self.send_packet(Packet::Frame(frame)),
                Output::Disconnect => self.close_socket(),
                Output::Event(event) => self.record_event(event),
            }
        }
        assert!(
            self.stream.has_dropped_notification || self.replica.stats().desync_count == 0,
            "the replica reported a desync, but no notification was dropped"
        );
    }

    fn record_event(&mut self, event: ReplicaEvent) {
        match &event {
            ReplicaEvent::LoggedIn { token, login } => self.login = Some((token.clone(), *login)),
            ReplicaEvent::Corrected { .. } => {
                assert!(
                    !self.is_within_rewind_limit,
                    "a client within the rewind limit was corrected: {event:?}"
                )
            }
            _ => {}
        }
        self.events.push(event);
    }

    fn send_packet(&mut self, packet: Packet) {
        if let Some(socket) = &self.socket {
            socket.lock_state().send_up(self.now, packet);
        }
    }

    /// Sends `request` without passing it through the replica.
    pub fn forge_request(&mut self, request: &Request) {
        self.forge_frame(encode(request));
    }

    pub fn forge_frame(&mut self, frame: Vec<u8>) {
        self.has_cheated = true;
        self.is_within_rewind_limit = false;
        self.send_packet(Packet::Frame(frame));
    }

    fn close_socket(&mut self) {
        self.send_packet(Packet::Close(DisconnectReason::Left.into()));
        self.socket = None;
    }

    /// Closes the socket on the client side only. The server receives no close packet.
    pub fn lose_socket(&mut self, close: Close) {
        if self.is_running() && self.socket.take().is_some() {
            self.send_input(Input::Closed(close));
        }
    }

    pub fn close_tab(&mut self) {
        self.close_socket();
        self.has_quit = true;
    }

    /// Applies `change` to future sockets, and to the current one unless that has been cut.
    pub fn configure_network(&mut self, change: impl Fn(&mut NetworkConditions)) {
        change(&mut self.network);
        if let Some(mut state) =
            self.socket.as_ref().map(SimSocket::lock_state).filter(|state| !state.network.is_cut)
        {
            change(&mut state.network);
        }
    }

    /// Delays every packet that is sent within the next `duration_ms` until the end of that time.
    pub fn stall_network(&mut self, duration_ms: i64) {
        let until = self.now + duration_ms;
        self.configure_network(|network| network.stalled_until = until);
        self.is_within_rewind_limit = false;
    }

    /// Suspends the device. On some devices the monotonic clock stops too, which `clock_stops` selects.
    pub fn suspend_device(&mut self, duration_ms: i64, clock_stops: bool) {
        if self.is_running() {
            self.resumes_at = Some(self.now + duration_ms);
            self.is_within_rewind_limit = false;
            self.skew_ms -= if clock_stops { duration_ms } else { 0 };
        }
    }

    /// `x` and `y` are in metres.
    pub fn click_at(&mut self, x: f64, y: f64) {
        self.send_input(Input::MoveTo(Point::from_metres(x, y)));
    }

    pub fn send_chat(&mut self, text: &str) {
        self.send_input(Input::Say(text.into()));
    }

    pub fn own_entity(&self) -> &Entity {
        self.replica.local_player().expect("the player has joined a map").entity()
    }

    /// The map name, and the predicted position in metres.
    pub fn get_location(&self) -> (&str, [f64; 2]) {
        (
            &self.replica.local_player().unwrap().map().name,
            self.own_entity().walk.position_at(self.server_time()).metres(),
        )
    }

    pub fn list_visible_names(&self) -> Vec<&str> {
        let mut names: Vec<_> = self.replica.view().entities().map(|entity| &*entity.name).collect();
        names.sort_unstable();
        names
    }

    pub fn get_rendered_pose(&mut self, id: EntityId) -> Pose {
        self.replica
            .sample_poses(self.local_ms())
            .find(|(entity, _)| entity.id == id)
            .expect("the entity is in view")
            .1
    }

    pub fn list_chat_lines(&self) -> Vec<String> {
        let format_line = |event: &ReplicaEvent| match event {
            ReplicaEvent::Chat { name, text, .. } => Some(format!("{name}: {text}")),
            ReplicaEvent::Whisper { from, to, text, .. } => Some(format!("{from} to {to}: {text}")),
            _ => None,
        };
        self.events.iter().filter_map(format_line).collect()
    }

    pub fn list_notices(&self) -> Vec<Notice> {
        let to_notice = |event: &ReplicaEvent| match *event {
            ReplicaEvent::Notice(notice)
            | ReplicaEvent::ChatFailed { notice, .. }
            | ReplicaEvent::SearchFailed { notice, .. } => Some(notice),
            _ => None,
        };
        self.events.iter().filter_map(to_notice).collect()
    }

    /// The server's rejections, including those of requests that bypassed the replica.
    pub fn list_rejections(&self) -> Vec<Notice> {
        let to_rejection = |(_, notification): &(i64, Notification)| match *notification {
            Notification::Notice { notice } => Some(notice),
            Notification::ChatAck { rejection, .. } | Notification::PlayersFound { rejection, .. } => {
                rejection
            }
            _ => None,
        };
        self.stream.log.iter().filter_map(to_rejection).collect()
    }

    pub fn clear_logs(&mut self) {
        self.events.clear();
        self.stream.log.clear();
    }
}
