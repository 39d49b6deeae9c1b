//! Parses TMX, TSX and TX files into element trees.

use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::element::TmxElement;
use crate::maps::error::{MapErrorKind, MapResult, WithLocation};
use crate::maps::memory_budget::MemoryBudget;

/// The version that Tiled writes.
const XML_VERSION: XmlVersion = XmlVersion::Explicit1_0;

pub fn parse_xml(text: &str, budget: &MemoryBudget) -> MapResult<TmxElement> {
    let mut reader = Reader::from_str(text);
    reader.config_mut().expand_empty_elements = true;
    read_root(&mut reader, budget).with_location(|| {
        let consumed_bytes = text.bytes().take(reader.buffer_position() as usize);
        format!("line {}", 1 + consumed_bytes.filter(|&byte| byte == b'\n').count())
    })
}

fn read_root(reader: &mut Reader<&[u8]>, budget: &MemoryBudget) -> MapResult<TmxElement> {
    let mut open_elements: Vec<TmxElement> = Vec::new();
    loop {
        let event = reader.read_event().map_err(MapErrorKind::InvalidXml)?;
        let depth = open_elements.len();
        match (event, open_elements.last_mut()) {
            (Event::Start(tile), Some(parent)) if tile.name().0 == "tile" && contains_cells(parent) => {
                append_cell(reader, &tile, &mut parent.text).map_err(MapErrorKind::InvalidXml)?;
            }
            (Event::Start(start), _) => open_elements.push(parse_start_tag(&start, depth, budget)?),
            (Event::Text(text), Some(parent)) => parent.text.push_str(&text),
            (Event::GeneralRef(name), Some(parent)) => {
                parent
                    .text
                    .push_str(&unescape(&format!("&{};", &*name)).map_err(MapErrorKind::InvalidXmlEscape)?);
            }
            (Event::CData(text), Some(parent)) => parent.text.push_str(&text),
            (Event::End(_), _) => {
                let element = open_elements.pop().ok_or(MapErrorKind::UnmatchedClosingTag)?;
                match open_elements.last_mut() {
                    Some(parent) => parent.children.push(element),
                    None => return Ok(element),
                }
            }
            (Event::Eof, Some(parent)) => {
                return Err(MapErrorKind::UnclosedElement { tag: parent.tag.clone() }.into());
            }
            (Event::Eof, None) => return Err(MapErrorKind::UnknownFormat.into()),
            _ => {}
        }
    }
}

fn contains_cells(element: &TmxElement) -> bool {
    matches!(element.tag.as_str(), "data" | "chunk")
}

/// The oldest encoding has one `<tile>` element per cell. This converts it to CSV, which takes far less memory.
fn append_cell(reader: &mut Reader<&[u8]>, tile: &BytesStart, csv: &mut String) -> quick_xml::Result<()> {
    let id = tile.try_get_attribute("gid")?.map(|id| id.normalized_value(XML_VERSION)).transpose()?;
    csv.extend([id.as_deref().unwrap_or("0"), ","]);
    reader.read_to_end(tile.name())?;
    Ok(())
}

fn parse_start_tag(start: &BytesStart, depth: usize, budget: &MemoryBudget) -> MapResult<TmxElement> {
    let mut element = TmxElement::new(start.local_name().into_inner(), depth, budget)?;
    // The check for duplicate attribute names takes quadratic time.
    for attribute in start.attributes().with_checks(false) {
        let attribute = attribute.map_err(MapErrorKind::InvalidXmlAttribute)?;
        element.set_attribute(
            attribute.key.0,
            attribute.normalized_value(XML_VERSION).map_err(MapErrorKind::InvalidXml)?,
        );
    }
    Ok(element)
}
