//! Resolves markers to portals, spawn points and named areas, on the final terrain.

use std::collections::BTreeMap;

use throng_share::Terrain;

use super::marker::{MapMarker, MarkerProperties, SpawnRank};
use super::properties::{Property, PropertyEntry};
use crate::maps::error::{MapErrorKind, MapResult, WithLocation};
use crate::maps::map::{Area, SpawnPoint, to_spawn_key};
use crate::maps::memory_budget::MemoryBudget;
use crate::maps::portal::PortalIndex;
use crate::maps::reference::{Reference, parse_reference};
use crate::maps::spawn::{SpawnArea, SpawnFinder};
use crate::maps::warnings::{Warnings, quote_value};

const SPAWN_ADVICE: &str = "add an object or a tile layer named \"start\"";

/// A portal whose target map has not been loaded yet.
pub struct UnresolvedPortal {
    pub location: String,
    pub target: String,
    /// Whether an unknown `#name` leads to the target map's spawn, as it does in WorkAdventure.
    pub has_spawn_fallback: bool,
}

#[derive(Default)]
pub struct ResolvedMarkers {
    pub spawns: Vec<SpawnPoint>,
    pub areas: Vec<Area>,
    pub named_spawn_areas: BTreeMap<String, SpawnArea>,
    /// Refers to `portals` by index.
    pub portal_index: PortalIndex,
    pub portals: Vec<UnresolvedPortal>,
}

/// A spawn marker that has a walkable tile.
struct SpawnCandidate {
    rank: SpawnRank,
    location: String,
    spawn: SpawnPoint,
}

pub fn resolve_markers(
    mut markers: Vec<MapMarker>,
    terrain: &Terrain,
    budget: &MemoryBudget,
    warnings: &mut Warnings,
) -> MapResult<ResolvedMarkers> {
    let mut resolved = ResolvedMarkers::default();
    // Portals come first, as spawn areas exclude their tiles.
    for MapMarker { properties, location, region, .. } in &mut markers {
        let Some(entry) = properties.properties.get_entry(Property::Portal) else { continue };
        let reference = parse_reference(&entry.value);
        // An exit to a web address is a `link` zone.
        properties.is_auxiliary |= !matches!(reference, Ok(Reference::WebUrl(_)));
        match reference {
            Ok(Reference::WebUrl(_)) => {}
            Ok(Reference::File(_)) if entry.has_no_text() => {
                warnings.add_grouped(
                    location,
                    format!("`{}` is ignored, as it needs a map file as its value", entry.name),
                );
            }
            Ok(Reference::File(_)) => {
                let size_bytes = entry.value.len() + region.tiles().len() * PortalIndex::BYTES_PER_TILE;
                budget.reserve_bytes(size_bytes).with_location(|| location.clone())?;
                if !region.has_free_tile(terrain) {
                    warnings.add(location, "nobody can enter this portal, which covers no walkable tile");
                }
                resolved.portal_index.insert_portal(resolved.portals.len(), region);
                resolved.portals.push(create_portal(entry, location));
            }
            Err(error) => {
                warnings.add(
                    location,
                    format!("`{}` is ignored, as {} {error}", entry.name, quote_value(&entry.value)),
                );
            }
        }
    }

    // Of several areas with one name, the first is the destination. That should not be a layer that is only a zone.
    markers.sort_by_key(|MapMarker { properties, .. }| {
        properties.is_tile_layer && properties.spawn_rank.is_none() && !properties.is_auxiliary
    });
    let finder = SpawnFinder { terrain, portals: &resolved.portal_index };
    let mut candidates = Vec::new();
    for MapMarker { properties, location, region, centre } in markers {
        let MarkerProperties {
            area_name: name,
            class,
            custom_properties,
            properties,
            spawn_rank,
            is_auxiliary,
            ..
        } = properties;
        if name.is_empty() && spawn_rank.is_none() {
            continue;
        }
        // One copy of the spawn area for the name, and one for the spawn point.
        budget.reserve_bytes(2 * size_of_val(region.tiles())).with_location(|| location.clone())?;
        let spawn_area = finder.find_spawn_area(&region, centre);
        let is_linkable = !properties.is_true(Property::Unlisted);
        if let Some(rank) = spawn_rank {
            match spawn_area.clone() {
                Some(spawn_area) => {
                    candidates.push(SpawnCandidate {
                        rank,
                        location,
                        spawn: SpawnPoint { position: centre, spawn_area, is_linkable },
                    });
                }
                None => warnings.add(&location, "this spawn has no walkable tile and is unused"),
            }
        }
        if !name.is_empty() {
            if let Some(spawn_area) = spawn_area {
                resolved.named_spawn_areas.entry(to_spawn_key(&name)).or_insert(spawn_area);
            }
            let is_listed = is_linkable && !is_auxiliary;
            resolved.areas.push(Area {
                name,
                class,
                properties: custom_properties,
                centre,
                region,
                is_listed,
                is_linkable,
            });
        }
    }
    resolved.spawns = select_spawns(candidates, &finder, warnings)?;
    Ok(resolved)
}

fn create_portal(entry: &PropertyEntry, location: &str) -> UnresolvedPortal {
    UnresolvedPortal {
        location: location.to_owned(),
        target: entry.value.to_string(),
        has_spawn_fallback: entry.name != "portal",
    }
}

/// Returns the spawn points of new players. It is never empty.
fn select_spawns(
    mut candidates: Vec<SpawnCandidate>,
    finder: &SpawnFinder,
    warnings: &mut Warnings,
) -> MapResult<Vec<SpawnPoint>> {
    match candidates.iter().map(|candidate| candidate.rank).max() {
        None => {
            let (position, spawn_area) = finder.find_default_spawn().ok_or(MapErrorKind::NoFreeTile)?;
            let [x, y] = position.metres();
            warnings.add_grouped(
                "",
                format!("the map has no spawn, so players start around ({x}, {y}); {SPAWN_ADVICE}"),
            );
            return Ok(vec![SpawnPoint { position, spawn_area, is_linkable: true }]);
        }
        Some(SpawnRank::Named) => {
            candidates.truncate(1);
            let message =
                format!("the map has no default spawn, so players start at this named one; {SPAWN_ADVICE}");
            warnings.add_grouped(&candidates[0].location, message);
        }
        Some(highest_rank) => candidates.retain(|candidate| candidate.rank == highest_rank),
    }
    Ok(candidates.into_iter().map(|candidate| candidate.spawn).collect())
}
