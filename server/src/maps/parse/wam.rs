//! Parses WorkAdventure's `.wam` files, and converts their areas to the properties that a Tiled object would have.
//!
//! A `.wam` file holds what was added in WorkAdventure's own editor, and names its Tiled map in `mapUrl`.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::Value;
use tiled::{Properties, PropertyValue};

use super::files::MapFiles;
use crate::maps::error::{MapErrorKind, MapResult};
use crate::maps::limits::MAX_PROPERTY_BYTES;
use crate::maps::reference::rebase_reference;
use crate::maps::warnings::{Warnings, quote_value};

/// An upper bound on the memory that one byte of JSON takes as a [`Value`].
const MEMORY_PER_JSON_BYTE: usize = 32;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct WamJson {
    map_url: String,
    #[serde(default)]
    areas: Vec<AreaJson>,
    /// An object keyed by id, or an array in the earliest files.
    #[serde(default)]
    entities: Value,
    #[serde(default)]
    settings: Value,
}

#[derive(Deserialize)]
struct AreaJson {
    #[serde(default)]
    id: String,
    name: Option<String>,
    x: f32,
    y: f32,
    width: f32,
    height: f32,
    #[serde(default)]
    properties: Vec<Value>,
}

impl AreaJson {
    /// Returns the name, or the id if the name is blank.
    fn get_label(&self) -> &str {
        self.name.as_deref().filter(|name| !name.trim().is_empty()).unwrap_or(&self.id)
    }
}

/// A rectangle in the pixels of the Tiled map.
pub struct WamArea {
    pub name: String,
    /// The file and the area, for errors and warnings.
    pub location: String,
    pub position_px: [f32; 2],
    pub size_px: [f32; 2],
    pub properties: Properties,
    pub is_default_spawn: bool,
}

pub struct WamFile {
    pub path: PathBuf,
    json: WamJson,
}

impl WamFile {
    pub fn read(files: &MapFiles, path: &Path) -> MapResult<WamFile> {
        let text = files.read_text(path)?;
        files.budget.reserve_bytes(text.len() * MEMORY_PER_JSON_BYTE)?;
        let json = serde_json::from_str(&text).map_err(MapErrorKind::InvalidJson)?;
        Ok(WamFile { path: path.to_owned(), json })
    }

    pub fn map_url(&self) -> &str {
        self.json.map_url.trim()
    }

    /// Converts the areas, and warns about everything else. `file` is this file's name in warnings, and
    /// `map_path` is the Tiled map, to which the paths in the result are relative.
    pub fn convert_areas(&self, file: &str, map_path: &Path, warnings: &mut Warnings) -> Vec<WamArea> {
        let WamJson { areas, entities, settings, .. } = &self.json;
        let entity_count = match entities {
            Value::Array(entities) => entities.len(),
            Value::Object(entities) => entities.len(),
            _ => 0,
        };
        if entity_count > 0 {
            let message = "its entities are not drawn, do not block and have no actions; add them in Tiled";
            warnings.add(file, format!("{message} ({entity_count} in all)"));
        }
        if settings["megaphone"]["enabled"] == true {
            warnings.add(file, "the megaphone setting is ignored; use a stage and an audience");
        }
        let mut stage_names = HashMap::new();
        for area in areas {
            if let Some(property) =
                area.properties.iter().find(|property| property["type"] == "speakerMegaphone")
            {
                let name = Some(get_text(property, "name")).filter(|name| !name.is_empty());
                let mut name = name.unwrap_or_else(|| area.get_label().to_owned());
                // Each audience copies the name.
                name.truncate(name.floor_char_boundary(MAX_PROPERTY_BYTES));
                stage_names.entry(area.id.as_str()).or_insert(name);
            }
        }
        let mut converter = AreaConverter { wam_path: &self.path, map_path, stage_names, warnings };
        areas.iter().map(|area| converter.convert_area(area, file)).collect()
    }
}

struct AreaConverter<'a> {
    wam_path: &'a Path,
    map_path: &'a Path,
    /// Keyed by area id, by which an audience refers to its stage.
    stage_names: HashMap<&'a str, String>,
    warnings: &'a mut Warnings,
}

impl AreaConverter<'_> {
    fn convert_area(&mut self, json: &AreaJson, file: &str) -> WamArea {
        let mut area = WamArea {
            name: json.name.clone().unwrap_or_default(),
            location: format!("{file}: area {}", quote_value(json.get_label())),
            position_px: [json.x, json.y],
            size_px: [json.width, json.height],
            properties: Properties::new(),
            is_default_spawn: false,
        };
        for property in &json.properties {
            let property_type = get_text(property, "type");
            area.is_default_spawn |= property_type == "start" && property["isDefault"] == true;
            let Some(converted) = self.convert_property(&property_type, property, &json.id) else {
                self.warn_unsupported(&property_type, &area.location);
                continue;
            };
            // The first pair selects the zone's kind, and the others are its options.
            for (index, (name, value)) in converted.into_iter().enumerate() {
                match area.properties.entry(name.to_owned()) {
                    Entry::Occupied(_) if index == 0 => {
                        let message = "an area has one property of each kind, so the later ones are ignored";
                        self.warnings.add_grouped(&area.location, message);
                        break;
                    }
                    Entry::Vacant(entry) if index == 0 || !value.is_empty() => {
                        entry.insert(PropertyValue::StringValue(value));
                    }
                    _ => {}
                }
            }
        }
        area
    }

    /// Returns the names and values of the equivalent Tiled properties, or `None` if there are none.
    fn convert_property(
        &self,
        property_type: &str,
        property: &Value,
        area_id: &str,
    ) -> Option<Vec<(&'static str, String)>> {
        let get_field = |name| get_text(property, name);
        let copy_field = |name| (name, get_field(name));
        let enable = |name| (name, "true".to_owned());
        Some(match property_type {
            "start" => vec![enable("start")],
            "silent" => vec![enable("silent")],
            "focusable" => vec![enable("focusable"), ("zoomMargin", get_field("zoom_margin"))],
            "jitsiRoomProperty" | "livekitRoomProperty" => {
                let name = Some(get_field("roomName")).filter(|name| !name.is_empty());
                vec![
                    name.map_or(enable("meeting"), |name| ("meeting", name)),
                    ("jitsiTrigger", get_field("trigger")),
                    ("jitsiTriggerMessage", get_field("triggerMessage")),
                    ("jitsiClosable", get_field("closable")),
                    ("jitsiNoPrefix", get_field("noPrefix")),
                    ("jitsiWidth", get_field("width")),
                    copy_field("jitsiUrl"),
                    copy_field("jitsiRoomAdminTag"),
                    copy_field("livekitRoomAdminTag"),
                    ("jitsiRoomConfig", has_enabled_option(&property["jitsiRoomConfig"]).to_string()),
                    ("livekitRoomConfig", has_enabled_option(&property["livekitRoomConfig"]).to_string()),
                ]
            }
            "speakerMegaphone" => vec![("speakerMegaphone", self.stage_names.get(area_id)?.clone())],
            "listenerMegaphone" => {
                let stage_id = get_field("speakerZoneName");
                vec![("listenerMegaphone", self.stage_names.get(&*stage_id).cloned().unwrap_or(stage_id))]
            }
            "openWebsite" | "openFile" => {
                let is_tab = property["newTab"] == true || property["forceNewTab"] == true;
                vec![
                    (if is_tab { "openTab" } else { "openWebsite" }, get_field("link")),
                    ("openWebsiteTriggerMessage", get_field("triggerMessage")),
                    ("openWebsiteWidth", get_field("width")),
                    ("openWebsiteAllowApi", get_field("allowAPI")),
                    ("openWebsitePolicy", get_field("policy")),
                    ("openWebsitePosition", get_field("position")),
                    ("openWebsiteHideUrl", get_field("hideUrl")),
                    ("openWebsiteClosable", get_field("closable")),
                    ("openWebsiteTrigger", get_field("trigger")),
                ]
            }
            "playAudio" => vec![("playAudio", get_field("audioLink")), ("audioVolume", get_field("volume"))],
            "tooltipPropertyData" => vec![("message", get_field("content"))],
            "exit" => {
                let url = rebase_reference(&get_field("url"), self.wam_path, self.map_path);
                let area_name = get_field("areaName");
                let has_fragment = area_name.is_empty() || url.contains('#');
                vec![("exitUrl", if has_fragment { url } else { format!("{url}#{area_name}") })]
            }
            // The editor adds a description to every area, and leaves it empty by default.
            "areaDescriptionProperties" if get_field("description").is_empty() => Vec::new(),
            _ => return None,
        })
    }

    fn warn_unsupported(&mut self, property_type: &str, location: &str) {
        let consequence = match property_type {
            "restrictedRightsPropertyData"
            | "personalAreaPropertyData"
            | "maxUsersInAreaPropertyData"
            | "lockableAreaPropertyData" => "is not supported yet, so the area is open to everyone",
            "areaDescriptionProperties" | "extensionModule" | "highlight" | "matrixRoomPropertyData" => {
                "is ignored"
            }
            _ => {
                let message = format!("the unknown property type {} is ignored", quote_value(property_type));
                return self.warnings.add(location, message);
            }
        };
        self.warnings.add_grouped(location, format!("`{property_type}` {consequence}"));
    }
}

/// Returns whether `config` is an object with a field that is neither null nor false.
fn has_enabled_option(config: &Value) -> bool {
    let is_enabled = |value: &Value| !matches!(value, Value::Null | Value::Bool(false));
    config.as_object().is_some_and(|options| options.values().any(is_enabled))
}

/// Returns the field `name` of `property` as trimmed text, which is empty unless the field is a scalar.
fn get_text(property: &Value, name: &str) -> String {
    match &property[name] {
        Value::String(text) => text.trim().to_owned(),
        scalar @ (Value::Number(_) | Value::Bool(_)) => scalar.to_string(),
        _ => String::new(),
    }
}
