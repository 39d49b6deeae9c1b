//! Converts a text file to UTF-8, so that it can be scanned and is served with one `charset`.

use encoding_rs::{Encoding, ISO_2022_JP, UTF_8, WINDOWS_1252};

use super::file_type::Syntax;

/// The length of the prefix that is searched for an encoding declaration.
const MAX_DECLARATION_OFFSET: usize = 4096;

pub struct DecodedText {
    pub text: String,
    /// The file is not UTF-8 and declares no encoding, so it was decoded as Windows-1252.
    pub is_encoding_guessed: bool,
}

/// Valid UTF-8 is returned unchanged, whatever it declares: editors do not update the declaration when they save.
pub fn decode_text(bytes: &[u8], syntax: Syntax) -> DecodedText {
    let declared_encoding = Encoding::for_bom(bytes)
        .map(|(encoding, _)| encoding)
        .or_else(|| find_declared_encoding(bytes, syntax));
    // ISO-2022-JP uses only ASCII bytes, so it is always valid UTF-8.
    if declared_encoding != Some(ISO_2022_JP)
        && let Ok(text) = str::from_utf8(bytes)
    {
        return DecodedText { text: text.to_owned(), is_encoding_guessed: false };
    }
    let encoding = declared_encoding.unwrap_or(WINDOWS_1252);
    DecodedText {
        text: encoding.decode_with_bom_removal(bytes).0.into_owned(),
        is_encoding_guessed: declared_encoding.is_none(),
    }
}

/// Finds `charset=LABEL` in HTML, `@charset "LABEL"` in CSS, or `encoding="LABEL"` in SVG.
fn find_declared_encoding(bytes: &[u8], syntax: Syntax) -> Option<&'static Encoding> {
    let keyword = match syntax {
        Syntax::Html | Syntax::Css => "charset",
        Syntax::Svg => "encoding",
        Syntax::Script | Syntax::PlainText | Syntax::Binary => return None,
    };
    let prefix = String::from_utf8_lossy(&bytes[..bytes.len().min(MAX_DECLARATION_OFFSET)]).to_lowercase();
    let encoding = prefix.split(keyword).skip(1).find_map(|suffix| {
        let label =
            suffix.trim_start_matches(['=', '"', '\'', ' ']).split(['"', '\'', ' ', ';', '/', '>']).next()?;
        Encoding::for_label_no_replacement(label.as_bytes())
    })?;
    // A declaration that is readable as ASCII is not in UTF-16.
    Some(if encoding.is_ascii_compatible() || encoding == ISO_2022_JP { encoding } else { UTF_8 })
}
