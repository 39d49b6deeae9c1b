//! Tests of adding and removing worlds at run time, with real worlds and an in-memory store.

use std::sync::{Arc, Mutex};

use throng_share::Time;
use throng_share::protocol::{
    Close, Credential, DisconnectReason, Hello, LoginIntent, Looks, Notification, Request, TabId,
    decode_each, encode,
};
use throng_share::units::TICK_MS;

use super::{
    AccessPolicy, Agent, AgentSettings, ClientAddr, ConnectionId, FlushLimits, FrameSink, SocketEvent,
    WorldChangeError,
};
use crate::maps::{Map, Maps, Portal};
use crate::store::{SavedMap, Store};
use crate::world::{
    CharacterId, CommandKind, Game, Handle, Id, World, WorldCommand, WorldEvent, WorldId, WorldRegistry,
};

const ARENA: WorldId = WorldId(7);
/// Enough for a login, a change of world and a save to complete.
const CONVERGENCE_TICKS: usize = 30;

#[derive(Clone, Default)]
struct RecordingSink(Arc<Mutex<Vec<Notification>>>);

impl FrameSink for RecordingSink {
    fn send_frame(&mut self, frame: &[u8]) -> usize {
        if frame != Hello::encode_frame() {
            self.0.lock().unwrap().extend(decode_each(frame).map(|decoded| decoded.unwrap().0));
        }
        0
    }

    fn retry_write(&mut self) -> usize {
        0
    }

    fn send_keep_alive(&mut self) {}

    fn send_close(self, close: &Close) {
        assert_eq!(close.reason(), DisconnectReason::Left);
    }
}

struct RecordingClient {
    id: ConnectionId,
    sink: RecordingSink,
}

impl RecordingClient {
    fn collect_notifications<T>(&self, select: impl FnMut(&Notification) -> Option<T>) -> Vec<T> {
        self.sink.0.lock().unwrap().iter().filter_map(select).collect()
    }

    fn list_joined_maps(&self) -> Vec<String> {
        self.collect_notifications(|notification| match notification {
            Notification::Welcome { map, .. } => Some(map.name.to_string()),
            _ => None,
        })
    }

    fn list_system_messages(&self) -> Vec<String> {
        self.collect_notifications(|notification| match notification {
            Notification::SystemMessage { text } => Some(text.to_string()),
            _ => None,
        })
    }

    fn character_id(&self) -> CharacterId {
        self.collect_notifications(|notification| match notification {
            Notification::Welcome { me, .. } => me.character,
            _ => None,
        })[0]
    }

    fn build_token_credential(&self) -> Credential {
        let mut tokens = self.collect_notifications(|notification| match notification {
            Notification::LoggedIn { token, .. } => token.clone(),
            _ => None,
        });
        Credential::Token { token: tokens.remove(0), intent: LoginIntent::TakeOver }
    }
}

/// Counts each player's exits from worlds in its saved data, and reports the count on each join.
struct ExitCounter;

impl Game for ExitCounter {
    fn join(&mut self, world: &mut Handle, player: Id) {
        let exit_count: u32 = world.data(player, "exits").unwrap_or(0);
        world.tell(player, &format!("exits: {exit_count}"));
    }

    fn leave(&mut self, world: &mut Handle, player: Id) {
        let exit_count: u32 = world.data(player, "exits").unwrap_or(0);
        world.set_data(player, "exits", exit_count + 1);
    }
}

struct AgentFixture {
    agent: Agent<RecordingSink>,
    worlds: WorldRegistry<World>,
    store: Store,
    now: Time,
    next_connection_id: u64,
}

fn create_map(name: &str) -> Arc<Map> {
    let mut map = Maps::open_terrain(8).into_start_map();
    map.name = name.into();
    Arc::new(map)
}

fn create_world(map: Arc<Map>) -> World {
    World::new(map, 10, 0).with_game(Box::new(ExitCounter))
}

fn build_guest_credential() -> Credential {
    Credential::Guest { name: "Ada".into(), looks: Looks(0) }
}

impl AgentFixture {
    /// Starts with the world `lobby`, and adds `arena` after some ticks.
    fn new() -> AgentFixture {
        let settings = AgentSettings {
            access_policy: AccessPolicy::Open,
            max_players: 10,
            max_connections_per_address: 10,
            far_delay_ms: 0,
        };
        let lobby = create_map("lobby");
        let mut fixture = AgentFixture {
            agent: Agent::new(&settings, vec![SavedMap::new(&lobby)], Arc::default()),
            worlds: [(WorldId::START, create_world(lobby))].into_iter().collect(),
            store: Store::open(":memory:".as_ref()).unwrap(),
            now: Time(0),
            next_connection_id: 0,
        };
        fixture.run_ticks(2);
        fixture.add_arena().unwrap();
        fixture
    }

    fn add_arena(&mut self) -> Result<(), WorldChangeError> {
        let map = create_map("arena");
        self.agent.add_world(ARENA, SavedMap::new(&map))?;
        self.worlds.insert(ARENA, create_world(map));
        Ok(())
    }

    fn run_ticks(&mut self, tick_count: usize) {
        for _ in 0..tick_count {
            let now = self.now + TICK_MS;
            self.now = now;
            self.agent.begin_tick(now);
            self.worlds.retain(|id, _| self.agent.has_world(id));
            for (id, world) in self.worlds.iter_mut() {
                for event in world.step(now, self.agent.take_commands(id)) {
                    self.agent.handle_world_event(id, event);
                }
            }
            for response in self.store.execute_batch(self.agent.take_store_requests()) {
                self.agent.handle_store_response(response);
            }
            self.agent.flush_outboxes(&FlushLimits { clock: &|| now, deadline: now, writer_pool: None });
        }
    }

    fn send_frame(&mut self, client: &RecordingClient, frame: Vec<u8>) {
        self.agent.handle_socket_event(client.id, self.now, SocketEvent::Frame(frame.into()));
    }

    fn log_in(&mut self, credential: Credential) -> RecordingClient {
        self.next_connection_id += 1;
        let client =
            RecordingClient { id: ConnectionId(self.next_connection_id), sink: RecordingSink::default() };
        let opened = SocketEvent::Opened { socket: client.sink.clone(), address: ClientAddr::Local };
        self.agent.handle_socket_event(client.id, self.now, opened);
        self.send_frame(&client, Hello::encode_frame());
        self.send_frame(&client, encode(&Request::Login { tab: TabId(1), credential }));
        self.run_ticks(CONVERGENCE_TICKS);
        client
    }

    fn disconnect_client(&mut self, client: &RecordingClient) {
        self.agent.handle_socket_event(
            client.id,
            self.now,
            SocketEvent::Closed(DisconnectReason::Left.into()),
        );
    }

    /// Makes a new guest leave `lobby` as if through a portal to `ARENA`.
    fn enter_arena_portal(&mut self) -> RecordingClient {
        let client = self.log_in(build_guest_credential());
        let leave = WorldCommand { character: client.character_id(), kind: CommandKind::Leave };
        for mut event in self.worlds[WorldId::START].step(self.now, vec![leave]) {
            if let WorldEvent::Left { portal, .. } = &mut event {
                *portal = Some(Portal { map: "arena".into(), spawn: None });
            }
            self.agent.handle_world_event(WorldId::START, event);
        }
        client
    }

    fn join_arena(&mut self) -> RecordingClient {
        let client = self.enter_arena_portal();
        self.run_ticks(CONVERGENCE_TICKS);
        assert_eq!(client.list_joined_maps(), ["lobby", "arena"]);
        client
    }
}

#[test]
fn added_world_is_reachable_by_portal_and_by_saved_position() {
    let mut fixture = AgentFixture::new();
    let client = fixture.join_arena();
    fixture.disconnect_client(&client);
    fixture.run_ticks(CONVERGENCE_TICKS);
    assert!(fixture.agent.is_drained());
    assert_eq!(fixture.log_in(client.build_token_credential()).list_joined_maps(), ["arena"]);
}

#[test]
fn players_of_a_removed_world_join_the_start_world_with_their_game_data() {
    let mut fixture = AgentFixture::new();
    let clients = [fixture.join_arena(), fixture.join_arena()];
    fixture.agent.remove_world(ARENA).unwrap();
    assert!(fixture.agent.has_world(ARENA));
    fixture.run_ticks(CONVERGENCE_TICKS);
    assert!(!fixture.agent.has_world(ARENA));
    for client in &clients {
        assert_eq!(client.list_joined_maps(), ["lobby", "arena", "lobby"]);
        assert_eq!(client.list_system_messages(), ["exits: 0", "exits: 1", "exits: 2"]);
    }
}

#[test]
fn chat_sent_during_a_removal_is_acknowledged_once_and_in_order() {
    let mut fixture = AgentFixture::new();
    let client = fixture.join_arena();
    for sequence in 0..4 {
        if sequence == 1 {
            fixture.agent.remove_world(ARENA).unwrap();
        }
        fixture.send_frame(&client, encode(&Request::Say { text: "hello".into(), sequence, origin: None }));
        fixture.run_ticks(usize::from(sequence > 0));
    }
    fixture.run_ticks(CONVERGENCE_TICKS);
    let acknowledged = client.collect_notifications(|notification| match notification {
        Notification::ChatAck { sequence, rejection: None } => Some(*sequence),
        _ => None,
    });
    assert_eq!(acknowledged, [0, 1, 2, 3]);
}

#[test]
fn chat_still_queued_for_a_drained_world_is_forwarded() {
    let mut fixture = AgentFixture::new();
    let client = fixture.join_arena();
    fixture.agent.remove_world(ARENA).unwrap();
    // The message arrives while the step that handles `Leave` is in progress.
    let events = fixture.worlds[ARENA].step(fixture.now, fixture.agent.take_commands(ARENA));
    fixture.send_frame(&client, encode(&Request::Say { text: "hello".into(), sequence: 5, origin: None }));
    for event in events {
        fixture.agent.handle_world_event(ARENA, event);
    }
    fixture.run_ticks(CONVERGENCE_TICKS);
    assert!(client.sink.0.lock().unwrap().contains(&Notification::ChatAck { sequence: 5, rejection: None }));
}

#[test]
fn chat_still_queued_for_an_unresponsive_world_is_forwarded() {
    let mut fixture = AgentFixture::new();
    let client = fixture.join_arena();
    fixture.send_frame(&client, encode(&Request::Say { text: "hello".into(), sequence: 5, origin: None }));
    fixture.worlds.remove(ARENA);
    fixture.agent.remove_world(ARENA).unwrap();
    fixture.agent.rejoin_world(ARENA);
    fixture.run_ticks(CONVERGENCE_TICKS);
    assert!(client.sink.0.lock().unwrap().contains(&Notification::ChatAck { sequence: 5, rejection: None }));
}

#[test]
fn player_that_is_joining_a_removed_world_continues_to_the_start_world() {
    let mut fixture = AgentFixture::new();
    let client = fixture.enter_arena_portal();
    fixture.agent.remove_world(ARENA).unwrap();
    fixture.run_ticks(CONVERGENCE_TICKS);
    assert_eq!(client.list_joined_maps(), ["lobby", "arena", "lobby"]);
    assert!(!fixture.agent.has_world(ARENA));
}

#[test]
fn player_that_disconnects_during_a_removal_is_saved_and_returns_to_the_start_world() {
    let mut fixture = AgentFixture::new();
    let client = fixture.join_arena();
    fixture.agent.remove_world(ARENA).unwrap();
    fixture.disconnect_client(&client);
    fixture.run_ticks(CONVERGENCE_TICKS);
    assert!(fixture.agent.is_drained() && !fixture.agent.has_world(ARENA));
    let returned_client = fixture.log_in(client.build_token_credential());
    assert_eq!(returned_client.list_joined_maps(), ["lobby"]);
    assert_eq!(returned_client.list_system_messages(), ["exits: 2"]);
}

#[test]
fn portal_to_an_unknown_world_leaves_the_player_in_place() {
    let mut fixture = AgentFixture::new();
    fixture.agent.remove_world(ARENA).unwrap();
    let client = fixture.enter_arena_portal();
    fixture.run_ticks(CONVERGENCE_TICKS);
    assert_eq!(client.list_joined_maps(), ["lobby", "lobby"]);
    let positions = client.collect_notifications(|notification| match notification {
        Notification::Welcome { me, .. } => Some(me.walk.origin()),
        _ => None,
    });
    assert_eq!(positions[0], positions[1]);
}

#[test]
fn rejoin_world_completes_the_removal_of_an_unresponsive_world() {
    let mut fixture = AgentFixture::new();
    let client = fixture.join_arena();
    fixture.worlds.remove(ARENA);
    fixture.agent.remove_world(ARENA).unwrap();
    fixture.agent.rejoin_world(ARENA);
    fixture.run_ticks(CONVERGENCE_TICKS);
    assert_eq!(client.list_joined_maps(), ["lobby", "arena", "lobby"]);
    assert!(!fixture.agent.has_world(ARENA));
}

#[test]
fn invalid_world_changes_are_rejected_and_an_id_is_reusable_after_its_removal() {
    let mut fixture = AgentFixture::new();
    assert_eq!(fixture.add_arena(), Err(WorldChangeError::AlreadyExists(ARENA)));
    assert_eq!(fixture.agent.remove_world(WorldId::START), Err(WorldChangeError::IsStartWorld));
    assert_eq!(fixture.agent.remove_world(WorldId(1)), Err(WorldChangeError::NotFound(WorldId(1))));

    fixture.agent.remove_world(ARENA).unwrap();
    assert_eq!(fixture.agent.remove_world(ARENA), Err(WorldChangeError::NotFound(ARENA)));
    fixture.run_ticks(1);
    fixture.add_arena().unwrap();
    fixture.join_arena();
}
