//! What a reload does to the players, the entities and the game inside one map.

use std::sync::Arc;

use throng_server::game::{Area, Game, Handle, Id, Looks};
use throng_server::maps::Map;
use throng_server::world::{CharacterId, CommandKind, SpawnTarget, World, WorldCommand, WorldEvent};
use throng_share::protocol::{EntityKind, Notice, Notification, Request};
use throng_share::replica::ReplicaEvent;
use throng_share::units::TICK_MS;
use throng_share::{Point, Time};

use crate::harness::maps::fixtures::build_tmx;
use crate::harness::venues::{build_marker, build_place, build_walls, load_maps};
use crate::harness::{ClientIndex, SimSetup, Simulation, maps};

/// A map of 40 × 10 tiles with its spawn at the top left corner.
fn create_field(body: &str) -> Vec<Arc<Map>> {
    load_maps(build_tmx(40, 10, &(build_place("start", [0, 0, 2, 1]) + body)), &[])
}

fn start_simulation(maps: Vec<Arc<Map>>) -> Simulation {
    Simulation::new(SimSetup { maps, ..SimSetup::default() })
}

fn reload_and_converge(sim: &mut Simulation, maps: Vec<Arc<Map>>) {
    sim.server.reload_maps(maps);
    sim.run_until_converged();
}

fn list_zone_names(sim: &Simulation, client: ClientIndex) -> Vec<&str> {
    sim[client].replica.zones().iter().map(|zone| &*zone.name).collect()
}

#[test]
fn walk_and_view_continue_through_a_reload_that_does_not_affect_them() {
    let mut sim = start_simulation(create_field(""));
    let observer = sim.join_guest_at("Bo", 20.5, 8.5);
    let walker = sim.join_guest_at("Ada", 0.5, 5.5);
    sim[walker].click_at(39.5, 5.5);
    sim.advance(1000);
    reload_and_converge(&mut sim, create_field(&build_walls(40, &["", "..#####"])));

    assert_eq!(sim[walker].get_location(), ("town", [39.5, 5.5]));
    assert_eq!(sim[walker].events, [ReplicaEvent::MapReloaded]);
    assert_eq!(sim[observer].stream.list_message_kinds(sim[walker].own_entity().id), ["move"]);
}

#[test]
fn walk_ends_before_a_new_wall() {
    let mut sim = start_simulation(create_field(""));
    sim.join_guest_at("Bo", 20.5, 8.5);
    let walker = sim.join_guest_at("Ada", 0.5, 1.5);
    sim[walker].click_at(39.5, 1.5);
    sim.advance(1000);
    reload_and_converge(&mut sim, create_field(&build_walls(40, &["", "..........#"])));
    assert_eq!(sim[walker].get_location(), ("town", [9.99, 1.5]));
}

#[test]
fn player_in_a_new_wall_moves_beside_it_or_to_the_spawn_but_not_into_a_meeting() {
    let mut sim = start_simulation(create_field(""));
    let players =
        [[5.9, 2.5], [15.5, 4.5], [25.9, 2.5], [39.5, 9.5]].map(|[x, y]| sim.join_guest_at("Guest", x, y));
    let walls = build_walls(
        30,
        &[&["..........###########"; 2][..], &[".....#....###########....#"], &["..........###########"; 7]]
            .concat(),
    );
    let body =
        build_place("start", [0, 0, 2, 1]) + &walls + &build_marker("room", [26, 0, 4, 10], "meeting", "a");
    reload_and_converge(&mut sim, load_maps(build_tmx(30, 10, &body), &[]));

    let tiles = players.map(|player| sim[player].own_entity().walk.destination().tile());
    assert_eq!(tiles[0], (6, 2));
    assert!(tiles[1..].iter().all(|&tile| matches!(tile, (0 | 1, 0))), "{tiles:?}");
}

#[test]
fn zones_apply_at_once_to_players_who_stand_still() {
    let mut sim = start_simulation(create_field(&build_marker("old room", [0, 0, 10, 10], "meeting", "a")));
    let [ada, bo] = [[8.5, 5.5], [11.5, 5.5]].map(|[x, y]| sim.join_guest_at("Guest", x, y));
    sim[ada].stall_network(1000);
    sim[ada].send_chat("written in the old room");
    reload_and_converge(&mut sim, create_field(&build_marker("new room", [10, 0, 10, 10], "meeting", "b")));

    assert_eq!([list_zone_names(&sim, ada), list_zone_names(&sim, bo)], [vec![], vec!["new room"]]);
    assert_eq!(sim[ada].list_notices(), [Notice::MeetingChanged]);
}

#[test]
fn players_stay_on_their_tiles_when_an_infinite_map_grows() {
    let mut sim = start_simulation(maps::infinite_map(0));
    let players = [[2.5, 3.5], [7.5, 8.5]].map(|[x, y]| sim.join_guest_at("Guest", x, y));
    reload_and_converge(&mut sim, maps::infinite_map(-30));
    assert_eq!(players.map(|player| sim[player].get_location().1), [[32.5, 33.5], [37.5, 38.5]]);
}

#[test]
fn snapshot_restores_a_lost_reload() {
    let mut sim = start_simulation(create_field(""));
    let ada = sim.join_guest_at("Ada", 5.5, 5.5);
    sim[ada].drop_filter = Some(|notification| matches!(notification, Notification::MapChanged { .. }));
    sim.server.reload_maps(create_field(&build_walls(40, &["", "#"])));
    sim.wait_until(|sim| sim[ada].stream.has_dropped_notification);
    sim[ada].forge_request(&Request::Resync {});
    sim.run_until_converged();
    assert_eq!(sim[ada].replica.local_player().unwrap().navigator().terrain().solid_count(), 1);
}

/// Tells every player of each hook, and has a walking NPC and an object.
struct HookLogger;

impl HookLogger {
    fn tell_all(world: &mut Handle, text: &str) {
        for player in world.players() {
            world.tell(player, text);
        }
    }
}

impl Game for HookLogger {
    fn start(&mut self, world: &mut Handle) {
        world.spawn_object("Prize", "gem", Point::from_metres(3.0, 3.0));
        let npc = world.spawn_npc("Cat", Looks(0), Point::from_metres(0.5, 5.5));
        world.walk(npc, Point::from_metres(39.5, 5.5));
    }

    fn join(&mut self, world: &mut Handle, _: Id) {
        HookLogger::tell_all(world, "join");
    }

    fn arrive(&mut self, world: &mut Handle, walker: Id) {
        let text = format!("arrive at {}", world.position(walker).unwrap());
        HookLogger::tell_all(world, &text);
    }

    fn enter_area(&mut self, world: &mut Handle, _: Id, area: &Area) {
        HookLogger::tell_all(world, &format!("enter {}", area.name));
    }

    fn leave_area(&mut self, world: &mut Handle, _: Id, area: &Area) {
        HookLogger::tell_all(world, &format!("leave {}", area.name));
    }
}

/// Steps `world` through `ticks`, and returns the game's messages.
fn run_ticks(world: &mut World, ticks: std::ops::Range<i64>, mut commands: Vec<WorldCommand>) -> Vec<String> {
    let events = ticks.flat_map(|tick| world.step(Time(tick * TICK_MS), std::mem::take(&mut commands)));
    let get_text = |event| match event {
        WorldEvent::Notify(_, Notification::SystemMessage { text }) => Some(text.to_string()),
        WorldEvent::HookPanicked(message) => panic!("{message}"),
        _ => None,
    };
    events.filter_map(get_text).collect()
}

#[test]
fn game_keeps_running_and_learns_only_of_the_areas_that_changed() {
    let tileset = r#"<tileset firstgid="100" name="items" tilewidth="10" tileheight="10"><image source="ground.png"/>
        <tile id="0"><properties><property name="sprite" value="gem"/></properties></tile></tileset>"#;
    let create_map = |body: String| create_field(&format!("{tileset}{body}")).remove(0);
    let old_map = create_map(build_place("kept", [0, 0, 5, 5]) + &build_place("removed", [0, 0, 5, 5]));
    let wall = build_walls(40, &["", "", "", "", "", "....................#"]);
    let new_map = create_map(wall + &build_place("added", [0, 0, 5, 5]) + &build_place("kept", [0, 0, 6, 6]));
    assert_ne!(old_map.named_sprites["gem"], new_map.named_sprites["gem"]);

    let mut world = World::new(old_map, 10, 0).with_game(Box::new(HookLogger));
    let join = CommandKind::Join {
        name: "Ada".into(),
        looks: Looks(0),
        epoch: 0,
        spawn_target: SpawnTarget::Named(None),
        data: None,
    };
    let log = run_ticks(&mut world, 1..20, vec![WorldCommand { character: CharacterId(1), kind: join }]);
    assert_eq!(log, ["join", "enter start", "enter kept", "enter removed"]);

    world.replace_map(new_map.clone());
    let log = run_ticks(&mut world, 20..200, Vec::new());
    assert_eq!(log, ["leave removed", "enter added", "arrive at (19.99, 5.50)"]);
    let (_, prize) = world.iter_entities().next().unwrap();
    assert_eq!(prize.kind, EntityKind::Object { sprite: new_map.named_sprites["gem"] });
}
