//! Converts between relative URLs and file paths, by the rules that browsers use.

use std::path::{Component, Path, PathBuf};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use super::error::AttachmentError;
use crate::maps::reference::{decode_percent, split_scheme, split_url_suffix};

/// The file that a URL with a trailing slash refers to.
const DIRECTORY_INDEX: &str = "index.html";
const ESCAPED_IN_PATH: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'.').remove(b'_').remove(b'~');

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UrlKind {
    /// It has a path that is relative to the containing file.
    Relative,
    /// It starts with one slash, a drive letter or `file:`.
    AbsolutePath,
    /// It has the scheme `http` or `https`, or starts with two slashes.
    Web,
    /// It has no path, like `#top`, or another scheme, like `data:`.
    Other,
}

/// Removes the whitespace that browsers ignore, and converts backslashes to slashes.
pub fn normalize_url(url: &str) -> String {
    url.trim_ascii().replace(['\t', '\n', '\r'], "").replace('\\', "/")
}

/// Classifies a normalized URL.
pub fn classify_url(url: &str) -> UrlKind {
    let (path, _) = split_url_suffix(url);
    let scheme = split_scheme(path).map(|(scheme, _)| scheme.to_ascii_lowercase());
    match scheme.as_deref() {
        Some("http" | "https") => UrlKind::Web,
        Some(scheme) if scheme == "file" || scheme.len() == 1 => UrlKind::AbsolutePath,
        Some(_) => UrlKind::Other,
        None if path.is_empty() => UrlKind::Other,
        None if path.starts_with("//") => UrlKind::Web,
        None if path.starts_with('/') => UrlKind::AbsolutePath,
        None => UrlKind::Relative,
    }
}

/// Returns the decoded path of the file that `url` refers to.
pub fn decode_url_path(url: &str) -> String {
    append_directory_index(decode_percent(split_url_suffix(url).0))
}

/// Appends `index.html` if `path` is that of a directory.
pub fn append_directory_index(path: String) -> String {
    match path.rsplit('/').next() {
        Some("") => format!("{path}{DIRECTORY_INDEX}"),
        Some("." | "..") => format!("{path}/{DIRECTORY_INDEX}"),
        _ => path,
    }
}

/// Converts `path`, without its first `skipped_count` components, to the path of a URL.
pub fn encode_url_path(path: &Path, skipped_count: usize) -> String {
    let names: Vec<_> = path.iter().skip(skipped_count).map(|name| name.to_string_lossy()).collect();
    utf8_percent_encode(&names.join("/"), ESCAPED_IN_PATH).to_string()
}

#[derive(Clone, Debug)]
pub struct ResolvedUrl {
    pub path: PathBuf,
    /// The component count of the outermost directory that the URL traverses with `..`.
    pub min_depth: usize,
}

/// Resolves a normalized URL of the kind `Relative` or `AbsolutePath` that the file at `referring_file` contains.
pub fn resolve_url(referring_file: &Path, url: &str) -> Result<ResolvedUrl, AttachmentError> {
    if classify_url(url) != UrlKind::Relative {
        return Err(AttachmentError::AbsolutePath);
    }
    let mut path = referring_file.parent().unwrap_or(referring_file).to_owned();
    let mut depth = path.components().count();
    let mut min_depth = depth;
    for segment in decode_url_path(url).split('/') {
        match segment {
            "" | "." => {}
            ".." if matches!(path.components().next_back(), Some(Component::Normal(_))) => {
                path.pop();
                depth -= 1;
                min_depth = min_depth.min(depth);
            }
            _ if segment == ".." || segment.contains(['\\', '\0']) => {
                return Err(AttachmentError::InvalidPath);
            }
            _ => {
                path.push(segment);
                depth += 1;
            }
        }
    }
    Ok(ResolvedUrl { path, min_depth })
}
