//! A parsed XML or JSON file, as a tree with the tags and attributes of TMX.

use std::collections::BTreeMap;
use std::str::FromStr;

use quick_xml::escape::escape;

use crate::maps::error::{MapErrorKind, MapResult};
use crate::maps::limits::MAX_NESTING;
use crate::maps::memory_budget::MemoryBudget;

/// The estimated memory of an element in this tree and in the `tiled` crate's model, excluding its text.
const ELEMENT_BYTES: usize = 1024;

#[derive(Debug, Default)]
pub struct TmxElement {
    pub tag: String,
    pub attributes: BTreeMap<String, String>,
    pub children: Vec<TmxElement>,
    pub text: String,
}

impl TmxElement {
    /// Fails if `depth` reaches [`MAX_NESTING`], as every traversal of the tree is recursive.
    pub fn new(tag: &str, depth: usize, budget: &MemoryBudget) -> MapResult<TmxElement> {
        if depth >= MAX_NESTING {
            return Err(MapErrorKind::NestingTooDeep.into());
        }
        budget.reserve_bytes(ELEMENT_BYTES)?;
        Ok(TmxElement { tag: tag.to_owned(), ..TmxElement::default() })
    }

    /// An empty attribute counts as missing, as formats and versions differ in whether they write it.
    pub fn get_attribute(&self, name: &str) -> Option<&str> {
        self.attributes.get(name).map(String::as_str).filter(|value| !value.is_empty())
    }

    pub fn set_attribute(&mut self, name: &str, value: impl ToString) {
        self.attributes.insert(name.to_owned(), value.to_string());
    }

    pub fn parse_optional<T: FromStr>(&self, name: &'static str) -> MapResult<Option<T>> {
        let Some(value) = self.get_attribute(name) else { return Ok(None) };
        let parsed =
            value.parse().map_err(|_| MapErrorKind::InvalidAttribute { name, value: value.to_owned() })?;
        Ok(Some(parsed))
    }

    pub fn parse_required<T: FromStr>(&self, name: &'static str) -> MapResult<T> {
        Ok(self.parse_optional(name)?.ok_or(MapErrorKind::MissingAttribute { name })?)
    }

    pub fn find_child(&self, tag: &str) -> Option<&TmxElement> {
        self.children.iter().find(|child| child.tag == tag)
    }

    /// Describes the element for an error message, if it has a name or an id by which to find it in Tiled.
    pub fn format_location(&self) -> Option<String> {
        match (self.tag.as_str(), self.get_attribute("name"), self.get_attribute("id")) {
            ("layer" | "objectgroup" | "imagelayer" | "group", Some(name), _) => {
                Some(format!("layer {name:?}"))
            }
            ("tileset" | "object", Some(name), _) => Some(format!("{} {name:?}", self.tag)),
            ("object" | "tile", _, Some(id)) => Some(format!("{} {id}", self.tag)),
            _ => None,
        }
    }

    /// Appends the element to `xml`. It omits attributes whose names are not lowercase ASCII letters, and `text`
    /// except in a `<text>`, as validation has extracted it from the other elements.
    pub fn write_xml(&self, xml: &mut String) {
        xml.extend(["<", &self.tag]);
        for (name, value) in &self.attributes {
            if !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_lowercase()) {
                xml.extend([" ", name, "=\"", &escape(value), "\""]);
            }
        }
        if self.tag == "text" {
            xml.extend([">", &escape(&self.text), "</text>"]);
            return;
        }
        if self.children.is_empty() {
            // The `tiled` crate would treat the closing tag of an external tileset as the end of the map.
            xml.push_str("/>");
            return;
        }
        xml.push('>');
        for child in &self.children {
            child.write_xml(xml);
        }
        xml.extend(["</", &self.tag, ">"]);
    }
}
