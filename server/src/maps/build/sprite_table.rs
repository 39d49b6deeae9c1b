//! The deduplicated sprites and images of a map. Only those that are drawn or named are added, and so served.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use throng_share::scenery::{AnimationFrame, SourceRect, Sprite};
use tiled::{TileRenderSize, Tileset};

use super::properties::find_property;
use super::tile_ref::{FittedTile, TileRef};
use crate::maps::error::{MapResult, WithLocation};
use crate::maps::map::MapImage;
use crate::maps::parse::MapDocument;
use crate::maps::warnings::Warnings;

pub struct SpriteTable<'a> {
    document: &'a MapDocument,
    sprites: Vec<Sprite>,
    images: Vec<MapImage>,
    /// Keyed by address, like `image_indices`: a template's tileset and a shared image have no other identity.
    sprite_indices: FxHashMap<(*const Tileset, u32), u32>,
    image_indices: FxHashMap<*const u8, u32>,
}

impl<'a> SpriteTable<'a> {
    pub fn new(document: &'a MapDocument) -> SpriteTable<'a> {
        SpriteTable {
            document,
            sprites: Vec::new(),
            images: Vec::new(),
            sprite_indices: FxHashMap::default(),
            image_indices: FxHashMap::default(),
        }
    }

    /// Returns the index of the sprite for `tile`, which must have an image, adding it on first use.
    pub fn intern_sprite(&mut self, tile: &TileRef<'a>, warnings: &mut Warnings) -> MapResult<u32> {
        let key = (std::ptr::from_ref(tile.tileset), tile.id);
        if let Some(&index) = self.sprite_indices.get(&key) {
            return Ok(index);
        }
        let map = &self.document.tiled;
        let FittedTile { size_px, offset_px } = tile.fit_to_box(match tile.tileset.tile_render_size {
            TileRenderSize::Tile => tile.size_px(),
            TileRenderSize::Grid => [map.tile_width as f32, map.tile_height as f32],
        });
        let static_frame = self.build_source_rect(tile)?.expect("only a tile with an image is drawn");
        let mut animation = Vec::new();
        for frame in tile.data().and_then(|data| data.animation.as_ref()).into_iter().flatten() {
            let frame_tile = TileRef::new(tile.tileset, frame.tile_id);
            match self.build_source_rect(&frame_tile)? {
                Some(source_rect) => {
                    animation.push(AnimationFrame { source_rect, duration_ms: frame.duration })
                }
                None => warnings.add(
                    &format!("tileset {:?}: tile {}", tile.tileset.name, tile.id),
                    format!("its animation skips a frame, as the tileset has no tile {}", frame.tile_id),
                ),
            }
        }
        let index = self.sprites.len() as u32;
        self.sprites.push(Sprite { static_frame, animation, size_px, offset_px });
        self.sprite_indices.insert(key, index);
        Ok(index)
    }

    /// Adds every tile with a `sprite` property, as a game may use it even if no layer does. Returns the sprite
    /// index for each name.
    pub fn add_named_sprites(&mut self, warnings: &mut Warnings) -> MapResult<BTreeMap<String, u32>> {
        let mut named_sprites = BTreeMap::new();
        for tileset in self.document.tiled.tilesets() {
            let mut named_tiles: Vec<_> = tileset
                .tiles()
                .filter_map(|(id, tile)| Some((id, find_property(&tile.properties, "sprite")?.to_owned())))
                .collect();
            // `tiles` iterates in hash order, and of several tiles with one name the first must apply.
            named_tiles.sort_unstable();
            for (id, name) in named_tiles {
                let tile = TileRef::new(tileset, id);
                if tile.has_image() {
                    let sprite = self.intern_sprite(&tile, warnings)?;
                    named_sprites.entry(name).or_insert(sprite);
                } else {
                    warnings
                        .add("", format!("the sprite {name:?} is ignored, as {}", tile.describe_missing()));
                }
            }
        }
        Ok(named_sprites)
    }

    /// Returns `None` if the tileset has no image for `tile`.
    fn build_source_rect(&mut self, tile: &TileRef) -> MapResult<Option<SourceRect>> {
        let Some((image, [x, y, width, height])) = tile.find_image() else { return Ok(None) };
        let image = self.intern_image(image).with_location(|| format!("tileset {:?}", tile.tileset.name))?;
        Ok(Some(SourceRect { image, x, y, width, height }))
    }

    /// Returns the index of `image`, adding it on first use. Fails if its file is missing or unusable.
    pub fn intern_image(&mut self, image: &tiled::Image) -> MapResult<u32> {
        let image = self.document.get_image(image)?;
        Ok(*self.image_indices.entry(image.bytes.as_ptr()).or_insert_with(|| {
            self.images.push(image.clone());
            self.images.len() as u32 - 1
        }))
    }

    pub fn into_parts(self) -> (Vec<Sprite>, Vec<MapImage>) {
        (self.sprites, self.images)
    }
}
