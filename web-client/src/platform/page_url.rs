//! The page URL with its parameters, and the server URL.

use std::fmt;

use wasm_bindgen::{JsCast, JsValue, UnwrapThrowExt};
use web_sys::{HtmlMetaElement, Url};

use super::dom;
use super::fragment::{FragmentParameters, append_place};

/// Query parameters that configure one tab. An invitation link omits them.
const TAB_PARAMETERS: [&str; 4] = ["name", "debug", "latency", "jitter"];

/// The content of `<meta name="throng-server">` is unusable.
#[derive(Debug)]
pub enum SocketUrlError {
    Invalid { server: String },
    MixedContent { socket_url: String },
}

impl fmt::Display for SocketUrlError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            SocketUrlError::Invalid { server } => {
                write!(f, "This page's server, {server}, is not a URL. Export the client again.")
            }
            SocketUrlError::MixedContent { socket_url } => write!(
                f,
                "A page served over HTTPS may not connect to {socket_url}. Put the server behind HTTPS too, \
                 and export the client again with a --server that starts with wss://."
            ),
        }
    }
}

pub struct PageUrl {
    url: Url,
    socket_url: String,
    server_root_url: String,
}

impl PageUrl {
    /// Reads `window.location` and `<meta name="throng-server">`.
    pub fn from_document() -> Result<PageUrl, SocketUrlError> {
        let url = Url::new(&dom::get_page_href()).unwrap_throw();
        let meta = dom::get_document().query_selector("meta[name=throng-server]").unwrap_throw();
        let server = meta.map_or_default(|meta| meta.unchecked_into::<HtmlMetaElement>().content());
        let socket_url =
            Url::new_with_base(if server == "same origin" { "ws" } else { &server }, &url.href())
                .map_err(|_| SocketUrlError::Invalid { server: server.clone() })?;
        socket_url.set_protocol(&socket_url.protocol().replace("http", "ws"));

        // Browsers exempt loopback hosts from mixed content blocking.
        let is_loopback = matches!(socket_url.hostname().as_str(), "localhost" | "127.0.0.1" | "[::1]");
        if url.protocol() == "https:" && socket_url.protocol() == "ws:" && !is_loopback {
            return Err(SocketUrlError::MixedContent { socket_url: socket_url.href() });
        }
        let server_root_url = Url::new_with_base(".", &socket_url.href().replacen("ws", "http", 1))
            .map_err(|_| SocketUrlError::Invalid { server })?;
        Ok(PageUrl { url, socket_url: socket_url.href(), server_root_url: server_root_url.href() })
    }

    /// The server's WebSocket URL. It also namespaces storage keys.
    pub fn socket_url(&self) -> &str {
        &self.socket_url
    }

    pub fn get_parameter(&self, name: &str) -> Option<String> {
        self.url.search_params().get(name)
    }

    /// Removes `?name=` from the address bar, so that it does not select the character after a reload.
    pub fn remove_name_parameter(&self) {
        self.url.search_params().delete("name");
        self.update_address_bar();
    }

    /// Removes `code=…` or `jwt=…` from the fragment in the address bar, and returns it as a fragment of its own.
    pub fn take_access_token_fragment(&self) -> Option<String> {
        let FragmentParameters { access_token, place } = FragmentParameters::parse(&self.url.hash());
        if access_token.is_some() {
            self.set_fragment(&append_place("", place.as_deref()));
        }
        access_token
    }

    /// Returns the `at` parameter of the fragment. It is `None` in a fragment that still has an access token,
    /// because that makes the page reload.
    pub fn get_arrival_place(&self) -> Option<String> {
        let FragmentParameters { access_token, place } = FragmentParameters::parse(&self.url.hash());
        place.filter(|_| access_token.is_none())
    }

    /// Removes `#at=…` from the address bar, so that a reload does not move the player again.
    pub fn remove_arrival_place(&self) {
        if self.get_arrival_place().is_some() {
            self.set_fragment("");
        }
    }

    /// Call after a `hashchange` event.
    pub fn read_address_bar(&mut self) {
        self.url = Url::new(&dom::get_page_href()).unwrap_throw();
    }

    fn set_fragment(&self, fragment: &str) {
        self.url.set_hash(fragment);
        self.update_address_bar();
    }

    fn update_address_bar(&self) {
        let history = dom::get_window().history().unwrap_throw();
        // `replaceState` can throw in a sandboxed iframe.
        let _ = history.replace_state_with_url(&JsValue::NULL, "", Some(&self.url.href()));
    }

    /// The HTTP URL of the server's root directory. Its origin differs from the page's on a CDN.
    pub fn server_root_url(&self) -> &str {
        &self.server_root_url
    }

    /// Returns the page URL with `fragment` and without [`TAB_PARAMETERS`].
    pub fn format_invitation_link(&self, fragment: &str) -> String {
        let link = Url::new(&self.url.href()).unwrap_throw();
        for name in TAB_PARAMETERS {
            link.search_params().delete(name);
        }
        link.set_hash(fragment);
        link.href()
    }
}
