//! Publishes the local files of `website`, `link` and `audio` zones, and the files that they reference.
//!
//! - `publisher` resolves a zone's property to a URL, and caches the results.
//! - `bundle` follows references from one file, and places all files under one content-addressed directory.
//! - `source_file` reads one file, if `file_type` allows it, and passes text to `text_scan`, which decodes it
//!   with `charset`.
//! - `html`, `css` and `script` find the URLs in a file, and `url` resolves them to paths.
//! - `error` defines the limits, and why a file is not published.

mod bundle;
mod charset;
mod css;
mod error;
mod file_type;
mod html;
mod publisher;
mod script;
mod source_file;
mod text_scan;
mod url;

pub use self::publisher::{AttachmentKind, AttachmentPublisher};
