//! Parses TMJ, TSJ and TJ files into the element trees that the equivalent XML files give.
//!
//! Values remain raw text until they are needed, so a layer's cells are never parsed into one JSON value each.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::value::RawValue;

use super::element::TmxElement;
use crate::maps::error::{MapErrorKind, MapResult, WithLocation};
use crate::maps::memory_budget::MemoryBudget;

type RawFields<'a> = BTreeMap<String, &'a RawValue>;

/// The root has the tag `default_tag` unless the file has a `type` field, which older files lack.
pub fn parse_json(text: &str, default_tag: &str, budget: &MemoryBudget) -> MapResult<TmxElement> {
    let fields: RawFields = serde_json::from_str(text).map_err(MapErrorKind::InvalidJson)?;
    let declared_type = fields.get("type").map(|value| parse_scalar(value)).transpose()?.flatten();
    let declared_tag = declared_type.as_deref().filter(|tag| ["map", "tileset", "template"].contains(tag));
    JsonConverter { budget, depth: 0 }.convert_element(declared_tag.unwrap_or(default_tag), fields)
}

/// Converts the JSON values at one depth of the tree.
#[derive(Clone, Copy)]
struct JsonConverter<'a> {
    budget: &'a MemoryBudget,
    depth: usize,
}

impl JsonConverter<'_> {
    fn convert_element(self, tag: &str, mut fields: RawFields) -> MapResult<TmxElement> {
        let mut element = self.create_element(tag)?;
        let child_converter = JsonConverter { depth: self.depth + 1, ..self };
        if tag == "layer" {
            element.children.push(child_converter.extract_tile_data(&mut fields)?);
        }
        for (name, value) in &fields {
            if let Some(text) = parse_scalar(value)? {
                element.set_attribute(name, text);
            }
        }
        if let Some(image) = child_converter.convert_image(&element)? {
            element.children.push(image);
        }
        for (name, value) in fields {
            let children = child_converter
                .convert_field(&name, value)
                .with_optional_location(element.format_location())?;
            element.children.extend(children);
        }
        Ok(element)
    }

    /// Returns the child elements that the field `name` represents.
    fn convert_field(self, name: &str, value: &RawValue) -> MapResult<Vec<TmxElement>> {
        let convert_array = |tag| -> MapResult<Vec<TmxElement>> {
            let items: Vec<&RawValue> = parse_value(value, name)?;
            items.iter().map(|item| self.convert_element(tag, parse_value(item, name)?)).collect()
        };
        let wrap_in_parent = |tag, children| Ok(vec![TmxElement { children, ..self.create_element(tag)? }]);
        // Before Tiled 1.2, properties and tiles were objects keyed by name or id.
        let is_object = value.get().starts_with('{');
        match name {
            _ if matches!(value.get(), "null" | "false") => Ok(Vec::new()),
            "layers" => {
                let layers: Vec<&RawValue> = parse_value(value, name)?;
                layers.iter().map(|layer| self.convert_layer(layer)).collect()
            }
            "tilesets" => convert_array("tileset"),
            "objects" => convert_array("object"),
            "animation" => wrap_in_parent("animation", convert_array("frame")?),
            "properties" if is_object => wrap_in_parent("properties", self.convert_keyed_properties(value)?),
            "properties" => wrap_in_parent("properties", convert_array("property")?),
            "tiles" if is_object => {
                self.convert_keyed_tiles(value, |tile| self.convert_element("tile", parse_value(tile, name)?))
            }
            "tiles" => convert_array("tile"),
            "tileproperties" => self.convert_keyed_tiles(value, |properties| {
                let children = self.convert_field("properties", properties)?;
                Ok(TmxElement { children, ..self.create_element("tile")? })
            }),
            "tileset" | "object" | "objectgroup" | "tileoffset" => {
                Ok(vec![self.convert_element(name, parse_value(value, name)?)?])
            }
            "text" if is_object => {
                let mut text = self.convert_element(name, parse_value(value, name)?)?;
                text.text = text.attributes.remove("text").unwrap_or_default();
                Ok(vec![text])
            }
            "ellipse" | "point" | "capsule" => wrap_in_parent(name, Vec::new()),
            "polygon" | "polyline" => Ok(vec![self.convert_points(name, value)?]),
            _ => Ok(Vec::new()),
        }
    }

    fn convert_layer(self, layer: &RawValue) -> MapResult<TmxElement> {
        let mut fields: RawFields = parse_value(layer, "a layer")?;
        let raw_type = fields.remove("type").ok_or(MapErrorKind::MissingLayerType)?;
        let layer_type: String = parse_value(raw_type, "a layer's type")?;
        match layer_type.as_str() {
            "tilelayer" => self.convert_element("layer", fields),
            "objectgroup" | "imagelayer" | "group" => self.convert_element(&layer_type, fields),
            _ => Err(MapErrorKind::UnknownLayerType { layer_type }.into()),
        }
    }

    /// Moves a tile layer's cells and their encoding out of `layer_fields`, into a `<data>` element.
    fn extract_tile_data(self, layer_fields: &mut RawFields) -> MapResult<TmxElement> {
        let chunks: Vec<&RawValue> = match layer_fields.remove("chunks") {
            Some(chunks) => parse_value(chunks, "chunks")?,
            None => Vec::new(),
        };
        let data_fields =
            ["encoding", "compression", "data"].iter().filter_map(|name| layer_fields.remove_entry(*name));
        let mut data = self.convert_cells("data", data_fields.collect())?;
        for chunk in chunks {
            data.children.push(self.convert_cells("chunk", parse_value(chunk, "a chunk")?)?);
        }
        Ok(data)
    }

    /// The element's text is the `data` field: a base64 string, or the items of an array as CSV.
    fn convert_cells(self, tag: &str, mut fields: RawFields) -> MapResult<TmxElement> {
        let text = match fields.remove("data") {
            Some(cells) => {
                parse_scalar(cells)?.unwrap_or_else(|| cells.get().trim_matches(['[', ']']).to_owned())
            }
            None => String::new(),
        };
        Ok(TmxElement { text, ..self.convert_element(tag, fields)? })
    }

    fn convert_image(self, parent: &TmxElement) -> MapResult<Option<TmxElement>> {
        let Some(source) = parent.get_attribute("image") else { return Ok(None) };
        let mut image = self.create_element("image")?;
        image.set_attribute("source", source);
        image.set_attribute("trans", parent.get_attribute("transparentcolor").unwrap_or_default());
        Ok(Some(image))
    }

    fn convert_points(self, tag: &str, points: &RawValue) -> MapResult<TmxElement> {
        #[derive(Deserialize)]
        struct JsonVertex {
            x: f64,
            y: f64,
        }
        let mut element = self.create_element(tag)?;
        let vertices: Vec<JsonVertex> = parse_value(points, tag)?;
        let pairs: Vec<_> = vertices.iter().map(|JsonVertex { x, y }| format!("{x},{y}")).collect();
        element.set_attribute("points", pairs.join(" "));
        Ok(element)
    }

    fn convert_keyed_properties(self, properties: &RawValue) -> MapResult<Vec<TmxElement>> {
        let convert_entry = |(name, value): (String, &RawValue)| {
            let mut property = self.create_element("property")?;
            property.set_attribute("name", name);
            property.set_attribute("value", parse_scalar(value)?.unwrap_or_default());
            Ok(property)
        };
        parse_value::<RawFields>(properties, "properties")?.into_iter().map(convert_entry).collect()
    }

    fn convert_keyed_tiles(
        self,
        tiles: &RawValue,
        convert_tile: impl Fn(&RawValue) -> MapResult<TmxElement>,
    ) -> MapResult<Vec<TmxElement>> {
        let convert_entry = |(id, value): (String, &RawValue)| {
            let mut tile = convert_tile(value)?;
            tile.set_attribute("id", id);
            Ok(tile)
        };
        parse_value::<RawFields>(tiles, "tiles")?.into_iter().map(convert_entry).collect()
    }

    fn create_element(self, tag: &str) -> MapResult<TmxElement> {
        TmxElement::new(tag, self.depth, self.budget)
    }
}

/// The syntax of the whole file is already validated, so this fails only if `value` is not a `T`.
fn parse_value<'a, T: Deserialize<'a>>(value: &'a RawValue, description: &str) -> MapResult<T> {
    serde_json::from_str(value.get())
        .map_err(|_| MapErrorKind::WrongJsonType { description: description.to_owned() }.into())
}

/// Returns `value` as the text of an attribute, or `None` for an array, an object or null.
fn parse_scalar(value: &RawValue) -> MapResult<Option<String>> {
    Ok(match value.get().bytes().next() {
        Some(b'[' | b'{' | b'n') => None,
        Some(b'"') => Some(parse_value(value, "a string")?),
        Some(b't' | b'f') => Some(value.get().to_owned()),
        // Some exporters write integers as `32.0`.
        _ => Some(parse_value::<f64>(value, "a number")?.to_string()),
    })
}
