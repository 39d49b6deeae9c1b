//! Requests between gateways: their format, and how the responses of several gateways combine into one result.

use std::ops::ControlFlow;

use serde::{Deserialize, Serialize};
use throng_share::Time;
use throng_share::protocol::{Close, LoginIntent, Notice, TabId, encode};
use tokio::sync::OwnedSemaphorePermit;

use super::event::GatewayEvent;
use crate::agent::{AdminRequest, ConnectionId, PlayerQuery, QueryAnswer};
use crate::cluster::link::decode_payload;
use crate::cluster::membership::NodeId;
use crate::world::CharacterId;

#[derive(Clone, Serialize, Deserialize)]
pub enum PeerRequest {
    /// The response is an `Option<Close>` that rejects the login. After `None`, the recipient disconnects the
    /// character and releases its claim once it is saved.
    EvictForLogin { character: CharacterId, tab: TabId, intent: LoginIntent },
    /// The response is a [`QueryAnswer`].
    QueryPlayers(PlayerQuery),
    /// The response is an `AdminResponse`.
    Admin(AdminRequest),
}

/// The payload of a request message.
#[derive(Serialize, Deserialize)]
pub struct PeerEnvelope {
    pub sent_at: Time,
    pub request: PeerRequest,
}

/// Runs [`PeerCall`]s in the background.
pub trait PeerTransport: Send {
    /// Must not block. Sends [`PeerCall::encode_request`] to each recipient, passes each response or timeout to
    /// [`PeerCall::handle_response`], and then queues [`PeerCall::into_event`] for the gateway.
    fn start_call(&self, call: PeerCall);
}

/// One request to one or more gateways, with the result so far.
pub struct PeerCall {
    pub recipients: Vec<NodeId>,
    pub(super) state: PeerCallState,
    /// Counts against the limit for this kind of call.
    pub(super) permit: OwnedSemaphorePermit,
}

pub enum PeerCallState {
    Eviction {
        connection_id: ConnectionId,
        character: CharacterId,
        tab: TabId,
        intent: LoginIntent,
        rejection: Option<Close>,
    },
    Query {
        connection_id: ConnectionId,
        query: PlayerQuery,
        answer: QueryAnswer,
    },
    Revalidation(CharacterId),
}

impl PeerCall {
    /// Whether this is a whisper or a search. Clients decide how many of those there are.
    pub fn is_player_query(&self) -> bool {
        matches!(self.state, PeerCallState::Query { .. })
    }

    pub fn encode_request(&self, sent_at: Time) -> Vec<u8> {
        let request = match self.state {
            PeerCallState::Eviction { character, tab, intent, .. } => {
                PeerRequest::EvictForLogin { character, tab, intent }
            }
            PeerCallState::Query { ref query, .. } => PeerRequest::QueryPlayers(query.clone()),
            PeerCallState::Revalidation(character) => {
                PeerRequest::Admin(AdminRequest::Revalidate { characters: vec![character] })
            }
        };
        encode(&PeerEnvelope { sent_at, request })
    }

    /// `response` is `None` for a recipient that did not respond in time. Returns `Break` if the remaining responses
    /// cannot change the result.
    pub fn handle_response(&mut self, response: Option<&[u8]>) -> ControlFlow<()> {
        match &mut self.state {
            PeerCallState::Eviction { rejection, .. } => {
                *rejection = response.and_then(decode_payload).flatten()
            }
            PeerCallState::Query { query, answer, .. } => {
                match (response.and_then(decode_payload::<QueryAnswer>), &mut *answer) {
                    (Some(peer_answer), _) if query.is_resolved_by(&peer_answer) => {
                        *answer = peer_answer;
                        return ControlFlow::Break(());
                    }
                    (Some(Ok(peer_players)), Ok(players)) => players.extend(peer_players),
                    _ => *answer = Err(query.to_timeout_notice()),
                }
            }
            PeerCallState::Revalidation(_) => {}
        }
        ControlFlow::Continue(())
    }

    /// Fails a player query that the transport has no capacity to send.
    pub fn reject_as_busy(&mut self) {
        if let PeerCallState::Query { answer, .. } = &mut self.state {
            *answer = Err(Notice::ServerBusy);
        }
    }

    /// Returns `None` if the gateway has nothing to do about the result.
    pub fn into_event(self) -> Option<GatewayEvent> {
        match self.state {
            PeerCallState::Eviction { connection_id, rejection, .. } => {
                Some(GatewayEvent::LoginRejected { connection_id, close: rejection? })
            }
            PeerCallState::Query { connection_id, query, answer } => Some(GatewayEvent::QueryCompleted {
                connection_id,
                query: Box::new(query),
                answer,
                _permit: self.permit,
            }),
            PeerCallState::Revalidation(_) => None,
        }
    }
}
