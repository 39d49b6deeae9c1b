//! The asynchronous inputs of a gateway.

use bytes::Bytes;
use throng_share::protocol::Close;
use tokio::sync::OwnedSemaphorePermit;

use crate::agent::{ConnectionId, PlayerQuery, QueryAnswer};
use crate::cluster::claims::ClaimResults;
use crate::cluster::link::Fragment;
use crate::store::sql::SqlResult;

/// An input for `Gateway::handle_event`. Any but `ClaimsApplied` may be dropped when the event queue is full.
pub enum GatewayEvent {
    /// From a world node.
    Fragment(Fragment),
    /// From another gateway, which waits for a response at `reply_to`.
    PeerRequest { reply_to: String, payload: Bytes },
    /// Exactly one follows each `ClaimRequest`.
    ClaimsApplied(SqlResult<ClaimResults>),
    /// The gateway that holds the requested character has rejected the login.
    LoginRejected { connection_id: ConnectionId, close: Close },
    QueryCompleted {
        connection_id: ConnectionId,
        query: Box<PlayerQuery>,
        answer: QueryAnswer,
        /// Counts the query as pending until this event has left the queue.
        _permit: OwnedSemaphorePermit,
    },
}
