//! Plays the sound of an `audio` zone, and renders the controls of its card.

use gloo_events::EventListener;
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::{Event, HtmlElement, HtmlMediaElement};

use super::events::ZoneEvent;
use crate::platform::events::add_scoped_listener;
use crate::platform::{ScopedStorage, WebUrl, dom};

const MUTED_KEY: &str = "muted";

/// The player's choices, which apply to all `audio` zones.
pub struct AudioSettings {
    storage: ScopedStorage,
    is_muted: bool,
    /// The third-party hosts that the player has agreed to in this session.
    pub allowed_hosts: Vec<String>,
}

impl AudioSettings {
    pub fn load(socket_url: &str) -> AudioSettings {
        let storage = ScopedStorage::open_local(socket_url, "audio");
        let is_muted = storage.get_item(MUTED_KEY).is_some_and(|value| value == "true");
        AudioSettings { storage, is_muted, allowed_hosts: Vec::new() }
    }

    fn is_allowed(&self, url: &WebUrl) -> bool {
        !url.is_third_party || self.allowed_hosts.contains(&url.host)
    }
}

/// Dropping it stops the sound and its download.
pub struct AudioPlayer {
    url: WebUrl,
    element: HtmlMediaElement,
    _listeners: [EventListener; 3],
}

impl AudioPlayer {
    /// Requests nothing until [`AudioPlayer::apply_settings`].
    pub fn new(card: &HtmlElement, url: WebUrl, emit: fn(ZoneEvent)) -> AudioPlayer {
        let element: HtmlMediaElement = dom::find_descendant(card, "audio").unchecked_into();
        let _listeners = ["play", "pause", "error"].map(|event_type| {
            add_scoped_listener(&element, event_type, move |_: &Event| emit(ZoneEvent::AudioStateChanged))
        });
        AudioPlayer { url, element, _listeners }
    }

    pub fn set_options(&self, is_looped: bool, volume_percent: u32) {
        self.element.set_loop(is_looped);
        self.element.set_volume(f64::from(volume_percent.min(100)) / 100.0);
    }

    /// Mutes if this sound is playing. Otherwise unmutes, and records the player's consent to its host.
    pub fn toggle_settings(&self, settings: &mut AudioSettings) {
        settings.is_muted = !self.element.paused() && !self.has_failed();
        settings.storage.set_item(MUTED_KEY, &settings.is_muted.to_string());
        if !settings.is_allowed(&self.url) {
            settings.allowed_hosts.push(self.url.host.clone());
        }
    }

    /// Plays the sound if `settings` permit it, and pauses it otherwise.
    pub fn apply_settings(&self, settings: &AudioSettings) {
        if settings.is_muted || !settings.is_allowed(&self.url) {
            let _ = self.element.pause();
            return;
        }
        if !self.element.has_attribute("src") || self.has_failed() {
            dom::set_attribute(&self.element, "src", &self.url.href);
        }
        if let Ok(promise) = self.element.play() {
            // If the browser blocks autoplay, the promise is rejected and the element stays paused.
            spawn_local(async { drop(JsFuture::from(promise).await) });
        }
    }

    pub fn render_controls(&self, card: &HtmlElement, settings: &AudioSettings) {
        let host = if self.url.is_third_party { &self.url.host } else { "" };
        let (detail, action) = if self.has_failed() {
            ("The sound does not load.", "Retry")
        } else if !self.element.paused() {
            (host, "Mute")
        } else if settings.is_muted && settings.is_allowed(&self.url) {
            (host, "Unmute")
        } else {
            (host, "Play")
        };
        dom::update_text(&dom::find_descendant(card, "small"), detail);
        dom::update_text(&dom::find_descendant(card, "button"), action);
    }

    fn has_failed(&self) -> bool {
        self.element.error().is_some()
    }
}

impl Drop for AudioPlayer {
    fn drop(&mut self) {
        dom::set_attribute(&self.element, "src", "");
    }
}
