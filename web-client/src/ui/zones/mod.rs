//! What the player's zones show and play: messages, prompts, the website panel and audio.

mod audio_player;
mod card;
mod events;
mod overlay;
mod website_panel;

pub use self::events::ZoneEvent;
pub use self::overlay::ZoneOverlay;
