//! An HTTP or HTTPS URL from a map, as the browser parses it.

use web_sys::Url;

use super::dom;

#[derive(Clone)]
pub struct WebUrl {
    pub href: String,
    /// With the port, and in Punycode.
    pub host: String,
    /// Whether the origin is neither the server's nor the page's.
    pub is_third_party: bool,
    /// Whether this is an HTTP URL and the page uses HTTPS.
    pub is_mixed_content: bool,
    /// Whether the server publishes it from a map's directory.
    pub is_map_file: bool,
    /// Whether the path ends in `.pdf`.
    pub is_pdf: bool,
}

impl WebUrl {
    /// Resolves `url` against `server_root_url`. Returns `None` if it is invalid or has another scheme.
    pub fn resolve(url: &str, server_root_url: &str) -> Option<WebUrl> {
        let url = Url::new_with_base(url, server_root_url).ok()?;
        let href = url.href();
        let is_plain_http = href.starts_with("http:");
        let page_href = dom::get_page_href();
        let origin_prefix = url.origin() + "/";
        (is_plain_http || href.starts_with("https:")).then(|| WebUrl {
            is_map_file: href.strip_prefix(server_root_url).is_some_and(|path| path.starts_with("maps/")),
            is_pdf: url.pathname().to_ascii_lowercase().ends_with(".pdf"),
            href,
            host: url.host(),
            is_third_party: ![server_root_url, &page_href].iter().any(|own| own.starts_with(&origin_prefix)),
            is_mixed_content: is_plain_http && page_href.starts_with("https:"),
        })
    }

    /// The new tab gets neither an opener nor a referrer. Call it within a user gesture.
    pub fn open_in_tab(&self) {
        let _ = dom::get_window().open_with_url_and_target_and_features(
            &self.href,
            "_blank",
            "noopener,noreferrer",
        );
    }
}
