//! Validates a map and the files that it references, and rewrites them as TMX that is safe for the `tiled` crate.

use std::collections::HashMap;
use std::num::NonZeroU16;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::element::TmxElement;
use super::files::{MapFiles, SizedImage, resolve_relative_path};
use super::normalize::{
    is_supported_child, normalize_attributes, normalize_image_layer, normalize_property,
    remove_unsupported_attributes,
};
use super::tile_data::{EncodedTileLayer, TILE_ID_MASK, TileBounds};
use super::tileset::validate_tileset;
use super::tileset_ranges::TilesetRanges;
use crate::maps::error::{MapError, MapErrorKind, MapResult, WithLocation};
use crate::maps::limits::{MAX_IMAGE_SIDE_PX, MAX_REFERENCE_DEPTH};
use crate::maps::map_root::is_outside_root;
use crate::maps::reference::{Reference, parse_reference, rebase_reference};
use crate::maps::warnings::Warnings;

const HEXAGONAL_FLIP_FLAG: u32 = TILE_ID_MASK + 1;

#[derive(Default)]
pub struct ValidatedMap {
    /// The rewritten files, which reference each other and `images` by index. The map is the last.
    pub tmx_files: Vec<Rc<[u8]>>,
    /// The error of an unusable image applies only if the image is drawn.
    pub images: Vec<MapResult<SizedImage>>,
    /// Indexed by the layer ids in the rewritten map.
    pub tile_layers: Vec<EncodedTileLayer>,
    pub tilesets: TilesetRanges,
    pub is_infinite: bool,
}

pub fn validate_map(files: &mut MapFiles, path: &Path, warnings: &mut Warnings) -> MapResult<ValidatedMap> {
    let mut validator = MapValidator {
        files,
        warnings,
        map_path: path,
        locations: Vec::new(),
        output: ValidatedMap::default(),
        file_indices: HashMap::new(),
        reference_depth: 0,
    };
    validator.validate_file(path, "map")?;
    Ok(validator.output)
}

struct MapValidator<'a, 'reader> {
    files: &'a mut MapFiles<'reader>,
    warnings: &'a mut Warnings,
    map_path: &'a Path,
    /// The files and elements that contain the current element, outermost first.
    locations: Vec<String>,
    output: ValidatedMap,
    /// Indices in `output.tmx_files`, keyed by path and root tag.
    file_indices: HashMap<(PathBuf, &'static str), usize>,
    /// The number of files whose validation is in progress: 1 within the map itself.
    reference_depth: usize,
}

impl MapValidator<'_, '_> {
    /// Returns the index of the rewritten file.
    fn validate_file(&mut self, path: &Path, root_tag: &'static str) -> MapResult<usize> {
        if let Some(&index) = self.file_indices.get(&(path.to_owned(), root_tag)) {
            return Ok(index);
        }
        if self.reference_depth > MAX_REFERENCE_DEPTH {
            return Err(MapErrorKind::ReferencesTooDeep.into());
        }
        let mut root = self.files.read_element(path, root_tag)?;
        if root_tag == "tileset" {
            // Only a map or a template may reference a tileset.
            root.attributes.remove("source");
        }
        self.reference_depth += 1;
        let result = self.validate_element(&mut root, path);
        self.reference_depth -= 1;
        result?;

        let mut xml = String::new();
        root.write_xml(&mut xml);
        let index = self.output.tmx_files.len();
        self.output.tmx_files.push(xml.into_bytes().into());
        self.file_indices.insert((path.to_owned(), root_tag), index);
        Ok(index)
    }

    /// `path` is the file that contains `element`.
    fn validate_element(&mut self, element: &mut TmxElement, path: &Path) -> MapResult<()> {
        let location = element.format_location();
        self.run_in_location(location, |validator| validator.rewrite_element(element, path))
    }

    /// Runs `validate`, and adds `location` to its warnings and to its error.
    fn run_in_location<T>(
        &mut self,
        location: Option<String>,
        validate: impl FnOnce(&mut Self) -> MapResult<T>,
    ) -> MapResult<T> {
        let Some(location) = location else { return validate(self) };
        self.locations.push(location);
        let result = validate(self);
        result.with_optional_location(self.locations.pop())
    }

    fn rewrite_element(&mut self, element: &mut TmxElement, path: &Path) -> MapResult<()> {
        normalize_attributes(element)?;
        for description in remove_unsupported_attributes(element) {
            self.warnings.add_grouped(&self.locations.join(": "), format!("{description} is ignored"));
        }
        match element.tag.as_str() {
            "map" => self.rewrite_map(element)?,
            // The `tiled` crate needs the tileset before the object, and JSON fields are unordered.
            "template" => element.children.sort_by_key(|child| child.tag != "tileset"),
            "layer" => self.rewrite_tile_layer(element)?,
            "imagelayer" => normalize_image_layer(element),
            "object" => self.rewrite_object(element, path)?,
            "image" => self.rewrite_image(element, path)?,
            "property" => self.rewrite_property(element, path),
            "tileset" if element.get_attribute("source").is_some() => {
                return self.rewrite_external_tileset(element, path);
            }
            _ => {}
        }
        element.children.retain(|child| is_supported_child(&element.tag, child));
        for child in &mut element.children {
            self.validate_element(child, path)?;
        }
        if element.tag == "tileset" {
            self.finish_tileset(element)?;
        }
        Ok(())
    }

    fn rewrite_map(&mut self, map: &mut TmxElement) -> MapResult<()> {
        let orientation = map.get_attribute("orientation").ok_or(MapErrorKind::MissingOrientation)?;
        if orientation != "orthogonal" {
            return Err(MapErrorKind::UnsupportedOrientation { orientation: orientation.to_owned() }.into());
        }
        self.output.is_infinite = map.get_attribute("infinite") == Some("1");
        if !self.output.is_infinite {
            TileBounds::new(0, 0, map.parse_required("width")?, map.parse_required("height")?)?;
        }
        for name in ["tilewidth", "tileheight"] {
            map.parse_required::<NonZeroU16>(name)?;
        }
        map.set_attribute("version", "1");

        // The `tiled` crate resolves a tile id against the tilesets that it has read so far, and expects them sorted.
        let mut tilesets = map
            .children
            .extract_if(.., |child| child.tag == "tileset")
            .map(|tileset| Ok((tileset.parse_required("firstgid")?, tileset)))
            .collect::<MapResult<Vec<_>>>()?;
        tilesets.sort_by_key(|&(first_id, _)| first_id);
        self.output.tilesets = TilesetRanges::new(tilesets.iter().map(|&(first_id, _)| first_id).collect());
        map.children.splice(..0, tilesets.into_iter().map(|(_, tileset)| tileset));
        Ok(())
    }

    fn rewrite_tile_layer(&mut self, layer: &mut TmxElement) -> MapResult<()> {
        let encoded_layer = EncodedTileLayer::extract_from(layer)?;
        layer.set_attribute("id", self.output.tile_layers.len());
        layer.set_attribute("width", 0);
        layer.set_attribute("height", 0);
        self.output.tile_layers.push(encoded_layer);
        Ok(())
    }

    fn rewrite_external_tileset(&mut self, tileset: &mut TmxElement, path: &Path) -> MapResult<()> {
        let result = self.validate_reference(tileset, "source", "tileset", path);
        let first_id: u32 = tileset.parse_required("firstgid")?;
        tileset.attributes.clear();
        tileset.children.clear();
        tileset.set_attribute("firstgid", first_id);
        match result {
            Ok(file_index) => tileset.set_attribute("source", file_index),
            // A missing tileset is an error only if one of its tiles is used. An empty one reserves its ids.
            Err(error) if error.is_not_found() && self.is_in_map_file() => {
                self.warnings.add("", format!("{error}; none of its tiles is used"));
                self.output.tilesets.set_error(first_id, error);
                for name in ["tilewidth", "tileheight", "tilecount", "columns"] {
                    tileset.set_attribute(name, 0);
                }
            }
            Err(error) => return Err(error),
        }
        Ok(())
    }

    fn rewrite_object(&mut self, object: &mut TmxElement, path: &Path) -> MapResult<()> {
        if object.get_attribute("template").is_some() {
            let file_index = self.validate_reference(object, "template", "template", path)?;
            // Each instance gets its own copy of the template's points and properties.
            self.files.budget.reserve_bytes(self.output.tmx_files[file_index].len() * 4)?;
            object.set_attribute("template", file_index);
        }
        if let Some(flagged_id) = object.parse_optional::<u32>("gid")? {
            let global_id = flagged_id & TILE_ID_MASK;
            // The `tiled` crate silently treats an id below every tileset as no tile.
            if self.is_in_map_file() && global_id > 0 && self.output.tilesets.find_index(global_id)?.is_none()
            {
                let message = format!("tile id {global_id} is in no tileset, so it is not drawn");
                self.warnings.add(&self.locations.join(": "), message);
            }
            object.set_attribute("gid", flagged_id & !HEXAGONAL_FLIP_FLAG);
        }
        Ok(())
    }

    fn is_in_map_file(&self) -> bool {
        self.reference_depth == 1
    }

    /// Validates the file that `attribute` of `element` references, and returns the index of the rewritten file.
    fn validate_reference(
        &mut self,
        element: &TmxElement,
        attribute: &str,
        root_tag: &'static str,
        path: &Path,
    ) -> MapResult<usize> {
        let target_path = resolve_relative_path(path, element.get_attribute(attribute).unwrap_or_default());
        let location = Some(self.files.format_path(&target_path));
        self.run_in_location(location, |validator| validator.validate_file(&target_path, root_tag))
    }

    /// An unusable image is an error only if it is drawn, which is not known yet.
    fn rewrite_image(&mut self, element: &mut TmxElement, path: &Path) -> MapResult<()> {
        let result = self.read_image(element, path);
        match &result {
            Ok(SizedImage { size, .. }) => {
                element.set_attribute("width", size.width);
                element.set_attribute("height", size.height);
            }
            Err(error) if is_fatal(error) => return Err(error.clone()),
            Err(error) => {
                self.warnings.add(&self.locations.join(": "), format!("{error}; it is not drawn"));
                element.set_attribute("width", MAX_IMAGE_SIDE_PX);
                element.set_attribute("height", MAX_IMAGE_SIDE_PX);
            }
        }
        element.set_attribute("source", self.output.images.len());
        self.output.images.push(result);
        Ok(())
    }

    fn read_image(&mut self, element: &TmxElement, path: &Path) -> MapResult<SizedImage> {
        let source = element.get_attribute("source").ok_or(MapErrorKind::EmbeddedImage)?;
        if let Ok(Reference::WebUrl(url)) = parse_reference(source) {
            return Err(MapErrorKind::RemoteFile { url }.into());
        }
        let image_path = self.files.resolve_path_or_url(path, source);
        self.files
            .read_image(&image_path)
            .with_location(|| format!("image {}", self.files.format_path(&image_path)))
    }

    /// Makes the value of a file property relative to the map, as Tiled saves it relative to `path`.
    fn rewrite_property(&self, property: &mut TmxElement, path: &Path) {
        let is_file = property.get_attribute("type") == Some("file");
        normalize_property(property);
        if is_file && let Some(value) = property.get_attribute("value") {
            property.set_attribute("value", rebase_reference(value, path, self.map_path));
        }
    }

    fn finish_tileset(&mut self, tileset: &mut TmxElement) -> MapResult<()> {
        let image = tileset.find_child("image").map(|image| image.parse_required::<usize>("source"));
        let image = image.transpose()?.and_then(|index| self.output.images[index].as_ref().ok());
        let image_size = image.map(|image| [image.size.width as u32, image.size.height as u32]);
        if let Some(warning) = validate_tileset(tileset, image_size, &self.files.budget)? {
            self.warnings.add(&self.locations.join(": "), warning);
        }
        Ok(())
    }
}

/// Returns whether `error` rejects the map even if the file that caused it is unused.
fn is_fatal(error: &MapError) -> bool {
    is_outside_root(error) || matches!(error.kind(), MapErrorKind::MemoryLimitExceeded)
}
