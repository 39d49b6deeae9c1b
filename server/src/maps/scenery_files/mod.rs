//! Turns a map's scenery and images into the files that clients download.

mod regions;
mod text;

use std::sync::Arc;

use rustc_hash::FxHashSet;
use throng_share::scenery::{LayerContent, LayerObject, Scenery, SceneryIndex};

use self::regions::split_into_regions;
use self::text::normalize_text;
use super::error::MapResult;
use super::map::MapImage;
use super::memory_budget::MemoryBudget;
use super::published_file::PublishedFile;

/// Layers that are larger than this in total are split into regions.
const MAX_SINGLE_FILE_BYTES: usize = 256 << 10;
/// The approximate size of an encoded object, without its text.
const OBJECT_BYTES: usize = 28;

/// Appends the files to `files`, and returns the path of the [`SceneryIndex`]. Returns `None` if there is nothing
/// to draw.
pub fn publish_scenery(
    scenery: &Scenery,
    images: &[MapImage],
    files: &mut Vec<PublishedFile>,
    budget: &MemoryBudget,
) -> MapResult<Option<Arc<str>>> {
    if scenery.layers.is_empty() {
        return Ok(None);
    }
    let mut published_paths = FxHashSet::default();
    let mut publish_file = |bytes: Arc<[u8]>, content_type| {
        let file = PublishedFile::from_content(bytes, content_type);
        let path = file.path.to_string();
        if published_paths.insert(file.path.clone()) {
            files.push(file);
        }
        path
    };

    let mut index = SceneryIndex { scenery: scenery.clone(), ..SceneryIndex::default() };
    index.scenery.layers.sort_by_key(|layer| layer.is_above_avatars);
    let mut content_bytes = 0;
    for layer in &mut index.scenery.layers {
        match &mut layer.content {
            LayerContent::Tiles(grid) => content_bytes += grid.count_bytes(),
            LayerContent::Objects(objects) => {
                content_bytes += objects.len() * OBJECT_BYTES;
                for object in objects {
                    if let LayerObject::Text(text) = object {
                        normalize_text(text);
                        content_bytes += text.text.len() + text.font_family.len();
                        index.has_text = true;
                    }
                }
            }
            LayerContent::Image { .. } => {}
        }
    }
    if content_bytes > MAX_SINGLE_FILE_BYTES {
        for region in split_into_regions(&mut index.scenery, budget)? {
            index.region_paths.push(publish_file(region.encode_file().into(), PublishedFile::BINARY_TYPE));
        }
    }
    for image in images {
        index.image_paths.push(publish_file(image.bytes.clone(), image.content_type));
    }
    Ok(Some(publish_file(index.encode_file().into(), PublishedFile::BINARY_TYPE).into()))
}
