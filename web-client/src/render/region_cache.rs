//! Downloads the regions of a large map on demand, and keeps those that were used recently.

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::{Rc, Weak};

use gloo_timers::future::sleep;
use throng_share::replica::LocalMs;
use throng_share::scenery::{Layer, SceneryRegion};
use wasm_bindgen_futures::spawn_local;

use super::download::{DownloadSlot, RETRY_DELAY, read_first_file};
use super::progress_bar::{LoadPhase, LoadProgress};

/// At this size, the cache evicts every region that is not in use.
const CAPACITY: usize = 16;
/// A region is in use for this long after a request.
const MIN_RETENTION_MS: i64 = 2000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Priority {
    /// The download starts immediately.
    Visible,
    /// The download starts only while no other is in progress.
    Background,
}

/// Dropping it cancels its download.
#[derive(Default)]
pub struct CachedRegion {
    path: String,
    content: OnceCell<SceneryRegion>,
    download: DownloadSlot,
    has_failed: Cell<bool>,
    requested_at: Cell<LocalMs>,
}

impl CachedRegion {
    /// Returns `None` until the region has loaded.
    pub fn get_layers(&self) -> Option<&[Layer]> {
        self.content.get().map(|content| &content.layers[..])
    }
}

/// What loading a region needs to know about its map.
struct RegionContext {
    root_url: String,
    sprite_overhangs_px: Vec<f32>,
}

pub struct RegionCache {
    context: Rc<RegionContext>,
    regions: RefCell<Vec<Rc<CachedRegion>>>,
}

impl RegionCache {
    /// Regions are fetched relative to `root_url`. `sprite_overhangs_px` has the overhang of each sprite.
    pub fn new(root_url: String, sprite_overhangs_px: Vec<f32>) -> RegionCache {
        RegionCache {
            context: Rc::new(RegionContext { root_url, sprite_overhangs_px }),
            regions: RefCell::default(),
        }
    }

    /// Returns the region at `path`, which may still be loading, or `None` if its download must wait.
    pub fn request_region(&self, path: &str, priority: Priority, now: LocalMs) -> Option<Rc<CachedRegion>> {
        let mut regions = self.regions.borrow_mut();
        let mut is_busy = false;
        for region in regions.iter() {
            if region.path == path {
                region.requested_at.set(now);
                return Some(region.clone());
            }
            is_busy |= region.content.get().is_none() && !region.has_failed.get();
        }
        if is_busy && priority == Priority::Background {
            return None;
        }
        if regions.len() >= CAPACITY {
            regions.retain(|region| now - region.requested_at.get() < MIN_RETENTION_MS);
        }
        let region = Rc::new(CachedRegion {
            path: path.into(),
            requested_at: Cell::new(now),
            ..CachedRegion::default()
        });
        spawn_local(load_region(Rc::downgrade(&region), self.context.clone()));
        regions.push(region.clone());
        Some(region)
    }

    /// Counts the bytes of the regions that are loading.
    pub fn get_progress(&self) -> LoadProgress {
        let mut received_bytes = 0;
        for region in self.regions.borrow().iter().filter(|region| region.content.get().is_none()) {
            received_bytes += region.download.get_progress().map_or(0, |progress| progress.received_bytes);
        }
        LoadProgress { phase: LoadPhase::Scenery, received_bytes, total_bytes: 0 }
    }
}

/// Retries until the region has loaded or is dropped.
async fn load_region(weak_region: Weak<CachedRegion>, context: Rc<RegionContext>) {
    let start_download = |region: Rc<CachedRegion>| {
        region.download.fetch_files(LoadPhase::Scenery, &context.root_url, std::slice::from_ref(&region.path))
    };
    while let Some(files) = weak_region.upgrade().map(start_download) {
        let content = read_first_file(files).await.ok().and_then(|file| SceneryRegion::decode_file(&file));
        match (weak_region.upgrade(), content) {
            (None, _) => return,
            (Some(region), Some(mut content)) => {
                Layer::measure_overhangs(&mut content.layers, &context.sprite_overhangs_px);
                let _ = region.content.set(content);
                return;
            }
            (Some(region), None) => region.has_failed.set(true),
        }
        sleep(RETRY_DELAY).await;
    }
}
