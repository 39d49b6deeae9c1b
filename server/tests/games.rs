//! The game API, on a virtual clock.

use std::sync::mpsc::{Receiver, Sender, channel};

use throng_server::game::{Area, Game, Handle, Id, Looks, Playtest, Point, Value, json};

const SQUARE: Point = Point::new(7500, 5700);
const NORTH_OF_SQUARE: Point = Point::new(7850, 4800);
const FOUNTAIN: Point = Point::new(7000, 6100);
const PARK: Point = Point::new(3000, 7600);
const INN_DOOR: Point = Point::new(7000, 5150);

/// Sends a line to a channel for each hook call.
struct RecordingGame(Sender<String>);

impl RecordingGame {
    fn record_call(&self, world: &Handle, id: Id, description: &str) {
        // Some tests drop the receiver.
        _ = self.0.send(format!("{} {description}", world.name(id).unwrap()));
    }
}

impl Game for RecordingGame {
    fn join(&mut self, world: &mut Handle, player: Id) {
        world.teleport(player, SQUARE);
        self.record_call(world, player, "joins");
    }

    fn leave(&mut self, world: &mut Handle, player: Id) {
        world.set_data(player, "visits", world.data(player, "visits").unwrap_or(0) + 1);
        self.record_call(world, player, "leaves");
    }

    fn arrive(&mut self, world: &mut Handle, walker: Id) {
        self.record_call(world, walker, "arrives");
    }

    fn enter_area(&mut self, world: &mut Handle, player: Id, area: &Area) {
        self.record_call(world, player, &format!("enters {}", area.name));
    }

    fn leave_area(&mut self, world: &mut Handle, player: Id, area: &Area) {
        self.record_call(world, player, &format!("exits {}", area.name));
    }

    fn chat(&mut self, _: &mut Handle, _: Id, text: &str) -> bool {
        !text.starts_with('!')
    }

    fn click(&mut self, world: &mut Handle, player: Id, target: Id) {
        self.record_call(world, player, &format!("clicks {}", world.name(target).unwrap()));
    }

    fn message(&mut self, world: &mut Handle, player: Id, kind: &str, data: Value) {
        assert_ne!(kind, "crash");
        world.broadcast(player, kind, data);
    }
}

struct GameFixture {
    playtest: Playtest,
    hook_calls: Receiver<String>,
    ada: Id,
}

/// Starts the town with Ada at [`SQUARE`] and no unread hook calls.
fn start_playtest() -> GameFixture {
    let (sender, hook_calls) = channel();
    let mut playtest = Playtest::in_town(RecordingGame(sender));
    let ada = playtest.join("Ada");
    playtest.wait(0.5);
    assert_eq!(drain_calls(&hook_calls), ["Ada joins", "Ada enters square"]);
    GameFixture { playtest, hook_calls, ada }
}

fn drain_calls(hook_calls: &Receiver<String>) -> Vec<String> {
    hook_calls.try_iter().collect()
}

#[test]
fn a_walk_out_of_an_area_calls_leave_area_and_then_arrive() {
    let GameFixture { mut playtest, hook_calls, ada } = start_playtest();
    playtest.walk(ada, NORTH_OF_SQUARE);
    playtest.wait(5.0);
    assert_eq!(drain_calls(&hook_calls), ["Ada exits square", "Ada arrives"]);
}

#[test]
fn arrive_is_called_only_after_the_rewind_limit() {
    let GameFixture { mut playtest, hook_calls, ada } = start_playtest();
    playtest.walk(ada, SQUARE + Point::new(100, 0));
    playtest.wait(0.35);
    assert_eq!(playtest.world().position(ada), Some(SQUARE + Point::new(100, 0)));
    assert_eq!(drain_calls(&hook_calls), [""; 0]);
    playtest.wait(0.05);
    assert_eq!(drain_calls(&hook_calls), ["Ada arrives"]);
}

#[test]
fn leaving_exits_every_area_and_saves_the_data_of_the_leave_hook() {
    let GameFixture { mut playtest, hook_calls, ada } = start_playtest();
    playtest.leave(ada);
    assert_eq!(drain_calls(&hook_calls), ["Ada exits square", "Ada leaves"]);
    let ada = playtest.join("Ada");
    assert_eq!(playtest.world().data(ada, "visits"), Some(1));
}

#[test]
fn an_npc_walks_around_walls_to_a_distant_goal() {
    let GameFixture { mut playtest, hook_calls, .. } = start_playtest();
    let cat = playtest.world().spawn_npc("Cat", Looks(1), SQUARE);
    playtest.world().set_speed(cat, 10.0);
    playtest.world().walk(cat, PARK);
    playtest.wait(10.0);
    assert_eq!(playtest.world().position(cat), Some(PARK));
    assert_eq!(drain_calls(&hook_calls), ["Cat arrives"]);
}

#[test]
fn set_speed_continues_the_path_at_the_new_speed() {
    let GameFixture { mut playtest, ada, .. } = start_playtest();
    playtest.walk(ada, SQUARE + Point::new(800, 0));
    let start_position = playtest.world().position(ada).unwrap();
    playtest.world().set_speed(ada, 1.0);
    playtest.wait(2.0);
    assert_eq!(playtest.world().position(ada), Some(start_position + Point::new(200, 0)));
}

#[test]
fn a_teleport_into_a_wall_is_rejected() {
    let GameFixture { mut playtest, ada, .. } = start_playtest();
    assert!(!playtest.world().teleport(ada, FOUNTAIN));
    assert_eq!(playtest.world().position(ada), Some(SQUARE));
}

#[test]
fn near_matches_a_brute_force_search_even_directly_after_spawns_and_teleports() {
    let GameFixture { mut playtest, ada, .. } = start_playtest();
    let mut ids = vec![ada];
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..3000 {
        let mut world = playtest.world();
        let point = world.random_place(FOUNTAIN, 60.0);
        let random_id = ids[rng.usize(..ids.len())];
        match rng.u8(..20) {
            0..8 => ids.push(world.spawn_object("", "gem", point)),
            8..11 => _ = world.teleport(random_id, point),
            11..14 => world.walk(random_id, point),
            14 => world.remove(random_id),
            15 => playtest.wait(0.1),
            _ => {
                let is_near =
                    |id: &Id| world.position(*id).is_some_and(|position| position.distance_cm(point) <= 900);
                let expected: Vec<_> = ids.iter().copied().filter(is_near).collect();
                let mut actual = world.near(point, 9.0);
                assert!(actual.is_sorted_by_key(|&id| world.position(id).unwrap().distance_squared(point)));
                actual.sort();
                assert_eq!(actual, expected);
            }
        }
    }
}

#[test]
fn the_id_of_a_removed_entity_stays_invalid_after_its_entity_id_is_reused() {
    let GameFixture { mut playtest, .. } = start_playtest();
    let old_id = playtest.world().spawn_object("Old", "gem", SQUARE);
    playtest.world().remove(old_id);
    playtest.wait(11.0);
    let new_id = playtest.world().spawn_object("New", "gem", SQUARE);
    assert_eq!(json!(old_id), json!(new_id), "the entity id is reused");
    playtest.world().remove(old_id);
    assert_eq!(playtest.world().name(old_id), None);
    assert_eq!(playtest.world().name(new_id), Some("New"));
}

#[test]
fn only_entities_in_view_can_be_clicked() {
    let GameFixture { mut playtest, hook_calls, ada } = start_playtest();
    let near_npc = playtest.world().spawn_npc("Near", Looks(0), SQUARE);
    let far_npc = playtest.world().spawn_npc("Far", Looks(0), PARK);
    playtest.wait(0.2);
    playtest.click(ada, far_npc);
    playtest.click(ada, near_npc);
    assert_eq!(drain_calls(&hook_calls), ["Ada clicks Near"]);
}

#[test]
fn a_broadcast_reaches_the_entity_and_its_observers() {
    let GameFixture { mut playtest, ada, .. } = start_playtest();
    let near_player = playtest.join("Near");
    let far_player = playtest.join("Far");
    playtest.world().teleport(far_player, PARK);
    playtest.wait(0.2);
    playtest.send(ada, "wave", [1, 2]);
    let received = [ada, near_player, far_player].map(|player| playtest.messages(player));
    let wave = vec![("wave".to_owned(), json!([1, 2]))];
    assert_eq!(received, [wave.clone(), wave, vec![]]);
}

#[test]
fn the_chat_hook_can_suppress_a_message() {
    let GameFixture { mut playtest, ada, .. } = start_playtest();
    playtest.say(ada, "!secret");
    playtest.say(ada, "hello");
    assert_eq!(playtest.log(ada), ["hello"]);
}

#[test]
#[should_panic(expected = "the game's message hook panicked at server/tests/games.rs")]
fn a_panic_in_a_hook_fails_a_playtest() {
    let GameFixture { mut playtest, ada, .. } = start_playtest();
    playtest.send(ada, "crash", ());
}

#[test]
#[should_panic(expected = "cannot read \"score\": invalid type: string")]
fn reading_data_as_the_wrong_type_panics() {
    let GameFixture { mut playtest, ada, .. } = start_playtest();
    playtest.world().set_data(ada, "score", "many");
    playtest.world().data::<u32>(ada, "score");
}

#[test]
#[should_panic(expected = "setting \"text\" needs 20011 bytes of JSON; the maximum is 16384")]
fn data_beyond_the_size_limit_panics() {
    let GameFixture { mut playtest, ada, .. } = start_playtest();
    playtest.world().set_data(ada, "text", "x".repeat(20_000));
}

#[test]
#[should_panic(expected = "has no sprite \"con\", only [\"chest\", \"coin\"")]
fn an_unknown_sprite_panics_with_the_valid_names() {
    start_playtest().playtest.world().spawn_object("", "con", SQUARE);
}

/// Changes every player's speed on every tick, from the `arrive` hook of an NPC that repeats a zero-length walk.
#[derive(Default)]
struct SpeedTogglingGame {
    players: Vec<Id>,
    is_slow: bool,
}

impl Game for SpeedTogglingGame {
    fn start(&mut self, world: &mut Handle) {
        let npc = world.spawn_npc("Timer", Looks(0), PARK);
        world.walk(npc, PARK);
    }

    fn join(&mut self, _: &mut Handle, player: Id) {
        self.players.push(player);
    }

    fn arrive(&mut self, world: &mut Handle, walker: Id) {
        if !self.players.contains(&walker) {
            self.is_slow = !self.is_slow;
            for &player in &self.players {
                world.set_speed(player, if self.is_slow { 4.0 } else { 5.0 });
            }
            world.walk(walker, PARK);
        }
    }
}

#[test]
fn set_speed_does_not_cancel_a_portal_that_was_already_entered() {
    let mut playtest = Playtest::in_town(SpeedTogglingGame::default());
    let ada = playtest.join("Ada");
    playtest.world().walk(ada, INN_DOOR);
    playtest.wait(10.0);
    assert_eq!(playtest.world().position(ada), None);
}
