//! Turns credentials and account changes into store requests, and revalidates sessions.

use std::sync::Arc;

use throng_share::Time;
use throng_share::protocol::{
    Close, Credential, DisconnectReason, LoginIntent, Looks, Notice, Password, TabId, Token,
};

use super::access_policy::{AccessGrant, AccessPolicy};
use super::login_queue::LoginQueue;
use super::revalidation::PendingRevalidations;
use crate::agent::connections::{Connection, ConnectionRegistry, ConnectionState};
use crate::agent::limits::RateLimiter;
use crate::store::{PasswordRequest, StoreRequest};
use crate::text::{NameKey, clean_name};
use crate::world::CharacterId;

const MIN_PASSWORD_CHARS: usize = 8;

pub struct Authenticator {
    access_policy: AccessPolicy,
    pub queue: LoginQueue,
    revalidations: PendingRevalidations,
}

impl Authenticator {
    pub fn new(access_policy: AccessPolicy) -> Authenticator {
        Authenticator {
            access_policy,
            queue: LoginQueue::default(),
            revalidations: PendingRevalidations::default(),
        }
    }

    /// Checks the access token and the rate limits, and queues the store request for `credential`.
    ///
    /// If `is_server_full`, a new guest is rejected before the store creates a character for it.
    pub fn start_login(
        &mut self,
        connection: &mut Connection,
        tab: TabId,
        credential: Credential,
        is_server_full: bool,
        rate_limiter: &mut RateLimiter,
        now: Time,
    ) -> Result<(), Close> {
        credential.check_length()?;
        let grant = self.verify_access_token(connection, rate_limiter, now)?;
        connection.identity.subject = grant.subject;
        let connection_id = connection.id;
        let intent = match credential {
            Credential::Guest { name, looks } => {
                let name = grant.name.map_or_else(|| clean_name(&name), Ok);
                let name = name.map_err(|error| DisconnectReason::BadName.with_detail(error))?;
                // A JWT subject may be returning to a character that is still online.
                if is_server_full && connection.identity.subject.is_none() {
                    return Err(DisconnectReason::Full.into());
                }
                rate_limiter.try_acquire_sign_up(connection.address, now)?;
                let avatar = Looks(looks.0 % Looks::COUNT);
                let identity = connection.identity.clone();
                self.queue.enqueue_login(StoreRequest::SignUp { connection_id, name, avatar, identity });
                LoginIntent::TakeOver
            }
            Credential::Token { token, intent } => {
                connection.session_token = token;
                self.enqueue_load(connection);
                intent
            }
            Credential::Password { name, password } => {
                rate_limiter.try_acquire_password_attempt(
                    connection.address,
                    NameKey::from_untrusted(&name),
                    now,
                )?;
                let identity = connection.identity.clone();
                let request = PasswordRequest::SignIn { connection_id, name, password, identity };
                self.queue.try_enqueue_password_request(request).ok_or(DisconnectReason::Busy)?;
                LoginIntent::TakeOver
            }
        };
        connection.state = ConnectionState::LoggingIn { tab, intent, is_token_new: false };
        Ok(())
    }

    /// Continues a password login with the `token` that the store issued for it.
    pub fn continue_password_login(&mut self, connection: &mut Connection, token: Token) {
        if let ConnectionState::LoggingIn { is_token_new, .. } = &mut connection.state {
            *is_token_new = true;
            connection.session_token = token;
            self.enqueue_load(connection);
        }
    }

    /// Marks `connection` as playing `character`, and revalidates it if the character changed during the login.
    pub fn complete_login(&mut self, connection: &mut Connection, character: CharacterId) {
        connection.state = ConnectionState::Playing(character);
        if self.revalidations.needs_revalidation(character) {
            self.enqueue_load(connection);
        }
    }

    /// Has the store check the token and sanctions of `character` again, for its current `connection` and for
    /// any login in progress.
    pub fn revalidate_session(&mut self, character: CharacterId, connection: Option<&Connection>, now: Time) {
        tracing::debug!(?character, "revalidating session");
        self.revalidations.record_change(character, now);
        if let Some(connection) = connection {
            self.enqueue_load(connection);
        }
    }

    /// Builds the request that sets `password` and revokes every token except that of `connection`.
    pub fn build_password_change(
        connection: &Connection,
        character: CharacterId,
        name: Arc<str>,
        current_password: &Password,
        password: &Password,
    ) -> Result<PasswordRequest, Notice> {
        if password.0.chars().count() < MIN_PASSWORD_CHARS {
            return Err(Notice::PasswordLength);
        }
        Ok(PasswordRequest::SetPassword {
            connection_id: connection.id,
            character,
            name,
            current_password: current_password.clone(),
            password: password.clone(),
            retained_token: connection.session_token.clone(),
        })
    }

    /// Queues a `request` that changes the account of `character`, subject to the rate limits.
    pub fn start_account_change(
        &mut self,
        connection: &Connection,
        character: CharacterId,
        request: PasswordRequest,
        rate_limiter: &mut RateLimiter,
        now: Time,
    ) -> Result<(), Notice> {
        let is_queued = rate_limiter.try_acquire_account_change(connection.address, character, now)
            && self.queue.try_enqueue_password_request(request);
        is_queued.ok_or(Notice::AccountChangeFailed)
    }

    /// Removes expired revalidations, and the queued logins of closed connections.
    pub fn prune_stale(&mut self, connections: &ConnectionRegistry, now: Time) {
        self.revalidations.prune_expired(now);
        self.queue.retain_logins(|id| connections.get(id).is_some());
    }

    fn verify_access_token(
        &self,
        connection: &mut Connection,
        rate_limiter: &mut RateLimiter,
        now: Time,
    ) -> Result<AccessGrant, Close> {
        let access_token = std::mem::take(&mut connection.access_token);
        let result = self.access_policy.verify_token(&access_token);
        if !access_token.0.is_empty() {
            rate_limiter.try_acquire_access_token_attempt(connection.address, result.is_ok(), now)?;
        }
        result
    }

    fn enqueue_load(&mut self, connection: &Connection) {
        self.queue.enqueue_login(StoreRequest::Load {
            connection_id: connection.id,
            token: connection.session_token.clone(),
            identity: connection.identity.clone(),
        });
    }
}
