//! The errors of admin actions.

use std::error::Error;
use std::sync::Arc;
use std::time::Duration;

use throng_share::protocol::{MAX_CHAT_CHARS, MAX_REASON_CHARS};

use crate::reload::ReloadError;
use crate::store::sql::SqlError;
use crate::store::{AdminTokenError, ResetPasswordError, SanctionKind};

/// Why an admin action failed. The messages are shown to the administrator.
#[derive(Debug, thiserror::Error)]
pub enum AdminError {
    #[error("there is no character #{id}")]
    UnknownCharacter { id: i64 },
    #[error("{name} #{id} is not online")]
    NotOnline { name: String, id: i64 },
    #[error("#{id} has no {} of its own", kind.name())]
    NoSanction { id: i64, kind: SanctionKind },
    #[error("the duration of the {} is 0 minutes; the minimum is 1", kind.name())]
    ZeroDuration { kind: SanctionKind },
    #[error("the announcement has {char_count} characters; it must have 1 to {MAX_CHAT_CHARS}")]
    AnnouncementLength { char_count: usize },
    #[error("the reason has {char_count} characters; the maximum is {MAX_REASON_CHARS}")]
    ReasonTooLong { char_count: usize },
    #[error("minutes must be a whole number, not {text:?}")]
    InvalidMinutes { text: String },
    #[error("there is no action {name:?}")]
    UnknownAction { name: String },
    #[error("the admin session has ended")]
    SessionEnded,
    #[error("the request body is not a valid action")]
    InvalidJson(#[source] serde_json::Error),
    #[error("the server is overloaded or is shutting down")]
    AgentUnavailable,
    #[error("the server did not respond within {timeout:?}")]
    AgentTimeout { timeout: Duration },
    #[error("the change is saved, but may apply only from the player's next login")]
    Revalidation(#[source] Box<AdminError>),
    /// The blocking task that ran the action panicked or was cancelled.
    #[error(transparent)]
    Task(#[from] tokio::task::JoinError),
    #[error(transparent)]
    Database(#[from] SqlError),
    #[error(transparent)]
    ResetPassword(#[from] ResetPasswordError),
    #[error(transparent)]
    Reload(#[from] Arc<ReloadError>),
    #[error(transparent)]
    TokenFile(#[from] AdminTokenError),
    /// Another gateway of the cluster did not respond.
    #[cfg(feature = "cluster")]
    #[error(transparent)]
    Cluster(Box<dyn Error + Send + Sync>),
}

impl AdminError {
    /// The message of this error followed by those of its sources, separated by colons.
    pub(super) fn format_with_sources(&self) -> String {
        let errors = std::iter::successors(Some(self as &dyn Error), |&error| error.source());
        errors.map(ToString::to_string).collect::<Vec<_>>().join(": ")
    }
}
