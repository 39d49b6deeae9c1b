//! Loads the start map, and follows its portals breadth first until every reachable map is loaded.

use std::collections::{BTreeSet, HashMap, HashSet, VecDeque};
use std::path::{Path, PathBuf};

use path_clean::PathClean;

use super::attachments::AttachmentPublisher;
use super::build::{UnresolvedPortal, ZoneFiles, build_map};
use super::error::{MapErrorKind, MapResult, WithLocation};
use super::limits::MAX_MAPS;
use super::map::{Map, to_spawn_key};
use super::map_root::MapRoot;
use super::map_source::{MapSource, find_map_source};
use super::parse::{FileReader, MapFiles, parse_map, read_from_disk};
use super::portal::Portal;
use super::portal_report::{BrokenPortal, WorkingPortal};
use super::reference::decode_percent;
use super::warnings::{Warnings, quote_value};

/// Every map that loaded, and the result for each portal.
#[derive(Default)]
pub struct LoadedMaps {
    /// The lists in [`Map::portals`] are complete only if `broken_portals` is empty.
    pub maps: Vec<Map>,
    pub working_portals: Vec<WorkingPortal>,
    pub broken_portals: Vec<BrokenPortal>,
    pub warnings: Vec<String>,
    /// The images and the zones' files that are published, relative to the start map's directory.
    pub public_files: BTreeSet<String>,
}

pub fn load_unconfined(start_path: &Path) -> MapResult<LoadedMaps> {
    load_with_reader(&to_absolute_path(start_path)?, &read_from_disk)
}

pub fn load_confined(start_path: &Path, map_root: Option<&Path>) -> MapResult<LoadedMaps> {
    load_observed(start_path, map_root, &|_| {})
}

pub fn load_observed(
    start_path: &Path,
    map_root: Option<&Path>,
    on_read: &dyn Fn(&Path),
) -> MapResult<LoadedMaps> {
    let start_path = to_absolute_path(start_path)?;
    let root = match map_root {
        Some(directory) => MapRoot::from_setting(directory)?,
        None => MapRoot::from_start_map(&start_path),
    };
    // The operator chose the start map, so it may be outside the root.
    load_maps(&start_path, map_root.is_none(), &|path| {
        on_read(path);
        if path == start_path { read_from_disk(path) } else { read_from_disk(&root.resolve_path(path)?) }
    })
}

/// With absolute paths, a portal target that leaves the directory and re-enters it resolves to the same path.
fn to_absolute_path(path: &Path) -> MapResult<PathBuf> {
    let absolute_path = std::path::absolute(path)
        .map_err(|error| MapErrorKind::InvalidPath { path: path.to_owned(), error })?;
    Ok(absolute_path.clean())
}

/// Fails only if the start map is rejected. An error in another map breaks the portals to that map.
pub fn load_with_reader(start_path: &Path, reader: FileReader) -> MapResult<LoadedMaps> {
    load_maps(start_path, false, reader)
}

fn load_maps(start_path: &Path, has_default_root: bool, reader: FileReader) -> MapResult<LoadedMaps> {
    let start_path = start_path.clean();
    let mut loader = MapLoader {
        files: MapFiles::new(reader, &start_path),
        attachments: AttachmentPublisher::default(),
        has_default_root,
        loaded: LoadedMaps::default(),
        results: HashMap::new(),
        pending: VecDeque::new(),
    };
    loader.get_or_load_map(start_path)?;
    while let Some((mut origin, portals)) = loader.pending.pop_front() {
        for portal in portals {
            loader.link_portal(&mut origin, portal);
        }
        loader.loaded.warnings.extend(origin.warnings.format_lines(&loader.files.format_path(&origin.path)));
    }
    loader.loaded.public_files = loader.list_public_files();
    Ok(loader.loaded)
}

/// A loaded map whose portals are not all resolved yet.
struct PortalOrigin {
    map_index: usize,
    /// The Tiled map, to which portal targets are relative.
    path: PathBuf,
    warnings: Warnings,
}

struct MapLoader<'a> {
    files: MapFiles<'a>,
    attachments: AttachmentPublisher,
    /// The default root includes a parent directory, whose documents a zone must not publish.
    has_default_root: bool,
    loaded: LoadedMaps,
    /// The index or the error for each map file, so that each is read once however many portals lead to it.
    results: HashMap<PathBuf, MapResult<usize>>,
    pending: VecDeque<(PortalOrigin, Vec<UnresolvedPortal>)>,
}

impl MapLoader<'_> {
    fn list_public_files(&self) -> BTreeSet<String> {
        // A published image shares its allocation with the cached one.
        let published_files = self.loaded.maps.iter().flat_map(|map| &map.files);
        let addresses: HashSet<_> = published_files.map(|file| file.bytes.as_ptr()).collect();
        let images = self.files.iter_images().filter(|(_, image)| addresses.contains(&image.bytes.as_ptr()));
        let attachment_paths = self.attachments.published_paths().iter().map(PathBuf::as_path);
        images
            .map(|(path, _)| path)
            .chain(attachment_paths)
            .map(|path| self.files.format_path(path))
            .collect()
    }

    fn link_portal(&mut self, origin: &mut PortalOrigin, portal: UnresolvedPortal) {
        let result = self.resolve_target(origin, &portal);
        let UnresolvedPortal { location, target, .. } = portal;
        let file = self.files.format_path(&origin.path);
        match result {
            Ok(portal) => {
                self.loaded.maps[origin.map_index].portals.push(portal);
                self.loaded.working_portals.push(WorkingPortal { file, location, target });
            }
            Err(cause) => self.loaded.broken_portals.push(BrokenPortal { file, location, target, cause }),
        }
    }

    /// Resolves the portal's target, which is `FILE`, `FILE#SPAWN` or `#SPAWN`.
    fn resolve_target(&mut self, origin: &mut PortalOrigin, portal: &UnresolvedPortal) -> MapResult<Portal> {
        let (reference, fragment) = portal.target.rsplit_once('#').unwrap_or((&portal.target, ""));
        let (file, map_index) = match reference.trim() {
            "" => (self.files.format_path(&origin.path), origin.map_index),
            reference => {
                let path = self.files.resolve_path_or_url(&origin.path, reference);
                (self.files.format_path(&path), self.get_or_load_map(path)?)
            }
        };
        let target_map = &self.loaded.maps[map_index];
        let create_portal = |spawn| Portal { map: target_map.name.as_str().into(), spawn };
        let has_spawn = |name: &str| target_map.named_spawn_areas.contains_key(&to_spawn_key(name));
        let mut name = fragment.trim().to_owned();
        if !has_spawn(&name) {
            // In WorkAdventure's URLs, `NAME&KEY=VALUE` adds parameters, and `GROUP/NAME` is a layer in a group.
            if name.contains('=') {
                origin
                    .warnings
                    .add_grouped(&portal.location, "parameters after `#`, such as `moveTo`, are ignored");
            }
            name =
                decode_percent(name.split('&').find(|part| !part.contains('=')).unwrap_or_default().trim());
            if let Some((_, layer_name)) = name.rsplit_once('/')
                && !has_spawn(&name)
                && has_spawn(layer_name)
            {
                name = layer_name.to_owned();
            }
        }
        if name.is_empty() {
            Ok(create_portal(None))
        } else if has_spawn(&name) {
            Ok(create_portal(Some(name)))
        } else if portal.has_spawn_fallback {
            let message = format!(
                "{file} has no walkable place {}, so this exit leads to its spawn",
                quote_value(&name)
            );
            origin.warnings.add(&portal.location, message);
            Ok(create_portal(None))
        } else if target_map.areas.iter().any(|area| to_spawn_key(&area.name) == to_spawn_key(&name)) {
            Err(MapErrorKind::BlockedSpawn { file, name }.into())
        } else {
            Err(MapErrorKind::UnknownSpawn { file, name }.into())
        }
    }

    /// Returns the index of the map at `path`.
    fn get_or_load_map(&mut self, path: PathBuf) -> MapResult<usize> {
        if let Some(result) = self.results.get(&path) {
            return result.clone();
        }
        let result = self.load_map(&path).with_location(|| self.files.format_path(&path));
        self.results.insert(path, result.clone());
        result
    }

    /// `path` is a Tiled map or a `.wam` file.
    fn load_map(&mut self, path: &Path) -> MapResult<usize> {
        let map_index = self.loaded.maps.len();
        if map_index >= MAX_MAPS {
            return Err(MapErrorKind::TooManyMaps.into());
        }
        let mut warnings = Warnings::default();
        let MapSource { tiled_path, wam, is_primary } =
            find_map_source(&mut self.files, path, &mut warnings)?;
        if map_index == 0 {
            self.files.set_start_map(&tiled_path);
        }
        // The map has the name of its Tiled file, unless another room on that file has it.
        let is_primary = is_primary && !self.results.contains_key(&tiled_path);
        let name = self.files.format_path(&if is_primary { &tiled_path } else { path }.with_extension(""));
        let file = self.files.format_path(&tiled_path);
        let inner_location = (tiled_path != path).then(|| file.clone());
        let document =
            parse_map(&mut self.files, &tiled_path, &mut warnings).with_optional_location(inner_location)?;
        if self.loaded.maps.iter().any(|map| map.name == name) {
            return Err(MapErrorKind::DuplicateMapName { name }.into());
        }
        let wam_areas = match &wam {
            Some(wam) => wam.convert_areas(&self.files.format_path(&wam.path), &tiled_path, &mut warnings),
            None => Vec::new(),
        };
        if self.has_default_root {
            self.attachments.confine_to_map(&self.files, &tiled_path);
        }
        let zone_files =
            ZoneFiles { files: &self.files, attachments: &mut self.attachments, map_path: &tiled_path };
        let built = build_map(name, &document, wam_areas, zone_files, &mut warnings)?;
        let terrain = &built.map.terrain;
        tracing::debug!(?file, width = terrain.width(), height = terrain.height(), "map loaded");
        self.loaded.maps.push(built.map);
        if is_primary {
            self.results.insert(tiled_path.clone(), Ok(map_index));
        }
        self.results.extend(wam.map(|wam| (wam.path, Ok(map_index))));
        self.pending.push_back((PortalOrigin { map_index, path: tiled_path, warnings }, built.portals));
        Ok(map_index)
    }
}
