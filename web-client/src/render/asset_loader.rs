//! Loads a map's scenery and images in the background, and retries after a failure.

use std::cell::OnceCell;
use std::rc::{Rc, Weak};
use std::sync::Arc;

use gloo_timers::future::sleep;
use js_sys::Array;
use throng_share::Terrain;
use throng_share::scenery::{Layer, LayerContent, Scenery, SceneryIndex};
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::spawn_local;

use super::canvas::decode_image;
use super::download::{DownloadSlot, RETRY_DELAY, read_first_file};
use super::map_assets::MapAssets;
use super::progress_bar::{LoadPhase, LoadProgress};
use crate::platform::js::create_blob;

const DEFAULT_GROUND_PNG: &[u8] = include_bytes!("../../assets/ground.png");

pub enum RenderEvent {
    /// The assets of the current map have failed to load twice. It is emitted once, and the retries continue.
    AssetLoadFailed,
}

/// The assets of a map, which may still be loading. Dropping it cancels the load.
pub struct AssetHandle {
    scenery_path: Option<Arc<str>>,
    /// The default ground at the size of the map. It bounds the camera until the scenery has loaded.
    default_scenery: Scenery,
    state: Rc<AssetLoadState>,
}

#[derive(Default)]
struct AssetLoadState {
    assets: OnceCell<MapAssets>,
    download: DownloadSlot,
}

impl AssetHandle {
    /// Loads `scenery_path`, relative to `root_url`, or the built-in default ground if it is `None`.
    pub fn start_loading(
        terrain: &Terrain,
        root_url: String,
        scenery_path: Option<Arc<str>>,
        emit: fn(RenderEvent),
    ) -> AssetHandle {
        let state = Rc::default();
        let weak_state = Rc::downgrade(&state);
        let path = scenery_path.clone();
        let size_tiles = [terrain.width() as u16, terrain.height() as u16];
        spawn_local(async move {
            for attempt_index in 0.. {
                let result = load_assets(&weak_state, size_tiles, &root_url, path.as_deref()).await;
                match (weak_state.upgrade(), result) {
                    (None, _) => return,
                    (Some(state), Ok(assets)) => {
                        let _ = state.assets.set(assets);
                        return;
                    }
                    (_, Err(error)) if attempt_index == 1 => {
                        web_sys::console::error_1(&error);
                        emit(RenderEvent::AssetLoadFailed);
                    }
                    _ => {}
                }
                sleep(RETRY_DELAY).await;
            }
        });
        AssetHandle { scenery_path, default_scenery: create_default_scenery(size_tiles), state }
    }

    pub fn has_scenery_path(&self, path: &str) -> bool {
        self.scenery_path.as_deref() == Some(path)
    }

    pub fn get_loaded(&self) -> Option<&MapAssets> {
        self.state.assets.get()
    }

    /// Returns the default ground until the assets have loaded.
    pub fn get_scenery(&self) -> &Scenery {
        self.get_loaded().map_or(&self.default_scenery, MapAssets::scenery)
    }

    /// Returns `None` once the assets have loaded, and always for the default ground.
    pub fn get_progress(&self) -> Option<LoadProgress> {
        self.state.download.get_progress().filter(|_| self.get_loaded().is_none())
    }
}

fn create_default_scenery([width, height]: [u16; 2]) -> Scenery {
    let content = LayerContent::Image { image: 0, repeat_x: true, repeat_y: true };
    let layers = vec![Layer::new(content)];
    Scenery { width, height, tile_px: [16; 2], layers, ..Scenery::default() }
}

async fn load_assets(
    state: &Weak<AssetLoadState>,
    size_tiles: [u16; 2],
    root_url: &str,
    scenery_path: Option<&str>,
) -> Result<MapAssets, JsValue> {
    let download_files = |phase, paths: &[String]| {
        state.upgrade().map(|state| state.download.fetch_files(phase, root_url, paths)).ok_or(JsValue::NULL)
    };
    let (index, image_files) = match scenery_path {
        None => {
            let index =
                SceneryIndex { scenery: create_default_scenery(size_tiles), ..SceneryIndex::default() };
            (index, Array::of1(&create_blob(DEFAULT_GROUND_PNG)))
        }
        Some(path) => {
            let file = read_first_file(download_files(LoadPhase::Scenery, &[path.into()])?).await?;
            let index = SceneryIndex::decode_file(&file)
                .ok_or_else(|| format!("cannot decode the scenery file {path}"))?;
            let image_files = download_files(LoadPhase::Images, &index.image_paths)?.await?;
            (index, image_files.unchecked_into())
        }
    };
    let mut images = Vec::new();
    for image_index in 0..image_files.length() {
        images.push(decode_image(image_files.get(image_index).unchecked_ref()).await?);
    }
    Ok(MapAssets::new(index, images, root_url.into()))
}
