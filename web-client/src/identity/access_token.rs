//! The access token of a closed world: an invitation code or a JWT.
//!
//! It arrives in the URL fragment, which browsers do not include in HTTP requests.

use throng_share::protocol::Token;

use crate::platform::{PageUrl, ScopedStorage};

const CODE_PREFIX: &str = "#code=";
const JWT_PREFIX: &str = "#jwt=";
const FRAGMENT_KEY: &str = "pass";
const BROWSER_ID_KEY: &str = "browser";

pub struct AccessTokenStore {
    browser_id: i64,
    /// Stores a code. A JWT identifies one person, so it is stored only in `session_storage`.
    local_storage: ScopedStorage,
    session_storage: ScopedStorage,
    /// `#code=…`, `#jwt=…` or empty.
    fragment: String,
}

impl AccessTokenStore {
    /// Takes the token from the URL fragment, or else from session storage, or else from local storage.
    pub fn new(page_url: &PageUrl) -> AccessTokenStore {
        let local_storage = ScopedStorage::open_local(page_url.socket_url(), "entry");
        let session_storage = ScopedStorage::open_session(page_url.socket_url());
        let stored_id = local_storage.get_item(BROWSER_ID_KEY).and_then(|id| id.parse::<u64>().ok());
        let browser_id = stored_id.unwrap_or_else(|| (js_sys::Math::random() * 9e15) as u64);
        local_storage.set_item(BROWSER_ID_KEY, &browser_id.to_string());
        let fragment = page_url
            .take_access_token_fragment()
            .or_else(|| session_storage.get_item(FRAGMENT_KEY))
            .or_else(|| local_storage.get_item(FRAGMENT_KEY));
        let mut store = AccessTokenStore {
            browser_id: browser_id as i64,
            local_storage,
            session_storage,
            fragment: String::new(),
        };
        if let Some(fragment) = fragment {
            store.save_fragment(fragment);
        }
        store
    }

    /// A random id that all tabs share, so that a ban covers every character of this browser.
    pub fn browser_id(&self) -> i64 {
        self.browser_id
    }

    pub fn save_code(&mut self, code: &str) {
        self.save_fragment(String::from(CODE_PREFIX) + code);
    }

    fn save_fragment(&mut self, fragment: String) {
        self.fragment = fragment;
        self.session_storage.set_item(FRAGMENT_KEY, &self.fragment);
        if !self.has_jwt() {
            self.local_storage.set_item(FRAGMENT_KEY, &self.fragment);
        }
    }

    /// Call after a logout. The JWT would let the tab's next user log in as the same character.
    pub fn discard_jwt(&mut self) {
        if self.has_jwt() {
            self.fragment.clear();
            self.session_storage.remove_item(FRAGMENT_KEY);
        }
    }

    pub fn has_jwt(&self) -> bool {
        self.fragment.starts_with(JWT_PREFIX)
    }

    /// Returns the code or the JWT, or an empty token if there is neither.
    pub fn get_token(&self) -> Token {
        let token = self.fragment.strip_prefix(JWT_PREFIX).or(self.fragment.strip_prefix(CODE_PREFIX));
        Token(token.unwrap_or_default().into())
    }

    /// Returns the URL fragment for an invitation link. It never contains a JWT.
    pub fn get_shareable_fragment(&self) -> &str {
        if self.has_jwt() { "" } else { &self.fragment }
    }
}
