//! Resolves the place that the player or a script has chosen, and drives the [`RouteFollower`] to it.

use gloo_timers::callback::Timeout;
use throng_share::places::{RouteFollower, RouteStep};
use throng_share::replica::{Input, LocalMs, Replica};

use super::dialog::{self, LOAD_ERROR};
use super::directory_cache::{DirectoryCache, DirectoryState};
use super::events::{PlaceEvent, install_listeners};
use super::labels::{format_label, format_query, normalize_query};
use crate::api::ScriptPromise;
use crate::net::get_local_time;
use crate::platform::dom;
use crate::ui::chat::ChatPanel;
use crate::ui::invite_dialog;

/// A hidden tab gets no animation frames, so a timer also polls the route.
const POLL_INTERVAL_MS: u32 = 200;

/// The place that the player is walking to.
struct Destination {
    /// `NAME` or `MAP#NAME`.
    query: String,
    /// The name to display. It is `None` until the start of the walk has been announced.
    label: Option<String>,
    /// `None` until `query` has been resolved in the current directory.
    follower: Option<RouteFollower>,
    /// The result of `throng.goTo`, until it is settled.
    promise: Option<ScriptPromise>,
}

pub struct PlaceNavigator {
    cache: DirectoryCache,
    /// The `MAP#NAME` of each row of the dialog.
    row_queries: Vec<String>,
    destination: Option<Destination>,
    /// Dropping it cancels the callback.
    timer: Option<Timeout>,
    emit: fn(PlaceEvent),
}

impl PlaceNavigator {
    /// Installs the listeners. Call it once.
    pub fn new(server_root_url: &str, emit: fn(PlaceEvent)) -> PlaceNavigator {
        install_listeners(emit);
        let cache = DirectoryCache::new(server_root_url);
        PlaceNavigator { cache, row_queries: Vec::new(), destination: None, timer: None, emit }
    }

    /// Call when a map has been joined or reloaded.
    pub fn handle_map_change(&mut self, replica: &Replica) {
        if !self.cache.set_path(replica.local_player().and_then(|player| player.map().places_path.clone())) {
            return;
        }
        if let Some(destination) = &mut self.destination {
            destination.follower = None;
        }
        if self.destination.is_some() || dom::is_dialog_open("places") || dom::is_dialog_open("invite") {
            self.load_directory(Some(replica));
        }
    }

    /// `replica` is `None` if there is no session.
    pub fn handle_event(&mut self, event: PlaceEvent, replica: Option<&Replica>) {
        match event {
            PlaceEvent::OpenDialog => {
                dialog::open_dialog();
                self.load_directory(replica);
            }
            PlaceEvent::FilterEdited => self.load_directory(replica),
            PlaceEvent::FilterSubmitted => {
                let filter = dialog::read_filter();
                let exact_match =
                    self.cache.get_directory().and_then(|directory| directory.find_place(&filter));
                if exact_match.is_some() {
                    self.choose_place(filter);
                } else if !filter.is_empty() {
                    self.choose_row(0);
                }
            }
            PlaceEvent::ChooseRow { index } => self.choose_row(index),
            PlaceEvent::DirectoryFetched { path, file } => {
                self.cache.handle_response(&path, file);
                self.render_dialogs(replica);
            }
            PlaceEvent::TimerFired => self.timer = None,
        }
    }

    /// Shows the directory in the Places dialog or the Invite dialog, now or when it has been downloaded.
    pub fn load_directory(&mut self, replica: Option<&Replica>) {
        self.cache.request_directory(self.emit);
        self.render_dialogs(replica);
    }

    /// Replaces the destination with the place `query`. `promise` is settled when the walk starts or cannot start.
    pub fn start_route(&mut self, query: String, promise: Option<ScriptPromise>) {
        self.end_route("The walk was cancelled.");
        self.destination = Some(Destination { query, label: None, follower: None, promise });
        self.cache.request_directory(self.emit);
    }

    /// Does not stop the player, who is about to get another movement input.
    pub fn cancel_route(&mut self, chat: &mut ChatPanel) {
        if let Some(label) = self.end_route("The walk was cancelled.") {
            chat.show_notice(&format!("Stopped walking to {label}."));
        }
    }

    pub fn clear_session_data(&mut self) {
        self.end_route("The session has ended.");
        dialog::close_dialog();
    }

    /// Returns the next movement input of the route, if one is due. Reports its start and its end in `chat`.
    pub fn poll_input(&mut self, replica: &Replica, chat: &mut ChatPanel, now: LocalMs) -> Option<Input> {
        let destination = self.destination.as_mut().filter(|_| replica.local_player().is_some())?;
        let directory = match &self.cache.state {
            DirectoryState::Loaded(directory) => directory,
            DirectoryState::Failed => return self.fail_route(LOAD_ERROR, chat),
            _ => return None,
        };
        if destination.follower.is_none() {
            let Some(place) = directory.find_place(&normalize_query(&destination.query)) else {
                let error_text = format!("There is no place named {}.", destination.query);
                return self.fail_route(&error_text, chat);
            };
            destination.follower = Some(RouteFollower::new(directory, place));
        }
        let follower = destination.follower.as_mut()?;
        let step = follower.poll_step(directory, replica, now);
        let is_announced = destination.label.is_some();
        let label = destination.label.get_or_insert_with(|| format_label(directory, follower.place()));
        if step == RouteStep::Unreachable {
            let error_text = format!("No route leads to {label}.");
            return self.fail_route(&error_text, chat);
        }
        if let Some(promise) = destination.promise.take() {
            promise.resolve();
        }
        if step == RouteStep::Arrived {
            chat.show_notice(&format!("Arrived at {label}."));
            self.destination = None;
            return None;
        }
        if !is_announced {
            chat.show_notice(&format!("Walking to {label}…"));
        }
        let emit = self.emit;
        self.timer
            .get_or_insert_with(|| Timeout::new(POLL_INTERVAL_MS, move || emit(PlaceEvent::TimerFired)));
        match step {
            RouteStep::Move(input) => Some(input),
            _ => None,
        }
    }

    /// Reports `error_text` to the script that is waiting for the walk to start, or else to the player.
    fn fail_route(&mut self, error_text: &str, chat: &mut ChatPanel) -> Option<Input> {
        if self.destination.as_ref()?.promise.is_none() {
            chat.show_notice(error_text);
        }
        self.end_route(error_text);
        None
    }

    /// Rejects a pending promise with `error_text`. Returns the label of the destination if the walk had started.
    fn end_route(&mut self, error_text: &str) -> Option<String> {
        self.timer = None;
        let destination = self.destination.take()?;
        if let Some(promise) = destination.promise {
            promise.reject(error_text);
        }
        destination.label
    }

    fn choose_row(&mut self, index: usize) {
        if let Some(query) = self.row_queries.get(index) {
            self.choose_place(query.clone());
        }
    }

    fn choose_place(&mut self, query: String) {
        dialog::close_dialog();
        self.start_route(query, None);
    }

    fn render_dialogs(&mut self, replica: Option<&Replica>) {
        let Some(replica) = replica else { return };
        let Some(player) = replica.local_player() else { return };
        let map_name = &player.map().name;
        if dom::is_dialog_open("places") {
            self.row_queries = dialog::render_rows(&self.cache.state, map_name);
        }
        let position = player.entity().walk.position_at(replica.clock().server_time(get_local_time()));
        if dom::is_dialog_open("invite")
            && let Some(directory) = self.cache.get_directory()
            && let Some(place) = directory.find_nearest(map_name, position)
        {
            invite_dialog::offer_place(&format_label(directory, place), &format_query(directory, place));
        }
    }
}
