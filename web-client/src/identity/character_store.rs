//! The login tokens that this browser has saved, each with its character's name and avatar.
//!
//! A server that runs on the wrong data directory rejects a valid token with the same error as a revoked one.
//! A rejected token is therefore flagged and retried later. Only a logout deletes a token.

use throng_share::protocol::{Credential, DisconnectReason, Entity, LoginIntent, Looks, Token};

use crate::platform::ScopedStorage;

/// The session storage key of the token with which this tab last logged in.
const TAB_TOKEN_KEY: &str = "token";

/// One saved token. A character can have several.
pub struct SavedCharacter {
    pub token: Token,
    /// The name that the player entered. The server may have assigned another.
    pub requested_name: String,
    /// The name that the server assigned at the last login.
    pub display_name: String,
    pub avatar: Looks,
    /// Whether the last login with `token` failed with [`DisconnectReason::UnknownToken`].
    pub is_rejected: bool,
    /// From [`format_character_key`]. Empty for a token that version 0.1.0 saved, until its next login.
    character_key: String,
    last_login_unix_ms: u64,
}

impl SavedCharacter {
    pub fn is_same_character(&self, other: &SavedCharacter) -> bool {
        if self.character_key.is_empty() || other.character_key.is_empty() {
            // This heuristic can hide a rejected token from the list, but never causes a deletion.
            self.avatar == other.avatar
                && self.display_name == other.display_name
                && (self.is_rejected || other.is_rejected)
        } else {
            self.character_key == other.character_key
        }
    }

    pub fn to_credential(&self, intent: LoginIntent) -> Credential {
        Credential::Token { token: self.token.clone(), intent }
    }
}

/// Returns the storage key of the character of `player`. A character id is unique only within one database,
/// so the key includes the character's `nonce`.
pub fn format_character_key(player: &Entity, nonce: u32) -> String {
    format!("{}-{nonce}", player.character.map_or(0, |character| character.0))
}

/// Each token is a separate storage key, so that concurrent writes from two tabs cannot lose a token.
pub struct CharacterStore {
    /// Maps a token to `LAST_LOGIN_UNIX_MS AVATAR REQUESTED_NAME`.
    characters: ScopedStorage,
    /// Maps a token to `CHARACTER_KEY DISPLAY_NAME`.
    identities: ScopedStorage,
    /// Has a key for each rejected token.
    rejections: ScopedStorage,
    session_storage: ScopedStorage,
}

impl CharacterStore {
    pub fn new(socket_url: &str) -> CharacterStore {
        CharacterStore {
            characters: ScopedStorage::open_local(socket_url, "character"),
            identities: ScopedStorage::open_local(socket_url, "identity"),
            rejections: ScopedStorage::open_local(socket_url, "rejected"),
            session_storage: ScopedStorage::open_session(socket_url),
        }
    }

    /// Returns one token per character. It is a rejected one only if all tokens of that character are rejected.
    pub fn list_characters(&self) -> Vec<SavedCharacter> {
        let mut characters: Vec<SavedCharacter> = Vec::new();
        for saved in self.list_tokens() {
            match characters.iter_mut().find(|listed| listed.is_same_character(&saved)) {
                Some(listed) if listed.is_rejected && !saved.is_rejected => *listed = saved,
                Some(_) => {}
                None => characters.push(saved),
            }
        }
        characters
    }

    /// Returns all tokens: this tab's first, then the others by descending login time.
    pub fn list_tokens(&self) -> Vec<SavedCharacter> {
        let tab_token = self.session_storage.get_item(TAB_TOKEN_KEY);
        let mut tokens: Vec<_> =
            self.characters.list_keys().iter().filter_map(|token| self.load_token(token)).collect();
        tokens.sort_by_cached_key(|saved| {
            if tab_token.as_ref() == Some(&saved.token.0) {
                i64::MIN
            } else {
                -(saved.last_login_unix_ms as i64)
            }
        });
        tokens
    }

    /// Returns the tokens, other than `token`, of the character that `token` belongs to.
    pub fn list_other_tokens(&self, token: &Token) -> Vec<SavedCharacter> {
        let Some(character) = self.load_token(&token.0) else { return Vec::new() };
        let mut tokens = self.list_tokens();
        tokens.retain(|other| other.token != *token && character.is_same_character(other));
        tokens
    }

    fn load_token(&self, token: &str) -> Option<SavedCharacter> {
        let record = self.characters.get_item(token)?;
        let identity = self.identities.get_item(token).unwrap_or_default();
        let (last_login_unix_ms, remainder) = record.split_once(' ')?;
        let (avatar, requested_name) = remainder.split_once(' ')?;
        let (character_key, display_name) = identity.split_once(' ').unwrap_or(("", requested_name));
        Some(SavedCharacter {
            token: Token(token.into()),
            requested_name: requested_name.into(),
            display_name: display_name.into(),
            avatar: Looks(avatar.parse().ok()?),
            is_rejected: self.rejections.get_item(token).is_some(),
            character_key: character_key.into(),
            last_login_unix_ms: last_login_unix_ms.parse().ok()?,
        })
    }

    /// Saves `token` after a login as `player`. `guest_name` is the requested name, if the login was a guest's.
    /// Returns whether the browser stored the token.
    pub fn save_login(
        &self,
        token: &Token,
        player: &Entity,
        character_key: &str,
        guest_name: Option<String>,
    ) -> bool {
        let requested_name = guest_name.or(self.load_token(&token.0).map(|saved| saved.requested_name));
        let requested_name = requested_name.as_deref().unwrap_or(&player.name);
        self.session_storage.set_item(TAB_TOKEN_KEY, &token.0);
        self.rejections.remove_item(&token.0);
        self.identities.set_item(&token.0, &format!("{character_key} {}", player.name));
        let now_unix_ms = js_sys::Date::now() as u64;
        self.characters.set_item(&token.0, &format!("{now_unix_ms} {} {requested_name}", player.looks.0))
    }

    /// Flags, unflags or deletes `token` after the server closed its session with `reason`.
    pub fn record_disconnect(&self, token: &Token, reason: DisconnectReason) {
        match reason {
            DisconnectReason::UnknownToken => {
                self.rejections.set_item(&token.0, "");
            }
            DisconnectReason::InUse => {
                self.rejections.remove_item(&token.0);
            }
            DisconnectReason::LoggedOut => {
                // A rejected token may match only by name and belong to another database, so it is kept.
                for other in self.list_other_tokens(token).iter().filter(|other| !other.is_rejected) {
                    self.delete_token(&other.token);
                }
                self.delete_token(token);
                self.session_storage.remove_item(TAB_TOKEN_KEY);
            }
            _ => {}
        }
    }

    fn delete_token(&self, token: &Token) {
        for storage in [&self.characters, &self.identities, &self.rejections] {
            storage.remove_item(&token.0);
        }
    }
}
