//! The limits of a zone's local files, and the reasons for which a file is not published.

use crate::maps::error::MapError;

/// The number of distinct files, missing ones included, that are reachable from the file that a zone names.
pub const MAX_BUNDLE_FILES: usize = 1000;
/// The total size of those files.
pub const MAX_BUNDLE_BYTES: usize = 256 << 20;
/// The number of distinct local URLs in one file. Several may refer to one file, with different fragments.
pub const MAX_URLS_PER_FILE: usize = 10_000;

/// Why a file is not published. It is reported as a warning.
#[derive(Clone, Debug, thiserror::Error)]
pub enum AttachmentError {
    #[error("{0}")]
    ReadFailed(MapError),
    #[error(
        "only HTML, CSS, JavaScript, PDF, text, image, font, audio and video files are served, \
         and its extension is none of those"
    )]
    UnsupportedType,
    #[error("its extension is not that of an audio format, such as .mp3, .m4a, .ogg or .wav")]
    NotAudio,
    #[error("hidden files and directories, whose names start with a dot, are never served")]
    HiddenFile,
    #[error("it is a symbolic link to a hidden file, into a hidden directory, or to a file of another type")]
    SymlinkTargetRejected,
    #[error(
        "it is outside the directories of this map and of the start map. To publish it, move it there, \
         or set --map-root to a directory that contains it"
    )]
    OutsideMapDirectory,
    #[error("it is an HLS playlist, which could make a browser request other sites")]
    Playlist,
    #[error("it is an absolute path; use a path relative to the file that contains it")]
    AbsolutePath,
    #[error("it is not a valid relative path")]
    InvalidPath,
    #[error("a page may reference at most {MAX_BUNDLE_FILES} files, directly or indirectly")]
    TooManyFiles,
    #[error("a page and the files that it references may total at most {} MiB", MAX_BUNDLE_BYTES >> 20)]
    TooLarge,
}
