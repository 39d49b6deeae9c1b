//! The files of a map that clients download.

use std::sync::Arc;

use sha2::{Digest, Sha256};

/// A file that the server serves to anyone who knows its path.
#[derive(Clone, Debug)]
pub struct PublishedFile {
    /// The URL path without a leading slash. It contains a hash, so different content has a different path.
    pub path: Arc<str>,
    /// The content.
    pub bytes: Arc<[u8]>,
    /// The MIME type.
    pub content_type: &'static str,
}

impl PublishedFile {
    /// The type of the files that only Throng's clients decode.
    pub const BINARY_TYPE: &str = "application/octet-stream";

    /// Creates a file whose path is derived from `bytes` alone.
    pub fn from_content(bytes: impl Into<Arc<[u8]>>, content_type: &'static str) -> PublishedFile {
        let bytes = bytes.into();
        PublishedFile { path: format!("maps/{}", hash_content(&bytes)).into(), bytes, content_type }
    }
}

/// Returns a hash that is long enough to be unguessable, in hexadecimal.
pub fn hash_content(bytes: &[u8]) -> String {
    hex::encode(&Sha256::digest(bytes)[..12])
}
