//! Rasterizes zones into a [`ZoneMap`], and gives each tile one chat scope.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use sha2::{Digest, Sha256};
use throng_share::Terrain;
use throng_share::protocol::{ChatScope, GroupId, MeetingId, Zone, ZoneEffect};

use super::grid::SparseGrid;
use super::zone_map::{ZoneMap, ZoneSet, ZoneSetId};
use crate::maps::error::{MapErrorKind, MapResult, WithLocation};
use crate::maps::limits::{MAX_OVERLAPPING_ZONES, MAX_ZONES};
use crate::maps::map::to_spawn_key;
use crate::maps::memory_budget::MemoryBudget;
use crate::maps::region::Region;

/// One effect of an object, a tile layer or the cells of a tile.
pub struct ZoneSource {
    pub zone: Zone,
    pub region: Region,
    /// The layer and the object, for errors and warnings.
    pub location: String,
}

/// Appends to `warnings` one line for each zone whose effect on chat another overrides on a walkable tile.
pub fn build_zone_map(
    map_name: &str,
    terrain: &Terrain,
    sources: &[ZoneSource],
    budget: &MemoryBudget,
    warnings: &mut Vec<String>,
) -> MapResult<ZoneMap> {
    if sources.is_empty() {
        return Ok(ZoneMap::default());
    }
    if sources.len() > MAX_ZONES {
        return Err(MapErrorKind::TooManyZones { zone_count: sources.len() }.into());
    }
    let (scopes, meeting_ids) = assign_scopes(map_name, sources);
    let mut builder = ZoneMapBuilder {
        map: ZoneMap {
            zones: sources.iter().map(|source| source.zone.clone()).collect(),
            sets: Vec::new(),
            meeting_ids,
            grid: SparseGrid::new(terrain),
        },
        sources,
        scopes,
        overrides: BTreeMap::new(),
    };
    for (index, source) in sources.iter().enumerate() {
        builder.add_zone(index, terrain, budget).with_location(|| source.location.clone())?;
    }
    for (&overridden, &applied) in &builder.overrides {
        let [overridden, applied] = [overridden, applied].map(|index| &sources[index]);
        warnings.push(format!(
            "{}: this {} zone has no effect where it overlaps the {} zone {:?}",
            overridden.location,
            overridden.zone.effect.kind_name(),
            applied.zone.effect.kind_name(),
            applied.zone.name,
        ));
    }
    Ok(builder.map)
}

/// Returns the scope of each of `sources`, and the id of each meeting. Names match as spawn names do.
fn assign_scopes(map_name: &str, sources: &[ZoneSource]) -> (Vec<ChatScope>, Vec<MeetingId>) {
    let mut meetings = BTreeMap::new();
    let mut stages = BTreeMap::new();
    let intern_name = |groups: &mut BTreeMap<String, u16>, name: &str| {
        let next_group = groups.len() as u16;
        GroupId(*groups.entry(to_spawn_key(name)).or_insert(next_group))
    };
    let scopes = sources.iter().map(|source| match &source.zone.effect {
        ZoneEffect::Meeting { name } => ChatScope::Meeting(intern_name(&mut meetings, name)),
        ZoneEffect::Silent {} => ChatScope::Silent,
        ZoneEffect::Stage { name } => ChatScope::Stage(intern_name(&mut stages, name)),
        ZoneEffect::Audience { name } => ChatScope::Audience(intern_name(&mut stages, name)),
        _ => ChatScope::Open,
    });
    let scopes = scopes.collect();
    let mut meeting_ids = vec![MeetingId(0); meetings.len()];
    for (key, group) in meetings {
        let hash = Sha256::digest(format!("{map_name}\0{key}"));
        // 48 bits, which a JavaScript number holds exactly.
        meeting_ids[usize::from(group)] =
            MeetingId(hash[..6].iter().fold(0, |id, &byte| id << 8 | i64::from(byte)));
    }
    (scopes, meeting_ids)
}

/// What adding one zone makes of one existing set.
#[derive(Clone, Copy)]
struct SetExtension {
    id: ZoneSetId,
    /// The indices of a zone that has no effect on chat in the new set, and of the zone that overrides it.
    unreported_override: Option<(usize, usize)>,
}

struct ZoneMapBuilder<'a> {
    map: ZoneMap,
    sources: &'a [ZoneSource],
    /// Indexed like `sources`.
    scopes: Vec<ChatScope>,
    /// For each overridden zone, the first zone that overrides it.
    overrides: BTreeMap<usize, usize>,
}

impl ZoneMapBuilder<'_> {
    fn add_zone(&mut self, index: usize, terrain: &Terrain, budget: &MemoryBudget) -> MapResult<()> {
        let mut extensions = FxHashMap::<u32, SetExtension>::default();
        for &tile @ (column, row) in self.sources[index].region.tiles() {
            let parent = self.map.grid.get_value(tile);
            let extension = match extensions.get_mut(&parent) {
                Some(extension) => extension,
                None => {
                    extensions.entry(parent).or_insert(self.extend_set(ZoneSetId(parent), index, budget)?)
                }
            };
            *self.map.grid.get_value_mut(tile, budget)? = extension.id.0;
            // Adjacent rooms are often drawn overlapping on the wall between them.
            if !terrain.is_solid(column.into(), row.into())
                && let Some((overridden, applied)) = extension.unreported_override.take()
            {
                self.overrides.entry(overridden).or_insert(applied);
            }
        }
        Ok(())
    }

    fn extend_set(
        &mut self,
        parent: ZoneSetId,
        index: usize,
        budget: &MemoryBudget,
    ) -> MapResult<SetExtension> {
        if self.map.iter_zone_indices(parent).count() == MAX_OVERLAPPING_ZONES {
            return Err(MapErrorKind::TooManyOverlappingZones.into());
        }
        budget.reserve_bytes(size_of::<ZoneSet>())?;
        let previous = self.map.iter_zone_indices(parent).max_by_key(|&other| self.get_precedence(other));
        let mut pair = [previous.unwrap_or(index), index];
        pair.sort_by_key(|&zone_index| self.get_precedence(zone_index));
        let [overridden, applied] = pair;
        let is_override = match (self.scopes[overridden], self.scopes[applied]) {
            (ChatScope::Open, _) => false,
            // A stage hears all that its audience does.
            (ChatScope::Audience(audience), ChatScope::Stage(stage)) => audience != stage,
            (overridden, applied) => overridden != applied,
        };
        self.map.sets.push(ZoneSet { parent, zone_index: index as u16, scope: self.scopes[applied] });
        Ok(SetExtension {
            id: ZoneSetId(self.map.sets.len() as u32),
            unreported_override: is_override.then_some((overridden, applied)),
        })
    }

    /// Where zones overlap, the greatest applies: the most private kind, then the smallest, then the topmost.
    fn get_precedence(&self, index: usize) -> impl Ord + use<> {
        let kind_rank = match self.scopes[index] {
            ChatScope::Open => 0,
            ChatScope::Audience(_) => 1,
            ChatScope::Stage(_) => 2,
            ChatScope::Silent => 3,
            ChatScope::Meeting(_) => 4,
        };
        (kind_rank, Reverse(self.sources[index].region.tiles().len()), index)
    }
}
