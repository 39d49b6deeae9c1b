//! Progress output on standard error.

use std::io::IsTerminal;
use std::sync::Mutex;

use throng_share::replica::LocalMs;

use crate::tools::client::now_ms;

const LOG_INTERVAL_MS: i64 = 5000;

/// On a terminal, overwrites the current line. Otherwise prints at most one line per [`LOG_INTERVAL_MS`].
pub fn show_progress(line: std::fmt::Arguments) {
    static LAST_LOGGED_AT: Mutex<LocalMs> = Mutex::new(LocalMs::MIN);
    let mut last_logged_at = LAST_LOGGED_AT.lock().expect("the progress mutex is not poisoned");
    if std::io::stderr().is_terminal() {
        eprint!("\r\x1b[K{line}");
    } else if now_ms() >= last_logged_at.saturating_add(LOG_INTERVAL_MS) {
        *last_logged_at = now_ms();
        eprintln!("{line}");
    }
}

/// Erases the progress line from a terminal.
pub fn clear_progress() {
    if std::io::stderr().is_terminal() {
        eprint!("\r\x1b[K");
    }
}
