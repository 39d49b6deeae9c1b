//! Name labels above entities. Text rendering is slow, so labels are cached and only the nearest are drawn.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use throng_share::protocol::EntityKind;
use throng_share::replica::{LocalMs, Replica};

use super::camera::Camera;
use super::canvas::{Canvas, PixelRect};
use super::entity::{RenderEntity, find_nearest_entities};

const MAX_VISIBLE_LABELS: usize = 48;
const CACHE_CAPACITY: usize = 256;
const MAX_NEW_LABELS_PER_FRAME: usize = 4;
/// The opacity of the label of a player who cannot hear the local player.
const OUT_OF_EARSHOT_OPACITY: f64 = 0.5;
// The sizes below are in CSS pixels.
pub const LABEL_HEIGHT_PX: f64 = 18.0;
const FONT_SIZE_PX: f64 = 12.0;
const PADDING_PX: f64 = 6.0;
/// Wider text is condensed, so that a label fits a phone screen.
const MAX_TEXT_WIDTH_PX: f64 = 300.0;

struct LabelImage {
    canvas: Canvas,
    size: [f64; 2],
}

#[derive(Default)]
pub struct NameLabels {
    /// Keyed by the name and by whether it is the local player's.
    cache: FxHashMap<(Arc<str>, bool), LabelImage>,
    /// The pixel ratio at which the cached labels were painted.
    pixel_ratio: f64,
}

impl NameLabels {
    /// Skips each label that would overlap one with a higher priority.
    pub fn draw_labels(
        &mut self,
        canvas: &Canvas,
        camera: &Camera,
        entities: &[RenderEntity],
        replica: &Replica,
        now: LocalMs,
    ) {
        let mut labelled = find_nearest_entities(entities, MAX_VISIBLE_LABELS, |entity| {
            !entity.name.is_empty() && camera.is_visible(entity)
        });
        // The priority is the local player first and then by id. A stable priority prevents flicker.
        labelled.sort_by_cached_key(|entity| i64::from(entity.id.0));
        labelled.splice(..0, entities.first());
        if self.pixel_ratio != camera.pixel_ratio {
            self.pixel_ratio = camera.pixel_ratio;
            self.cache.clear();
        } else if self.cache.len() > CACHE_CAPACITY {
            self.cache.retain(|(name, _), _| labelled.iter().any(|entity| entity.name == *name));
        }

        let mut occupied_rects = Vec::new();
        let max_cache_size = self.cache.len() + MAX_NEW_LABELS_PER_FRAME;
        for (index, RenderEntity { id, name, kind, pose, size_m, .. }) in labelled.into_iter().enumerate() {
            let is_local_player = index == 0;
            let key = (name.clone(), is_local_player);
            let [x, y] = camera.world_to_canvas(pose.position);
            let bottom = y - size_m[1] * camera.px_per_m[0];
            let find_free_rect = |[width, height]: [f64; 2]| {
                let rect = [(x - width / 2.0).round(), (bottom - height).round(), width, height];
                (!occupied_rects.iter().any(|occupied| is_overlapping(occupied, &rect))).then_some(rect)
            };
            // In a dense crowd, testing the minimum size first rejects most labels without painting them.
            let fits_min_size = find_free_rect([LABEL_HEIGHT_PX * camera.pixel_ratio; 2]).is_some();
            if !fits_min_size || self.cache.len() >= max_cache_size && !self.cache.contains_key(&key) {
                continue;
            }
            let label = self
                .cache
                .entry(key)
                .or_insert_with(|| paint_label(name, is_local_player, camera.pixel_ratio));
            if let Some(dest_rect) = find_free_rect(label.size) {
                let is_out_of_earshot = !is_local_player
                    && *kind == EntityKind::Player
                    && replica.find_entity(*id).is_some_and(|entity| !replica.can_be_heard_by(entity, now));
                let opacity = if is_out_of_earshot { OUT_OF_EARSHOT_OPACITY } else { 1.0 };
                canvas.set_global_alpha(opacity * f64::from(pose.opacity));
                canvas.draw_canvas(&label.canvas, dest_rect);
                occupied_rects.push(dest_rect);
            }
        }
        canvas.set_global_alpha(1.0);
    }
}

fn is_overlapping(a: &PixelRect, b: &PixelRect) -> bool {
    (0..2).all(|axis| a[axis] < b[axis] + b[axis + 2] && b[axis] < a[axis] + a[axis + 2])
}

fn paint_label(name: &str, is_local_player: bool, pixel_ratio: f64) -> LabelImage {
    let canvas = Canvas::new_offscreen([0.0; 2]);
    let font = format!("600 {}px system-ui, sans-serif", (FONT_SIZE_PX * pixel_ratio) as u32);
    canvas.set_font(&font);
    let text_width = canvas.measure_width(name).min(MAX_TEXT_WIDTH_PX * pixel_ratio);
    let size @ [width, height] =
        [text_width + 2.0 * PADDING_PX * pixel_ratio, LABEL_HEIGHT_PX * pixel_ratio].map(f64::ceil);
    canvas.set_size(size);
    canvas.set_fill_style_str(if is_local_player { "#ffd479" } else { "rgb(27 31 42 / 72%)" });
    let _ = canvas.round_rect_with_f64(0.0, 0.0, width, height, height / 2.0);
    canvas.fill();
    // `set_size` has reset the font.
    canvas.set_font(&font);
    canvas.set_text_align("center");
    canvas.set_fill_style_str(if is_local_player { "#1b1f2a" } else { "#f4efe2" });
    let _ = canvas.fill_text_with_max_width(name, width / 2.0, (height * 0.74).round(), text_width);
    LabelImage { canvas, size }
}
