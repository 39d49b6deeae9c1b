//! Dashboard sessions. A browser that has sent the admin token gets a random cookie, never the token itself.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use axum::http::HeaderMap;
use axum::http::header::{COOKIE, ORIGIN};

use super::headers::get_header_text;
use super::reload_form::ReloadForm;
use crate::admin::result::AdminResult;
use crate::secret::{SecretHash, generate_random_hex};

const COOKIE_NAME: &str = "throng_admin";
const SESSION_LIFETIME: Duration = Duration::from_hours(12);
/// A further login evicts the oldest session.
const MAX_SESSIONS: usize = 64;

pub struct AdminSession {
    cookie_hash: SecretHash,
    created_at: Instant,
    /// Included in every form. `SameSite` alone would accept requests from sibling subdomains.
    pub csrf_token: String,
    /// The result or error message of the last submitted form, shown once on the next page.
    pub form_result: Option<Result<AdminResult, String>>,
    pub reload_form: ReloadForm,
}

#[derive(Default)]
pub struct AdminSessions {
    /// Oldest first.
    sessions: VecDeque<AdminSession>,
}

impl AdminSessions {
    /// Returns the value of the `Set-Cookie` header. It has no `Path` attribute, so the browser scopes the cookie
    /// to the directory of the request URL, including any subpath of a proxy.
    pub fn create_session(&mut self, headers: &HeaderMap) -> String {
        if self.sessions.len() == MAX_SESSIONS {
            self.sessions.pop_front();
        }
        let cookie_value = generate_random_hex::<24>();
        self.sessions.push_back(AdminSession {
            cookie_hash: SecretHash::from_secret(&cookie_value),
            created_at: Instant::now(),
            csrf_token: generate_random_hex::<24>(),
            form_result: None,
            reload_form: ReloadForm::default(),
        });
        let is_https = get_header_text(headers, ORIGIN).starts_with("https:")
            || get_header_text(headers, "x-forwarded-proto") == "https";
        let secure_attribute = if is_https { "; Secure" } else { "" };
        format!("{COOKIE_NAME}={cookie_value}; HttpOnly; SameSite=Strict{secure_attribute}")
    }

    /// The unexpired session whose cookie is in `headers`.
    pub fn find_session(&mut self, headers: &HeaderMap) -> Option<&mut AdminSession> {
        self.find_index(headers).map(|index| &mut self.sessions[index])
    }

    pub fn remove_session(&mut self, headers: &HeaderMap) {
        if let Some(index) = self.find_index(headers) {
            self.sessions.remove(index);
        }
    }

    fn find_index(&self, headers: &HeaderMap) -> Option<usize> {
        // Each cookie is decoded separately, since another application's cookie may not be valid UTF-8.
        let cookies = headers
            .get_all(COOKIE)
            .iter()
            .flat_map(|line| line.as_bytes().split(|&byte| byte == b';'))
            .filter_map(|cookie| str::from_utf8(cookie).ok()?.trim().split_once('='));
        cookies.filter(|&(name, _)| name == COOKIE_NAME).find_map(|(_, cookie_value)| {
            self.sessions.iter().position(|session| {
                session.created_at.elapsed() < SESSION_LIFETIME
                    && session.cookie_hash.matches_secret(cookie_value)
            })
        })
    }
}
