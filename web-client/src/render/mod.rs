//! Draws the world and the minimap on 2D canvases.

mod asset_loader;
mod avatar_sheet;
mod camera;
mod canvas;
mod chunk;
mod chunk_cache;
mod destination_marker;
mod download;
mod entity;
mod entity_renderer;
mod focus;
mod layer_painter;
mod map_assets;
mod minimap;
mod name_labels;
mod placeholder;
mod progress_bar;
mod region_cache;
mod renderer;
mod speech_bubbles;
mod sprite_cache;
mod text_painter;
mod tint_cache;

pub use self::asset_loader::RenderEvent;
pub use self::camera::Camera;
pub use self::canvas::Canvas;
pub use self::entity::{RenderEntity, find_nearest_entities};
pub use self::focus::FocusArea;
pub use self::renderer::Renderer;
