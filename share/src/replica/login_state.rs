//! The credential for the next login, and the account details from the latest one.

use std::sync::Arc;

use super::event::ReplicaEvent;
use super::output::OutputQueue;
use crate::protocol::{Close, Credential, DisconnectReason, LoginIntent, Request, TabId, Token};

pub(super) struct LoginState {
    tab: TabId,
    pub credential: Credential,
    /// This and the next two are the fields of [`Request::ClientInfo`].
    pub browser: i64,
    pub access_token: Token,
    /// Cleared by the first `Welcome`, so that a reconnect does not move the player.
    pub arrival_place: String,
    pub has_password: bool,
    pub character_nonce: u32,
    /// From `LoggedIn` until `Welcome`, the name that the server replaced, if any.
    pub previous_name: Option<Arc<str>>,
}

impl LoginState {
    pub fn new(tab: TabId, credential: Credential) -> LoginState {
        LoginState {
            tab,
            credential,
            browser: 0,
            access_token: Token::default(),
            arrival_place: String::new(),
            has_password: false,
            character_nonce: 0,
            previous_name: None,
        }
    }

    pub fn send_login(&self, outputs: &mut OutputQueue) {
        if self.browser != 0 || !self.access_token.0.is_empty() || !self.arrival_place.is_empty() {
            outputs.push_request(&Request::ClientInfo {
                browser: self.browser,
                access_token: self.access_token.clone(),
                arrival_place: self.arrival_place.clone(),
            });
        }
        outputs.push_request(&Request::Login { tab: self.tab, credential: self.credential.clone() });
    }

    /// Replaces the credential with one that resumes the session `login`, so that a reconnect keeps the
    /// character. `issued_token` is required unless the credential already is a token.
    pub fn complete_login(&mut self, issued_token: Option<Token>, login: u32) -> Result<ReplicaEvent, Close> {
        let token = match (issued_token, &self.credential) {
            (Some(token), _) => token,
            (None, Credential::Token { token, .. }) => token.clone(),
            (None, _) => return Err(DisconnectReason::Malformed.with_detail("LoggedIn has no session token")),
        };
        self.credential = Credential::Token { token: token.clone(), intent: LoginIntent::Resume(login) };
        Ok(ReplicaEvent::LoggedIn { token, login })
    }
}
