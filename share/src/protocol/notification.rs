//! The messages from the server to a client.

use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::chat_scope::ChatScope;
use super::codec::{record, tagged};
use super::entity::{CharacterId, Entity, EntityId, PlayerName};
use super::login::Token;
use super::notice::Notice;
use super::sanction::SanctionNotice;
use super::settings::WorldSettings;
use super::zone::{MeetingId, Zone};
use crate::terrain::PackedTerrain;
use crate::units::{Path, Point, Time};
use crate::walk::Walk;

const FIRST_UNICAST_TAG: u32 = 16;

tagged! {
    /// A message from the server to a client.
    ///
    /// In a frame, the [unicast](Notification::is_unicast) messages precede all others. For each entity in a
    /// client's view, the sequence is `Enter (Move | Stop | Changed)* Leave`.
    pub enum Notification {
        /// An entity entered the view.
        0 => Enter {
            /// Its complete state.
            entity: Entity
        },
        /// An entity left the view.
        1 => Leave {
            /// The entity.
            id: EntityId
        },
        /// An entity started a walk, from the position that its previous walk had reached.
        2 => Move {
            /// The entity.
            id: EntityId,
            /// The start time, relative to that of the previous walk.
            after_ms: i64,
            /// The waypoints, delta-encoded as by [`Walk::to_steps`].
            steps: Path
        },
        /// An entity stopped before the end of its walk.
        3 => Stop {
            /// The entity.
            id: EntityId,
            /// The time of the stop, relative to the start of the previous walk.
            after_ms: i64,
            /// The position of the stop.
            at: Point
        },
        /// A checksum of the view at this point in the stream. It is also the server's keep-alive.
        4 => Digest {
            /// The wrapping sum of [`Entity::fingerprint`] over the view.
            sum: u32
        },
        /// Replaces the client's view.
        5 => Snapshot {
            /// Every entity in the view.
            entities: Vec<Entity>
        },
        /// A chat message from the player or from an entity in the view.
        6 => Chat {
            /// The sender.
            id: EntityId,
            /// The message.
            text: Arc<str>
        },
        /// An entity's name, properties, speed or chat scope changed. A player also receives this about its own
        /// entity, and then ignores the walk.
        7 => Changed {
            /// Its complete state.
            entity: Entity
        },
        /// A custom message from the game.
        8 => Message {
            /// The message type, as the game defines it.
            kind: Arc<str>,
            /// The payload, as JSON text.
            data: Arc<str>
        },
        /// Text for the chat log, from the game or an administrator.
        9 => SystemMessage {
            /// The message.
            text: Arc<str>
        },
        /// A chat message from a meeting or a stage, whose sender may be outside the view.
        10 => ZoneChat {
            /// The sender's entity.
            id: EntityId,
            /// The sender's character, if it is a player.
            character: Option<CharacterId>,
            /// The sender's name.
            name: Arc<str>,
            /// The message.
            text: Arc<str>,
            /// The sender's scope.
            scope: ChatScope
        },
        /// Replaces the list of zones that the player is in, which is empty after a `Welcome`.
        11 => Zones {
            /// The zones, in the order of the map file.
            zones: Vec<Zone>,
            /// The player's resulting scope.
            scope: ChatScope,
            /// The meeting that `scope` refers to, for the `Say` requests that follow.
            meeting: Option<MeetingId>
        },
        /// The size of the player's meeting, or of the player's stage with its audience.
        12 => GroupSize {
            /// The number of players, including the recipient.
            player_count: u32
        },
        /// The player's map was reloaded. The view and the player's walk remain valid.
        13 => MapChanged {
            /// The new version of the map.
            map: MapInfo
        },

        /// The response to `Ping`.
        16 => Pong {
            /// The `sent_ms` of the ping.
            sent_ms: i64,
            /// When the server received the ping.
            received: Time,
            /// The time from `received` until this frame was sent.
            held_ms: i64
        },
        /// The login succeeded.
        17 => LoggedIn {
            /// The new session token, if this login issued one.
            token: Option<Token>,
            /// The login number, for [`LoginIntent::Resume`](super::LoginIntent::Resume).
            login: u32,
            /// Whether the character has a password.
            has_password: bool;
            /// The name that the character had or requested, if the server assigned a different one.
            previous_name: Option<Arc<str>>,
            /// Distinguishes the character from one with the same ID in another database.
            nonce: u32
        },
        /// The player joined a map. The view is empty.
        18 => Welcome {
            /// The player's own entity. It is boxed to keep this enum small.
            me: Box<Entity>,
            /// The epoch for subsequent move commands.
            epoch: u32,
            /// The map.
            map: MapInfo;
            /// The distances and delays that the server uses.
            settings: WorldSettings
        },
        /// The response to `Move`.
        19 => MoveAck {
            /// The `sequence` of the command.
            sequence: u32,
            /// The player's authoritative walk after that command.
            walk: Walk
        },
        /// The result of an account change, or the rejection of a `Click` or a `Message`.
        20 => Notice {
            /// The result code.
            notice: Notice
        },
        /// A whisper. Both its recipient and its sender receive this.
        21 => Whisper {
            /// The sender's name.
            from: Arc<str>,
            /// The recipient's name.
            to: Arc<str>,
            /// The message.
            text: Arc<str>;
            /// The sender. It is `None` in protocol version 1.
            from_character: Option<CharacterId>,
            /// The recipient. It is `None` in protocol version 1.
            to_character: Option<CharacterId>
        },
        /// The game changed the player's walk. The server rejects commands from earlier epochs.
        22 => ForceMove {
            /// The epoch for subsequent move commands.
            epoch: u32,
            /// The player's authoritative walk.
            walk: Walk,
            /// Whether the position jumps, so that the client must not smooth the change.
            is_teleport: bool
        },
        /// The response to `Say` or `Whisper`.
        23 => ChatAck {
            /// The `sequence` of the request.
            sequence: u32,
            /// `None` if the message was delivered.
            rejection: Option<Notice>
        },
        /// The response to `FindPlayers`.
        24 => PlayersFound {
            /// The `query` of the request.
            query: String,
            /// At most [`MAX_SEARCH_RESULTS`](super::MAX_SEARCH_RESULTS) matches.
            players: Vec<PlayerName>,
            /// `None` if the search ran.
            rejection: Option<Notice>
        },
        /// The player was kicked, banned or muted. After a kick or a ban, the server closes the connection.
        25 => Sanctioned {
            /// The kind, reason and duration.
            sanction: SanctionNotice
        },
        /// A part of an encoded `Welcome`, `Snapshot` or `MapChanged`, which takes effect at its last fragment's
        /// position in the stream.
        26 => Fragment {
            /// The offset of `bytes` in the encoded notification.
            offset: u32,
            /// The size of the encoded notification.
            total_bytes: u32,
            /// The data.
            bytes: FragmentBytes
        },
    }
}

impl Notification {
    /// Whether this concerns only the recipient's own session or walk, and so is at the start of its frame.
    pub fn is_unicast(&self) -> bool {
        self.get_tag() >= FIRST_UNICAST_TAG
    }
}

record! {
    /// The description of a map in a [`Notification::Welcome`].
    pub struct MapInfo {
        /// The map's name, which is unique on its server.
        pub name: Arc<str>,
        /// The collision grid.
        pub terrain: PackedTerrain,
        /// The URL path of the [`Scenery`](crate::scenery::Scenery) file, relative to the server's root. It is
        /// `None` for generated open ground.
        pub scenery_path: Option<Arc<str>>;
        /// The URL path of the [`PlaceDirectory`](crate::places::PlaceDirectory) file, like `scenery_path`.
        pub places_path: Option<Arc<str>>,
    }
}

/// The data of a [`Notification::Fragment`]. Its `Debug` output is only the length.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct FragmentBytes(#[serde(with = "serde_bytes")] pub Vec<u8>);

impl fmt::Debug for FragmentBytes {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} bytes", self.0.len())
    }
}
