//! The allow-list of file types. It omits JSON, XML and TOML, which maps, tokens and settings use.

use std::path::Path;

/// How a file is decoded, and scanned for references.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Syntax {
    Html,
    Svg,
    Css,
    Script,
    PlainText,
    Binary,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FileType {
    pub content_type: &'static str,
    pub syntax: Syntax,
}

impl FileType {
    /// Returns `None` unless the extension of `path`, in any letter case, is on the allow-list.
    pub fn from_path(path: &Path) -> Option<FileType> {
        let extension = path.extension()?.to_str()?.to_ascii_lowercase();
        let (content_type, syntax) = match extension.as_str() {
            "html" | "htm" => ("text/html; charset=utf-8", Syntax::Html),
            "svg" => ("image/svg+xml; charset=utf-8", Syntax::Svg),
            "css" => ("text/css; charset=utf-8", Syntax::Css),
            "js" | "mjs" => ("text/javascript; charset=utf-8", Syntax::Script),
            "txt" | "md" => ("text/plain; charset=utf-8", Syntax::PlainText),
            "vtt" => ("text/vtt; charset=utf-8", Syntax::PlainText),
            extension => (get_binary_content_type(extension)?, Syntax::Binary),
        };
        Some(FileType { content_type, syntax })
    }

    /// Whether an `<audio>` element can play the file. It plays the audio track of a video too.
    pub fn has_audio(self) -> bool {
        self.content_type.starts_with("audio/") || self.content_type.starts_with("video/")
    }

    pub fn is_pdf(self) -> bool {
        self.content_type == "application/pdf"
    }
}

fn get_binary_content_type(extension: &str) -> Option<&'static str> {
    Some(match extension {
        "pdf" => "application/pdf",
        "apng" => "image/apng",
        "avif" => "image/avif",
        "bmp" => "image/bmp",
        "gif" => "image/gif",
        "ico" => "image/x-icon",
        "jpg" | "jpeg" | "jfif" => "image/jpeg",
        "png" => "image/png",
        "webp" => "image/webp",
        "eot" => "application/vnd.ms-fontobject",
        "otf" => "font/otf",
        "ttf" => "font/ttf",
        "woff" => "font/woff",
        "woff2" => "font/woff2",
        "aac" => "audio/aac",
        "flac" => "audio/flac",
        "m4a" => "audio/mp4",
        "mp3" => "audio/mpeg",
        "oga" | "ogg" | "opus" => "audio/ogg",
        "wav" => "audio/wav",
        "weba" => "audio/webm",
        "m4v" | "mp4" => "video/mp4",
        "mov" => "video/quicktime",
        "ogv" => "video/ogg",
        "webm" => "video/webm",
        _ => return None,
    })
}
