//! File access for maps. Every map, tileset, template and image is read here.

use std::cell::RefCell;
use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};

use imagesize::{ImageSize, ImageType};
use path_clean::PathClean;

use super::element::TmxElement;
use super::json::parse_json;
use super::xml::parse_xml;
use crate::encoding::read_text;
use crate::maps::error::{MapErrorKind, MapResult};
use crate::maps::limits::{MAX_FILE_BYTES, MAX_IMAGE_SIDE_PX};
use crate::maps::map::MapImage;
use crate::maps::memory_budget::MemoryBudget;
use crate::maps::reference::{decode_percent, split_url_suffix};

/// Returns the content of a file. The path is that of the start map, or is joined to it with `..` resolved.
pub type FileReader<'a> = &'a dyn Fn(&Path) -> io::Result<Vec<u8>>;

#[derive(Debug, thiserror::Error)]
enum DiskReadError {
    /// It has the full path, as errors show paths relative to the start map's directory, which may be mistyped.
    #[error("{error}, at {}", path.display())]
    NoMetadata { path: PathBuf, error: io::Error },
    #[error("it is not a regular file")]
    NotRegularFile,
    #[error("it is larger than {} MiB ({size_bytes} bytes)", MAX_FILE_BYTES >> 20)]
    TooLarge { size_bytes: u64 },
}

#[derive(Clone)]
pub struct SizedImage {
    pub image: MapImage,
    pub size: ImageSize,
}

pub struct MapFiles<'a> {
    pub budget: MemoryBudget,
    reader: FileReader<'a>,
    start_directory: PathBuf,
    image_cache: HashMap<PathBuf, MapResult<SizedImage>>,
    readability_cache: RefCell<HashMap<PathBuf, bool>>,
}

impl<'a> MapFiles<'a> {
    pub fn new(reader: FileReader<'a>, start_map_path: &Path) -> MapFiles<'a> {
        let mut files = MapFiles {
            budget: MemoryBudget::default(),
            reader,
            start_directory: PathBuf::new(),
            image_cache: HashMap::new(),
            readability_cache: RefCell::default(),
        };
        files.set_start_map(start_map_path);
        files
    }

    /// Sets the file to whose directory [`MapFiles::format_path`] makes paths relative.
    pub fn set_start_map(&mut self, path: &Path) {
        self.start_directory = path.parent().unwrap_or(path).to_owned();
    }

    pub fn start_directory(&self) -> &Path {
        &self.start_directory
    }

    /// Iterates over the images that have been read, whether or not they are drawn.
    pub fn iter_images(&self) -> impl Iterator<Item = (&Path, &MapImage)> {
        self.image_cache.iter().filter_map(|(path, result)| Some((&**path, &result.as_ref().ok()?.image)))
    }

    /// Returns `path` relative to the start map's directory, with `/` separators on every system.
    pub fn format_path(&self, path: &Path) -> String {
        let relative_path =
            pathdiff::diff_paths(path, &self.start_directory).unwrap_or_else(|| path.to_owned());
        relative_path.to_string_lossy().replace('\\', "/")
    }

    /// Parses a file whose root must be `expected_tag`. The format is detected from the content, not the extension.
    pub(super) fn read_element(&self, path: &Path, expected_tag: &'static str) -> MapResult<TmxElement> {
        let text = self.read_text(path)?;
        let root = if text.trim_start().starts_with('{') {
            parse_json(&text, expected_tag, &self.budget)?
        } else {
            parse_xml(&text, &self.budget)?
        };
        if root.tag != expected_tag {
            return Err(MapErrorKind::WrongFileType { expected: expected_tag, actual: root.tag }.into());
        }
        Ok(root)
    }

    pub(super) fn read_image(&mut self, path: &Path) -> MapResult<SizedImage> {
        if let Some(cached) = self.image_cache.get(path) {
            return cached.clone();
        }
        let result = self.read_uncached_image(path);
        self.image_cache.insert(path.to_owned(), result.clone());
        result
    }

    /// The bytes are served to browsers, so the type is detected from the content. SVG is rejected because it can
    /// contain scripts.
    fn read_uncached_image(&self, path: &Path) -> MapResult<SizedImage> {
        let bytes = self.read_bytes(path)?;
        let content_type = match imagesize::image_type(&bytes) {
            Ok(ImageType::Png) => "image/png",
            Ok(ImageType::Jpeg) => "image/jpeg",
            Ok(ImageType::Gif) => "image/gif",
            Ok(ImageType::Webp) => "image/webp",
            Ok(ImageType::Bmp) => "image/bmp",
            _ => return Err(MapErrorKind::UnsupportedImageFormat.into()),
        };
        let size = imagesize::blob_size(&bytes).map_err(|_| MapErrorKind::CorruptImage)?;
        let ImageSize { width, height } = size;
        if ![width, height].iter().all(|side| (1..=MAX_IMAGE_SIDE_PX as usize).contains(side)) {
            return Err(MapErrorKind::InvalidImageSize { width, height }.into());
        }
        Ok(SizedImage { image: MapImage { bytes: bytes.into(), content_type }, size })
    }

    pub(super) fn read_text(&self, path: &Path) -> MapResult<String> {
        Ok(read_text(&*self.read_bytes(path)?).map_err(|_| MapErrorKind::InvalidEncoding)?)
    }

    /// Resolves the path that [`MapFiles::parse_path_or_url`] returns.
    pub fn resolve_path_or_url(&self, referring_file: &Path, reference: &str) -> PathBuf {
        resolve_relative_path(referring_file, &self.parse_path_or_url(referring_file, reference).0)
    }

    /// Returns the path in `reference`, and its query and fragment. Tiled saves a path unescaped, so `reference` is
    /// decoded as a relative URL only if no file has its literal name.
    pub fn parse_path_or_url<'text>(
        &self,
        referring_file: &Path,
        reference: &'text str,
    ) -> (String, &'text str) {
        let (url_path, suffix) = split_url_suffix(reference);
        let url_path = decode_percent(url_path);
        if url_path == reference || self.is_readable(&resolve_relative_path(referring_file, reference)) {
            (reference.to_owned(), "")
        } else {
            (url_path, suffix)
        }
    }

    pub fn is_readable(&self, path: &Path) -> bool {
        let mut cache = self.readability_cache.borrow_mut();
        *cache.entry(path.to_owned()).or_insert_with(|| (self.reader)(path).is_ok())
    }

    pub fn read_bytes(&self, path: &Path) -> MapResult<Vec<u8>> {
        let bytes = (self.reader)(path).map_err(MapErrorKind::ReadFailed)?;
        self.budget.reserve_bytes(bytes.len())?;
        Ok(bytes)
    }
}

/// Resolves `reference` against the directory of `referring_file`. Like Tiled, it resolves `..` lexically.
pub fn resolve_relative_path(referring_file: &Path, reference: &str) -> PathBuf {
    referring_file.parent().unwrap_or(referring_file).join(reference.replace('\\', "/")).clean()
}

/// Reads a regular file of at most [`MAX_FILE_BYTES`].
pub fn read_from_disk(path: &Path) -> io::Result<Vec<u8>> {
    let metadata = std::fs::metadata(path).map_err(|error| {
        io::Error::new(error.kind(), DiskReadError::NoMetadata { path: path.to_owned(), error })
    })?;
    // A read from a pipe or a device might never finish.
    if !metadata.is_file() {
        return Err(io::Error::other(DiskReadError::NotRegularFile));
    }
    if metadata.len() > MAX_FILE_BYTES as u64 {
        return Err(io::Error::other(DiskReadError::TooLarge { size_bytes: metadata.len() }));
    }
    std::fs::read(path)
}
