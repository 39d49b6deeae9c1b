//! Updates the cards, the camera and the line above the chat field when the zones of the player change.

use std::sync::Arc;

use throng_share::protocol::{Zone, ZoneEffect};
use throng_share::replica::{LocalMs, Replica};

use super::audio_player::AudioSettings;
use super::card::{CardAction, ZoneCard};
use super::events::{ZoneEvent, install_listeners};
use super::website_panel::WebsitePanel;
use crate::input::PROMPT_KEY_LABELS;
use crate::platform::{PageUrl, dom};
use crate::render::{FocusArea, Renderer};
use crate::ui::chat_reach::render_chat_reach;

/// After a reconnect, the replica has no zones until the server reports them again. The cards stay for this long,
/// so that an open page and a playing sound are not interrupted.
const REJOIN_GRACE_MS: i64 = 2000;

pub struct ZoneOverlay {
    /// In the order of their elements.
    cards: Vec<ZoneCard>,
    audio_settings: AudioSettings,
    /// Whether the zones have changed since the cards were updated.
    is_dirty: bool,
    /// The map that was joined last.
    map_name: Option<Arc<str>>,
    grace_deadline: LocalMs,
    server_root_url: String,
    emit: fn(ZoneEvent),
}

impl ZoneOverlay {
    /// Installs the listeners. Call it once.
    pub fn new(page_url: &PageUrl, emit: fn(ZoneEvent)) -> ZoneOverlay {
        install_listeners(emit);
        ZoneOverlay {
            cards: Vec::new(),
            audio_settings: AudioSettings::load(page_url.socket_url()),
            is_dirty: false,
            map_name: None,
            grace_deadline: 0,
            server_root_url: page_url.server_root_url().into(),
            emit,
        }
    }

    pub fn mark_dirty(&mut self) {
        self.is_dirty = true;
    }

    pub fn handle_map_joined(&mut self, map_name: &Arc<str>, now: LocalMs) {
        let is_same_map = self.map_name.replace(map_name.clone()).as_ref() == Some(map_name);
        self.grace_deadline = if is_same_map { now + REJOIN_GRACE_MS } else { now };
        self.is_dirty = true;
    }

    /// Removes the cards, and withdraws the player's consent to third-party hosts.
    pub fn clear_session_data(&mut self) {
        self.cards.clear();
        self.audio_settings.allowed_hosts.clear();
        self.map_name = None;
        self.grace_deadline = 0;
        self.is_dirty = true;
    }

    /// Call after the replica's events have been applied. `replica` is `None` if there is no session.
    pub fn render_if_dirty(&mut self, replica: Option<&Replica>, renderer: &mut Renderer, now: LocalMs) {
        let zones = replica.filter(|_| self.map_name.is_some()).map_or_default(Replica::zones);
        if !self.is_dirty {
            return;
        }
        render_chat_reach(replica, now);
        if zones.is_empty() && now < self.grace_deadline {
            return;
        }
        self.is_dirty = false;
        self.grace_deadline = 0;
        renderer.set_focus(zones.iter().find_map(|zone| match zone.effect {
            ZoneEffect::Focus { top_left, bottom_right, margin_percent } => {
                Some(FocusArea { top_left, bottom_right, margin_percent })
            }
            _ => None,
        }));
        self.cards.retain(|card| zones.iter().any(|zone| card.matches_zone(zone)));
        for zone in zones {
            self.add_or_update_card(zone);
        }
        self.render_controls();
    }

    pub fn handle_event(&mut self, event: ZoneEvent) {
        match event {
            ZoneEvent::ActivateCard { index } => self.activate_card(index),
            ZoneEvent::CloseWebsite => self.close_website(),
            ZoneEvent::AudioStateChanged => self.render_controls(),
        }
    }

    /// `prompt_index` counts only the cards that are prompts.
    pub fn activate_prompt(&mut self, prompt_index: usize) {
        if let Some(index) =
            (0..self.cards.len()).filter(|&index| self.cards[index].is_prompt()).nth(prompt_index)
        {
            self.activate_card(index);
        }
    }

    pub fn close_website(&mut self) {
        for card in &mut self.cards {
            card.panel = None;
        }
    }

    fn add_or_update_card(&mut self, zone: &Zone) {
        let is_new = !self.cards.iter().any(|card| card.matches_zone(zone));
        if is_new && let Some(card) = ZoneCard::new(zone, &self.server_root_url, self.emit) {
            self.cards.push(card);
        }
        if let ZoneEffect::Audio { is_looped, volume_percent, .. } = zone.effect
            && let Some(card) = self.cards.iter().find(|card| card.matches_zone(zone))
            && let Some(player) = card.get_audio_player()
        {
            player.set_options(is_looped, volume_percent);
            if is_new {
                player.apply_settings(&self.audio_settings);
            }
        }
    }

    fn activate_card(&mut self, index: usize) {
        let Some(card) = self.cards.get(index) else { return };
        match &card.action {
            CardAction::None => {}
            CardAction::OpenPage { url, panel_width_percent: None } => url.open_in_tab(),
            CardAction::OpenPage { .. } if card.panel.is_some() => self.close_website(),
            &CardAction::OpenPage { ref url, panel_width_percent: Some(width_percent) } => {
                let url = url.clone();
                self.close_website();
                let card = &mut self.cards[index];
                card.panel = Some(WebsitePanel::open(&url, &card.zone.name, width_percent));
            }
            CardAction::ToggleAudio(player) => {
                player.toggle_settings(&mut self.audio_settings);
                for player in self.cards.iter().filter_map(ZoneCard::get_audio_player) {
                    player.apply_settings(&self.audio_settings);
                }
                self.render_controls();
            }
        }
    }

    fn render_controls(&self) {
        let mut key_labels = PROMPT_KEY_LABELS.into_iter();
        for (index, card) in self.cards.iter().enumerate() {
            dom::set_row_index(&card.element, index);
            if card.is_prompt() {
                let key_label = key_labels.next().unwrap_or_default();
                dom::update_text(&dom::find_descendant(&card.element, "kbd"), key_label);
                dom::set_attribute(&card.element, "aria-keyshortcuts", key_label);
            } else if let Some(player) = card.get_audio_player() {
                player.render_controls(&card.element, &self.audio_settings);
            }
        }
    }
}
