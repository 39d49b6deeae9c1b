//! A gateway's services: the real tick loop and `Gateway`, with their threads and tasks replaced by queues.

use std::collections::{BTreeMap, VecDeque};
use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel, sync_channel};

use throng_server::agent::Agent;
use throng_server::cluster::{
    ClaimRequest, Gateway, GatewayEvent, NodeId, PeerCall, PeerTransport, apply_claims, open_fenced_store,
};
use throng_server::metrics::Metrics;
use throng_server::reload::{MapSet, MapUpdate};
use throng_server::runtime::{TickLoop, TickLoopChannels, WorkerEvent};
use throng_server::store::sql::{SqlConnection, SqlResult};
use throng_server::store::{Store, StoreRequest};
use throng_server::world::CharacterId;
use throng_share::Time;
use throng_share::units::TICK_MS;

use super::database::SimDatabase;
use super::lease::SimLease;
use super::network::{Message, SimBus};
use crate::harness::{SimListener, SimSetup, SimSocket};

/// As for NATS.
const REQUEST_TIMEOUT_MS: i64 = 2000;

struct QueueTransport(Sender<PeerCall>);

impl PeerTransport for QueueTransport {
    fn start_call(&self, call: PeerCall) {
        self.0.send(call).unwrap();
    }
}

struct OpenCall {
    call: PeerCall,
    awaited_nodes: Vec<NodeId>,
    deadline: i64,
}

pub struct SimGateway {
    pub listener: SimListener,
    tick_loop: TickLoop<SimSocket, Gateway>,
    channels: TickLoopChannels<SimSocket>,
    bus: Arc<SimBus>,
    store: Store,
    /// Each with the time at which the database executes it.
    store_batches: VecDeque<(i64, Vec<StoreRequest>)>,
    claim_connection: Box<dyn SqlConnection>,
    claim_requests: Receiver<ClaimRequest>,
    /// With the time at which the gateway receives it. The database has applied the request already.
    claim_event: Option<(i64, GatewayEvent)>,
    new_calls: Receiver<PeerCall>,
    open_calls: BTreeMap<u64, OpenCall>,
    call_count: u64,
}

impl SimGateway {
    pub fn start(
        lease: &SimLease,
        setup: &SimSetup,
        maps: &MapSet,
        database: &SimDatabase,
        metrics: &Arc<Metrics>,
    ) -> SqlResult<SimGateway> {
        let mut store = open_fenced_store(database.open_connection(), lease.context.node_id);
        let mut agent = Agent::new(&setup.settings, store.register_maps(&maps.to_maps())?, metrics.clone());
        agent.set_place_directory(maps.place_directory().clone());
        let (claim_sender, claim_requests) = sync_channel(1);
        let (call_sender, new_calls) = channel();
        let gateway = Gateway::new(
            lease.context.clone(),
            maps,
            claim_sender,
            Box::new(QueueTransport(call_sender)),
            metrics.clone(),
        );
        let first_tick = lease.context.current_time();
        let (tick_loop, channels) = TickLoop::new(agent, gateway, first_tick, None, metrics.clone());
        Ok(SimGateway {
            listener: SimListener::default(),
            tick_loop,
            channels,
            bus: lease.bus.clone(),
            store,
            store_batches: VecDeque::new(),
            claim_connection: database.open_connection(),
            claim_requests,
            claim_event: None,
            new_calls,
            open_calls: BTreeMap::new(),
            call_count: 0,
        })
    }

    pub fn has_session(&self, character: CharacterId) -> bool {
        self.tick_loop.agent.get_character_state(character).is_some()
    }

    pub fn queue_map_update(&self, update: MapUpdate) {
        self.channels.map_updates.try_send(update).unwrap();
    }

    pub fn request_shutdown(&mut self) {
        self.tick_loop.request_shutdown();
    }

    /// Does all the work that is due at `now`. Breaks once the tick loop has ended. Each database operation takes
    /// as long as `get_database_delay_ms` returns.
    pub fn run_at(&mut self, now: i64, mut get_database_delay_ms: impl FnMut() -> i64) -> ControlFlow<()> {
        self.listener.read_sockets(now, 0, &self.channels.inbox);
        self.receive_messages();
        while self.tick_loop.poll_timeout() <= Time(now) {
            self.listener.set_tick(self.tick_loop.poll_timeout().0 / TICK_MS * TICK_MS);
            let control_flow = self.tick_loop.handle_timeout(&|| Time(now));
            assert_eq!(self.tick_loop.crashed_thread(), None);
            control_flow.map_break(drop)?;
        }
        self.run_store(now, &mut get_database_delay_ms);
        self.run_claims(now, &mut get_database_delay_ms);
        self.run_calls(now);
        // The loop contains panics, including those of the harness's assertions.
        assert_eq!(self.tick_loop.crashed_thread(), None);
        ControlFlow::Continue(())
    }

    fn receive_messages(&mut self) {
        while let Some(message) = self.bus.receive_message() {
            match message {
                Message::Fragment(payload) => {
                    self.deliver_event(GatewayEvent::Fragment(rmp_serde::from_slice(&payload).unwrap()));
                }
                Message::Request { reply_to, payload } => {
                    self.deliver_event(GatewayEvent::PeerRequest { reply_to, payload: payload.into() });
                }
                Message::Response { sender, call_id, payload } => {
                    self.handle_response(call_id, sender, Some(&payload));
                }
            }
        }
    }

    fn run_store(&mut self, now: i64, get_delay_ms: &mut impl FnMut() -> i64) {
        for batch in self.channels.store_requests.try_iter() {
            self.store_batches.push_back((now + get_delay_ms(), batch));
        }
        while let Some((_, batch)) = self.store_batches.pop_front_if(|(due_at, _)| *due_at <= now) {
            self.tick_loop.handle_event(WorkerEvent::StoreResponses(self.store.execute_batch(batch)));
        }
    }

    fn run_claims(&mut self, now: i64, get_delay_ms: &mut impl FnMut() -> i64) {
        if let Ok(request) = self.claim_requests.try_recv() {
            let node_id = self.bus.node_id;
            let results =
                self.claim_connection.with_transaction(|db| apply_claims(db, node_id, &request, None));
            self.claim_event = Some((now + get_delay_ms(), GatewayEvent::ClaimsApplied(results)));
        }
        if let Some((_, event)) = self.claim_event.take_if(|(due_at, _)| *due_at <= now) {
            self.deliver_event(event);
        }
    }

    /// Sends the requests of new calls, and times out the old ones.
    fn run_calls(&mut self, now: i64) {
        while let Ok(call) = self.new_calls.try_recv() {
            self.call_count += 1;
            for &recipient in &call.recipients {
                self.bus.send_request(recipient, self.call_count, call.encode_request(Time(now)));
            }
            let awaited_nodes = call.recipients.clone();
            self.open_calls.insert(
                self.call_count,
                OpenCall { call, awaited_nodes, deadline: now + REQUEST_TIMEOUT_MS },
            );
        }
        while let Some((&call_id, oldest)) = self.open_calls.first_key_value()
            && oldest.deadline <= now
        {
            match oldest.awaited_nodes.first() {
                Some(&node_id) => self.handle_response(call_id, node_id, None),
                None => self.finish_call(call_id),
            }
        }
    }

    /// Like the NATS client, ignores all but the first response to each request.
    fn handle_response(&mut self, call_id: u64, sender: NodeId, payload: Option<&[u8]>) {
        let Some(open) = self.open_calls.get_mut(&call_id) else { return };
        let Some(index) = open.awaited_nodes.iter().position(|&node_id| node_id == sender) else { return };
        open.awaited_nodes.remove(index);
        if open.call.handle_response(payload).is_break() || open.awaited_nodes.is_empty() {
            self.finish_call(call_id);
        }
    }

    fn finish_call(&mut self, call_id: u64) {
        if let Some(event) = self.open_calls.remove(&call_id).unwrap().call.into_event() {
            self.deliver_event(event);
        }
    }

    fn deliver_event(&mut self, event: GatewayEvent) {
        self.tick_loop.handle_event(WorkerEvent::Backend(event));
    }
}
