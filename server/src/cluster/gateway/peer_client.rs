//! Starts calls to other gateways, and limits how many are pending.

use std::sync::Arc;

use throng_share::protocol::{LoginIntent, Notice, TabId};
use tokio::sync::Semaphore;

use super::claim_queue::ClaimConflict;
use super::peer_call::{PeerCall, PeerCallState, PeerTransport};
use crate::agent::{ConnectionId, PlayerQuery, QueryAnswer};
use crate::cluster::membership::NodeId;
use crate::world::CharacterId;

/// Evictions and revalidations together.
const MAX_PENDING_CONTROL_CALLS: usize = 4096;
/// Whispers and searches each. A query is pending until its result leaves the gateway's event queue, which it
/// shares with the links and so must not fill.
const MAX_PENDING_QUERIES: usize = 1024;

pub struct PeerClient {
    transport: Box<dyn PeerTransport>,
    control_permits: Arc<Semaphore>,
    whisper_permits: Arc<Semaphore>,
    search_permits: Arc<Semaphore>,
}

impl PeerClient {
    pub fn new(transport: Box<dyn PeerTransport>) -> PeerClient {
        PeerClient {
            transport,
            control_permits: Arc::new(Semaphore::new(MAX_PENDING_CONTROL_CALLS)),
            whisper_permits: Arc::new(Semaphore::new(MAX_PENDING_QUERIES)),
            search_permits: Arc::new(Semaphore::new(MAX_PENDING_QUERIES)),
        }
    }

    /// Asks the holder of a claim to either release it or reject the login that conflicts with it.
    pub fn request_eviction(&self, conflict: ClaimConflict, tab: TabId, intent: LoginIntent) {
        let ClaimConflict { connection_id, character, holder } = conflict;
        let state = PeerCallState::Eviction { connection_id, character, tab, intent, rejection: None };
        self.start_control_call(vec![holder], state);
    }

    /// Makes `gateways` check their sessions of `character` again, as one may be using a revoked token.
    pub fn request_revalidation(&self, gateways: Vec<NodeId>, character: CharacterId) {
        self.start_control_call(gateways, PeerCallState::Revalidation(character));
    }

    /// Extends `local_answer` with the answers of `gateways`. Returns the final answer if no call is made, and
    /// otherwise a `QueryCompleted` event follows.
    pub fn send_query(
        &self,
        gateways: Vec<NodeId>,
        connection_id: ConnectionId,
        query: &PlayerQuery,
        local_answer: QueryAnswer,
    ) -> Option<QueryAnswer> {
        if gateways.is_empty() {
            return Some(local_answer);
        }
        let permits = match query {
            PlayerQuery::Whisper(_) => &self.whisper_permits,
            PlayerQuery::Search { .. } => &self.search_permits,
        };
        let Ok(permit) = permits.clone().try_acquire_owned() else { return Some(Err(Notice::ServerBusy)) };
        let state = PeerCallState::Query { connection_id, query: query.clone(), answer: local_answer };
        self.transport.start_call(PeerCall { recipients: gateways, state, permit });
        None
    }

    fn start_control_call(&self, recipients: Vec<NodeId>, state: PeerCallState) {
        match self.control_permits.clone().try_acquire_owned() {
            Ok(permit) => self.transport.start_call(PeerCall { recipients, state, permit }),
            Err(_) => {
                tracing::debug!(limit = MAX_PENDING_CONTROL_CALLS, "dropped a peer request: too many pending")
            }
        }
    }
}
