//! Converts markers to zones, and names them.

use std::sync::Arc;

use throng_share::Terrain;
use throng_share::protocol::{Zone, ZoneEffect};

use super::marker::MapMarker;
use super::text_limits::{clean_zone_name, limit_text};
use super::zone_effects::{ZoneFiles, read_effects};
use super::zone_groups::{GroupKey, resolve_groups, to_named_key};
use crate::maps::error::{MapResult, WithLocation};
use crate::maps::limits::MAX_NAME_CHARS;
use crate::maps::warnings::Warnings;
use crate::maps::zones::ZoneSource;
use crate::text::clean_chat;

/// The estimated memory of a zone with its texts, excluding its tiles.
const ZONE_BYTES: usize = 2048;

/// Returns one source for each kind of each zone, in the order of `markers`.
pub fn read_zones(
    markers: &[MapMarker],
    terrain: &Terrain,
    zone_files: &mut ZoneFiles,
    warnings: &mut Warnings,
) -> MapResult<Vec<ZoneSource>> {
    let mut sources = Vec::new();
    let mut group_keys = Vec::new();
    for marker in markers {
        let MapMarker { properties, location, region, .. } = marker;
        if properties.properties.find_effect_name().is_none() {
            continue;
        }
        let effects = read_effects(marker, zone_files, warnings).with_location(|| location.clone())?;
        if effects.is_empty() {
            continue;
        }
        if !region.has_free_tile(terrain) {
            warnings.add(location, "nobody can enter this zone, which covers no walkable tile");
        }
        let own_name =
            limit_text(clean_chat(&properties.zone_name), MAX_NAME_CHARS, "its name", location, warnings);
        for (mut effect, group_entry) in effects {
            let chosen_name = group_entry.filter(|entry| !entry.has_no_text()).map(|entry| &*entry.value);
            let name: Arc<str> = match own_name.as_str() {
                "" => clean_zone_name(chosen_name.unwrap_or(effect.kind_name())).into(),
                own_name => own_name.into(),
            };
            if let Some(entry) = group_entry
                && let ZoneEffect::Meeting { name: group_name }
                | ZoneEffect::Stage { name: group_name }
                | ZoneEffect::Audience { name: group_name } = &mut effect
            {
                *group_name = chosen_name.map_or_else(|| Arc::clone(&name), Arc::from);
                let key = match chosen_name {
                    Some(chosen_name) => to_named_key(chosen_name),
                    None if properties.is_tile_layer => GroupKey::Holder(entry.holder),
                    None => GroupKey::Zone(sources.len()),
                };
                group_keys.push((sources.len(), key));
            }
            // A meeting's name is copied to its effect and to its key.
            let text_bytes = location.len() + 2 * chosen_name.map_or(0, str::len);
            zone_files
                .files
                .budget
                .reserve_bytes(ZONE_BYTES + text_bytes + size_of_val(region.tiles()))
                .with_location(|| location.clone())?;
            sources.push(ZoneSource {
                zone: Zone { name, effect },
                region: region.clone(),
                location: location.clone(),
            });
        }
    }
    resolve_groups(&mut sources, group_keys, warnings);
    Ok(sources)
}
