//! What a player sees and can do in each kind of zone.

mod audio;
mod chat_reach;
mod layout;
mod prompts;
mod website_panel;
