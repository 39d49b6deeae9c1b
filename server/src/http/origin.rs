//! The `Origin` check that protects the websocket from other sites' pages.

use std::net::IpAddr;

use axum::http::header::{HOST, ORIGIN};
use axum::http::{HeaderMap, Uri};
use throng_share::protocol::{Close, DisconnectReason};

use crate::admin::web::headers::get_header_text;
use crate::config::Config;

pub struct OriginPolicy {
    /// The `allow_origin` setting, in lower case.
    allowed_origins: Vec<String>,
}

impl OriginPolicy {
    pub fn new(config: &Config) -> OriginPolicy {
        OriginPolicy { allowed_origins: config.allow_origin.clone() }
    }

    /// Accepts the server's own origin and the allowed ones. A request without `Origin` is accepted too: it is
    /// not from a browser, so it cannot be a cross-site request.
    pub fn check_origin(&self, headers: &HeaderMap) -> Result<(), Close> {
        let Some(origin) = headers.get(ORIGIN) else { return Ok(()) };
        let origin = String::from_utf8_lossy(origin.as_bytes()).to_lowercase();
        let is_same_origin = origin
            .split_once("://")
            .is_some_and(|(_, host)| get_header_text(headers, HOST).eq_ignore_ascii_case(host));
        if is_same_origin || self.allowed_origins.contains(&origin) {
            return Ok(());
        }
        tracing::debug!(?origin, "websocket rejected: origin is not allowed");
        if origin == "null" {
            return Err(DisconnectReason::OriginRejected
                .with_detail("a local file or a sandboxed page cannot connect"));
        }
        Err(DisconnectReason::OriginRejected
            .with_detail(format_args!("start it with --allow-origin {origin}")))
    }
}

/// Whether the host in `host_or_url` is `localhost`, a loopback address or the unspecified address.
pub fn is_loopback_host(host_or_url: &str) -> bool {
    let Ok(uri) = host_or_url.parse::<Uri>() else { return false };
    let host = uri.host().unwrap_or_default().trim_matches(['[', ']']);
    host == "localhost"
        || host.parse::<IpAddr>().is_ok_and(|address| address.is_loopback() || address.is_unspecified())
}
