//! Rewrites the differences between Tiled's formats and versions into one canonical form.

use std::num::NonZeroU16;

use super::element::TmxElement;
use crate::maps::error::{MapErrorKind, MapResult};

const FLOAT_ATTRIBUTES: &[&str] = &[
    "x",
    "y",
    "width",
    "height",
    "offsetx",
    "offsety",
    "rotation",
    "opacity",
    "parallaxx",
    "parallaxy",
    "parallaxoriginx",
    "parallaxoriginy",
];
const BOOLEAN_ATTRIBUTES: &[&str] = &[
    "visible",
    "infinite",
    "repeatx",
    "repeaty",
    "wrap",
    "bold",
    "italic",
    "underline",
    "strikeout",
    "kerning",
];

/// An attribute that affects only the appearance, so that an unsupported value is ignored.
struct OptionalAttribute {
    name: &'static str,
    is_supported: fn(&str) -> bool,
    /// The subject of the warning for an unsupported value.
    description: &'static str,
}

const OPTIONAL_ATTRIBUTES: [OptionalAttribute; 9] = [
    OptionalAttribute {
        name: "trans",
        is_supported: |_| false,
        description: "an image's transparent colour",
    },
    OptionalAttribute {
        name: "mode",
        is_supported: |value| value == "normal",
        description: "a layer's blend mode",
    },
    OptionalAttribute {
        name: "renderorder",
        is_supported: |value| value == "right-down",
        description: "a render order other than right-down",
    },
    OptionalAttribute { name: "tintcolor", is_supported: is_colour, description: "an invalid tint colour" },
    OptionalAttribute {
        name: "backgroundcolor",
        is_supported: is_colour,
        description: "an invalid background colour",
    },
    OptionalAttribute { name: "color", is_supported: is_colour, description: "an invalid colour" },
    OptionalAttribute {
        name: "pixelsize",
        is_supported: |value| value.parse::<NonZeroU16>().is_ok(),
        description: "an invalid font size",
    },
    OptionalAttribute {
        name: "halign",
        is_supported: |value| matches!(value, "left" | "center" | "right" | "justify"),
        description: "an unknown horizontal alignment",
    },
    OptionalAttribute {
        name: "valign",
        is_supported: |value| matches!(value, "top" | "center" | "bottom"),
        description: "an unknown vertical alignment",
    },
];

fn is_colour(value: &str) -> bool {
    value.parse::<tiled::Color>().is_ok()
}

/// Removes the optional attributes whose values are unsupported, and returns their descriptions.
pub fn remove_unsupported_attributes(element: &mut TmxElement) -> Vec<&'static str> {
    let mut descriptions = Vec::new();
    for OptionalAttribute { name, is_supported, description } in OPTIONAL_ATTRIBUTES {
        if element.get_attribute(name).is_some_and(|value| !is_supported(value)) {
            element.attributes.remove(name);
            descriptions.push(description);
        }
    }
    descriptions
}

/// Validates and normalizes the attributes that any element may have.
pub fn normalize_attributes(element: &mut TmxElement) -> MapResult<()> {
    // An empty name or class is kept, since it overrides a template's.
    element.attributes.retain(|name, value| !value.is_empty() || matches!(name.as_str(), "name" | "type"));
    if let Some(class) = element.attributes.remove("class") {
        element.set_attribute("type", class);
    }
    for &name in BOOLEAN_ATTRIBUTES {
        if let Some(value) = element.get_attribute(name) {
            element.set_attribute(name, u8::from(matches!(value, "1" | "true")));
        }
    }
    for &name in FLOAT_ATTRIBUTES {
        let value = element.parse_optional::<f32>(name)?.unwrap_or_default();
        if !value.is_finite() {
            return Err(MapErrorKind::NonFiniteAttribute { name, value }.into());
        }
    }
    if let Some(points) = element.get_attribute("points") {
        let points: Vec<&str> = points.split_whitespace().collect();
        let is_finite = |text: &str| text.parse().is_ok_and(f32::is_finite);
        for &point in &points {
            if !point.split_once(',').is_some_and(|(x, y)| is_finite(x) && is_finite(y)) {
                return Err(MapErrorKind::InvalidPoint { text: point.to_owned() }.into());
            }
        }
        element.set_attribute("points", points.join(" "));
    }
    Ok(())
}

/// An unsupported child has no effect on the world, and is dropped without validation.
pub fn is_supported_child(parent_tag: &str, child: &TmxElement) -> bool {
    match (parent_tag, child.tag.as_str()) {
        ("map" | "template", "tileset")
        | ("template" | "objectgroup", "object")
        | ("map" | "group", "layer" | "objectgroup" | "imagelayer" | "group")
        | ("tileset", "image" | "tile" | "tileoffset")
        | ("tile", "image" | "objectgroup" | "animation")
        | ("object", "ellipse" | "capsule" | "point" | "polygon" | "polyline" | "text")
        | ("animation", "frame")
        | ("map" | "group" | "layer" | "objectgroup" | "imagelayer", "properties")
        | ("tileset" | "tile" | "object", "properties") => true,
        // Tiled writes an empty source for an image layer that has no image yet.
        ("imagelayer", "image") => child.get_attribute("source").is_some() || !child.children.is_empty(),
        ("properties", "property") => !matches!(child.get_attribute("type"), Some("class" | "list")),
        _ => false,
    }
}

/// Before Tiled 0.15, an image layer's offset was in `x` and `y`.
pub fn normalize_image_layer(layer: &mut TmxElement) {
    for (legacy_name, name) in [("x", "offsetx"), ("y", "offsety")] {
        if let Some(value) = layer.attributes.remove(legacy_name) {
            layer.attributes.entry(name.to_owned()).or_insert(value);
        }
    }
}

/// Makes the property a string, since the `tiled` crate rejects some typed values, such as an unset colour.
pub fn normalize_property(property: &mut TmxElement) {
    property.attributes.remove("type");
    let text = std::mem::take(&mut property.text);
    property.attributes.entry("value".to_owned()).or_insert(text);
}
