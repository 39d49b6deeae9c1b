//! Whispers and name searches, which in a cluster are sent to every gateway.

use std::cmp::Reverse;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use throng_share::protocol::{MAX_SEARCH_RESULTS, Notice, Notification, PlayerName};

use crate::agent::players::PlayerSelector;
use crate::text::NameKey;
use crate::world::CharacterId;

/// A whisper that has passed its sender's rate limits.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Whisper {
    pub(super) sender: CharacterId,
    pub(super) sender_name: Arc<str>,
    pub(super) recipient: PlayerSelector,
    pub(super) text: Arc<str>,
    pub(super) sequence: u32,
}

impl Whisper {
    /// The size that the rate limits count.
    pub(super) fn byte_count(&self) -> usize {
        self.sender_name.len() + self.text.len()
    }

    pub(super) fn to_notification(&self, recipient: &PlayerName) -> Notification {
        Notification::Whisper {
            from: self.sender_name.clone(),
            to: recipient.name.clone(),
            text: self.text.clone(),
            from_character: Some(self.sender),
            to_character: Some(recipient.character),
        }
    }
}

/// A request that concerns players on any gateway. Each agent answers for its own players.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum PlayerQuery {
    /// Delivers a whisper.
    Whisper(Whisper),
    /// Completes a player name.
    Search {
        /// The text as the client sent it, which the response repeats.
        query: String,
        /// The normalized form of `query`.
        key: NameKey,
    },
}

/// The players that a [`PlayerQuery`] reached or found, or the reason that it failed.
pub type QueryAnswer = Result<Vec<PlayerName>, Notice>;

impl PlayerQuery {
    /// Whether no other agent can add to `answer`. A whisper has only one recipient.
    pub fn is_resolved_by(&self, answer: &QueryAnswer) -> bool {
        matches!(self, PlayerQuery::Whisper(_)) && !answer.as_ref().is_ok_and(Vec::is_empty)
    }

    /// The error for when an agent does not answer. Partial search results could select the wrong recipient.
    pub fn to_timeout_notice(&self) -> Notice {
        match self {
            PlayerQuery::Whisper(_) => Notice::ChatUnconfirmed,
            PlayerQuery::Search { .. } => Notice::ServerBusy,
        }
    }

    /// Calls `send` with each notification that reports the combined `answer` to the client.
    pub(super) fn report_answer(self, answer: QueryAnswer, mut send: impl FnMut(&Notification)) {
        match self {
            PlayerQuery::Whisper(whisper) => {
                let not_found = match whisper.recipient {
                    PlayerSelector::Character(_) => Notice::RecipientOffline,
                    PlayerSelector::Name(_) => Notice::PlayerNotFound,
                };
                let recipient = answer.and_then(|mut players| players.pop().ok_or(not_found));
                if let Ok(recipient) = &recipient {
                    send(&whisper.to_notification(recipient));
                }
                send(&Notification::ChatAck { sequence: whisper.sequence, rejection: recipient.err() });
            }
            PlayerQuery::Search { query, .. } => {
                let rejection = answer.as_ref().err().copied();
                let mut players = answer.unwrap_or_default();
                // The sort is stable, so completions keep each agent's alphabetical order.
                players.sort_by_key(|player| {
                    Reverse(player.is_prefix_of_query.then(|| player.name.split(' ').count()))
                });
                players.truncate(MAX_SEARCH_RESULTS);
                send(&Notification::PlayersFound { query, players, rejection });
            }
        }
    }
}
