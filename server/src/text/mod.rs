//! Unicode handling for user text: sanitizing chat, validating names and comparing them.

mod name;
mod name_key;
mod properties;
mod sanitize;

pub use self::name::{clean_name, shorten_name};
pub use self::name_key::{NameKey, is_lookalike, to_skeleton};
pub use self::sanitize::clean_chat;
