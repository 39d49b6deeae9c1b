//! Makes a double click on the dashboard's reload button count once.
//!
//! The browser shows only the response to the second click, and a second reload would report that no map has
//! changed.

use std::time::{Duration, Instant};

use futures_util::FutureExt;
use futures_util::future::{BoxFuture, Shared};

use crate::reload::{ReloadClient, ReloadResult};

/// After this long, the same form is a new request, as when the browser restores the page from its history.
const DUPLICATE_WINDOW: Duration = Duration::from_secs(3);

type SharedReload = Shared<BoxFuture<'static, ReloadResult>>;

struct ReloadSubmission {
    form_id: i64,
    submitted_at: Instant,
    reload: SharedReload,
}

/// The last submission of one admin session.
#[derive(Default)]
pub struct ReloadForm {
    last_submission: Option<ReloadSubmission>,
}

impl ReloadForm {
    /// `form_id` differs each time the page is rendered. Returns the previous reload if this repeats its submission.
    pub fn submit_form(&mut self, form_id: i64, client: &ReloadClient) -> SharedReload {
        self.last_submission
            .take_if(|last| last.form_id != form_id || last.submitted_at.elapsed() >= DUPLICATE_WINDOW);
        let submission = self.last_submission.get_or_insert_with(|| ReloadSubmission {
            form_id,
            submitted_at: Instant::now(),
            reload: client.clone().reload_maps().boxed().shared(),
        });
        submission.reload.clone()
    }
}
