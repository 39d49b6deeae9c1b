//! Admin requests and responses. They are serializable, so that one request can be sent to several agents and
//! their responses merged.

use std::net::IpAddr;

use serde::{Deserialize, Serialize};
use throng_share::Point;

use crate::world::CharacterId;

/// A request to one agent. Each variant names the fields of [`AdminResponse`] that it sets.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum AdminRequest {
    /// Sets `count` to the number of players, `sent_bytes` and `longest_tick_us`. Resets the longest tick.
    GetStats,
    /// Sets `positions`, and `count` to the number of players in all worlds.
    ListPositions {
        /// The name of the map. An unknown map has no positions.
        map: String,
    },
    /// Sets `players`, with an exact match first.
    FindPlayers {
        /// A substring of the name.
        name: String,
        /// The maximum number of results.
        limit: usize,
    },
    /// Sets `players`.
    DescribePlayers {
        /// Characters without an open connection are omitted.
        characters: Vec<CharacterId>,
    },
    /// Sets `address`, and `count` to 1 if the character is connected.
    GetAddress {
        /// A connected or recently disconnected character.
        character: CharacterId,
    },
    /// Closes a character's connection, and sets `count` to 1 if it had one.
    Kick {
        /// The character to disconnect.
        character: CharacterId,
        /// The text that the player is shown.
        reason: String,
    },
    /// Sends a system message to every player, and sets `count` to the number of recipients.
    Announce {
        /// The message.
        text: String,
    },
    /// Checks sessions against the store again. All muted players are included, because a mute can cover them
    /// through another character.
    Revalidate {
        /// The characters whose sanctions or tokens have changed.
        characters: Vec<CharacterId>,
    },
}

/// The response to an [`AdminRequest`]. Fields that the request does not set have their default value.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct AdminResponse {
    /// The number of players that were counted, kicked or notified.
    pub count: usize,
    /// The payload bytes sent since start-up.
    pub sent_bytes: u64,
    /// The longest tick since the previous `GetStats`.
    pub longest_tick_us: u64,
    /// The position of each player in the requested world.
    pub positions: Vec<Point>,
    /// The matching players.
    pub players: Vec<OnlinePlayer>,
    /// The character's address, if a ban may cover it.
    pub address: Option<IpAddr>,
}

/// A connected player. The field names are keys in the output of `throng admin --json`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct OnlinePlayer {
    /// The character's ID.
    pub id: CharacterId,
    /// The displayed name.
    pub name: String,
    /// The name of the map.
    pub map: String,
    /// The position as `[x, y]`, or `None` while the player is joining the map.
    pub metres: Option<[f64; 2]>,
    /// Also true if another character's mute applies through a shared browser or address.
    pub is_muted: bool,
}
