//! Fuzzes the agent, the cluster encoding and a world with one player's raw frames. Every batch must remain
//! decodable, and a second player must stay connected and receive only valid frames.
#![no_main]

use std::sync::{Arc, LazyLock};

use throng_server::agent::{
    AccessPolicy, Agent, AgentSettings, ClientAddr, FlushLimits, FrameSink, SocketEvent,
};
use throng_server::maps::{Map, Maps};
use throng_server::store::{ConnectionId, Store};
use throng_server::world::{World, WorldId};
use throng_share::Time;
use throng_share::protocol::{
    Close, Credential, Hello, Looks, MAX_REQUEST_BYTES, Notification, Request, TabId, decode_each, encode,
};
use throng_share::units::TICK_MS;

const BYSTANDER: ConnectionId = ConnectionId(0);
const SENDER: ConnectionId = ConnectionId(1);
/// Splits the input into frames. MessagePack never uses it as a marker.
const FRAME_SEPARATOR: u8 = 0xc1;
/// Each frame takes one tick, and the bystander must not reach its idle timeout.
const MAX_FRAMES: usize = 100;

static MAP: LazyLock<Arc<Map>> = LazyLock::new(|| Arc::new(Maps::open_terrain(8).into_start_map()));

/// A socket that checks and discards what the server sends.
struct CheckedSocket(ConnectionId);

impl FrameSink for CheckedSocket {
    fn send_frame(&mut self, frame: &[u8]) -> usize {
        assert!(
            frame == Hello::encode_frame()
                || decode_each::<Notification>(frame).all(|decoded| decoded.is_ok())
        );
        0
    }

    fn retry_write(&mut self) -> usize {
        0
    }

    fn send_keep_alive(&mut self) {}

    fn send_close(self, close: &Close) {
        assert_eq!(self.0, SENDER, "the bystander's connection was closed: {close}");
    }
}

struct FuzzServer {
    agent: Agent<CheckedSocket>,
    world: World,
    store: Store,
    now: Time,
}

impl FuzzServer {
    fn new() -> FuzzServer {
        let mut store = Store::open(":memory:".as_ref()).unwrap();
        let settings = AgentSettings {
            access: AccessPolicy::Open,
            max_players: 2,
            max_connections_per_address: 2,
            far_delay_ms: 0,
        };
        let maps = store.register_maps(std::slice::from_ref(&MAP)).unwrap();
        let agent = Agent::new(&settings, maps, Arc::default());
        FuzzServer { agent, world: World::new(MAP.clone(), 10, 0), store, now: Time(0) }
    }

    fn join_guest(&mut self, id: ConnectionId) {
        let opened = SocketEvent::Opened { socket: CheckedSocket(id), source: ClientAddr::Local };
        self.agent.handle_socket_event(id, self.now, opened);
        let credential = Credential::Guest { name: "Ada".into(), looks: Looks(0) };
        self.run_tick(id, &Hello::encode_frame());
        self.run_tick(id, &encode(&Request::Login { tab: TabId(1), credential }));
        self.run_tick(id, &encode(&Request::Ping { sent_ms: 0 }));
    }

    /// Runs one tick in which the connection `id` sends `frame`.
    fn run_tick(&mut self, id: ConnectionId, frame: &[u8]) {
        self.now = self.now + TICK_MS;
        let now = self.now;
        self.agent.begin_tick(now);
        self.agent.handle_socket_event(id, now, SocketEvent::Frame(frame.to_vec().into()));
        let commands = round_trip_batch(&self.agent.take_commands(WorldId::START));
        for event in round_trip_batch(&self.world.step(now, commands)) {
            self.agent.handle_world_event(WorldId::START, event);
        }
        for response in self.store.execute_batch(self.agent.take_store_requests()) {
            self.agent.handle_store_response(response);
        }
        assert_eq!(self.store.last_error(), None);
        self.agent.flush_outboxes(&FlushLimits { clock: &|| now, deadline: now, writer_pool: None });
    }
}

/// Encodes and decodes `batch`, as the link between two cluster nodes does.
fn round_trip_batch<T: serde::Serialize + serde::de::DeserializeOwned>(batch: &T) -> T {
    rmp_serde::from_slice(&encode(batch)).expect("every encoded batch must be decodable")
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let mut server = FuzzServer::new();
    server.join_guest(BYSTANDER);
    server.join_guest(SENDER);
    for frame in input.split(|&byte| byte == FRAME_SEPARATOR).take(MAX_FRAMES) {
        server.run_tick(SENDER, &frame[..frame.len().min(MAX_REQUEST_BYTES)]);
    }
});
