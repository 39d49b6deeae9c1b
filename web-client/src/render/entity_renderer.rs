//! Draws avatars and objects, sorted by depth.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use throng_share::protocol::{EntityKind, Looks};
use throng_share::replica::LocalMs;
use wasm_bindgen::UnwrapThrowExt;
use web_sys::{ImageBitmap, Url};

use super::avatar_sheet::{
    FRAME_ANCHOR_PX, FRAME_SIZE_PX, SHEET_PX_PER_M, create_mirrored_sheet, create_sheet_blob,
    get_frame_column,
};
use super::camera::Camera;
use super::canvas::Canvas;
use super::entity::RenderEntity;
use super::map_assets::MapAssets;
use super::sprite_cache::SpriteCache;
use crate::platform::dom;

/// The frames of the walk animation. Frame 0 is also the idle frame.
const WALK_CYCLE: [u8; 4] = [1, 0, 2, 0];
const WALK_FRAME_MS: i64 = 110;
/// With fewer visible entities, scaling each from the sheet is fast enough.
const MIN_ENTITIES_FOR_SPRITE_CACHE: usize = 300;

pub struct EntityRenderer {
    /// Empty until the sheet has been decoded.
    sheet: Rc<OnceCell<ImageBitmap>>,
    sprite_cache: RefCell<SpriteCache>,
}

impl EntityRenderer {
    /// Also sets the CSS property `--avatars` to the URL of the sheet, for `.avatar` elements.
    pub fn new() -> EntityRenderer {
        let sheet_url = Url::create_object_url_with_blob(&create_sheet_blob()).unwrap_throw();
        dom::set_style(&dom::get_body(), "--avatars", &format!("url({sheet_url})"));
        let mut renderer = EntityRenderer { sheet: Rc::default(), sprite_cache: RefCell::default() };
        renderer.rebuild_sheet();
        renderer
    }

    /// Recreates the sheet and the sprite cache. They come from canvases, so a context loss can erase them.
    pub fn rebuild_sheet(&mut self) {
        self.sprite_cache = RefCell::default();
        self.sheet = Rc::default();
        let sheet_slot = self.sheet.clone();
        wasm_bindgen_futures::spawn_local(async move {
            // This fails only during a context loss. It runs again when the context is restored.
            if let Ok(sheet) = create_mirrored_sheet().await {
                let _ = sheet_slot.set(sheet);
            }
        });
    }

    /// Skips objects if `assets` is `None`.
    pub fn draw_entities(
        &self,
        canvas: &Canvas,
        camera: &Camera,
        entities: &[RenderEntity],
        assets: Option<&MapAssets>,
        now: LocalMs,
    ) {
        let Some(sheet) = self.sheet.get() else { return };
        let mut visible: Vec<_> = entities.iter().filter(|entity| camera.is_visible(entity)).collect();
        visible.sort_by_cached_key(|entity| i64::from(entity.pose.position.y) << 32 | i64::from(entity.id.0));
        let scale_to_canvas =
            |sheet_px: [f64; 2]| sheet_px.map(|px| (px * camera.px_per_m[0] / SHEET_PX_PER_M).round());
        let [width, height] = scale_to_canvas(FRAME_SIZE_PX);
        let [anchor_x, anchor_y] = scale_to_canvas(FRAME_ANCHOR_PX);
        canvas.set_image_smoothing_enabled(camera.px_per_m[0] < SHEET_PX_PER_M);
        let mut sprite_cache = self.sprite_cache.borrow_mut();
        sprite_cache.begin_frame([width, height]);
        let uses_cache = visible.len() >= MIN_ENTITIES_FOR_SPRITE_CACHE;
        let mut opacity = 1.0;
        for RenderEntity { id, kind, avatar, pose, size_m, .. } in visible {
            if opacity != pose.opacity {
                opacity = pose.opacity;
                canvas.set_global_alpha(opacity.into());
            }
            let [x, y] = camera.world_to_canvas(pose.position);
            if let &EntityKind::Object { sprite } = kind {
                if let Some(assets) = assets {
                    let [width, height] = [0, 1].map(|axis| (size_m[axis] * camera.px_per_m[axis]).round());
                    assets.draw_sprite(
                        canvas,
                        sprite,
                        [x - (width / 2.0).round(), y - height, width, height],
                        now,
                    );
                }
                continue;
            }
            // The id offsets the phase, so that avatars do not animate in unison.
            let cycle_index = ((now / WALK_FRAME_MS) as usize + id.index()) % WALK_CYCLE.len();
            let column =
                get_frame_column(pose.facing, if pose.is_moving { WALK_CYCLE[cycle_index] } else { 0 });
            let row = avatar.0;
            let [frame_width, frame_height] = FRAME_SIZE_PX;
            let source_rect =
                [f64::from(column) * frame_width, f64::from(row) * frame_height, frame_width, frame_height];
            let frame_index = usize::from(column) * usize::from(Looks::COUNT) + usize::from(row);
            let left = x - anchor_x;
            let top = y - anchor_y;
            if uses_cache && let Some(image) = sprite_cache.get_or_create(frame_index, sheet, source_rect) {
                canvas.draw_image(image, [left, top]);
            } else {
                canvas.draw_image_region(sheet, source_rect, [left, top, width, height]);
            }
        }
        canvas.set_global_alpha(1.0);
    }
}
