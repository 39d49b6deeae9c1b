//! The chat panel. Names are only typed and displayed; whispers and mutes refer to a `CharacterId`.

mod command;
mod completion;
mod composer;
mod events;
mod log;
mod mute_list;
mod panel;

pub use self::events::{ChatEvent, install_chat_listeners};
pub use self::panel::{ChatPanel, to_player_name};
