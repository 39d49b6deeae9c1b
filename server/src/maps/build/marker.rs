//! A marker: an object, a tile layer or the cells of one tile that define a spawn, a portal, a zone or a place.

use std::collections::BTreeMap;

use throng_share::Point;
use tiled::Properties;

use super::properties::{Property, PropertySet, iter_properties};
use crate::maps::map::to_spawn_key;
use crate::maps::region::Region;

/// An object with one of these as its name or class is a spawn point.
const SPAWN_NAMES: [&str; 4] = ["start", "spawn", "spawn point", "player-start"];

/// New players spawn at the markers of the highest rank that has a walkable tile.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum SpawnRank {
    /// An entry that a portal or a link selects by its name.
    Named,
    Default,
    /// A default start area of a `.wam` file, which overrides those of the Tiled map.
    Override,
}

/// The part of a marker that does not depend on its geometry.
pub struct MarkerProperties {
    /// Empty unless the marker is a named area.
    pub area_name: String,
    /// The name of the object or the layer. It may be empty.
    pub zone_name: String,
    pub class: String,
    pub custom_properties: BTreeMap<String, String>,
    pub properties: PropertySet,
    pub spawn_rank: Option<SpawnRank>,
    pub is_tile_layer: bool,
    /// Whether the name describes something other than a place to visit.
    pub is_auxiliary: bool,
}

impl MarkerProperties {
    /// Returns `None` unless the object has a name, or is a spawn point, a portal or a zone.
    pub fn from_object(name: &str, class: &str, properties: PropertySet) -> Option<MarkerProperties> {
        let is_default_spawn = is_spawn_name(name) || is_spawn_name(class);
        let marker = MarkerProperties::new(name, class, properties, is_default_spawn);
        (marker.has_effect() || !name.is_empty()).then_some(marker)
    }

    /// Returns `None` unless `layer` is a spawn point, a portal or a zone. A name is not sufficient, as every layer
    /// has one.
    pub fn from_tile_layer(layer: &tiled::LayerData, properties: PropertySet) -> Option<MarkerProperties> {
        let mut marker =
            MarkerProperties::new(&layer.name, &layer.user_type, properties, is_start_layer(layer));
        marker.is_tile_layer = true;
        marker.has_effect().then(|| marker.with_custom_properties([&layer.properties]))
    }

    /// Describes the cells of one tile in the layer `layer_name`. Returns `None` unless they are a spawn point, a
    /// portal or a zone.
    pub fn from_tile(layer_name: &str, class: &str, properties: PropertySet) -> Option<MarkerProperties> {
        let entry_name = properties.get_entry(Property::Start).filter(|entry| !entry.is_true());
        let entry_name = entry_name.map_or_default(|entry| entry.value.to_string());
        let mut marker = MarkerProperties::new(&entry_name, class, properties, is_spawn_name(class));
        marker.zone_name = layer_name.to_owned();
        if !entry_name.is_empty() {
            marker.spawn_rank.get_or_insert(SpawnRank::Named);
        }
        marker.has_effect().then_some(marker)
    }

    fn new(name: &str, class: &str, properties: PropertySet, is_default_spawn: bool) -> MarkerProperties {
        let named_rank = properties.is_true(Property::Start).then_some(SpawnRank::Named);
        MarkerProperties {
            area_name: name.to_owned(),
            zone_name: name.to_owned(),
            class: class.to_owned(),
            custom_properties: BTreeMap::new(),
            properties,
            spawn_rank: if is_default_spawn { Some(SpawnRank::Default) } else { named_rank },
            is_tile_layer: false,
            is_auxiliary: is_spawn_name(name),
        }
    }

    /// Adds the properties that a game can read. Later `holders` override earlier ones.
    pub fn with_custom_properties<'a>(mut self, holders: impl IntoIterator<Item = &'a Properties>) -> Self {
        let pairs = holders.into_iter().flat_map(iter_properties);
        self.custom_properties.extend(pairs.map(|(name, value)| (name.to_owned(), value.to_owned())));
        self
    }

    fn has_effect(&self) -> bool {
        self.spawn_rank.is_some() || self.properties.find_effect_name().is_some()
    }
}

fn is_spawn_name(name: &str) -> bool {
    SPAWN_NAMES.contains(&&*to_spawn_key(name))
}

pub fn is_start_layer(layer: &tiled::LayerData) -> bool {
    to_spawn_key(&layer.name) == "start"
}

pub struct MapMarker {
    pub properties: MarkerProperties,
    /// The layer and the object or cell, for errors and warnings.
    pub location: String,
    pub region: Region,
    pub centre: Point,
}
