//! A bundle: one file and all files that it references, directly or indirectly, in one directory of URLs.

use std::collections::{HashMap, VecDeque};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::error::{AttachmentError, MAX_BUNDLE_BYTES, MAX_BUNDLE_FILES};
use super::source_file::{SourceCache, SourceFile};
use super::url::{encode_url_path, resolve_url};
use crate::maps::error::MapResult;
use crate::maps::parse::MapFiles;
use crate::maps::published_file::{PublishedFile, hash_content};

/// Further warnings of one bundle are only counted.
const MAX_WARNINGS: usize = 20;
/// The estimated memory for one file's paths in the bundle, in a map and in the HTTP server.
const BYTES_PER_FILE: usize = 1024;

pub struct Bundle {
    /// The URL path of the directory. It contains a hash of the names and contents of all files.
    pub directory: String,
    /// Each file with its source path. The entry file is first.
    pub files: Vec<(PathBuf, PublishedFile)>,
    /// Whether the limits omitted no file.
    pub is_complete: bool,
}

/// Follows references breadth first from `entry_file`, which was read from `entry_path`. Also returns the warnings.
pub fn build_bundle(
    files: &MapFiles,
    cache: &mut SourceCache,
    entry_path: &Path,
    entry_file: Rc<SourceFile>,
) -> MapResult<(Bundle, Vec<String>)> {
    let mut builder = BundleBuilder {
        files,
        cache,
        results_by_path: HashMap::from([(entry_path.to_owned(), Ok(()))]),
        total_bytes: entry_file.bytes.len(),
        pending: VecDeque::from([(entry_path.to_owned(), entry_file)]),
        root_depth: entry_path.components().count().saturating_sub(1),
        is_complete: true,
        warnings: Vec::new(),
        omitted_warning_count: 0,
    };
    let mut members = Vec::new();
    while let Some((path, file)) = builder.pending.pop_front() {
        builder.follow_references(&path, &file)?;
        members.push((path, file));
    }
    let BundleBuilder { root_depth, is_complete, mut warnings, omitted_warning_count, .. } = builder;
    if omitted_warning_count > 0 {
        let entry_name = files.format_path(entry_path);
        warnings.push(format!("{entry_name}: {omitted_warning_count} more warnings are omitted"));
    }

    let manifest: String = members
        .iter()
        .map(|(path, file)| format!("{} {}\n", file.content_hash, encode_url_path(path, root_depth)))
        .collect();
    let directory = format!("maps/files/{}", hash_content(manifest.as_bytes()));
    let publish_file = |(path, file): (PathBuf, Rc<SourceFile>)| {
        let published_file = PublishedFile {
            path: format!("{directory}/{}", encode_url_path(&path, root_depth)).into(),
            bytes: file.bytes.clone(),
            content_type: file.file_type.content_type,
        };
        (path, published_file)
    };
    let files = members.into_iter().map(publish_file).collect();
    Ok((Bundle { directory, files, is_complete }, warnings))
}

struct BundleBuilder<'a> {
    files: &'a MapFiles<'a>,
    cache: &'a mut SourceCache,
    /// Whether each referenced file is published.
    results_by_path: HashMap<PathBuf, Result<(), AttachmentError>>,
    total_bytes: usize,
    /// The published files whose references have not been followed yet.
    pending: VecDeque<(PathBuf, Rc<SourceFile>)>,
    /// The component count of the source directory that corresponds to [`Bundle::directory`].
    root_depth: usize,
    is_complete: bool,
    warnings: Vec<String>,
    omitted_warning_count: usize,
}

impl BundleBuilder<'_> {
    fn follow_references(&mut self, path: &Path, file: &SourceFile) -> MapResult<()> {
        // The reservation for each URL bounds the time, as many bundles may contain `file`.
        self.files.budget.reserve_bytes(BYTES_PER_FILE + file.local_urls.len() * size_of::<PathBuf>())?;
        for warning in &file.warnings {
            self.add_warning(path, format_args!("{warning}"));
        }
        for url in &file.local_urls {
            let result = match resolve_url(path, url) {
                Ok(resolved) => self.add_file(resolved.path)?.map(|()| resolved.min_depth),
                Err(error) => Err(error),
            };
            match result {
                Ok(min_depth) => self.root_depth = self.root_depth.min(min_depth),
                Err(error) => {
                    self.is_complete &=
                        !matches!(error, AttachmentError::TooManyFiles | AttachmentError::TooLarge);
                    self.add_warning(path, format_args!("{url:?} is not served: {error}"));
                }
            }
        }
        Ok(())
    }

    /// The outer result is an error only if the memory budget is exceeded.
    fn add_file(&mut self, path: PathBuf) -> MapResult<Result<(), AttachmentError>> {
        if let Some(result) = self.results_by_path.get(&path) {
            return Ok(result.clone());
        }
        if self.results_by_path.len() >= MAX_BUNDLE_FILES {
            return Ok(Err(AttachmentError::TooManyFiles));
        }
        // After one file has exceeded the size limit, no more are read.
        if self.total_bytes > MAX_BUNDLE_BYTES {
            return Ok(Err(AttachmentError::TooLarge));
        }
        let result = self.cache.get_or_read_file(self.files, &path)?.and_then(|file| {
            self.total_bytes += file.bytes.len();
            if self.total_bytes > MAX_BUNDLE_BYTES {
                return Err(AttachmentError::TooLarge);
            }
            self.pending.push_back((path.clone(), file));
            Ok(())
        });
        self.results_by_path.insert(path, result.clone());
        Ok(result)
    }

    fn add_warning(&mut self, path: &Path, message: std::fmt::Arguments) {
        if self.warnings.len() < MAX_WARNINGS {
            self.warnings.push(format!("{}: {message}", self.files.format_path(path)));
        } else {
            self.omitted_warning_count += 1;
        }
    }
}
