//! Rasterizes the part of a layer that overlaps an area. Coordinates are in map pixels.

use std::ops::Range;

use throng_share::replica::LocalMs;
use throng_share::scenery::{
    Bounds, Flip, Layer, LayerContent, LayerObject, Scenery, SourceRect, SpriteInstance, TileGrid,
};

use super::canvas::{Canvas, PixelRect};
use super::map_assets::MapAssets;
use super::text_painter::paint_text;

/// What was painted in an area. It determines when and at which resolution the area is repainted.
#[derive(Default)]
pub struct PaintRecord {
    pub has_content: bool,
    pub has_text: bool,
    /// The index of each animated sprite, with the frame that was drawn.
    animation_frames: Vec<(u32, SourceRect)>,
}

impl PaintRecord {
    /// Whether a sprite shows another animation frame at `now`.
    pub fn has_animation_advanced(&self, scenery: &Scenery, now: LocalMs) -> bool {
        self.animation_frames.iter().any(|&(sprite_index, drawn_frame)| {
            scenery.sprites[sprite_index as usize].source_rect_at(now as u64) != drawn_frame
        })
    }
}

pub struct LayerPainter<'a> {
    pub assets: &'a MapAssets,
    pub canvas: &'a Canvas,
    pub layer: &'a Layer,
    /// The area to paint, in the coordinates of `layer`. Its top left corner is drawn at the origin of `canvas`.
    pub area: PixelRect,
    pub now: LocalMs,
    pub record: &'a mut PaintRecord,
}

impl LayerPainter<'_> {
    pub fn paint_layer(&mut self) {
        let canvas = self.canvas;
        canvas.save();
        let _ = canvas.translate(-self.area[0], -self.area[1]);
        canvas.set_global_alpha(self.layer.opacity.into());
        match &self.layer.content {
            LayerContent::Tiles(grid) => self.paint_tiles(grid),
            LayerContent::Objects(objects) => {
                for object in objects {
                    self.paint_object(object);
                }
            }
            &LayerContent::Image { image, repeat_x, repeat_y } => {
                self.paint_image(image, [repeat_x, repeat_y])
            }
        }
        canvas.restore();
    }

    /// Returns the indices along `axis` of the cells of size `cell_px` that are within `margin_px` of the area.
    fn get_cell_range(&self, axis: usize, cell_px: f64, margin_px: f64) -> Range<i32> {
        let start_px = self.area[axis] - margin_px;
        let end_px = self.area[axis] + self.area[axis + 2] + margin_px;
        (start_px / cell_px).floor() as i32..(end_px / cell_px).ceil() as i32
    }

    fn overlaps_area(&self, bounds: Bounds) -> bool {
        (0..2).all(|axis| {
            let [start_px, end_px] = bounds.get_extent_px(axis);
            start_px < self.area[axis] + self.area[axis + 2] && end_px > self.area[axis]
        })
    }

    fn paint_tiles(&mut self, grid: &TileGrid) {
        let scenery = self.assets.scenery();
        let [columns, rows] = [0, 1].map(|axis| {
            let nearby = self.get_cell_range(axis, scenery.tile_px[axis].into(), grid.overhang_px().into());
            let Range { start, end } = grid.get_ranges()[axis];
            nearby.start.max(start)..nearby.end.min(end)
        });
        for row in rows {
            for column in columns.clone() {
                if let Some(cell) = grid.get_cell(column, row)
                    && let Some(instance) = scenery.instantiate_cell(column, row, cell)
                {
                    self.paint_object(&LayerObject::Sprite(instance));
                }
            }
        }
    }

    fn paint_object(&mut self, object: &LayerObject) {
        if !self.overlaps_area(object.compute_bounds()) {
            return;
        }
        self.record.has_content = true;
        match object {
            LayerObject::Sprite(instance) => self.paint_sprite(instance),
            LayerObject::Text(text) => {
                self.record.has_text = true;
                self.canvas.save();
                paint_text(self.canvas, text);
                self.canvas.restore();
            }
        }
    }

    fn paint_sprite(&mut self, instance: &SpriteInstance) {
        let centre = instance.centre_px.map(f64::from);
        let [width, height] = instance.size_px.map(f64::from);
        let sprite = &self.assets.scenery().sprites[instance.sprite as usize];
        let frame = sprite.source_rect_at(self.now as u64);
        if !sprite.animation.is_empty() && !self.record.animation_frames.contains(&(instance.sprite, frame)) {
            self.record.animation_frames.push((instance.sprite, frame));
        }

        let canvas = self.canvas;
        let draw_centred_at = |[x, y]: [f64; 2]| {
            let dest_rect = [x - width / 2.0, y - height / 2.0, width, height];
            self.assets.draw_source_rect(canvas, frame, self.layer.tint, dest_rect);
        };
        if instance.rotation_radians == 0.0 && instance.flip == Flip::NONE && instance.opacity == 1.0 {
            return draw_centred_at(centre);
        }
        let [a, b, c, d] = instance.flip.to_matrix().map(f64::from);
        canvas.save();
        canvas.set_global_alpha(canvas.global_alpha() * f64::from(instance.opacity));
        let _ = canvas.translate(centre[0], centre[1]);
        let _ = canvas.rotate(instance.rotation_radians.into());
        let _ = canvas.transform(a, b, c, d, 0.0, 0.0);
        draw_centred_at([0.0; 2]);
        canvas.restore();
    }

    /// `is_repeated` has one flag per axis.
    fn paint_image(&mut self, image_index: u32, is_repeated: [bool; 2]) {
        let image = &self.assets.images[image_index as usize];
        let source =
            SourceRect { image: image_index, x: 0, y: 0, width: image.width(), height: image.height() };
        let size @ [width, height] = [source.width.into(), source.height.into()];
        let [columns, rows] = [0, 1].map(|axis| {
            let range = self.get_cell_range(axis, size[axis], 0.0);
            if is_repeated[axis] { range } else { range.start.max(0)..range.end.min(1) }
        });
        for row in rows {
            for column in columns.clone() {
                let dest_rect = [f64::from(column) * width, f64::from(row) * height, width, height];
                self.assets.draw_source_rect(self.canvas, source, self.layer.tint, dest_rect);
                self.record.has_content = true;
            }
        }
    }
}
