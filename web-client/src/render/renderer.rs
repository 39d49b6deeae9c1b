//! Composes a frame: lower map layers, entities by depth, upper map layers, name labels and speech bubbles.

use throng_share::protocol::EntityKind;
use throng_share::replica::{LocalMs, PredictedPlayer, Replica};
use throng_share::{Point, Terrain};

use super::asset_loader::{AssetHandle, RenderEvent};
use super::avatar_sheet::AVATAR_SIZE_M;
use super::camera::Camera;
use super::canvas::{Canvas, take_context_restored};
use super::chunk_cache::{ChunkCache, ViewKind};
use super::destination_marker::DestinationMarker;
use super::entity::RenderEntity;
use super::entity_renderer::EntityRenderer;
use super::focus::{CameraFocus, FocusArea};
use super::minimap::Minimap;
use super::name_labels::NameLabels;
use super::placeholder::draw_placeholder;
use super::progress_bar::{LoadPhase, LoadProgress, ProgressBar};
use super::speech_bubbles::SpeechBubbles;

/// The side length of the default ground that is drawn behind the login dialog, before a map is joined.
const BACKDROP_SIDE_TILES: u16 = 200;
const BACKDROP_CENTRE: Point = Point { x: 10_000, y: 10_000 };

pub struct Renderer {
    pub camera: Camera,
    pub canvas: Canvas,
    /// The entities of the last frame. The local player is first.
    pub entities: Vec<RenderEntity>,
    pub entity_renderer: EntityRenderer,
    pub speech_bubbles: SpeechBubbles,
    pub destination_marker: DestinationMarker,
    pub minimap: Minimap,
    assets: AssetHandle,
    /// The assets of a reloaded map. They replace `assets` once they have loaded.
    reloaded_assets: Option<AssetHandle>,
    /// One for each render pass of `assets`.
    chunk_caches: Vec<ChunkCache>,
    /// Whether the last frame lacked the assets, or a region in the viewport.
    is_scenery_missing: bool,
    name_labels: NameLabels,
    progress_bar: ProgressBar,
    server_root_url: String,
    emit: fn(RenderEvent),
}

impl Renderer {
    /// Map assets are fetched relative to `server_root_url`.
    pub fn new(server_root_url: String, emit: fn(RenderEvent)) -> Renderer {
        let backdrop = Terrain::new_open(BACKDROP_SIDE_TILES, BACKDROP_SIDE_TILES);
        Renderer {
            camera: Camera::for_main_view(),
            canvas: Canvas::from_element_id("world"),
            entities: Vec::new(),
            entity_renderer: EntityRenderer::new(),
            speech_bubbles: SpeechBubbles::default(),
            destination_marker: DestinationMarker::default(),
            minimap: Minimap::new(),
            assets: AssetHandle::start_loading(&backdrop, String::new(), None, emit),
            reloaded_assets: None,
            chunk_caches: Vec::new(),
            is_scenery_missing: false,
            name_labels: NameLabels::default(),
            progress_bar: ProgressBar::default(),
            server_root_url,
            emit,
        }
    }

    /// Switches to the map of `player`. Keeps the current assets if the scenery path is unchanged.
    pub fn enter_map(&mut self, player: &PredictedPlayer) {
        self.speech_bubbles.remove_all();
        self.destination_marker.hide_marker();
        self.camera.focus = CameraFocus::default();
        self.reload_map(player);
        if let Some(assets) = self.reloaded_assets.take() {
            self.assets = assets;
            self.clear_chunks();
        }
    }

    /// Switches to a new version of the current map. The old scenery is drawn until the new one has loaded.
    pub fn reload_map(&mut self, player: &PredictedPlayer) {
        let scenery_path = &player.map().scenery_path;
        let is_unchanged = scenery_path.as_ref().is_some_and(|path| self.assets.has_scenery_path(path));
        self.reloaded_assets = (!is_unchanged).then(|| {
            let terrain = player.navigator().terrain();
            AssetHandle::start_loading(terrain, self.server_root_url.clone(), scenery_path.clone(), self.emit)
        });
    }

    /// Frames `area`, or follows the player at the player's own zoom if it is `None`.
    pub fn set_focus(&mut self, area: Option<FocusArea>) {
        self.camera.focus.set_area(area);
    }

    fn clear_chunks(&mut self) {
        self.chunk_caches.clear();
        self.minimap.chunks = ChunkCache::default();
    }

    /// Returns the frontmost entity that is drawn at `position`, excluding the local player.
    pub fn find_entity_at(&self, position: Point) -> Option<&RenderEntity> {
        let others = self.entities.iter().skip(1);
        others.filter(|entity| entity.contains_point(position)).max_by_key(|entity| entity.pose.position.y)
    }

    /// `replica` is `None` if there is no session.
    pub fn draw_frame(&mut self, mut replica: Option<&mut Replica>, now: LocalMs) {
        if take_context_restored() {
            self.recover_from_context_loss();
        }
        self.apply_reloaded_assets();
        let is_loading_slowly = self.update_progress_bar(replica.as_deref(), now);
        self.sample_entities(replica.as_deref_mut(), now);
        let replica = replica.as_deref();
        let player_position = self.entities.first().map_or(BACKDROP_CENTRE, |player| player.pose.position);
        self.camera.update_viewport(&self.canvas, player_position, self.assets.get_scenery());

        let Renderer { canvas, camera, entities, .. } = self;
        let assets = self.assets.get_loaded();
        let player = replica.and_then(Replica::local_player);
        let placeholder = player
            .filter(|_| is_loading_slowly && self.is_scenery_missing)
            .map(|player| player.navigator().terrain());
        canvas.fill_background(assets.and_then(|assets| assets.background_colour.as_deref()));
        if let Some(terrain) = placeholder {
            draw_placeholder(canvas, camera, terrain);
        }
        self.is_scenery_missing = assets.is_none();
        let mut draw_layers = |is_above_avatars: bool| {
            let Some(assets) = assets else { return };
            self.chunk_caches.resize_with(assets.passes.len(), ChunkCache::default);
            for (pass, chunks) in assets.passes.iter().zip(&mut self.chunk_caches) {
                if pass.is_above_avatars == is_above_avatars {
                    self.is_scenery_missing |=
                        !chunks.draw_visible(canvas, camera, assets, pass, ViewKind::Main, now);
                }
            }
        };
        draw_layers(false);
        if let Some(player) = player
            && entities.first().is_some_and(|rendered| rendered.pose.is_moving)
        {
            self.destination_marker.draw_marker(canvas, camera, player.entity().walk.destination(), now);
        }
        self.entity_renderer.draw_entities(canvas, camera, entities, assets, now);
        draw_layers(true);
        if let Some(replica) = replica {
            self.name_labels.draw_labels(canvas, camera, entities, replica, now);
        }
        self.speech_bubbles.update_positions(camera, entities, now);
        if player.is_some() {
            self.minimap.draw_if_due(&self.assets, placeholder, entities, now);
        }
    }

    /// A context loss can erase every offscreen canvas, and every bitmap that was created from one.
    fn recover_from_context_loss(&mut self) {
        self.clear_chunks();
        if let Some(assets) = self.assets.get_loaded() {
            assets.clear_tint_cache();
        }
        self.name_labels = NameLabels::default();
        self.entity_renderer.rebuild_sheet();
    }

    /// Switches to the assets of a reloaded map if they have loaded, or if there are no others to draw.
    fn apply_reloaded_assets(&mut self) {
        let is_ready =
            |assets: &mut AssetHandle| assets.get_loaded().is_some() || self.assets.get_loaded().is_none();
        if let Some(assets) = self.reloaded_assets.take_if(is_ready) {
            self.assets = assets;
            self.minimap.chunks.invalidate_chunks();
            for chunks in &mut self.chunk_caches {
                chunks.invalidate_chunks();
            }
        }
    }

    /// Returns whether the progress bar is visible.
    fn update_progress_bar(&mut self, replica: Option<&Replica>, now: LocalMs) -> bool {
        let progress = replica.and_then(|replica| match replica.download_progress() {
            Some((received_bytes, total_bytes)) => {
                Some(LoadProgress { phase: LoadPhase::Welcome, received_bytes, total_bytes })
            }
            None => match self.assets.get_loaded() {
                Some(assets) if assets.index.region_paths.is_empty() => None,
                Some(assets) => self.is_scenery_missing.then(|| assets.regions.get_progress()),
                None => self.assets.get_progress(),
            },
        });
        self.progress_bar.set_progress(progress, now)
    }

    fn sample_entities(&mut self, replica: Option<&mut Replica>, now: LocalMs) {
        self.entities.clear();
        let Some(replica) = replica else { return };
        let assets = self.assets.get_loaded();
        self.entities.extend(replica.sample_poses(now).map(|(entity, pose)| RenderEntity {
            id: entity.id,
            name: entity.name.clone(),
            kind: entity.kind,
            avatar: entity.looks,
            pose,
            size_m: match entity.kind {
                EntityKind::Object { sprite } => {
                    assets.map_or([0.0; 2], |assets| assets.get_sprite_size_m(sprite))
                }
                EntityKind::Player | EntityKind::Npc => AVATAR_SIZE_M,
            },
        }));
    }
}
