//! Parses the headers in which proxies forward a client's address.

use std::net::{IpAddr, SocketAddr};

use axum::http::HeaderMap;

pub const X_FORWARDED_FOR: &str = "x-forwarded-for";
const FORWARDED: &str = "forwarded";
const CLOUDFRONT_VIEWER_ADDRESS: &str = "cloudfront-viewer-address";

/// Headers besides `X-Forwarded-For` that contain a client's address. Those of CDNs come first.
pub const ADDRESS_HEADERS: [&str; 12] = [
    "cf-connecting-ip",
    CLOUDFRONT_VIEWER_ADDRESS,
    "do-connecting-ip",
    "fastly-client-ip",
    "fly-client-ip",
    "true-client-ip",
    "x-azure-clientip",
    "x-client-ip",
    "x-envoy-external-address",
    "x-original-forwarded-for",
    "x-real-ip",
    FORWARDED,
];
/// Headers that only a CDN adds, and that contain no address.
pub const CDN_HEADERS: [&str; 4] = ["akamai-origin-hop", "cdn-loop", "cf-ray", "x-amz-cf-id"];
const OTHER_PROXY_HEADERS: [&str; 4] = ["via", X_FORWARDED_FOR, "x-forwarded-host", "x-forwarded-proto"];

/// Whether the request has any header that a proxy or a CDN adds.
pub fn has_proxy_header(headers: &HeaderMap) -> bool {
    OTHER_PROXY_HEADERS
        .iter()
        .chain(&ADDRESS_HEADERS)
        .chain(&CDN_HEADERS)
        .any(|&name| headers.contains_key(name))
}

/// The entries of the header `name`, nearest proxy's first. An entry that is not an address is `None`.
///
/// Entries are parsed separately, so that no bytes from the client can hide what a proxy appended.
pub fn parse_hops<'a>(headers: &'a HeaderMap, name: &'a str) -> impl Iterator<Item = Option<IpAddr>> {
    let entries =
        headers.get_all(name).into_iter().flat_map(|list| list.as_bytes().split(|&byte| byte == b','));
    let entries = entries.map(<[u8]>::trim_ascii).filter(|entry| !entry.is_empty());
    entries.rev().map(move |entry| parse_entry(name, str::from_utf8(entry).ok()?))
}

fn parse_entry(header_name: &str, entry: &str) -> Option<IpAddr> {
    let text = match header_name {
        // RFC 7239: `for="[2001:db8::1]:4711";proto=https`.
        FORWARDED => {
            let mut pairs = entry.split(';').filter_map(|pair| pair.trim().split_once('='));
            pairs.find(|(key, _)| key.eq_ignore_ascii_case("for"))?.1.trim_matches('"')
        }
        // Always ends with a port, and has no brackets around an IPv6 address.
        CLOUDFRONT_VIEWER_ADDRESS => entry.rsplit_once(':')?.0,
        _ => entry,
    };
    let address = match text.parse::<SocketAddr>() {
        Ok(address_with_port) => address_with_port.ip(),
        Err(_) => text.trim_matches(['[', ']']).parse().ok()?,
    };
    Some(address.to_canonical())
}
