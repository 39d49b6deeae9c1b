//! Kicks, bans and mutes as a code with parameters, and their English text.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::codec::record;
use super::disconnect_reason::DisconnectReason;

/// The kind of a sanction. It is serialized by variant name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum SanctionCode {
    /// The recipient is disconnected, and may log in again.
    Kick,
    /// The recipient may not log in.
    Ban,
    /// The recipient may not chat.
    Mute,
    /// Another character at the recipient's address is banned.
    AddressBan,
    /// Another character at the recipient's address is muted.
    AddressMute,
    /// A code from a later protocol revision.
    #[serde(other)]
    Unknown,
}

record! {
    /// A sanction as its recipient sees it. The `Display` output is the English text for the user.
    pub struct SanctionNotice {
        /// The kind of sanction.
        pub code: SanctionCode,
        /// The administrator's explanation. It may be empty.
        pub reason: String,
        /// The time until expiry. It is `None` for a kick and for a permanent sanction.
        pub remaining_s: Option<i64>,
    }
}

impl SanctionNotice {
    /// Returns the close code that follows this notice, or `None` if the player stays connected.
    pub(super) fn close_reason(&self) -> Option<DisconnectReason> {
        match self.code {
            SanctionCode::Kick => Some(DisconnectReason::Kicked),
            SanctionCode::Ban | SanctionCode::AddressBan => Some(DisconnectReason::Banned),
            SanctionCode::Mute | SanctionCode::AddressMute | SanctionCode::Unknown => None,
        }
    }
}

impl fmt::Display for SanctionNotice {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let term = format_remaining_duration(self.remaining_s);
        match self.code {
            SanctionCode::Kick => write!(f, "{}", DisconnectReason::Kicked),
            SanctionCode::Ban => write!(f, "{} {term}", DisconnectReason::Banned),
            SanctionCode::Mute => write!(f, "The host has muted you {term}."),
            SanctionCode::AddressBan => {
                write!(f, "Someone at your address is banned, so new characters cannot join from it {term}")
            }
            SanctionCode::AddressMute => {
                write!(f, "Someone at your address is muted, so new characters cannot chat from it {term}.")
            }
            SanctionCode::Unknown => write!(f, "The host has restricted you {term}."),
        }?;
        if self.reason.is_empty() {
            return Ok(());
        }
        let separator = if self.close_reason().is_some() { ":" } else { "" };
        write!(f, "{separator} {}", self.reason)
    }
}

/// Formats `seconds` as rounded days (from 2 days), hours (from 2 hours) or minutes (at least 1).
pub fn format_duration(seconds: i64) -> String {
    let (unit_s, unit_name) = match seconds {
        172_800.. => (86_400, "day"),
        7200.. => (3600, "hour"),
        _ => (60, "minute"),
    };
    let count = (seconds.saturating_add(unit_s / 2) / unit_s).max(1);
    format!("{count} {unit_name}{}", if count == 1 { "" } else { "s" })
}

/// Formats the duration of a sanction: "for 3 hours", or "until further notice" if `remaining_s` is `None`.
pub fn format_remaining_duration(remaining_s: Option<i64>) -> String {
    remaining_s.map_or("until further notice".into(), |seconds| format!("for {}", format_duration(seconds)))
}
