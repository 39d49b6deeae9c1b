//! Decides which zones share one meeting, and which audience hears which stage.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use throng_share::protocol::ZoneEffect;
use tiled::Properties;

use super::text_limits::clean_zone_name;
use crate::maps::map::to_spawn_key;
use crate::maps::warnings::{Warnings, quote_value};
use crate::maps::zones::ZoneSource;

/// How a `meeting`, `stage` or `audience` property identifies its group.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum GroupKey {
    /// The property's value, normalized by [`to_spawn_key`].
    Named(String),
    /// The property has no name as its value, and applies to a tile layer. The tile layers that inherit it
    /// from one group are one room.
    Holder(*const Properties),
    /// The property has no name as its value, and belongs to the zone with this index.
    Zone(usize),
}

/// Gives each group a distinct name, even if their preferred names are equal after truncation.
#[derive(Default)]
struct GroupNames {
    names: HashMap<GroupKey, Arc<str>>,
    /// For each name in use, normalized by [`to_spawn_key`], the last number that was appended to it.
    last_suffixes: HashMap<String, u32>,
}

impl GroupNames {
    fn get_or_allocate(&mut self, key: &GroupKey, preferred_name: &str) -> Arc<str> {
        if let Some(name) = self.names.get(key) {
            return Arc::clone(name);
        }
        let base_name = clean_zone_name(preferred_name);
        let mut name = base_name.clone();
        while self.last_suffixes.contains_key(&to_spawn_key(&name)) {
            let suffix = self.last_suffixes.entry(to_spawn_key(&base_name)).or_default();
            *suffix += 1;
            name = format!("{base_name} {suffix}");
        }
        self.last_suffixes.insert(to_spawn_key(&name), 1);
        Arc::clone(self.names.entry(key.clone()).or_insert(name.into()))
    }
}

/// Replaces the preferred name in each effect with the name of its group. `group_keys` has the index in `sources` of
/// each meeting, stage and audience.
pub fn resolve_groups(
    sources: &mut [ZoneSource],
    mut group_keys: Vec<(usize, GroupKey)>,
    warnings: &mut Warnings,
) {
    // A name that the author chose takes precedence over a generated one.
    group_keys.sort_by_key(|(_, key)| !matches!(key, GroupKey::Named(_)));
    let mut meetings = GroupNames::default();
    let mut stages = GroupNames::default();
    let mut stages_by_zone_name = HashMap::new();
    for (index, key) in &group_keys {
        let zone = &mut sources[*index].zone;
        match &mut zone.effect {
            ZoneEffect::Meeting { name } => *name = meetings.get_or_allocate(key, name),
            ZoneEffect::Stage { name } => {
                *name = stages.get_or_allocate(&to_named_key(name), name);
                stages_by_zone_name.entry(to_spawn_key(&zone.name)).or_insert(Arc::clone(name));
            }
            _ => {}
        }
    }

    let only_stage = stages.names.values().next().filter(|_| stages.names.len() == 1).cloned();
    let stage_names = stages.names.clone();
    let mut heard_stages = HashSet::new();
    for (index, key) in &group_keys {
        let ZoneSource { zone, location, .. } = &mut sources[*index];
        let ZoneEffect::Audience { name } = &mut zone.effect else { continue };
        let named_key = to_named_key(name);
        let stage = stage_names
            .get(&named_key)
            .or(stages_by_zone_name.get(&to_spawn_key(name)))
            .or(only_stage.as_ref().filter(|_| !matches!(key, GroupKey::Named(_))));
        if stage.is_none() {
            warnings.add(
                location,
                format!("this audience hears nobody, as the map has no stage {}", quote_value(name)),
            );
        }
        *name = stage.cloned().unwrap_or_else(|| stages.get_or_allocate(&named_key, name));
        heard_stages.insert(Arc::clone(name));
    }
    for ZoneSource { zone, location, .. } in sources {
        if let ZoneEffect::Stage { name } = &zone.effect
            && heard_stages.insert(Arc::clone(name))
        {
            warnings.add(location, format!("the stage {} has no audience", quote_value(name)));
        }
    }
}

pub fn to_named_key(name: &str) -> GroupKey {
    GroupKey::Named(to_spawn_key(name))
}
