//! Template rendering, and the cache and security headers of every `/admin` response.

use askama::Template;
use axum::http::HeaderValue;
use axum::http::header::{CACHE_CONTROL, CONTENT_SECURITY_POLICY, X_CONTENT_TYPE_OPTIONS};
use axum::response::{Html, IntoResponse, Response};

const ADMIN_CSP: &str = "default-src 'none'; style-src 'self'; img-src 'self'; frame-src 'self'; \
                         frame-ancestors 'self'; form-action 'self'; base-uri 'none'";
/// For resources whose URL identifies their content while the server runs, which the live view would fetch on every refresh.
pub const SHORT_CACHE_CONTROL: &str = "private, max-age=60";

pub fn render_html(page: &impl Template) -> Response {
    Html(page.render().expect("writing to a String cannot fail")).into_response()
}

/// Also disables caching, unless the handler has set `Cache-Control`.
pub async fn add_security_headers(mut response: Response) -> Response {
    let headers = response.headers_mut();
    headers.entry(CACHE_CONTROL).or_insert(HeaderValue::from_static("no-store"));
    headers.insert(CONTENT_SECURITY_POLICY, HeaderValue::from_static(ADMIN_CSP));
    headers.insert(X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    response
}
