//! Rendering, checked by reading the canvas's pixels.

mod context_loss;
mod crowd;
mod download_progress;
mod earshot;
mod focus;
mod gpu_crash;
mod palette;
mod parallax;
mod reload;
mod streaming;
mod test_map;
mod text;
mod tiled_features;
mod tint;
