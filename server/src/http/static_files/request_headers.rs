//! Parses the request headers that select a file's representation.

use std::ops::Range;

use axum::http::header::{ACCEPT_ENCODING, IF_NONE_MATCH, IF_RANGE, RANGE};
use axum::http::{HeaderMap, HeaderName};

use crate::admin::web::headers::get_header_text;

/// The comma-separated items of every header `name`.
fn split_header_list(headers: &HeaderMap, name: HeaderName) -> impl Iterator<Item = &str> {
    headers.get_all(name).into_iter().flat_map(|list| list.to_str().unwrap_or("").split(',')).map(str::trim)
}

/// Whether `Accept-Encoding` lists `encoding` with a weight above zero.
pub fn accepts_encoding(headers: &HeaderMap, encoding: &str) -> bool {
    split_header_list(headers, ACCEPT_ENCODING).any(|item| {
        let (name, parameter) = item.split_once(';').unwrap_or((item, "q=1"));
        let weight = parameter.split_once('=').and_then(|(_, weight)| weight.parse::<f32>().ok());
        name.trim_end().eq_ignore_ascii_case(encoding) && weight.is_some_and(|weight| weight > 0.0)
    })
}

/// Whether `If-None-Match` lists `etag`. A proxy may have made it weak.
pub fn has_cached_etag(headers: &HeaderMap, etag: &str) -> bool {
    split_header_list(headers, IF_NONE_MATCH)
        .any(|cached_etag| cached_etag.trim_start_matches("W/") == etag.trim_start_matches("W/"))
}

/// Returns the part of a body of `length` bytes that `Range` selects, which is empty if it is unsatisfiable.
///
/// Returns `None`, for the whole body, unless there is exactly one valid range and any `If-Range` equals `etag`.
pub fn parse_byte_range(headers: &HeaderMap, etag: &str, length: usize) -> Option<Range<usize>> {
    if headers.get(IF_RANGE).is_some_and(|expected_etag| expected_etag != etag) {
        return None;
    }
    let (first, last) = get_header_text(headers, RANGE).strip_prefix("bytes=")?.split_once('-')?;
    if first.is_empty() {
        return Some(length.saturating_sub(last.parse().ok()?)..length);
    }
    let first: usize = first.parse().ok()?;
    let last = if last.is_empty() { usize::MAX } else { last.parse().ok()? };
    (first <= last).then(|| first.min(length)..last.saturating_add(1).min(length))
}
