//! Owns the client's state, and applies the events of all other modules to it.
//!
//! Events are applied synchronously, within the DOM or socket callback that emits them. Focus changes and clipboard
//! writes therefore stay within their user gesture, and a hidden tab processes frames without animation frames.

use std::cell::RefCell;
use std::rc::Rc;

use gloo_render::{AnimationFrame, request_animation_frame};
use throng_share::Point;
use throng_share::protocol::{Close, Credential, DisconnectReason, Token};
use throng_share::replica::{ConnectionStatus, Input, Replica, ReplicaEvent};
use wasm_bindgen::{JsError, JsValue, UnwrapThrowExt};

use crate::api::{self, ApiCall, ScriptListeners};
use crate::debug::{DebugContext, DebugEvent, DebugOverlay};
use crate::identity::{AccessTokenStore, CharacterStore, LoginAttempts, TabIdStore, format_character_key};
use crate::input::{self, ControlEvent, HeldDirection};
use crate::net::{ClientSession, ClientSessionConfig, NetEvent, get_local_time};
use crate::platform::{PageUrl, append_place};
use crate::render::{RenderEvent, Renderer};
use crate::ui::{
    self, ChatEvent, ChatPanel, LoginDialog, LoginEvent, LoginFocus, MenuEvent, NearbyList, PlaceEvent,
    PlaceNavigator, ZoneEvent, ZoneOverlay, invite_dialog, menu,
};

thread_local! {
    static APP: RefCell<Option<App>> = const { RefCell::new(None) };
}

enum AppEvent {
    Started,
    AnimationFrame,
    Net(NetEvent),
    Control(ControlEvent),
    Render(RenderEvent),
    Api(ApiCall),
    Login(LoginEvent),
    Menu(MenuEvent),
    Chat(ChatEvent),
    Zone(ZoneEvent),
    Place(PlaceEvent),
    Debug(DebugEvent),
}

struct App {
    page_url: PageUrl,
    access_token: AccessTokenStore,
    tab_id: TabIdStore,
    characters: CharacterStore,
    login_attempts: LoginAttempts,
    /// The token of the current login. It is saved at `MapJoined`, when the name and the avatar are known.
    pending_token: Option<Token>,
    /// `None` while the login dialog is open.
    session: Option<ClientSession>,
    held_direction: HeldDirection,
    renderer: Renderer,
    /// Dropping it cancels the request.
    frame_request: Option<AnimationFrame>,
    script_listeners: ScriptListeners,
    login_dialog: LoginDialog,
    chat: ChatPanel,
    nearby_list: NearbyList,
    zones: ZoneOverlay,
    places: PlaceNavigator,
    debug_overlay: DebugOverlay,
}

/// Creates the state, installs all listeners, and starts the login and the render loop.
/// An error is the text to display.
pub fn start_app() -> Result<(), String> {
    let page_url = PageUrl::from_document().map_err(|error| error.to_string())?;
    let socket_url = page_url.socket_url();
    let access_token = AccessTokenStore::new(&page_url);
    let debug_overlay = DebugOverlay::new(&page_url, access_token.get_shareable_fragment(), |event| {
        dispatch_event(AppEvent::Debug(event))
    })
    .map_err(|error| error.to_string())?;
    let emit_chat_event = |event| dispatch_event(AppEvent::Chat(event));
    APP.set(Some(App {
        access_token,
        tab_id: TabIdStore::new(socket_url),
        characters: CharacterStore::new(socket_url),
        login_attempts: LoginAttempts::default(),
        pending_token: None,
        session: None,
        held_direction: HeldDirection::default(),
        renderer: Renderer::new(page_url.server_root_url().into(), |event| {
            dispatch_event(AppEvent::Render(event))
        }),
        frame_request: None,
        script_listeners: ScriptListeners::default(),
        login_dialog: LoginDialog::new(|event| dispatch_event(AppEvent::Login(event))),
        chat: ChatPanel::new(socket_url),
        nearby_list: NearbyList::new(emit_chat_event),
        zones: ZoneOverlay::new(&page_url, |event| dispatch_event(AppEvent::Zone(event))),
        places: PlaceNavigator::new(page_url.server_root_url(), |event| {
            dispatch_event(AppEvent::Place(event))
        }),
        debug_overlay,
        page_url,
    }));
    input::install_listeners(|event| dispatch_event(AppEvent::Control(event)));
    ui::install_chat_listeners(emit_chat_event);
    ui::install_dialog_listeners();
    menu::install_listeners(|event| dispatch_event(AppEvent::Menu(event)));
    dispatch_event(AppEvent::Started);
    api::install_global(|call| dispatch_event(AppEvent::Api(call)), get_script_state);
    Ok(())
}

/// Applies `event`, and then every replica event that results.
fn dispatch_event(event: AppEvent) {
    APP.with(|app| match app.try_borrow_mut() {
        Ok(mut app) => {
            let app = app.as_mut().unwrap_throw();
            app.handle_event(event);
            app.drain_replica_events();
            app.advance_route();
            let replica = app.session.as_ref().map(|session| &session.replica);
            app.zones.render_if_dirty(replica, &mut app.renderer, get_local_time());
        }
        // The browser dispatches some DOM events, such as `focus`, during the call that causes them. Such a
        // re-entrant event is applied in a microtask.
        Err(_) => wasm_bindgen_futures::spawn_local(async { dispatch_event(event) }),
    });
}

fn get_script_state() -> Result<JsValue, JsError> {
    APP.with(|app| {
        let app = app.try_borrow().map_err(|_| {
            JsError::new("state() is unavailable while Throng moves the focus: call it in queueMicrotask")
        })?;
        let app = app.as_ref().unwrap_throw();
        Ok(api::create_state_object(app.get_replica(), &app.renderer))
    })
}

impl App {
    // Event routing

    fn handle_event(&mut self, event: AppEvent) {
        match event {
            AppEvent::Started => self.handle_start(),
            AppEvent::AnimationFrame => self.draw_frame(),
            AppEvent::Net(event) => {
                if let Some(session) = &mut self.session {
                    session.handle_net_event(event);
                }
            }
            AppEvent::Control(event) => self.handle_control_event(event),
            AppEvent::Render(RenderEvent::AssetLoadFailed) => {
                self.chat.show_notice("The map's pictures do not load. Still trying.");
            }
            AppEvent::Api(ApiCall::SendInput(input)) => self.send_user_input(input),
            AppEvent::Api(ApiCall::GoTo { query, promise }) if self.has_character() => {
                self.places.start_route(query, Some(promise));
            }
            AppEvent::Api(ApiCall::GoTo { promise, .. }) => {
                promise.reject("The player has not joined a map.")
            }
            AppEvent::Api(ApiCall::AddListener(listener)) => self.script_listeners.add_listener(listener),
            AppEvent::Api(ApiCall::RemoveListener(listener)) => {
                self.script_listeners.remove_listener(&listener)
            }
            AppEvent::Login(event) => self.handle_login_event(event),
            AppEvent::Menu(event) => self.handle_menu_event(event),
            AppEvent::Chat(event) => {
                if let Some(input) = self.chat.handle_chat_event(event) {
                    self.send_input(input);
                }
            }
            AppEvent::Zone(event) => self.zones.handle_event(event),
            AppEvent::Place(event) => {
                self.places.handle_event(event, self.session.as_ref().map(|session| &session.replica));
            }
            AppEvent::Debug(event) => self.handle_debug_event(event),
        }
    }

    fn handle_start(&mut self) {
        let is_pane_container = self.debug_overlay.is_pane_container();
        if is_pane_container || self.page_url.get_parameter("debug").is_some() {
            self.handle_debug_event(DebugEvent::ToggleOverlay);
        }
        if !is_pane_container {
            self.start_automatic_login();
        }
        self.draw_frame();
    }

    fn handle_control_event(&mut self, event: ControlEvent) {
        match event {
            ControlEvent::Steer(direction) => {
                self.held_direction = direction;
                self.renderer.destination_marker.hide_marker();
                self.send_user_input(direction.to_input());
            }
            ControlEvent::Zoom { factor } => self.renderer.camera.zoom_by(factor),
            ControlEvent::WorldPressed { page_position, is_primary_button, is_shift_held } => {
                let position = self.renderer.camera.page_to_world(page_position);
                if is_shift_held && self.debug_overlay.is_open() {
                    self.handle_debug_event(DebugEvent::FollowNearestEntity(position));
                } else if is_primary_button {
                    self.move_to(position);
                    if let Some(entity) = self.renderer.find_entity_at(position) {
                        self.send_input(Input::Click(entity.id));
                    }
                }
            }
            ControlEvent::MinimapPressed { page_position } => {
                self.move_to(self.renderer.minimap.camera.page_to_world(page_position));
            }
            ControlEvent::FocusChat => self.chat.focus_input(),
            ControlEvent::ActivatePrompt { index } => self.zones.activate_prompt(index),
            ControlEvent::ClosePanel => self.zones.close_website(),
            ControlEvent::FragmentChanged => self.handle_fragment_change(),
            ControlEvent::ToggleDebugOverlay => self.handle_debug_event(DebugEvent::ToggleOverlay),
            ControlEvent::PageHidden => {
                self.tab_id.save_id();
                // A page in the back/forward cache can keep its socket open, which would keep the player online.
                if let Some(session) = &mut self.session {
                    session.force_disconnect();
                }
            }
            ControlEvent::PageRestored => {
                self.tab_id.remove_saved_id();
                self.send_input(Input::Resumed);
            }
            ControlEvent::NetworkOnline => self.send_input(Input::Resumed),
        }
    }

    fn handle_login_event(&mut self, event: LoginEvent) {
        match event {
            LoginEvent::CredentialChosen(credential) => self.start_manual_login(credential),
            LoginEvent::CodeEntered(code) => {
                self.access_token.save_code(&code);
                if let Some(replica) = self.get_replica() {
                    self.start_session(replica.credential().clone());
                }
            }
            // The page is unusable without a session, so the dialog reopens in a browser that ignores `closedby`.
            LoginEvent::DialogClosed if self.session.is_none() => self.login_dialog.reopen_dialog(),
            LoginEvent::DialogClosed => {}
        }
    }

    fn handle_menu_event(&mut self, event: MenuEvent) {
        match event {
            MenuEvent::OpenInvitation => {
                invite_dialog::open_dialog();
                self.render_invitation_link();
                self.places.load_directory(self.session.as_ref().map(|session| &session.replica));
            }
            MenuEvent::ToggleInvitationPlace => self.render_invitation_link(),
            MenuEvent::OpenAccount => menu::show_account_dialog(self.get_replica()),
            MenuEvent::SetPassword { current, password } => {
                menu::show_password_pending();
                self.send_input(Input::SetPassword { current, password });
            }
            MenuEvent::LogOutEverywhere => self.send_input(Input::LogOutEverywhere),
            MenuEvent::SwitchCharacter => self.switch_character(),
        }
    }

    fn handle_debug_event(&mut self, event: DebugEvent) {
        let context = DebugContext { session: self.session.as_mut(), renderer: &self.renderer };
        self.debug_overlay.handle_event(event, context);
    }

    fn drain_replica_events(&mut self) {
        while let Some(event) = self.poll_replica_event() {
            self.handle_replica_event(&event);
        }
    }

    fn poll_replica_event(&mut self) -> Option<ReplicaEvent> {
        self.session.as_mut()?.poll_event(self.debug_overlay.get_interceptor())
    }

    fn handle_replica_event(&mut self, event: &ReplicaEvent) {
        let is_muted = self.chat.is_event_muted(event);
        if !is_muted {
            self.emit_script_event(event);
        }
        self.debug_overlay.handle_replica_event(event);
        if let Some(whisper) = self.chat.handle_replica_event(event) {
            self.send_input(whisper);
        }
        match event {
            ReplicaEvent::StatusChanged => {
                self.render_status();
                if let Some(ConnectionStatus::Closed(close)) = self.get_replica().map(Replica::status) {
                    self.handle_close(close.clone());
                }
            }
            ReplicaEvent::LoggedIn { token, .. } => self.pending_token = Some(token.clone()),
            ReplicaEvent::MapJoined => self.handle_map_joined(),
            ReplicaEvent::MapReloaded => self.handle_map_reloaded(),
            ReplicaEvent::ZonesChanged => self.zones.mark_dirty(),
            ReplicaEvent::Teleported => {
                self.places.cancel_route(&mut self.chat);
                self.resend_held_direction();
            }
            ReplicaEvent::Chat { id: Some(id), text, .. } if !is_muted => {
                self.renderer.speech_bubbles.add_bubble(*id, text, get_local_time());
            }
            ReplicaEvent::Notice(notice) => menu::show_account_result(self.get_replica(), Some(*notice)),
            _ => {}
        }
    }

    // Session lifecycle

    fn start_automatic_login(&mut self) {
        let name = self.page_url.get_parameter("name").filter(|name| !name.trim().is_empty());
        // A JWT identifies the player, so any name serves and no dialog is needed.
        let name = name.or_else(|| self.access_token.has_jwt().then(|| "Guest".into()));
        match self.login_attempts.start_automatic_login(&self.characters, name) {
            Some(credential) => self.start_session(credential),
            None => {
                self.login_dialog.show_dialog(self.characters.list_characters(), "", LoginFocus::GuestName)
            }
        }
    }

    fn start_manual_login(&mut self, credential: Credential) {
        self.page_url.remove_name_parameter();
        self.login_dialog.clear_password();
        if let Some(credential) = self.login_attempts.start_manual_login(&self.characters, credential) {
            self.start_session(credential);
        }
    }

    /// Replaces the current session, if there is one.
    fn start_session(&mut self, credential: Credential) {
        self.login_dialog.close_dialog();
        let config = ClientSessionConfig {
            socket_url: self.page_url.socket_url().into(),
            tab_id: self.tab_id.tab_id(),
            credential,
            browser_id: self.access_token.browser_id(),
            access_token: self.access_token.get_token(),
            arrival_place: self.page_url.get_arrival_place().unwrap_or_default(),
            conditions: self.debug_overlay.link_conditions(),
        };
        let session = ClientSession::new(config, Rc::new(|event| dispatch_event(AppEvent::Net(event))));
        if self.session.replace(session).is_some() {
            self.clear_session_data();
        }
        self.render_status();
    }

    /// Only a login can arrive at a place, so a new `#at=…` replaces the session with one of the same character.
    fn handle_fragment_change(&mut self) {
        self.page_url.read_address_bar();
        if self.page_url.get_arrival_place().is_some()
            && let Some(session) = self.session.as_ref().filter(|session| !session.is_closed())
        {
            let credential = session.replica.credential().clone();
            self.emit_view_cleared();
            self.start_session(credential);
        }
    }

    fn handle_map_joined(&mut self) {
        let Some(ClientSession { replica, .. }) = &self.session else { return };
        let Some(player) = replica.local_player() else { return };
        let entity = player.entity();
        let character_key = format_character_key(entity, replica.character_nonce());
        if !self.has_character() && entity.character.is_some() {
            self.login_dialog.clear_forms();
            self.chat.load_character(entity, &character_key);
        }
        if let Some(token) = self.pending_token.take() {
            let guest_name = self.login_attempts.finish_login();
            if !self.characters.save_login(&token, entity, &character_key, guest_name) {
                self.chat.show_notice("This browser stores nothing. Set a password to keep your character.");
            }
        }
        self.page_url.remove_arrival_place();
        self.renderer.enter_map(player);
        self.zones.handle_map_joined(&player.map().name, get_local_time());
        self.places.handle_map_change(replica);
        self.render_status();
        self.resend_held_direction();
    }

    fn handle_map_reloaded(&mut self) {
        let Some(ClientSession { replica, .. }) = &self.session else { return };
        let Some(player) = replica.local_player() else { return };
        self.renderer.reload_map(player);
        self.places.handle_map_change(replica);
    }

    /// Handles a close after which the replica does not reconnect.
    fn handle_close(&mut self, close: Close) {
        let Some(credential) = self.get_replica().map(|replica| replica.credential().clone()) else { return };
        let reason = close.reason();
        match reason {
            DisconnectReason::InviteCodeRequired => {
                // The closed session stays, because the retry needs its credential.
                self.login_dialog.show_code_dialog(&close.to_string(), self.has_character());
                return self.clear_session_data();
            }
            DisconnectReason::LoggedOut => {
                self.access_token.discard_jwt();
                self.page_url.remove_name_parameter();
            }
            _ => {}
        }
        if let Credential::Token { token, .. } = &credential {
            self.characters.record_disconnect(token, reason);
        }
        if let Some(fallback) = self.login_attempts.pop_fallback(reason) {
            return self.start_session(fallback);
        }
        let mut error_text = close.to_string();
        // The reason for a kick or a ban is an admin's text, which may end in punctuation.
        if !error_text.ends_with(['.', '!', '?', '。']) {
            error_text.push('.');
        }
        self.end_session(&error_text, LoginFocus::after_failure(&credential));
        ui::render_status(Some(&ConnectionStatus::Closed(close)), None);
    }

    fn switch_character(&mut self) {
        self.emit_view_cleared();
        self.end_session("", LoginFocus::GuestName);
        self.emit_script_event(&ReplicaEvent::StatusChanged);
        self.render_status();
    }

    /// Drops the session, removes its character's data from the page, and opens the login dialog.
    fn end_session(&mut self, error_text: &str, focus: LoginFocus) {
        self.session = None;
        self.pending_token = None;
        menu::close_dialogs();
        // Moving the focus commits an IME composition, so the dialog must open before any field is cleared.
        self.login_dialog.show_dialog(self.characters.list_characters(), error_text, focus);
        if self.has_character() {
            self.chat = ChatPanel::new(self.page_url.socket_url());
            self.nearby_list.remove_rows();
        }
        self.clear_session_data();
    }

    /// Removes a closed session's names and messages, because another person may use the tab next.
    fn clear_session_data(&mut self) {
        self.renderer.speech_bubbles.remove_all();
        self.zones.clear_session_data();
        self.places.clear_session_data();
        self.debug_overlay.clear_session_data();
    }

    /// Whether a character has joined a map since the login dialog was last shown.
    fn has_character(&self) -> bool {
        self.chat.get_character_id().is_some()
    }

    // Replica access

    fn get_replica(&self) -> Option<&Replica> {
        self.session.as_ref().map(|session| &session.replica)
    }

    /// Discards `input` if there is no session.
    fn send_input(&mut self, input: Input) {
        if let Some(session) = &mut self.session {
            session.handle_input(input);
        }
    }

    /// Like [`App::send_input`], but a movement also cancels the walk to a place.
    fn send_user_input(&mut self, input: Input) {
        if matches!(input, Input::MoveTo(_)) || matches!(input, Input::Steer(x, y) if (x, y) != (0, 0)) {
            self.places.cancel_route(&mut self.chat);
        }
        self.send_input(input);
    }

    fn advance_route(&mut self) {
        if let Some(ClientSession { replica, .. }) = &self.session
            && let Some(input) = self.places.poll_input(replica, &mut self.chat, get_local_time())
        {
            self.send_input(input);
            self.drain_replica_events();
        }
    }

    fn move_to(&mut self, destination: Point) {
        self.send_user_input(Input::MoveTo(destination));
        self.renderer.destination_marker.show_marker(get_local_time());
    }

    /// Resumes keyboard movement after a teleport or a map change has stopped the player.
    fn resend_held_direction(&mut self) {
        if !self.held_direction.is_zero() {
            self.send_input(self.held_direction.to_input());
        }
    }

    // Views

    fn emit_script_event(&self, event: &ReplicaEvent) {
        self.script_listeners.emit_replica_event(event, self.get_replica());
    }

    /// Emits `leave` for each entity in the view of a session that is about to be dropped.
    fn emit_view_cleared(&self) {
        let entities = self.get_replica().into_iter().flat_map(|replica| replica.view().entities());
        self.emit_script_event(&ReplicaEvent::ViewCleared(entities.cloned().collect()));
    }

    fn render_invitation_link(&self) {
        let place = invite_dialog::read_chosen_place();
        let fragment = append_place(self.access_token.get_shareable_fragment(), place.as_deref());
        invite_dialog::show_link(&self.page_url.format_invitation_link(&fragment));
    }

    fn render_status(&self) {
        let replica = self.get_replica();
        let name = replica.and_then(Replica::local_player).map(|player| &*player.entity().name);
        ui::render_status(replica.map(Replica::status), name);
    }

    fn draw_frame(&mut self) {
        self.frame_request = Some(request_animation_frame(|_| dispatch_event(AppEvent::AnimationFrame)));
        let now = get_local_time();
        self.renderer.draw_frame(self.session.as_mut().map(|session| &mut session.replica), now);
        let replica = self.session.as_ref().map(|session| &session.replica);
        if self.nearby_list.render_if_due(&self.renderer.entities, replica, &self.chat, now) {
            ui::render_chat_reach(replica, now);
        }
        self.chat.render_log();
        if let Some(search) = self.chat.poll_search(now) {
            self.send_input(search);
        }
        let context = DebugContext { session: self.session.as_mut(), renderer: &self.renderer };
        self.debug_overlay.draw_frame(context, now);
    }
}
