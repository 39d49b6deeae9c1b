//! Builds a map from a parsed document: one pass over its layers, then zones and spawn areas on the final terrain.
//!
//! - `layers` is the pass. `tile_layer` and `objects` add the walls and each `marker` of one layer to the `collector`.
//! - `resolve` turns markers into portals, spawn points and areas.
//! - `zones` turns them into zones, with `zone_effects` and `zone_groups`.
//! - `properties` reads custom properties, and warns about those in `unsupported`.
//! - `sprite_table`, `tile_ref`, `tile_object`, `text_object` and `shape` handle appearance and geometry.

mod collector;
mod layer_settings;
mod layers;
mod marker;
mod objects;
mod properties;
mod resolve;
mod shape;
mod sprite_table;
mod text_limits;
mod text_object;
mod tile_layer;
mod tile_object;
mod tile_ref;
mod unsupported;
mod zone_effects;
mod zone_groups;
mod zones;

use std::sync::{Arc, OnceLock};

use throng_share::Point;
use throng_share::scenery::Scenery;
use throng_share::units::TILE_CM;

use self::collector::MapCollector;
use self::layer_settings::to_rgba;
use self::layers::collect_layers;
use self::objects::visit_wam_area;
pub use self::resolve::UnresolvedPortal;
use self::resolve::resolve_markers;
pub use self::zone_effects::ZoneFiles;
use self::zones::read_zones;
use crate::maps::error::MapResult;
use crate::maps::map::Map;
use crate::maps::parse::{MapDocument, WamArea};
use crate::maps::scenery_files::publish_scenery;
use crate::maps::warnings::Warnings;
use crate::maps::zones::build_zone_map;

pub struct BuiltMap {
    /// Its `portals` is empty. The caller adds one for each of `portals`, in the same order.
    pub map: Map,
    pub portals: Vec<UnresolvedPortal>,
}

pub fn build_map(
    name: String,
    document: &MapDocument,
    wam_areas: Vec<WamArea>,
    mut zone_files: ZoneFiles,
    warnings: &mut Warnings,
) -> MapResult<BuiltMap> {
    let budget = &zone_files.files.budget;
    let mut collector = MapCollector::new(document, budget, warnings);
    let layers = collect_layers(&mut collector)?;
    for area in wam_areas {
        visit_wam_area(&mut collector, area)?;
    }
    let origin_px = collector.origin_px();
    let MapCollector { terrain, markers, mut sprite_table, .. } = collector;
    if terrain.solid_count() == 0 {
        let advice = "set `collides` on a tile, or add a layer named \"collisions\"";
        warnings.add_grouped("", format!("the map has no walls, so players can walk everywhere; {advice}"));
    }

    let zone_sources = read_zones(&markers, &terrain, &mut zone_files, warnings)?;
    let mut overlap_warnings = Vec::new();
    let zones = build_zone_map(&name, &terrain, &zone_sources, budget, &mut overlap_warnings)?;
    for warning in overlap_warnings {
        warnings.add("", warning);
    }
    let resolved = resolve_markers(markers, &terrain, budget, warnings)?;

    let named_sprites = sprite_table.add_named_sprites(warnings)?;
    let (sprites, images) = sprite_table.into_parts();
    let tiled = &document.tiled;
    let scenery = Scenery {
        width: document.bounds.width,
        height: document.bounds.height,
        tile_px: [tiled.tile_width as u16, tiled.tile_height as u16],
        background: tiled.background_color.map(to_rgba),
        parallax_origin_px: [
            tiled.parallax_origin_x - origin_px[0] as f32,
            tiled.parallax_origin_y - origin_px[1] as f32,
        ],
        image_count: images.len() as u32,
        sprites,
        layers,
    };
    let mut files = zone_files.attachments.take_files();
    let scenery_path = publish_scenery(&scenery, &images, &mut files, budget)?;
    let map = Map {
        name,
        is_built_in: false,
        origin: Point::new(document.bounds.left * TILE_CM, document.bounds.top * TILE_CM),
        terrain,
        spawns: resolved.spawns,
        portals: Vec::new(),
        areas: resolved.areas,
        zones,
        places: Arc::default(),
        files,
        scenery_path,
        places_path: None,
        packed_terrain: OnceLock::new(),
        #[cfg(feature = "internals")]
        scenery,
        #[cfg(feature = "internals")]
        images,
        named_sprites,
        portal_index: resolved.portal_index,
        named_spawn_areas: resolved.named_spawn_areas,
    };
    Ok(BuiltMap { map, portals: resolved.portals })
}
