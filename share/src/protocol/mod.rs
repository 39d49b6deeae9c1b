//! The websocket protocol. `docs/protocol.md` specifies it for clients in other languages.
//!
//! Each side first sends a [`Hello`]. The client then sends one [`Request`] per frame, and the server one or
//! more [`Notification`]s per frame. A connection ends with a [`Close`].

mod chat_scope;
mod close;
mod codec;
mod deserializer;
mod disconnect_reason;
mod entity;
mod fragment;
mod hello;
mod limits;
mod login;
mod move_command;
mod notice;
mod notification;
mod request;
mod sanction;
mod settings;
mod zone;

pub use self::chat_scope::{ChatScope, GroupId, Reach};
pub use self::close::Close;
pub use self::codec::{DecodeError, decode, decode_each, encode, encode_into};
pub use self::deserializer::ValueError;
pub use self::disconnect_reason::DisconnectReason;
pub use self::entity::{CharacterId, Entity, EntityId, EntityKind, Looks, PlayerName};
pub use self::fragment::{FRAGMENT_BYTES, Reassembler, encode_fragmented};
pub use self::hello::{Hello, PROTOCOL_VERSION};
pub use self::limits::{
    MAX_CHAT_CHARS, MAX_FIELD_CHARS, MAX_MESSAGE_BYTES, MAX_REASON_CHARS, MAX_REQUEST_BYTES,
    MAX_SEARCH_RESULTS,
};
pub use self::login::{Credential, LoginIntent, Password, TabId, Token};
pub use self::move_command::MoveCommand;
pub use self::notice::Notice;
pub use self::notification::{FragmentBytes, MapInfo, Notification};
pub use self::request::Request;
pub use self::sanction::{SanctionCode, SanctionNotice, format_duration, format_remaining_duration};
pub use self::settings::{
    CELL_CM, CHAT_RADIUS_CM, DIGEST_INTERVAL_MS, ENTER_CM, FAR_DELAY_MS, LEAVE_CM, MAX_LEAD_MS,
    MAX_REWIND_MS, NEAR_CM, WorldSettings,
};
pub use self::zone::{ChatOrigin, MeetingId, Zone, ZoneEffect};
