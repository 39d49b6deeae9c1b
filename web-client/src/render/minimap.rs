//! The minimap: the area around the local player, with a dot for each entity in view.

use throng_share::Terrain;
use throng_share::replica::LocalMs;
use throng_share::scenery::Layer;

use super::asset_loader::AssetHandle;
use super::camera::Camera;
use super::canvas::Canvas;
use super::chunk_cache::{ChunkCache, ViewKind};
use super::entity::RenderEntity;
use super::map_assets::RenderPass;
use super::placeholder::draw_placeholder;

/// In CSS pixels per metre. A small map gets a higher zoom, so that it fills the panel.
const MIN_ZOOM: f64 = 2.0;
const MIN_REDRAW_INTERVAL_MS: i64 = 100;
/// The redraw interval grows by 1 ms per this many dots. Many dots are slow to draw and show little change.
const DOTS_PER_EXTRA_MS: usize = 5;

pub struct Minimap {
    pub camera: Camera,
    canvas: Canvas,
    pub(super) chunks: ChunkCache,
    next_redraw_at: LocalMs,
}

impl Minimap {
    pub(super) fn new() -> Minimap {
        Minimap {
            camera: Camera::new(MIN_ZOOM),
            canvas: Canvas::from_element_id("minimap"),
            chunks: ChunkCache::default(),
            next_redraw_at: 0,
        }
    }

    /// Draws `placeholder`, if present, under the scenery that has loaded. Layers are drawn without parallax.
    pub(super) fn draw_if_due(
        &mut self,
        assets: &AssetHandle,
        placeholder: Option<&Terrain>,
        entities: &[RenderEntity],
        now: LocalMs,
    ) {
        if now < self.next_redraw_at {
            return;
        }
        let Some((player, others)) = entities.split_first() else { return };
        self.next_redraw_at = now + MIN_REDRAW_INTERVAL_MS + (others.len() / DOTS_PER_EXTRA_MS) as i64;
        let Minimap { camera, canvas, chunks, .. } = self;
        let scenery = assets.get_scenery();
        let fit_px_per_m = camera.viewport_size[0] / f64::from(scenery.width.max(scenery.height));
        camera.zoom = MIN_ZOOM.max(fit_px_per_m.floor() / camera.pixel_ratio);
        camera.update_viewport(canvas, player.pose.position, scenery);
        canvas.fill_background(None);
        if let Some(terrain) = placeholder {
            draw_placeholder(canvas, camera, terrain);
        }
        if let Some(assets) = assets.get_loaded() {
            let pass = RenderPass {
                layer_indices: 0..scenery.layers.len(),
                is_above_avatars: false,
                parallax: Layer::NO_PARALLAX,
            };
            chunks.draw_visible(canvas, camera, assets, &pass, ViewKind::Minimap, now);
        }
        let draw_dots = |entities: &[RenderEntity], colour, side_css_px: f64| {
            let side = (side_css_px * camera.pixel_ratio).round();
            canvas.set_fill_style_str(colour);
            for entity in entities {
                let [x, y] = camera.world_to_canvas(entity.pose.position);
                canvas.fill_rect(x - (side / 2.0).floor(), y - (side / 2.0).floor(), side, side);
            }
        };
        draw_dots(others, "#d6246e", 3.0);
        draw_dots(std::slice::from_ref(player), "#1b1f2a", 7.0);
        draw_dots(std::slice::from_ref(player), "#ffd479", 5.0);
    }
}
