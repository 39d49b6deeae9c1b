//! `/admin`: the dashboard, and the JSON API that `throng admin` calls.
//!
//! Every link and redirect is relative, so that the pages work under a reverse proxy's subpath.

mod api;
mod charts;
mod dashboard;
pub mod headers;
mod live_view;
mod reload_form;
mod response;
mod sessions;
mod state;

use std::sync::Arc;

use axum::extract::DefaultBodyLimit;
use axum::http::header::{CACHE_CONTROL, CONTENT_TYPE};
use axum::response::Redirect;
use axum::routing::{get, post};
use axum::{Router, middleware};

use self::response::{SHORT_CACHE_CONTROL, add_security_headers};
pub use self::state::AdminState;

const MAX_BODY_BYTES: usize = 16 << 10;

/// The routes under `/admin`.
pub fn build_router<S>(state: Arc<AdminState>) -> Router<S> {
    let stylesheet = (
        [(CONTENT_TYPE, "text/css"), (CACHE_CONTROL, SHORT_CACHE_CONTROL)],
        include_str!("../../../templates/admin.css"),
    );
    Router::new()
        .route("/admin", get(Redirect::to("admin/")))
        .route("/admin/", get(dashboard::show_dashboard))
        .route("/admin/login", post(dashboard::handle_login))
        .route("/admin/act", post(dashboard::handle_action_form))
        .route("/admin/live", get(live_view::show_live_view))
        .route("/admin/walls.png", get(live_view::serve_wall_image))
        .route("/admin/admin.css", get(stylesheet))
        .route("/admin/api", post(api::handle_api_request))
        .layer(DefaultBodyLimit::max(MAX_BODY_BYTES))
        .layer(middleware::map_response(add_security_headers))
        .with_state(state)
}
