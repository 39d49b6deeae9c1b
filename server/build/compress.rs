//! Precompresses the client's files.

use std::ffi::OsStr;
use std::num::NonZeroU64;
use std::path::Path;
use std::{fs, io, thread};

use brotli::enc::BrotliEncoderParams;

use crate::sources::CHECKSUM_FILE;

/// The subdirectories of the output, named as in `Content-Encoding`.
const ENCODINGS: [&str; 3] = ["identity", "br", "gzip"];
const ZOPFLI_ITERATION_COUNT: NonZeroU64 = NonZeroU64::new(3).unwrap();
/// The default of 15 makes the wasm file 1 KB larger.
const ZOPFLI_MAX_BLOCK_SPLITS: u16 = 60;

/// Writes each file of `dist_directory` to `output_directory/ENCODING/NAME`, and removes all other files there.
///
/// A file whose content is unchanged since the previous call is not compressed again.
pub fn compress_client(dist_directory: &Path, output_directory: &Path) -> io::Result<()> {
    for encoding in ENCODINGS {
        let directory = output_directory.join(encoding);
        fs::create_dir_all(&directory)?;
        for entry in fs::read_dir(directory)? {
            let entry = entry?;
            if !dist_directory.join(entry.file_name()).exists() {
                fs::remove_file(entry.path())?;
            }
        }
    }
    for entry in fs::read_dir(dist_directory)? {
        let entry = entry?;
        let name = entry.file_name();
        // Trunk leaves its staging directory behind when it is interrupted.
        if name == CHECKSUM_FILE || name == ".stage" {
            continue;
        }
        let content =
            fs::read(entry.path()).map_err(|error| io::Error::other(format!("{name:?}: {error}")))?;
        compress_file(&name, &content, output_directory)?;
    }
    Ok(())
}

fn compress_file(name: &OsStr, content: &[u8], output_directory: &Path) -> io::Result<()> {
    let [identity_path, brotli_path, gzip_path] =
        ENCODINGS.map(|encoding| output_directory.join(encoding).join(name));
    if let Ok(cached_content) = fs::read(&identity_path) {
        if cached_content == content {
            return Ok(());
        }
        fs::remove_file(&identity_path)?;
    }
    thread::scope(|scope| {
        let brotli_thread = scope.spawn(|| fs::write(brotli_path, compress_brotli(content)?));
        fs::write(gzip_path, compress_gzip(content)?)?;
        brotli_thread.join().expect("the Brotli encoder does not panic")
    })?;
    // The cache key is written last, so an interrupted build leaves no partial cache entry.
    fs::write(identity_path, content)
}

fn compress_brotli(mut content: &[u8]) -> io::Result<Vec<u8>> {
    let parameters = BrotliEncoderParams { quality: 11, size_hint: content.len(), ..Default::default() };
    let mut compressed = Vec::new();
    brotli::BrotliCompress(&mut content, &mut compressed, &parameters)?;
    Ok(compressed)
}

fn compress_gzip(content: &[u8]) -> io::Result<Vec<u8>> {
    let options = zopfli::Options {
        iteration_count: ZOPFLI_ITERATION_COUNT,
        maximum_block_splits: ZOPFLI_MAX_BLOCK_SPLITS,
        ..Default::default()
    };
    let mut compressed = Vec::new();
    zopfli::compress(options, zopfli::Format::Gzip, content, &mut compressed)?;
    Ok(compressed)
}
