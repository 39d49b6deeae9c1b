//! Reads the files that may be published, once each, and finds their references.

use std::collections::{BTreeSet, HashMap};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use super::error::AttachmentError;
use super::file_type::{FileType, Syntax};
use super::text_scan::TextScan;
use crate::maps::error::{MapErrorKind, MapResult};
use crate::maps::map_root::resolve_symlinks;
use crate::maps::parse::MapFiles;
use crate::maps::published_file::hash_content;

pub struct SourceFile {
    pub file_type: FileType,
    /// The body to serve. Text is UTF-8.
    pub bytes: Arc<[u8]>,
    pub content_hash: String,
    /// The distinct normalized URLs of the local files that it references.
    pub local_urls: BTreeSet<String>,
    pub warnings: Vec<String>,
}

impl SourceFile {
    fn new(bytes: Vec<u8>, file_type: FileType) -> SourceFile {
        let mut scan = TextScan::default();
        let bytes = match file_type.syntax {
            Syntax::Binary => bytes,
            syntax => scan.process_text(&bytes, syntax).into_bytes(),
        };
        let TextScan { local_urls, warnings } = scan;
        SourceFile {
            file_type,
            content_hash: hash_content(&bytes),
            bytes: bytes.into(),
            local_urls,
            warnings,
        }
    }
}

pub type SourceResult = Result<Rc<SourceFile>, AttachmentError>;

#[derive(Default)]
pub struct SourceCache {
    /// The directories that must contain each file, free of symlinks. `None` if only `map_root` applies.
    pub allowed_directories: Option<Vec<PathBuf>>,
    results_by_path: HashMap<PathBuf, SourceResult>,
}

impl SourceCache {
    /// The outer result is an error only if the memory budget is exceeded. `path` has its `..` resolved.
    pub fn get_or_read_file(&mut self, files: &MapFiles, path: &Path) -> MapResult<SourceResult> {
        if let Some(directories) = &self.allowed_directories
            && !resolve_symlinks(path)
                .is_some_and(|target| directories.iter().any(|directory| target.starts_with(directory)))
        {
            return Ok(Err(AttachmentError::OutsideMapDirectory));
        }
        if let Some(result) = self.results_by_path.get(path) {
            return Ok(result.clone());
        }
        let result = read_file(files, path)?;
        self.results_by_path.insert(path.to_owned(), result.clone());
        Ok(result)
    }
}

fn read_file(files: &MapFiles, path: &Path) -> MapResult<SourceResult> {
    // The directories that contain the start map may be hidden: the operator chose them.
    if Path::new(&files.format_path(path)).iter().any(is_hidden_name) {
        return Ok(Err(AttachmentError::HiddenFile));
    }
    let Some(file_type) = FileType::from_path(path) else { return Ok(Err(AttachmentError::UnsupportedType)) };
    let bytes = match files.read_bytes(path) {
        Ok(bytes) => bytes,
        Err(error) if matches!(error.kind(), MapErrorKind::MemoryLimitExceeded) => return Err(error),
        Err(error) => return Ok(Err(AttachmentError::ReadFailed(error))),
    };
    if is_rejected_symlink(files, path, file_type) {
        return Ok(Err(AttachmentError::SymlinkTargetRejected));
    }
    if file_type.has_audio() && is_hls_playlist(&bytes) {
        return Ok(Err(AttachmentError::Playlist));
    }
    let reserved_bytes = bytes.len();
    let file = SourceFile::new(bytes, file_type);
    let url_bytes: usize = file.local_urls.iter().map(|url| size_of::<String>() + url.len()).sum();
    files.budget.reserve_bytes(file.bytes.len().saturating_sub(reserved_bytes) + url_bytes)?;
    Ok(Ok(Rc::new(file)))
}

fn is_hidden_name(name: &OsStr) -> bool {
    name.as_encoded_bytes().starts_with(b".") && name != ".."
}

/// `map_root` allows any link inside it, so `notes.txt` could otherwise publish the admin token or the database.
/// Only the paths of maps on disk are absolute.
fn is_rejected_symlink(files: &MapFiles, path: &Path, file_type: FileType) -> bool {
    let find_target =
        || pathdiff::diff_paths(resolve_symlinks(path)?, resolve_symlinks(files.start_directory())?);
    let is_allowed_target = |target: PathBuf| {
        FileType::from_path(&target) == Some(file_type) && !target.iter().any(is_hidden_name)
    };
    path.is_absolute() && !find_target().is_some_and(is_allowed_target)
}

/// Browsers detect a playlist from its content, whatever its MIME type.
fn is_hls_playlist(bytes: &[u8]) -> bool {
    bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes).trim_ascii_start().starts_with(b"#EXTM3U")
}
