//! Reads the effects of one zone from its properties.

use std::ops::RangeInclusive;
use std::path::Path;
use std::sync::Arc;

use throng_share::protocol::ZoneEffect;

use super::marker::MapMarker;
use super::properties::{Property, PropertyEntry};
use super::text_limits::limit_text;
use crate::maps::attachments::{AttachmentKind, AttachmentPublisher};
use crate::maps::error::MapResult;
use crate::maps::limits::{MAX_MESSAGE_CHARS, MAX_PROMPT_CHARS};
use crate::maps::parse::MapFiles;
use crate::maps::reference::{Reference, parse_reference, starts_with_host_name};
use crate::maps::warnings::{Warnings, quote_value};
use crate::text::clean_chat;

/// A numeric option of a zone, which is sent as a percentage.
struct PercentOption {
    property: Property,
    /// The percentage that the value 1 stands for.
    scale: f64,
    range_percent: RangeInclusive<f64>,
    default_percent: u32,
}

const WEBSITE_WIDTH: PercentOption = PercentOption {
    property: Property::WebsiteWidth,
    scale: 1.0,
    range_percent: 10.0..=100.0,
    default_percent: 50,
};
const AUDIO_VOLUME: PercentOption = PercentOption {
    property: Property::AudioVolume,
    scale: 100.0,
    range_percent: 0.0..=100.0,
    default_percent: 100,
};
const FOCUS_MARGIN: PercentOption = PercentOption {
    property: Property::FocusMargin,
    scale: 100.0,
    range_percent: 0.0..=1000.0,
    default_percent: 0,
};

/// The directory of WorkAdventure's starter kit whose files are deployed beside the map.
const PUBLIC_DIRECTORY: &str = "public";

/// What zones need in order to refer to local files.
pub struct ZoneFiles<'a, 'reader> {
    pub files: &'a MapFiles<'reader>,
    pub attachments: &'a mut AttachmentPublisher,
    /// The file to which paths are relative.
    pub map_path: &'a Path,
}

/// An effect, and the property of a meeting, a stage or an audience. Such an effect has no name yet.
type UnnamedEffect<'a> = (ZoneEffect, Option<&'a PropertyEntry>);

pub fn read_effects<'a>(
    marker: &'a MapMarker,
    zone_files: &mut ZoneFiles,
    warnings: &mut Warnings,
) -> MapResult<Vec<UnnamedEffect<'a>>> {
    let mut reader = EffectReader { marker, zone_files, warnings, effects: Vec::new() };
    reader.read_all_kinds()?;
    Ok(reader.effects)
}

struct EffectReader<'a, 'pass, 'files, 'reader> {
    marker: &'a MapMarker,
    zone_files: &'pass mut ZoneFiles<'files, 'reader>,
    warnings: &'pass mut Warnings,
    effects: Vec<UnnamedEffect<'a>>,
}

impl<'a> EffectReader<'a, '_, '_, '_> {
    fn read_all_kinds(&mut self) -> MapResult<()> {
        let properties = &self.marker.properties.properties;
        self.read_group(Property::Meeting, |name| ZoneEffect::Meeting { name });
        if properties.is_true(Property::Silent) {
            self.add_effect(ZoneEffect::Silent {});
        }
        self.read_group(Property::Stage, |name| ZoneEffect::Stage { name });
        self.read_group(Property::Audience, |name| ZoneEffect::Audience { name });

        let website_url = self.read_url(Property::Website, AttachmentKind::Page)?;
        let link_url = self.read_url(Property::Link, AttachmentKind::Page)?;
        let exit_url = match properties.get_entry(Property::Portal).map(|entry| parse_reference(&entry.value))
        {
            Some(Ok(Reference::WebUrl(url))) => Some(url.into()),
            _ => None,
        };
        if link_url.is_some() && exit_url.is_some() {
            self.warnings
                .add(&self.marker.location, "its exit to a web address is ignored, as it also has a link");
        }
        let prompt = self.read_prompt();
        if let Some(url) = website_url {
            let width_percent = self.read_percent(&WEBSITE_WIDTH);
            self.add_effect(ZoneEffect::Website { url, prompt: Arc::clone(&prompt), width_percent });
        }
        if let Some(url) = link_url.or(exit_url) {
            self.add_effect(ZoneEffect::Link { url, prompt });
        }
        if let Some(url) = self.read_url(Property::Audio, AttachmentKind::Audio)? {
            let is_looped = properties.is_true(Property::AudioLoop)
                || properties.get_entry(Property::Audio).is_some_and(|entry| entry.name == "playAudioLoop");
            let volume_percent = self.read_percent(&AUDIO_VOLUME);
            self.add_effect(ZoneEffect::Audio { url, is_looped, volume_percent });
        }
        if properties.is_true(Property::Focus) {
            let [top_left, bottom_right] = self.marker.region.find_bounds().unwrap_or_default();
            let margin_percent = self.read_percent(&FOCUS_MARGIN);
            self.add_effect(ZoneEffect::Focus { top_left, bottom_right, margin_percent });
        }
        if let Some(entry) = self.read_required_value(Property::Message, "a text") {
            let lines: Vec<String> = entry.value.lines().map(clean_chat).collect();
            let location = &self.marker.location;
            let text = limit_text(lines.join("\n"), MAX_MESSAGE_CHARS, "`message`", location, self.warnings);
            self.add_effect(ZoneEffect::Message { text: text.into() });
        }
        Ok(())
    }

    fn add_effect(&mut self, effect: ZoneEffect) {
        self.effects.push((effect, None));
    }

    fn get_entry(&self, property: Property) -> Option<&'a PropertyEntry> {
        self.marker.properties.properties.get_entry(property)
    }

    fn read_group(&mut self, property: Property, build_effect: fn(Arc<str>) -> ZoneEffect) {
        if let Some(entry) = self.get_entry(property) {
            self.warn_if_blank(entry);
            self.effects.push((build_effect(Arc::default()), Some(entry)));
        }
    }

    fn warn_if_blank(&mut self, entry: &PropertyEntry) {
        if entry.value.is_empty() {
            let message = format!("`{}` has no value, and is read as true", entry.name);
            self.warnings.add_grouped(&self.marker.location, message);
        }
    }

    /// `description` says what the value should be.
    fn read_required_value(&mut self, property: Property, description: &str) -> Option<&'a PropertyEntry> {
        let entry = self.get_entry(property)?;
        if entry.has_no_text() {
            let message = format!("`{}` is ignored, as it needs {description} as its value", entry.name);
            self.warnings.add_grouped(&self.marker.location, message);
            return None;
        }
        Some(entry)
    }

    fn read_prompt(&mut self) -> Arc<str> {
        let Some(entry) = self.get_entry(Property::Prompt) else { return Arc::default() };
        let description = format!("`{}`", entry.name);
        limit_text(
            clean_chat(&entry.value),
            MAX_PROMPT_CHARS,
            &description,
            &self.marker.location,
            self.warnings,
        )
        .into()
    }

    fn read_url(&mut self, property: Property, kind: AttachmentKind) -> MapResult<Option<Arc<str>>> {
        let Some(PropertyEntry { name, value, .. }) = self.read_required_value(property, "a URL or a file")
        else {
            return Ok(None);
        };
        let location = &self.marker.location;
        let path = match parse_reference(value) {
            Ok(Reference::WebUrl(url)) => return Ok(Some(url.into())),
            Ok(Reference::File(path)) => path,
            Err(error) => {
                self.warnings
                    .add(location, format!("`{name}` is ignored, as {} {error}", quote_value(value)));
                return Ok(None);
            }
        };
        let ZoneFiles { files, attachments, map_path } = self.zone_files;
        let mut attachment = attachments.publish_attachment(files, map_path, path, kind)?;
        if attachment.url.is_none() {
            let fallback = attachments.publish_attachment(
                files,
                map_path,
                &format!("{PUBLIC_DIRECTORY}/{path}"),
                kind,
            )?;
            if fallback.url.is_some() {
                attachment = fallback;
            } else if starts_with_host_name(path) {
                let message =
                    format!("{} is not a file; a web address starts with https://", quote_value(path));
                attachment.warnings = vec![message];
            }
        }
        let outcome = if attachment.url.is_some() { "" } else { " is ignored" };
        for warning in attachment.warnings {
            self.warnings.add(location, format!("`{name}`{outcome}: {warning}"));
        }
        Ok(attachment.url.map(Arc::from))
    }

    fn read_percent(&mut self, option: &PercentOption) -> u32 {
        let Some(entry) = self.get_entry(option.property).filter(|entry| !entry.value.is_empty()) else {
            return option.default_percent;
        };
        let parsed_percent = match entry.value.strip_suffix('%') {
            Some(digits) => digits.trim().parse::<f64>(),
            None => entry.value.parse::<f64>().map(|number| number * option.scale),
        };
        if let Ok(percent) = parsed_percent
            && option.range_percent.contains(&percent)
        {
            return percent.round() as u32;
        }
        let [min, max] =
            [option.range_percent.start(), option.range_percent.end()].map(|percent| percent / option.scale);
        let value = quote_value(&entry.value);
        let message = format!("`{}` is ignored, as {value} is not a number from {min} to {max}", entry.name);
        self.warnings.add(&self.marker.location, message);
        option.default_percent
    }
}
