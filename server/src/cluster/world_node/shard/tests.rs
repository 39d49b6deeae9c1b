//! Tests of a shard's link handling, with mock gateways.

use std::sync::{Arc, LazyLock};

use throng_share::protocol::{Looks, TabId, encode, encode_into};
use throng_share::{Point, Time};

use super::{MapShard, StepOutput};
use crate::clock::ServerClock;
use crate::cluster::claims::OrphanedSave;
use crate::cluster::link::{BatchHeader, Fragment, FragmentCodec, LinkCommand, SaveVersion};
use crate::cluster::membership::NodeId;
use crate::maps::{FilePosition, Maps};
use crate::world::{
    CharacterId, ChatRequest, CommandKind, SpawnTarget, World, WorldCommand, WorldEvent, WorldId,
};

const ADA: CharacterId = CharacterId(7);
const JOIN_POSITION: Point = Point::new(500, 600);
const GAME_DATA: &str = r#"{"coins":2}"#;

struct MockGateway {
    header: BatchHeader,
    codec: FragmentCodec,
}

impl MockGateway {
    fn new(node_id: i64, incarnation: u32) -> MockGateway {
        let header = BatchHeader {
            sender: NodeId(node_id),
            world_id: WorldId(0),
            incarnation,
            tick: Time(0),
            acked_tick: Time(0),
            step_us: 0,
        };
        MockGateway { header, codec: FragmentCodec::default() }
    }

    /// Returns the next batch, which is empty or has one command for [`ADA`].
    fn build_batch(&mut self, kind: Option<CommandKind>) -> Fragment {
        let mut batch = Vec::new();
        if let Some(kind) = kind {
            let version =
                SaveVersion { login: 3, counter: 9, tab: TabId(1), retained_positions: None, new_name: None };
            let command = WorldCommand { character: ADA, kind };
            encode_into(&mut batch, &LinkCommand { command, save_version: Some(version) });
        }
        self.codec.split_batch(self.header, batch, usize::MAX).remove(0)
    }
}

fn build_join() -> Option<CommandKind> {
    Some(CommandKind::Join {
        name: "Ada".into(),
        looks: Looks(0),
        epoch: 1,
        spawn_target: SpawnTarget::SavedPosition(FilePosition::from_point(JOIN_POSITION, Point::default())),
        data: Some(GAME_DATA.into()),
    })
}

/// Returns a shard that [`ADA`] has joined through gateway 1.
fn create_shard() -> (MapShard, MockGateway) {
    let map = Arc::new(Maps::open_terrain(20).into_start_map());
    let mut shard = MapShard::new(World::new(map, 10, 1));
    let mut gateway = MockGateway::new(1, 1);
    shard.handle_fragment(&gateway.build_batch(build_join()));
    step_and_check(&mut shard, 50, &[1], 1);
    (shard, gateway)
}

#[track_caller]
fn step_and_check(
    shard: &mut MapShard,
    tick: i64,
    expected_gateways: &[i64],
    expected_entity_count: usize,
) -> StepOutput {
    static CLOCK: LazyLock<ServerClock> = LazyLock::new(ServerClock::start);
    let output = shard.step_world(NodeId(0), Time(tick), usize::MAX, &*CLOCK);
    let gateways: Vec<_> = output.fragments.iter().map(|(gateway, _)| gateway.0).collect();
    assert_eq!(gateways, expected_gateways);
    assert_eq!(shard.world.iter_entities().count(), expected_entity_count);
    output
}

#[test]
fn sequence_gap_removes_and_saves_players_until_a_new_incarnation() {
    let (mut shard, mut gateway) = create_shard();
    let _lost = gateway.build_batch(None);
    shard.handle_fragment(&gateway.build_batch(None));
    shard.handle_fragment(&gateway.build_batch(build_join()));
    let saves = step_and_check(&mut shard, 100, &[], 0).orphaned_saves;
    let [OrphanedSave { character: ADA, gateway: NodeId(1), state }] = &saves[..] else {
        panic!("{saves:?}")
    };
    assert_eq!((state.login, state.counter, state.data.as_deref()), (3, 9, Some(GAME_DATA)));
    assert_eq!(state.position.as_ref().unwrap().point, JOIN_POSITION);

    shard.handle_fragment(&MockGateway::new(1, 2).build_batch(build_join()));
    shard.handle_fragment(&MockGateway::new(1, 1).build_batch(None));
    step_and_check(&mut shard, 150, &[1], 1);
}

#[test]
fn join_through_another_gateway_replaces_the_session_and_ignores_the_first_gateway() {
    let (mut shard, mut first_gateway) = create_shard();
    shard.handle_fragment(&MockGateway::new(2, 1).build_batch(build_join()));
    shard.handle_fragment(&first_gateway.build_batch(Some(CommandKind::Leave)));
    step_and_check(&mut shard, 100, &[2], 1);
}

#[test]
fn forwardable_command_for_a_departed_character_is_returned_to_the_gateway() {
    let (mut shard, mut gateway) = create_shard();
    shard.handle_fragment(&gateway.build_batch(Some(CommandKind::Leave)));
    step_and_check(&mut shard, 100, &[1], 0);
    let build_say = || CommandKind::Say(ChatRequest { text: "hello".into(), sequence: 0, origin: None });
    shard.handle_fragment(&gateway.build_batch(Some(CommandKind::Resync)));
    shard.handle_fragment(&gateway.build_batch(Some(build_say())));
    let output = step_and_check(&mut shard, 150, &[1], 0);
    let expected = WorldEvent::Undelivered(WorldCommand { character: ADA, kind: build_say() });
    assert_eq!(output.fragments[0].1.payload, encode(&expected));
}
