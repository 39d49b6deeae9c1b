//! Resolves the local file that a zone names to a URL, and collects the files to serve.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::bundle::{Bundle, build_bundle};
use super::error::AttachmentError;
use super::file_type::FileType;
use super::source_file::SourceCache;
use super::url::{append_directory_index, normalize_url};
use crate::maps::error::MapResult;
use crate::maps::map_root::resolve_symlinks;
use crate::maps::parse::{MapFiles, resolve_relative_path};
use crate::maps::published_file::PublishedFile;

/// What a zone does with its file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AttachmentKind {
    /// A `website` or `link` zone opens it.
    Page,
    /// An `audio` zone plays it.
    Audio,
}

/// The result of publishing a zone's file.
#[derive(Debug)]
pub struct Attachment {
    /// Relative to the server's root. `None` if the file is missing or rejected.
    pub url: Option<String>,
    /// The warnings about a file's content are returned only for the first zone that names it.
    pub warnings: Vec<String>,
}

/// Publishes the local files of all maps of one load.
#[derive(Default)]
pub struct AttachmentPublisher {
    sources: SourceCache,
    /// For a source path, a bundle with all files that it references, and its index in that bundle.
    bundles_by_path: HashMap<PathBuf, (Rc<Bundle>, usize)>,
    /// The bundles that were used since the last call of `take_files`, keyed by directory.
    used_bundles: BTreeMap<String, Rc<Bundle>>,
    /// The source paths of all files that `take_files` has returned.
    published_paths: BTreeSet<PathBuf>,
}

impl AttachmentPublisher {
    /// From now on, publishes only files inside the directory of the start map or that of `map_path`.
    pub fn confine_to_map(&mut self, files: &MapFiles, map_path: &Path) {
        let directories = [files.start_directory()].into_iter().chain(map_path.parent());
        let mut directories: Vec<_> = directories.filter_map(resolve_symlinks).collect();
        directories.dedup_by(|map_directory, start_directory| map_directory.starts_with(start_directory));
        if self.sources.allowed_directories.as_ref() != Some(&directories) {
            // The members of a bundle depend on the allowed directories.
            self.bundles_by_path.clear();
            self.sources.allowed_directories = Some(directories);
        }
    }

    pub fn published_paths(&self) -> &BTreeSet<PathBuf> {
        &self.published_paths
    }

    /// Publishes the file that `reference` names, relative to `referring_file`. `reference` is a relative URL or a
    /// file path. Fails only if the memory budget is exceeded.
    pub fn publish_attachment(
        &mut self,
        files: &MapFiles,
        referring_file: &Path,
        reference: &str,
        kind: AttachmentKind,
    ) -> MapResult<Attachment> {
        let url = normalize_url(reference);
        let (relative_path, url_suffix) = files.parse_path_or_url(referring_file, &url);
        let path = resolve_relative_path(referring_file, &append_directory_index(relative_path));
        let result = self.sources.get_or_read_file(files, &path)?;
        let has_audio = FileType::from_path(&path).is_some_and(FileType::has_audio);
        let result =
            if kind == AttachmentKind::Audio && !has_audio { Err(AttachmentError::NotAudio) } else { result };
        let file = match result {
            Ok(file) => file,
            Err(error) => {
                return Ok(Attachment {
                    url: None,
                    warnings: vec![format!("{reference:?} is not served: {error}")],
                });
            }
        };
        let mut warnings = Vec::new();
        if !self.bundles_by_path.contains_key(&path) {
            let bundle;
            (bundle, warnings) = build_bundle(files, &mut self.sources, &path, file)?;
            self.insert_bundle(Rc::new(bundle));
        }
        let (bundle, index) = &self.bundles_by_path[&path];
        self.used_bundles.insert(bundle.directory.clone(), bundle.clone());
        Ok(Attachment { url: Some(format!("{}{url_suffix}", bundle.files[*index].1.path)), warnings })
    }

    /// Returns the files of the attachments that were published since the previous call, without duplicates.
    pub fn take_files(&mut self) -> Vec<PublishedFile> {
        let bundles = std::mem::take(&mut self.used_bundles);
        let members = bundles.values().flat_map(|bundle| &bundle.files);
        self.published_paths.extend(members.clone().map(|(path, _)| path.clone()));
        members.map(|(_, file)| file.clone()).collect()
    }

    /// A complete bundle serves every one of its files as an entry, so pages that link to each other share one.
    fn insert_bundle(&mut self, bundle: Rc<Bundle>) {
        let entry_count = if bundle.is_complete { bundle.files.len() } else { 1 };
        for (index, (path, _)) in bundle.files[..entry_count].iter().enumerate() {
            self.bundles_by_path.entry(path.clone()).or_insert_with(|| (bundle.clone(), index));
        }
    }
}
