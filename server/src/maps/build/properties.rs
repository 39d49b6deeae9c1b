//! The custom properties that Throng reads from layers, objects and tiles, and their inheritance.

use std::collections::BTreeMap;
use std::rc::Rc;

use tiled::{Properties, PropertyValue};

use super::unsupported::find_unsupported_message;
use crate::maps::limits::MAX_PROPERTY_BYTES;
use crate::maps::warnings::{Warnings, quote_value};

/// A shorter name is too likely to be one edit away from an unrelated word.
const MIN_SUGGESTED_NAME_BYTES: usize = 6;

/// The meaning of a property, which may have several names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Property {
    Collides,
    Start,
    Unlisted,
    Portal,
    Meeting,
    Silent,
    Stage,
    Audience,
    Website,
    Link,
    Audio,
    Focus,
    Message,
    Prompt,
    WebsiteWidth,
    AudioLoop,
    AudioVolume,
    FocusMargin,
}

impl Property {
    /// Returns whether the property makes its holder a portal or a zone.
    fn has_effect(self) -> bool {
        (Property::Portal..=Property::Message).contains(&self)
    }

    /// For a boolean property, returns how a value that [`parse_boolean`] rejects is read.
    fn get_boolean_fallback(self) -> Option<bool> {
        match self {
            Property::Collides => Some(false),
            Property::Unlisted | Property::Silent | Property::Focus | Property::AudioLoop => Some(true),
            _ => None,
        }
    }
}

/// Throng's own name is first. If one holder has several names of a property, the earliest applies.
const PROPERTY_NAMES: [(Property, &[&str]); 18] = [
    (Property::Collides, &["collides"]),
    (Property::Start, &["start", "startLayer"]),
    (Property::Unlisted, &["unlisted"]),
    (Property::Portal, &["portal", "exitUrl", "exitSceneUrl"]),
    (Property::Meeting, &["meeting", "jitsiRoom", "bbbMeeting"]),
    (Property::Silent, &["silent"]),
    (Property::Stage, &["stage", "speakerMegaphone"]),
    (Property::Audience, &["audience", "listenerMegaphone"]),
    (Property::Website, &["website", "openWebsite"]),
    (Property::Link, &["link", "openTab"]),
    (Property::Audio, &["audio", "playAudio", "playAudioLoop"]),
    (Property::Focus, &["focus", "focusable"]),
    (Property::Message, &["message"]),
    (Property::Prompt, &["prompt", "openWebsiteTriggerMessage"]),
    (Property::WebsiteWidth, &["openWebsiteWidth"]),
    (Property::AudioLoop, &["audioLoop"]),
    (Property::AudioVolume, &["audioVolume"]),
    (Property::FocusMargin, &["zoomMargin", "zoom_margin"]),
];

#[derive(Clone)]
pub struct PropertyEntry {
    /// The name as [`PROPERTY_NAMES`] spells it.
    pub name: &'static str,
    /// The result of [`normalize_value`]. It may be empty.
    pub value: Rc<str>,
    /// Identifies the layer, object or tile that declares the property.
    pub holder: *const Properties,
}

impl PropertyEntry {
    pub fn is_true(&self) -> bool {
        self.value.eq_ignore_ascii_case("true")
    }

    pub fn is_false(&self) -> bool {
        self.value.eq_ignore_ascii_case("false")
    }

    /// Returns whether the value is blank or `true`, and so is no name, path or text.
    pub fn has_no_text(&self) -> bool {
        self.value.is_empty() || self.is_true()
    }
}

/// The recognized properties of one holder. Its size is bounded, so inheritance copies it.
#[derive(Clone, Default)]
pub struct PropertySet(BTreeMap<Property, PropertyEntry>);

impl PropertySet {
    /// Matches names in any letter case, ignoring surrounding whitespace. Warns about unsupported properties.
    pub fn read(properties: &Properties, location: &str, warnings: &mut Warnings) -> PropertySet {
        let mut pairs: Vec<_> =
            iter_properties(properties).map(|(name, value)| (name.trim(), value.trim())).collect();
        // The hash table's order must not affect the result.
        pairs.sort_unstable();
        let mut matches = Vec::new();
        for (name, value) in pairs {
            if let Some((property, rank, name)) =
                iter_known_names().find(|known| known.2.eq_ignore_ascii_case(name))
            {
                let value = normalize_value(property, name, value, location, warnings);
                let entry = PropertyEntry { name, value: value.into(), holder: properties };
                matches.push((property, (value.is_empty() || entry.is_false(), rank), entry));
            } else if let Some(message) = find_unsupported_message(name, value) {
                warnings.add_grouped(location, message);
            } else if let Some(suggestion) = find_similar_name(name) {
                warnings.add_grouped(
                    location,
                    format!("a property is ignored that may be a misspelling of `{suggestion}`"),
                );
            }
        }
        matches.sort_by_key(|&(_, precedence, _)| precedence);
        let mut entries = BTreeMap::new();
        for (property, (is_unset, _), entry) in matches {
            let applied = entries.entry(property).or_insert(entry.clone());
            if !is_unset && applied.value != entry.value {
                let value = quote_value(&entry.value);
                warnings.add(
                    location,
                    format!("`{}` = {value} is ignored, as `{}` is also set", entry.name, applied.name),
                );
            }
        }
        PropertySet(entries)
    }

    /// Adds the properties of `parent` that this set does not override.
    pub fn inherit_from(&mut self, parent: &PropertySet) {
        for (&property, entry) in &parent.0 {
            self.0.entry(property).or_insert_with(|| entry.clone());
        }
    }

    /// Returns `None` if `property` is missing or `false`.
    pub fn get_entry(&self, property: Property) -> Option<&PropertyEntry> {
        self.0.get(&property).filter(|entry| !entry.is_false())
    }

    pub fn is_true(&self, property: Property) -> bool {
        self.get_entry(property).and_then(|entry| parse_boolean(&entry.value)) == Some(true)
    }

    /// Warns if `start` is not a boolean, for a holder that is not a tile.
    pub fn check_start_value(&self, location: &str, warnings: &mut Warnings) {
        if let Some(PropertyEntry { name, value, .. }) = self.get_entry(Property::Start)
            && parse_boolean(value).is_none()
        {
            let advice = "set it to true, and the entry has the name of the object or layer";
            warnings.add_grouped(
                location,
                format!("`{name}` is neither true nor false, and is ignored; {advice}"),
            );
        }
    }

    /// Returns the name of a property that defines a portal or a zone, if there is one.
    pub fn find_effect_name(&self) -> Option<&'static str> {
        let mut entries =
            self.0.iter().filter(|(property, entry)| property.has_effect() && !entry.is_false());
        entries.next().map(|(_, entry)| entry.name)
    }

    /// Removes `collides` from the properties of a holder that is not a tile or a tile object, with a warning.
    pub fn reject_collides(&mut self, location: &str, warnings: &mut Warnings) {
        if self.is_true(Property::Collides) {
            let message =
                "`collides` has an effect only on a tile; for other walls, use a layer named \"collisions\"";
            warnings.add_grouped(location, message);
        }
        self.0.remove(&Property::Collides);
    }
}

fn parse_boolean(value: &str) -> Option<bool> {
    match value {
        "1" => Some(true),
        "0" => Some(false),
        _ => value.to_ascii_lowercase().parse().ok(),
    }
}

/// Returns `true` or `false` for a boolean property, and otherwise at most [`MAX_PROPERTY_BYTES`] of `value`.
fn normalize_value<'a>(
    property: Property,
    name: &str,
    value: &'a str,
    location: &str,
    warnings: &mut Warnings,
) -> &'a str {
    if value.len() > MAX_PROPERTY_BYTES {
        warnings.add_grouped(location, format!("`{name}` is truncated to {MAX_PROPERTY_BYTES} bytes"));
    }
    let value = &value[..value.floor_char_boundary(MAX_PROPERTY_BYTES)];
    let Some(fallback) = property.get_boolean_fallback() else { return value };
    let is_true = parse_boolean(value).unwrap_or_else(|| {
        let cause = if value.is_empty() { "has no value" } else { "is neither true nor false" };
        warnings.add_grouped(location, format!("`{name}` {cause}, and is read as {fallback}"));
        fallback
    });
    if is_true { "true" } else { "false" }
}

/// Iterates over each property, the index of a name among that property's names, and the name.
fn iter_known_names() -> impl Iterator<Item = (Property, usize, &'static str)> {
    PROPERTY_NAMES.into_iter().flat_map(|(property, names)| {
        names.iter().enumerate().map(move |(rank, &name)| (property, rank, name))
    })
}

/// Returns a known name that differs from `name` by one edit.
fn find_similar_name(name: &str) -> Option<&'static str> {
    let is_similar = |known: &&str| {
        known.len() >= MIN_SUGGESTED_NAME_BYTES
            && known.len().abs_diff(name.len()) <= 1
            && strsim::osa_distance(&known.to_ascii_lowercase(), &name.to_ascii_lowercase()) == 1
    };
    iter_known_names().map(|(.., known)| known).find(is_similar)
}

/// Returns the trimmed value of the property `name`, matched as in [`PropertySet::read`], unless it is blank.
pub fn find_property<'a>(properties: &'a Properties, name: &str) -> Option<&'a str> {
    let matches = iter_properties(properties).filter(|(key, _)| key.trim().eq_ignore_ascii_case(name));
    // `min` makes the choice between several matches independent of the hash table's order.
    matches.map(|(_, value)| value.trim()).filter(|value| !value.is_empty()).min()
}

/// Iterates over the names and values. The parser has converted every value to a string.
pub fn iter_properties(properties: &Properties) -> impl Iterator<Item = (&str, &str)> {
    properties.iter().filter_map(|(name, value)| match value {
        PropertyValue::StringValue(text) => Some((name.as_str(), text.as_str())),
        _ => None,
    })
}
