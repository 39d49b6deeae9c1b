//! A gateway's real I/O: the NATS subscription, peer calls as Tokio tasks, and the claims thread.

use std::sync::Arc;
use std::sync::mpsc::{SyncSender, sync_channel};
use std::time::Duration;

use anyhow::Result;
use bytes::Bytes;
use futures_util::StreamExt;
use futures_util::stream::FuturesUnordered;
use throng_share::Time;
use tokio::runtime::Handle;
use tokio::sync::Semaphore;
use tokio::task::JoinSet;

use super::event::GatewayEvent;
use super::peer_call::{PeerCall, PeerTransport};
use crate::cluster::claims::{ClaimRequest, apply_claims};
use crate::cluster::link::decode_payload;
use crate::cluster::nats::NatsBus;
use crate::cluster::node::ClusterNode;

/// Player queries share the recipient's queues with its links, and must never fill them.
const MAX_QUERIES_IN_FLIGHT: usize = 128;
/// How long a player query may wait for [`MAX_QUERIES_IN_FLIGHT`].
const QUERY_QUEUE_TIMEOUT: Duration = Duration::from_secs(5);

/// Never blocks, and drops the event if the queue is full.
type EventSender = Arc<dyn Fn(GatewayEvent) + Send + Sync>;

/// Keeps the node's lease and its subscription until it is dropped.
pub struct NatsTransport {
    node: ClusterNode,
    send_event: EventSender,
    runtime: Handle,
    query_permits: Arc<Semaphore>,
    _subscriber: JoinSet<()>,
}

impl NatsTransport {
    /// Starts forwarding the node's incoming messages to `event_tx`.
    pub async fn start_subscriber<E: From<GatewayEvent> + Send + 'static>(
        node: ClusterNode,
        event_tx: SyncSender<E>,
    ) -> Result<NatsTransport> {
        let send_event: EventSender = Arc::new(move |event| drop(event_tx.try_send(event.into())));
        let forward_event = send_event.clone();
        let subscriber = node.nats.spawn_subscriber(move |message| {
            if let Some(reply_to) = message.reply {
                forward_event(GatewayEvent::PeerRequest {
                    reply_to: reply_to.to_string(),
                    payload: message.payload,
                });
            } else if let Some(fragment) = decode_payload(&message.payload) {
                forward_event(GatewayEvent::Fragment(fragment));
            }
        });
        Ok(NatsTransport {
            _subscriber: subscriber.await?,
            node,
            send_event,
            runtime: Handle::current(),
            query_permits: Arc::new(Semaphore::new(MAX_QUERIES_IN_FLIGHT)),
        })
    }
}

impl PeerTransport for NatsTransport {
    fn start_call(&self, mut call: PeerCall) {
        let nats = self.node.nats.clone();
        let clock = self.node.clock;
        let send_event = self.send_event.clone();
        let query_permits = self.query_permits.clone();
        self.runtime.spawn(async move {
            if !call.is_player_query() {
                collect_responses(&nats, &mut call, clock.now()).await;
            } else if let Ok(_permit) =
                tokio::time::timeout(QUERY_QUEUE_TIMEOUT, query_permits.acquire()).await
            {
                collect_responses(&nats, &mut call, clock.now()).await;
            } else {
                call.reject_as_busy();
            }
            if let Some(event) = call.into_event() {
                send_event(event);
            }
        });
    }
}

async fn collect_responses(nats: &NatsBus, call: &mut PeerCall, now: Time) {
    let payload = Bytes::from(call.encode_request(now));
    let mut responses: FuturesUnordered<_> =
        call.recipients.iter().map(|&recipient| nats.send_request(recipient, payload.clone())).collect();
    while let Some(response) = responses.next().await {
        if call.handle_response(response.as_deref()).is_break() {
            break;
        }
    }
}

/// Starts a thread that applies each request from the returned queue, and sends its result to `event_tx`.
pub fn spawn_claims_thread<E: From<GatewayEvent> + Send + 'static>(
    node: &ClusterNode,
    max_players: Option<u32>,
    event_tx: SyncSender<E>,
) -> Result<SyncSender<ClaimRequest>> {
    let mut connection = node.open_connection()?;
    let node_id = node.context.node_id;
    let (request_tx, request_rx) = sync_channel::<ClaimRequest>(1);
    std::thread::Builder::new().name("claims".into()).spawn(move || {
        for request in request_rx {
            let results = connection.with_transaction(|db| apply_claims(db, node_id, &request, max_players));
            // Fails only if the tick loop has ended, which also ends `request_rx`.
            let _ = event_tx.send(GatewayEvent::ClaimsApplied(results).into());
        }
    })?;
    Ok(request_tx)
}
