//! The canvases are redrawn after a context loss.

use super::gpu_crash::{ERASE_CANVAS_BITMAPS, crash_gpu_process};
use crate::harness::{Browser, start_open_map_server};

#[tokio::test]
async fn map_avatars_names_and_minimap_are_redrawn_after_context_loss() {
    let (server, browser) = tokio::join!(start_open_map_server(), Browser::start_chromium());
    let ada = browser.new_tab().await;
    ada.preload_script(ERASE_CANVAS_BITMAPS).await;
    ada.join_world(&server.url(), "Ada").await;

    // Chunks are painted over several frames, and the colour of an unpainted one is #1b1f2a.
    ada.run_script(
        "window.readPixels = canvas =>
            new Uint32Array(canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height).data.buffer);
         window.countUnpainted = canvas => readPixels(canvas).filter(pixel => pixel == 0xff2a1f1b).length;
         window.hashPixels = canvas => readPixels(canvas).reduce((hash, pixel) => Math.imul(hash, 31) + pixel | 0)",
    )
    .await;
    ada.wait_until("countUnpainted(world) < 500 && countUnpainted(minimap) < 50").await;
    let hashes = "[world, minimap].map(hashPixels)";
    let expected: [i32; 2] = ada.eval(hashes).await;

    crash_gpu_process(&ada).await;
    ada.wait_for_expression(hashes, |actual: &[i32; 2]| *actual == expected).await;
}
