//! Finds the files of one map from either of them: the Tiled map, and WorkAdventure's `.wam` file if there is one.

use std::path::{Path, PathBuf};

use super::error::{MapErrorKind, MapResult, WithLocation};
use super::map_root::is_outside_root;
use super::parse::{MapFiles, WamFile};
use super::reference::{Reference, decode_percent, parse_reference, split_url_suffix};
use super::warnings::{Warnings, quote_value};

const WAM_EXTENSION: &str = "wam";

pub struct MapSource {
    pub tiled_path: PathBuf,
    pub wam: Option<WamFile>,
    /// False if `wam` is a separate room on a Tiled map that has a `.wam` file of its own.
    pub is_primary: bool,
}

/// `path` is a Tiled map or a `.wam` file.
pub fn find_map_source(files: &mut MapFiles, path: &Path, warnings: &mut Warnings) -> MapResult<MapSource> {
    if !path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(WAM_EXTENSION)) {
        let wam = read_sibling(files, path, warnings);
        return Ok(MapSource { tiled_path: path.to_owned(), wam, is_primary: true });
    }
    let wam = WamFile::read(files, path)?;
    let tiled_path = resolve_map_url(files, &wam, warnings)?;
    let is_primary = tiled_path.with_extension(WAM_EXTENSION) == path
        || read_sibling(files, &tiled_path, &mut Warnings::default()).is_none();
    Ok(MapSource { tiled_path, wam: Some(wam), is_primary })
}

/// Reads the `.wam` file that is named like the Tiled map. The map is usable without it, so an error is a warning.
fn read_sibling(files: &mut MapFiles, tiled_path: &Path, warnings: &mut Warnings) -> Option<WamFile> {
    let path = tiled_path.with_extension(WAM_EXTENSION);
    let result =
        WamFile::read(files, &path).and_then(|wam| Ok((resolve_map_url(files, &wam, warnings)?, wam)));
    let cause = match result {
        Ok((named_path, wam)) if named_path == tiled_path => return Some(wam),
        Ok((_, wam)) => format!("its mapUrl {} is another map", quote_value(wam.map_url())),
        Err(error) if error.is_not_found() || is_outside_root(&error) => return None,
        Err(error) => error.to_string(),
    };
    warnings.add(&files.format_path(&path), format!("this file and its areas are ignored: {cause}"));
    None
}

/// Nothing is downloaded, so a web address stands for the file of the same name beside the `.wam` file.
fn resolve_map_url(files: &mut MapFiles, wam: &WamFile, warnings: &mut Warnings) -> MapResult<PathBuf> {
    let map_url = wam.map_url();
    let result = match parse_reference(map_url) {
        Ok(Reference::File(reference)) if !reference.is_empty() => {
            Ok(files.resolve_path_or_url(&wam.path, reference))
        }
        Ok(Reference::WebUrl(url)) => {
            let file_name = decode_percent(split_url_suffix(&url).0.rsplit('/').next().unwrap_or_default());
            let path = files.resolve_path_or_url(&wam.path, &file_name);
            if files.is_readable(&path) {
                let message =
                    format!("its mapUrl is not requested, and the local file {file_name:?} is used");
                warnings.add(&files.format_path(&wam.path), message);
                Ok(path)
            } else {
                Err(MapErrorKind::RemoteFile { url }.into())
            }
        }
        _ => Err(MapErrorKind::InvalidMapUrl { value: map_url.to_owned() }.into()),
    };
    result.with_location(|| "mapUrl".to_owned())
}
