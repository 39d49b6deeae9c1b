//! Local chat, whispers, and the search for a whisper's recipient.

mod query;
mod service;

pub use self::query::{PlayerQuery, QueryAnswer};
pub use self::service::{ChatContext, ChatService, WhisperRequest};
