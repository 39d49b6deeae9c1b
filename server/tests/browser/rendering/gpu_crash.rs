//! Causes a canvas context loss by crashing Chromium's GPU process.

use serde_json::json;

use crate::harness::Tab;

/// With a real GPU, a crash erases both canvases and the bitmaps that were created from them. Without one, it erases
/// only canvases, so this script closes those bitmaps.
pub const ERASE_CANVAS_BITMAPS: &str = "
    const createBitmap = createImageBitmap, canvasBitmaps = [];
    window.createImageBitmap = async source => {
        const bitmap = await createBitmap(source);
        if (source instanceof HTMLCanvasElement) canvasBitmaps.push(bitmap);
        return bitmap;
    };
    addEventListener('contextlost', () => canvasBitmaps.splice(0).forEach(bitmap => bitmap.close()), true);
    addEventListener('contextrestored', event => window.restoredIds?.add(event.target.id), true);";

/// Waits until the world canvas's context is lost and restored. `tab` must have preloaded [`ERASE_CANVAS_BITMAPS`].
pub async fn crash_gpu_process(tab: &Tab) {
    tab.run_script("window.restoredIds = new Set()").await;
    tab.call_devtools("Browser.crashGpuProcess", json!({})).await;
    tab.wait_until("restoredIds.has('world')").await;
}
