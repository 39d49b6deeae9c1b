//! The size limits of messages and their fields. A `_CHARS` limit counts Unicode code points.

/// The maximum size of a frame from a client.
pub const MAX_REQUEST_BYTES: usize = 4096;
/// The maximum combined size of a custom message's `kind` and `data`. With the encoding overhead, it fits in
/// [`MAX_REQUEST_BYTES`].
pub const MAX_MESSAGE_BYTES: usize = 4000;
/// The maximum length of a chat message or a whisper.
pub const MAX_CHAT_CHARS: usize = 280;
/// The maximum length of a name, session token or password, so that a request fits in [`MAX_REQUEST_BYTES`].
pub const MAX_FIELD_CHARS: usize = 256;
/// The maximum length of the reason for a kick, ban or mute.
pub const MAX_REASON_CHARS: usize = 80;
/// The maximum number of players in a search result.
pub const MAX_SEARCH_RESULTS: usize = 8;

pub(super) fn exceeds_length(text: &str, max_chars: usize) -> bool {
    text.chars().count() > max_chars
}
