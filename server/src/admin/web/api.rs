//! `POST /admin/api`: executes one action, given as JSON.

use std::sync::Arc;

use axum::Json;
use axum::body::Bytes;
use axum::extract::State;
use axum::http::{HeaderMap, StatusCode};

use super::headers::get_bearer_token;
use super::state::AdminState;
use crate::admin::error::AdminError;
use crate::admin::result::AdminResult;

/// Accepts only the bearer token, not the session cookie. Browsers never add a bearer token automatically, so
/// the endpoint needs no CSRF token.
pub async fn handle_api_request(
    State(state): State<Arc<AdminState>>,
    headers: HeaderMap,
    body: Bytes,
) -> (StatusCode, Json<AdminResult>) {
    if !get_bearer_token(&headers).is_some_and(|token| state.is_admin_token(token)) {
        tracing::debug!("admin API request rejected: missing or wrong token");
        let message = "that is not this server's admin token".into();
        return (StatusCode::UNAUTHORIZED, Json(AdminResult::from_message(message)));
    }
    let result = match serde_json::from_slice(&body) {
        Ok(action) => state.execute_action(action).await,
        Err(error) => Err(AdminError::InvalidJson(error)),
    };
    match result {
        Ok(result) => (StatusCode::OK, Json(result)),
        Err(error) => {
            (StatusCode::UNPROCESSABLE_ENTITY, Json(AdminResult::from_message(error.format_with_sources())))
        }
    }
}
