//! What the browser stores to identify the player: character tokens, the access token and the tab id.

mod access_token;
mod character_store;
mod login_attempts;
mod tab_id;

pub use self::access_token::AccessTokenStore;
pub use self::character_store::{CharacterStore, SavedCharacter, format_character_key};
pub use self::login_attempts::{LoginAttempts, pick_random_avatar};
pub use self::tab_id::TabIdStore;
