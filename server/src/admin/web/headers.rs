//! Reads request headers as text. The `http` module uses these functions too.

use axum::http::HeaderMap;
use axum::http::header::{AUTHORIZATION, AsHeaderName};

/// The token of an `Authorization: Bearer TOKEN` header.
pub fn get_bearer_token(headers: &HeaderMap) -> Option<&str> {
    get_header_text(headers, AUTHORIZATION).strip_prefix("Bearer ")
}

/// The first value of the header `name`, or an empty string if it is missing or not visible ASCII.
pub fn get_header_text(headers: &HeaderMap, name: impl AsHeaderName) -> &str {
    headers.get(name).and_then(|value| value.to_str().ok()).unwrap_or_default()
}
