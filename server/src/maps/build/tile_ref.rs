//! One tile of a tileset: its data, and its rectangle in the tileset's image.

use tiled::{FillMode, TileData, Tileset};

use crate::maps::limits::MAX_TILESET_TILES;
use crate::maps::parse::count_tiles;
use crate::maps::warnings::quote_value;

/// A tile id within a tileset. As in Tiled, it remains valid when its image is removed.
pub struct TileRef<'a> {
    pub tileset: &'a Tileset,
    pub id: u32,
    /// `None` if the tileset declares nothing for the tile.
    data: Option<tiled::Tile<'a>>,
}

/// How a tile is drawn in a box.
pub struct FittedTile {
    pub size_px: [f32; 2],
    /// From the box's bottom left corner to the tile's.
    pub offset_px: [f32; 2],
}

impl<'a> TileRef<'a> {
    pub fn new(tileset: &'a Tileset, id: u32) -> TileRef<'a> {
        TileRef { tileset, id, data: tileset.get_tile(id) }
    }

    pub fn data(&self) -> Option<&TileData> {
        self.data.as_deref()
    }

    pub fn collision_shapes(&self) -> &[tiled::ObjectData] {
        self.data().and_then(|data| data.collision.as_ref()).map_or(&[], |shapes| shapes.object_data())
    }

    pub fn has_image(&self) -> bool {
        self.find_image().is_some()
    }

    /// Explains why [`TileRef::has_image`] is false.
    pub fn describe_missing(&self) -> String {
        format!("tileset {} has no tile {}", quote_value(&self.tileset.name), self.id)
    }

    /// Returns the tile's image, and its left, top, width and height within that image.
    pub fn find_image(&self) -> Option<(&tiled::Image, [u32; 4])> {
        if let Some(TileData { image: Some(image), image_rect: Some(rect), .. }) = self.data() {
            return Some((image, [rect.x, rect.y, rect.width, rect.height].map(|px| px.max(0) as u32)));
        }
        let image = self.tileset.image.as_ref().filter(|_| self.id < MAX_TILESET_TILES)?;
        let &Tileset { tile_width, tile_height, margin, spacing, columns, .. } = self.tileset;
        let image_column_count = count_tiles(image.width as u32, tile_width, margin, spacing);
        let row_count = count_tiles(image.height as u32, tile_height, margin, spacing);
        // An id beyond the saved columns was assigned after the image became wider.
        let column_count =
            if self.id < columns.saturating_mul(row_count) { columns } else { image_column_count };
        let column = self.id.checked_rem(column_count)?;
        let row = self.id / column_count;
        (column < image_column_count && row < row_count).then(|| {
            let left = margin + column * (tile_width + spacing);
            let top = margin + row * (tile_height + spacing);
            (image, [left, top, tile_width, tile_height])
        })
    }

    pub fn size_px(&self) -> [f32; 2] {
        let default_size = [self.tileset.tile_width, self.tileset.tile_height];
        self.find_image()
            .map_or(default_size, |(_, [.., width, height])| [width, height])
            .map(|px| px.max(1) as f32)
    }

    /// Scales the tile to a box, by the tileset's fill mode and offset.
    pub fn fit_to_box(&self, [box_width, box_height]: [f32; 2]) -> FittedTile {
        let [width, height] = self.size_px();
        let mut scale_x = box_width / width;
        let mut scale_y = box_height / height;
        if self.tileset.fill_mode == FillMode::PreserveAspectFit {
            scale_x = scale_x.min(scale_y);
            scale_y = scale_x;
        }
        let size_px = [width * scale_x, height * scale_y];
        let offset_x = self.tileset.offset_x as f32 * scale_x + (box_width - size_px[0]) / 2.0;
        let offset_y = self.tileset.offset_y as f32 * scale_y - (box_height - size_px[1]) / 2.0;
        FittedTile { size_px, offset_px: [offset_x, offset_y] }
    }
}
