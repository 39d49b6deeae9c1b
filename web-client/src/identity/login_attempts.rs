//! Chooses the credential for a login, and the fallbacks to try if the server rejects it.

use std::collections::VecDeque;

use throng_share::protocol::{Credential, DisconnectReason, LoginIntent, Looks};

use super::character_store::CharacterStore;

pub fn pick_random_avatar() -> Looks {
    Looks((js_sys::Math::random() * f64::from(Looks::COUNT)) as u8)
}

#[derive(Default)]
pub struct LoginAttempts {
    /// The requested name, if the current attempt is a guest login.
    guest_name: Option<String>,
    /// The credentials to try, in order, if the current character is in use or unknown.
    fallbacks: VecDeque<Credential>,
}

impl LoginAttempts {
    /// Returns the first attempt of a login without the dialog. It is for an unused character named `name`, or
    /// for the most recent character if `name` is `None`.
    pub fn start_automatic_login(
        &mut self,
        store: &CharacterStore,
        name: Option<String>,
    ) -> Option<Credential> {
        let tokens = store.list_tokens();
        for (index, saved) in tokens.iter().enumerate() {
            let is_candidate = match &name {
                Some(name) => saved.requested_name == *name || saved.display_name == *name,
                // If the newest token is unknown, the server may have returned to the database of a rejected one.
                None => index == 0 || saved.is_rejected || saved.is_same_character(&tokens[0]),
            };
            if is_candidate {
                self.fallbacks.push_back(saved.to_credential(LoginIntent::IfFree));
            }
        }
        if let Some(name) = name {
            self.fallbacks.push_back(Credential::Guest { name, looks: pick_random_avatar() });
        }
        self.pop_attempt()
    }

    /// Returns the first attempt for a `credential` from the login dialog. The fallbacks are the other tokens of
    /// the same character.
    pub fn start_manual_login(
        &mut self,
        store: &CharacterStore,
        credential: Credential,
    ) -> Option<Credential> {
        self.fallbacks.clear();
        if let Credential::Token { token, .. } = &credential {
            for other in store.list_other_tokens(token) {
                self.fallbacks.push_back(other.to_credential(LoginIntent::TakeOver));
            }
        }
        self.fallbacks.push_front(credential);
        self.pop_attempt()
    }

    /// Returns the next attempt after the server closed the session with `reason`, if there is one.
    pub fn pop_fallback(&mut self, reason: DisconnectReason) -> Option<Credential> {
        let has_guest_fallback = matches!(self.fallbacks.back(), Some(Credential::Guest { .. }));
        let should_retry = reason == DisconnectReason::UnknownToken
            || reason == DisconnectReason::InUse && has_guest_fallback;
        if !should_retry {
            self.fallbacks.clear();
        }
        self.pop_attempt()
    }

    /// Discards the fallbacks after a successful login. Returns the requested name if it was a guest login.
    pub fn finish_login(&mut self) -> Option<String> {
        self.fallbacks.clear();
        self.guest_name.take()
    }

    fn pop_attempt(&mut self) -> Option<Credential> {
        let attempt = self.fallbacks.pop_front();
        self.guest_name = match &attempt {
            Some(Credential::Guest { name, .. }) => Some(name.clone()),
            _ => None,
        };
        attempt
    }
}
