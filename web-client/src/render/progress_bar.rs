//! The progress bar for a map that loads slowly.

use throng_share::replica::LocalMs;

use crate::platform::dom;

/// The bar appears only after assets have been loading for this long, so that a fast load does not flash it.
const ASSET_SHOW_DELAY_MS: i64 = 500;
/// The same delay for a `Welcome`. At one fragment per tick, the largest takes at least 0.8 s.
const WELCOME_SHOW_DELAY_MS: i64 = 1000;

#[derive(Clone, Copy, PartialEq)]
pub enum LoadPhase {
    Welcome,
    Scenery,
    Images,
}

#[derive(Clone, Copy, PartialEq)]
pub struct LoadProgress {
    pub phase: LoadPhase,
    pub received_bytes: usize,
    /// 0 if the total is unknown.
    pub total_bytes: usize,
}

#[derive(Default)]
pub struct ProgressBar {
    /// The delay of the current phase, or `None` if nothing is loading.
    show_delay_ms: Option<i64>,
    show_at: LocalMs,
    displayed: Option<LoadProgress>,
}

impl ProgressBar {
    /// `progress` is `None` if nothing is loading. Returns whether the bar is visible.
    pub fn set_progress(&mut self, progress: Option<LoadProgress>, now: LocalMs) -> bool {
        let show_delay_ms = progress.map(|progress| match progress.phase {
            LoadPhase::Welcome => WELCOME_SHOW_DELAY_MS,
            LoadPhase::Scenery | LoadPhase::Images => ASSET_SHOW_DELAY_MS,
        });
        if self.show_delay_ms != show_delay_ms && self.displayed.is_none() {
            self.show_at = now + show_delay_ms.unwrap_or(0);
        }
        self.show_delay_ms = show_delay_ms;
        let progress = progress.filter(|_| now >= self.show_at);
        if self.displayed != progress {
            self.displayed = progress;
            dom::get_element("map-progress").set_hidden(progress.is_none());
            if let Some(progress) = progress {
                render_progress(progress);
            }
        }
        progress.is_some()
    }
}

fn render_progress(LoadProgress { phase, received_bytes, total_bytes }: LoadProgress) {
    let phase_name = match phase {
        LoadPhase::Welcome => "map",
        LoadPhase::Scenery => "scenery",
        LoadPhase::Images => "images",
    };
    dom::set_text("map-progress-phase", phase_name);
    dom::set_text("map-progress-kb", &(received_bytes / 1000).to_string());
    // The bar is indeterminate for a compressed response, as `Content-Length` counts compressed bytes. A cross-origin
    // page cannot read `Content-Encoding`, but the server compresses the scenery, and a proxy may compress images.
    let bar = dom::get_element("map-progress-bar");
    if phase == LoadPhase::Scenery || total_bytes < received_bytes.max(1) {
        let _ = bar.remove_attribute("value");
    } else {
        dom::set_attribute(&bar, "max", &total_bytes.to_string());
        dom::set_attribute(&bar, "value", &received_bytes.to_string());
    }
}
