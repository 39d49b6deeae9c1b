//! The description of a zone, which a player receives while inside it.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::codec::{record, tagged};
use crate::units::Point;

/// Identifies a meeting across maps, reloads and restarts, unlike a [`GroupId`](super::GroupId).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct MeetingId(pub i64);

record! {
    /// Where a chat message was written. The server delivers it only on that side of a meeting's boundary.
    #[derive(Copy)]
    pub struct ChatOrigin {
        /// From the latest `Zones`.
        pub meeting: Option<MeetingId>,
        /// The epoch of `position`.
        pub epoch: u32,
        /// The predicted position, which may be in a meeting that no `Zones` has reported yet.
        pub position: Point
    }
}

record! {
    /// One effect of a zone. A zone with several effects has one of these for each, with the same name.
    pub struct Zone {
        /// The name of the object or layer in Tiled.
        pub name: Arc<str>,
        /// What the zone does.
        pub effect: ZoneEffect,
    }
}

tagged! {
    /// What a zone does. A `url` is an `http` or `https` URL, or a path relative to the server's root.
    pub enum ZoneEffect {
        /// All inside hear each other at any distance, and nothing passes in or out.
        0 => Meeting {
            /// Zones of one map with the same name are one meeting.
            name: Arc<str>
        },
        /// Nobody inside speaks or hears.
        1 => Silent {},
        /// A speaker inside is heard throughout the stage and its audience.
        2 => Stage {
            /// The name that its audience refers to.
            name: Arc<str>
        },
        /// All inside hear a stage.
        3 => Audience {
            /// The name of the stage.
            name: Arc<str>
        },
        /// A prompt opens a page in a side panel.
        4 => Website {
            /// The page.
            url: Arc<str>,
            /// The text of the prompt. It is empty if the client should choose one.
            prompt: Arc<str>,
            /// The panel's share of the window's width.
            width_percent: u32
        },
        /// A prompt opens a page in a tab.
        5 => Link {
            /// The page.
            url: Arc<str>,
            /// The text of the prompt. It is empty if the client should choose one.
            prompt: Arc<str>
        },
        /// A sound plays.
        6 => Audio {
            /// The sound file or stream.
            url: Arc<str>,
            /// Whether it repeats.
            is_looped: bool,
            /// From 0 to 100.
            volume_percent: u32
        },
        /// The camera frames a rectangle.
        7 => Focus {
            /// The top left corner.
            top_left: Point,
            /// The bottom right corner.
            bottom_right: Point,
            /// How much larger than the rectangle the framed area is.
            margin_percent: u32
        },
        /// A text is shown.
        8 => Message {
            /// The text.
            text: Arc<str>
        },
    }
}

impl ZoneEffect {
    /// The name of the map property that defines this effect.
    pub fn kind_name(&self) -> &'static str {
        match self {
            ZoneEffect::Meeting { .. } => "meeting",
            ZoneEffect::Silent {} => "silent",
            ZoneEffect::Stage { .. } => "stage",
            ZoneEffect::Audience { .. } => "audience",
            ZoneEffect::Website { .. } => "website",
            ZoneEffect::Link { .. } => "link",
            ZoneEffect::Audio { .. } => "audio",
            ZoneEffect::Focus { .. } => "focus",
            ZoneEffect::Message { .. } => "message",
            ZoneEffect::Unknown { .. } => "unknown",
        }
    }
}
