//! The syntax of property values that refer to a web address or to a file.

use std::path::Path;

use path_clean::PathClean;

use super::limits::MAX_URL_BYTES;

/// The first path segments of the rooms on a WorkAdventure server.
const HOSTED_ROOM_PREFIXES: [&str; 4] = ["/@/", "/_/", "/~/", "/*/"];
/// The delimiters of a placeholder that a script or a deployment tool substitutes.
const PLACEHOLDER_PREFIXES: [&str; 2] = ["{{", "{<"];

pub enum Reference<'a> {
    /// An `http` or `https` URL, with its scheme in lowercase.
    WebUrl(String),
    /// A path, which may have a query and a fragment.
    File(&'a str),
}

/// Why a property value is neither a web address nor a path. Each message completes "the value …".
#[derive(Debug, thiserror::Error)]
pub enum ReferenceError {
    #[error("is not an http or https URL")]
    UnsupportedScheme,
    #[error("is not a valid URL")]
    MalformedUrl,
    #[error("has a user name or a password, which would disguise its host name")]
    UrlWithCredentials,
    #[error("is longer than {MAX_URL_BYTES} bytes")]
    TooLong,
    #[error("is a room on a WorkAdventure server; use its full https URL, or the path of a map file")]
    HostedRoom,
    #[error("has a placeholder that only a script can fill in")]
    Placeholder,
}

pub fn parse_reference(value: &str) -> Result<Reference<'_>, ReferenceError> {
    if value.len() > MAX_URL_BYTES {
        return Err(ReferenceError::TooLong);
    }
    if PLACEHOLDER_PREFIXES.iter().any(|prefix| value.contains(prefix)) {
        return Err(ReferenceError::Placeholder);
    }
    // A single letter before the colon is a Windows drive, and text with a dot is a host or file name.
    match split_scheme(value).filter(|(scheme, _)| scheme.len() > 1 && !scheme.contains('.')) {
        Some((scheme, rest)) => parse_web_url(&scheme.to_ascii_lowercase(), rest),
        None if value.starts_with("//") => parse_web_url("https", value),
        None if is_hosted_room(value) => Err(ReferenceError::HostedRoom),
        None => Ok(Reference::File(value)),
    }
}

fn is_hosted_room(value: &str) -> bool {
    let path = if starts_with_host_name(value) {
        value.trim_start_matches(|character| character != '/')
    } else {
        value
    };
    value.contains("../@/") || HOSTED_ROOM_PREFIXES.iter().any(|prefix| path.starts_with(prefix))
}

/// Splits `value` at the colon after its scheme, if it starts with one as RFC 3986 defines it.
pub fn split_scheme(value: &str) -> Option<(&str, &str)> {
    value.split_once(':').filter(|(scheme, _)| {
        scheme.starts_with(|character: char| character.is_ascii_alphabetic())
            && scheme.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+-.".contains(&byte))
    })
}

/// `rest` is the text after the scheme's colon. The browser encodes spaces and non-ASCII characters.
fn parse_web_url(scheme: &str, rest: &str) -> Result<Reference<'static>, ReferenceError> {
    if !matches!(scheme, "http" | "https") {
        return Err(ReferenceError::UnsupportedScheme);
    }
    let after_slashes = rest.strip_prefix("//").ok_or(ReferenceError::MalformedUrl)?;
    let authority = after_slashes.split(['/', '\\', '?', '#']).next().unwrap_or_default();
    if authority.contains('@') {
        return Err(ReferenceError::UrlWithCredentials);
    }
    let (host, port) = match authority.rsplit_once(':') {
        Some((host, port)) if !authority.ends_with(']') => (host, Some(port)),
        _ => (authority, None),
    };
    let is_valid_host = match host.strip_prefix('[').and_then(|host| host.strip_suffix(']')) {
        Some(address) => address.parse::<std::net::Ipv6Addr>().is_ok(),
        None => !host.is_empty() && host.chars().all(is_host_character),
    };
    if !is_valid_host
        || port.is_some_and(|port| port.parse::<u16>().is_err())
        || rest.contains(char::is_control)
    {
        return Err(ReferenceError::MalformedUrl);
    }
    Ok(Reference::WebUrl(format!("{scheme}:{rest}")))
}

fn is_host_character(character: char) -> bool {
    if character.is_ascii() {
        character.is_ascii_alphanumeric() || matches!(character, '.' | '-' | '_')
    } else {
        !character.is_whitespace()
    }
}

/// Returns whether the path `value` starts with what may be a host name, as in `example.org/slides`.
pub fn starts_with_host_name(value: &str) -> bool {
    const COMMON_DOMAINS: [&str; 12] =
        ["com", "org", "net", "edu", "gov", "info", "io", "app", "dev", "de", "fr", "uk"];
    let first_segment = value.split(['/', ':', '?', '#']).next().unwrap_or_default().to_ascii_lowercase();
    let Some((name, domain)) = first_segment.rsplit_once('.') else { return false };
    let has_path = value[first_segment.len()..].starts_with(['/', ':']);
    let is_domain = !domain.is_empty() && domain.bytes().all(|byte| byte.is_ascii_alphabetic());
    !name.is_empty()
        && is_domain
        && (has_path || name.starts_with("www.") || COMMON_DOMAINS.contains(&domain))
}

/// Converts `value` from a path relative to `source_file` to one relative to `target_file`. Other values, such as
/// a URL or only a fragment, are returned unchanged.
pub fn rebase_reference(value: &str, source_file: &Path, target_file: &Path) -> String {
    let (path, suffix) = split_url_suffix(value.trim());
    if let Ok(Reference::File(_)) = parse_reference(path)
        && !path.is_empty()
        && let Some((source_directory, target_directory)) = source_file.parent().zip(target_file.parent())
        && source_directory != target_directory
        && let Some(directory) = pathdiff::diff_paths(source_directory, target_directory)
    {
        let rebased_path = directory.join(path.replace('\\', "/")).clean();
        return rebased_path.to_string_lossy().replace('\\', "/") + suffix;
    }
    value.to_owned()
}

/// Splits `value` before its query or fragment.
pub fn split_url_suffix(value: &str) -> (&str, &str) {
    value.split_at(value.find(['?', '#']).unwrap_or(value.len()))
}

/// Decodes percent-encoded bytes. Invalid sequences are kept.
pub fn decode_percent(text: &str) -> String {
    percent_encoding::percent_decode_str(text).decode_utf8_lossy().into_owned()
}
