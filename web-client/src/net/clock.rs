//! The client's monotonic clock.

use js_sys::{Date, Reflect};
use throng_share::replica::LocalMs;
use wasm_bindgen::{JsCast, UnwrapThrowExt};
use web_sys::Performance;

thread_local! {
    /// Read from `globalThis`, because Node.js has no `window`.
    static PERFORMANCE: Performance =
        Reflect::get(&js_sys::global(), &"performance".into()).unwrap_throw().unchecked_into();
}

/// Returns `performance.now()`, truncated to whole milliseconds.
pub fn get_local_time() -> LocalMs {
    PERFORMANCE.with(Performance::now) as LocalMs
}

/// Returns the wall clock minus the monotonic clock. It increases if the monotonic clock stops during system sleep.
pub fn get_wall_clock_offset_ms() -> i64 {
    Date::now() as i64 - get_local_time()
}
