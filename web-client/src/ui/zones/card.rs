//! The element that represents one `message`, `website`, `link` or `audio` zone while the player is inside it.

use throng_share::protocol::{Zone, ZoneEffect};
use web_sys::HtmlElement;

use super::audio_player::AudioPlayer;
use super::events::ZoneEvent;
use super::website_panel::WebsitePanel;
use crate::platform::{WebUrl, dom};

/// Dropping it removes its element, closes its panel and stops its sound.
pub struct ZoneCard {
    pub zone: Zone,
    pub element: HtmlElement,
    pub action: CardAction,
    /// `Some` while the page of this card is shown.
    pub panel: Option<WebsitePanel>,
}

/// What the button of a card does.
pub enum CardAction {
    None,
    /// Opens `url` in the panel, or in a tab if `panel_width_percent` is `None`.
    OpenPage {
        url: WebUrl,
        panel_width_percent: Option<u32>,
    },
    ToggleAudio(AudioPlayer),
}

impl ZoneCard {
    /// Appends the card to the page. Returns `None` if `zone` has no card, or its URL is not HTTP or HTTPS.
    pub fn new(zone: &Zone, server_root_url: &str, emit: fn(ZoneEvent)) -> Option<ZoneCard> {
        let append_card = |template_id, texts: &[&str]| dom::append_row("zone-cards", template_id, texts);
        let (element, action) = match &zone.effect {
            ZoneEffect::Message { text } => {
                let element = append_card("zone-message-template", &[]);
                element.set_text_content(Some(text));
                (element, CardAction::None)
            }
            ZoneEffect::Website { url, prompt, .. } | ZoneEffect::Link { url, prompt } => {
                let url = WebUrl::resolve(url, server_root_url)?;
                let panel_width_percent = match zone.effect {
                    ZoneEffect::Website { width_percent, .. } if WebsitePanel::can_show(&url) => {
                        Some(width_percent)
                    }
                    _ => None,
                };
                let label = if prompt.is_empty() { &format!("Open {}", zone.name) } else { &**prompt };
                let destination = match panel_width_percent {
                    None => &format!("{} · new tab", url.host),
                    Some(_) if url.is_third_party => &url.host,
                    Some(_) => "",
                };
                let element = append_card("zone-prompt-template", &[label, destination]);
                (element, CardAction::OpenPage { url, panel_width_percent })
            }
            ZoneEffect::Audio { url, .. } => {
                let url = WebUrl::resolve(url, server_root_url)?;
                let element = append_card("zone-audio-template", &[&zone.name]);
                let player = AudioPlayer::new(&element, url, emit);
                (element, CardAction::ToggleAudio(player))
            }
            _ => return None,
        };
        Some(ZoneCard { zone: zone.clone(), element, action, panel: None })
    }

    /// Whether this card also represents `zone`. One sound continues across zones that differ in their options.
    pub fn matches_zone(&self, zone: &Zone) -> bool {
        match (&self.zone.effect, &zone.effect) {
            (ZoneEffect::Audio { url, .. }, ZoneEffect::Audio { url: other_url, .. }) => url == other_url,
            (effect, other_effect) => effect == other_effect,
        }
    }

    pub fn is_prompt(&self) -> bool {
        matches!(self.action, CardAction::OpenPage { .. })
    }

    pub fn get_audio_player(&self) -> Option<&AudioPlayer> {
        match &self.action {
            CardAction::ToggleAudio(player) => Some(player),
            _ => None,
        }
    }
}

impl Drop for ZoneCard {
    fn drop(&mut self) {
        self.element.remove();
    }
}
