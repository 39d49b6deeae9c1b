//! The list of nearby players, with whether each is in earshot, a whisper button and a mute button.

use gloo_events::EventListener;
use throng_share::protocol::{EntityKind, Looks, PlayerName};
use throng_share::replica::{LocalMs, Replica};
use web_sys::{Event, HtmlElement};

use super::avatar::set_avatar;
use super::chat::{ChatEvent, ChatPanel, to_player_name};
use crate::platform::dom;
use crate::platform::events::add_scoped_listener;
use crate::render::{RenderEntity, find_nearest_entities};

const MAX_ROW_COUNT: usize = 30;
const RENDER_INTERVAL_MS: i64 = 250;

pub struct NearbyList {
    /// In insertion order. Sorting by distance would move a row from under the pointer.
    rows: Vec<NearbyRow>,
    next_render_at: LocalMs,
    emit: fn(ChatEvent),
}

/// Dropping it removes its element.
struct NearbyRow {
    player: PlayerName,
    element: HtmlElement,
    _listeners: [EventListener; 2],
}

impl NearbyList {
    pub fn new(emit: fn(ChatEvent)) -> NearbyList {
        NearbyList { rows: Vec::new(), next_render_at: 0, emit }
    }

    pub fn remove_rows(&mut self) {
        self.rows.clear();
        self.next_render_at = 0;
    }

    /// Returns whether the list was due.
    pub fn render_if_due(
        &mut self,
        entities: &[RenderEntity],
        replica: Option<&Replica>,
        chat: &ChatPanel,
        now: LocalMs,
    ) -> bool {
        let is_due = now >= self.next_render_at;
        if is_due {
            self.next_render_at = now + RENDER_INTERVAL_MS;
            self.render_rows(entities, replica, chat, now);
        }
        is_due
    }

    fn render_rows(
        &mut self,
        entities: &[RenderEntity],
        replica: Option<&Replica>,
        chat: &ChatPanel,
        now: LocalMs,
    ) {
        let is_player = |entity: &RenderEntity| entity.kind == EntityKind::Player;
        let summary =
            format!("{} nearby", entities.iter().skip(1).filter(|entity| is_player(entity)).count());
        dom::update_text(&dom::get_element("nearby-count"), &summary);
        if !dom::is_details_open("nearby") {
            return;
        }
        let mut players = Vec::new();
        for rendered in find_nearest_entities(entities, MAX_ROW_COUNT, is_player) {
            // An entity is still rendered while it fades out after leaving the view.
            let Some(visible) = replica.and_then(|replica| replica.view().get(rendered.id)) else { continue };
            let entity = visible.entity();
            if let Some(player) = to_player_name(entity.character, &entity.name) {
                let is_listener = replica.is_some_and(|replica| replica.can_be_heard_by(entity, now));
                players.push((player, entity.looks, is_listener));
            }
        }
        self.rows.retain(|row| players.iter().any(|(player, ..)| *player == row.player));
        for (player, avatar, is_listener) in players {
            let index = self.rows.iter().position(|row| row.player == player).unwrap_or(self.rows.len());
            if index == self.rows.len() {
                self.rows.push(NearbyRow::new(player, avatar, self.emit));
            }
            let row = &self.rows[index];
            row.element.set_class_name(if is_listener { "listener" } else { "" });
            let reach_text = if is_listener { "hears you" } else { "out of earshot" };
            dom::update_text(&dom::find_descendant(&row.element, "small"), reach_text);
            let mute_button = dom::find_descendant(&row.element, "[value=mute]");
            dom::set_attribute(&mute_button, "aria-pressed", &chat.is_player_muted(&row.player).to_string());
        }
    }
}

impl NearbyRow {
    fn new(player: PlayerName, avatar: Looks, emit: fn(ChatEvent)) -> NearbyRow {
        let element = dom::append_template("nearby-list", "nearby-row-template");
        set_avatar(&element, avatar);
        dom::find_descendant(&element, "bdi").set_text_content(Some(&player.name));
        let bind_button = |selector, label: &str, create_event: fn(PlayerName) -> ChatEvent| {
            let button = dom::find_descendant(&element, selector);
            dom::set_attribute(&button, "aria-label", &format!("{label} {}", player.name));
            let player = player.clone();
            add_scoped_listener(&button, "click", move |_: &Event| emit(create_event(player.clone())))
        };
        let _listeners = [
            bind_button("[value=whisper]", "Whisper to", |player| ChatEvent::SetRecipient(Some(player))),
            bind_button("[value=mute]", "Mute", ChatEvent::ToggleMute),
        ];
        NearbyRow { player, element, _listeners }
    }
}

impl Drop for NearbyRow {
    fn drop(&mut self) {
        self.element.remove();
    }
}
