//! Links to places, and walks to them through portals.

use std::sync::Arc;

use throng_server::maps::Map;
use throng_share::Point;
use throng_share::places::{RouteFollower, RouteStep};
use throng_share::protocol::{DisconnectReason, Notice};
use throng_share::replica::ReplicaEvent;

use crate::harness::maps::fixtures::build_tmx;
use crate::harness::venues::{build_marker, build_place, build_walls, load_maps};
use crate::harness::{ClientIndex, SimSetup, Simulation, create_guest_credential};

/// The town's `vault` is walled in, and its `loft` is reached only through the inn. A portal to the dead end `pit`
/// lies on the straight line from the spawn to the `fountain`. Both the town and the inn have a `desk`.
fn create_maps() -> Vec<Arc<Map>> {
    let town = [
        build_walls(20, &["...#.....#..........", "...#.....#", "##########", "", "", "", "", ""]),
        build_place("start", [0, 4, 1, 2]),
        build_place("Vault", [0, 0, 3, 2]),
        build_place("loft", [4, 0, 5, 2]),
        build_marker("ladder", [8, 0, 1, 1], "portal", "#start"),
        build_place("Fountain 泉", [17, 4, 3, 3]),
        build_place("desk", [12, 0, 3, 1]),
        build_marker("hole", [6, 3, 2, 4], "portal", "pit.tmx"),
        build_marker("door", [19, 0, 1, 1], "portal", "inn.tmx"),
        build_marker("treasure", [0, 7, 2, 1], "unlisted", "true"),
    ];
    let inn = [
        build_place("start", [0, 0, 2, 1]),
        build_place("desk", [0, 5, 3, 1]),
        build_place("bar", [3, 2, 3, 1]),
        build_marker("stairs", [5, 5, 1, 1], "portal", "town.tmx#loft"),
    ];
    let pit = build_marker("start", [0, 0, 2, 1], "unlisted", "true") + &build_place("floor", [0, 2, 3, 1]);
    let other_files = [("inn.tmx", build_tmx(6, 6, &inn.concat())), ("pit.tmx", build_tmx(3, 3, &pit))];
    load_maps(build_tmx(20, 8, &town.concat()), &other_files)
}

fn start_simulation() -> Simulation {
    Simulation::new(SimSetup { maps: create_maps(), ..SimSetup::default() })
}

/// Returns the map of `client`, and the names of the areas that it stands in.
fn format_location(sim: &Simulation, client: ClientIndex) -> String {
    let (map_name, _) = sim[client].get_location();
    let map = sim.server.setup.maps.iter().find(|map| map.name == map_name).unwrap();
    let position = sim[client].own_entity().walk.destination();
    let areas = map.areas.iter().filter(|area| area.contains(position)).map(|area| area.name.as_str());
    format!("{map_name}#{}", areas.collect::<String>())
}

fn run_route(sim: &mut Simulation, client: ClientIndex, query: &str) -> RouteStep {
    let directory = sim.server.setup.maps[0].places.clone();
    let mut follower = RouteFollower::new(&directory, directory.find_place(query).unwrap());
    for _ in 0..5000 {
        match follower.poll_step(&directory, &sim[client].replica, sim[client].local_ms()) {
            RouteStep::Move(input) => sim[client].send_input(input),
            RouteStep::Wait => sim.advance(16),
            result => return result,
        }
    }
    panic!("the route to {query} does not end");
}

fn count_joins(sim: &Simulation, client: ClientIndex) -> usize {
    sim[client].events.iter().filter(|event| **event == ReplicaEvent::MapJoined).count()
}

#[test]
fn link_arrives_at_the_named_place_of_any_map() {
    let mut sim = start_simulation();
    for (link, expected) in [
        (" FOUNTAIN 泉 ", "town#Fountain 泉"),
        ("vault", "town#Vault"),
        ("bar", "inn#bar"),
        ("desk", "town#desk"),
        ("Inn#Desk", "inn#desk"),
        ("inn", "inn#start"),
        ("inn#", "inn#start"),
    ] {
        let client = sim.open_client_with_link(create_guest_credential("Ada"), link);
        sim.wait_until_online(client);
        assert_eq!(
            (&*format_location(&sim, client), sim[client].list_notices()),
            (expected, vec![]),
            "{link}"
        );
    }
}

#[test]
fn link_to_an_unknown_or_unlisted_place_gives_a_notice_and_the_usual_position() {
    let mut sim = start_simulation();
    for link in ["moon", "pit", "pit#bar", "moon#bar", "#", "treasure", &"👋".repeat(5000)] {
        let client = sim.open_client_with_link(create_guest_credential("Ada"), link);
        sim.wait_until_online(client);
        let expected = ("town#start", vec![Notice::UnknownPlace]);
        assert_eq!((&*format_location(&sim, client), sim[client].list_notices()), expected, "{link:.20}");
    }
}

#[test]
fn link_moves_a_character_that_is_online_but_a_reconnect_does_not_repeat_it() {
    let mut sim = start_simulation();
    let first_tab = sim.join_guest("Ada");
    sim[first_tab].shares_character = true;
    let ada = sim.open_client_with_link(sim.get_token_credential(first_tab), "bar");
    sim.wait_until_online(ada);
    assert_eq!(format_location(&sim, ada), "inn#bar");

    sim.walk_to(ada, 0.5, 5.5);
    sim[ada].lose_socket(DisconnectReason::Lost.into());
    sim.run_until_converged();
    assert_eq!(format_location(&sim, ada), "inn#desk");
}

#[test]
fn route_goes_around_a_portal_that_lies_in_the_way() {
    let mut sim = start_simulation();
    let ada = sim.join_guest("Ada");
    assert_eq!(run_route(&mut sim, ada, "fountain 泉"), RouteStep::Arrived);
    assert_eq!((&*format_location(&sim, ada), count_joins(&sim, ada)), ("town#Fountain 泉", 1));
}

#[test]
fn route_goes_through_other_maps_to_a_separate_part_of_the_same_map_and_back() {
    let mut sim = start_simulation();
    let ada = sim.join_guest("Ada");
    assert_eq!(run_route(&mut sim, ada, "loft"), RouteStep::Arrived);
    assert_eq!((&*format_location(&sim, ada), count_joins(&sim, ada)), ("town#loft", 3));
    assert_eq!(run_route(&mut sim, ada, "inn#desk"), RouteStep::Arrived);
    assert_eq!((&*format_location(&sim, ada), count_joins(&sim, ada)), ("inn#desk", 5));
}

#[test]
fn route_to_an_unreachable_place_ends_without_moving() {
    let mut sim = start_simulation();
    let ada = sim.join_guest("Ada");
    assert_eq!(run_route(&mut sim, ada, "vault"), RouteStep::Unreachable);
    assert!(sim[ada].own_entity().walk.is_stationary());
    assert_eq!(run_route(&mut sim, ada, "pit#floor"), RouteStep::Arrived);
    assert_eq!(run_route(&mut sim, ada, "bar"), RouteStep::Unreachable);
}

#[test]
fn nearest_place_is_the_one_around_the_player_or_else_the_closest_listed_one() {
    let directory = create_maps()[0].places.clone();
    for ([x, y], expected) in [([18.0, 5.0], "Fountain 泉"), ([18.5, 0.5], "desk"), ([0.5, 7.5], "")] {
        let place = directory.find_nearest("town", Point::from_metres(x, y)).unwrap();
        assert_eq!(place.name, expected);
    }
}

#[test]
fn enclosed_tiles_do_not_make_a_place_or_its_map_unreachable() {
    let town = build_place("start", [0, 0, 2, 1]) + &build_marker("door", [4, 0, 1, 1], "portal", "shop.tmx");
    // The first tile of the spawn and the centre of the `counter` are enclosed.
    let shop = build_walls(7, &[".#", "##", "..###", "..#.#", "..###", "", ""])
        + &build_place("start", [0, 0, 7, 1])
        + &build_place("counter", [1, 1, 5, 5]);
    let maps = load_maps(build_tmx(5, 1, &town), &[("shop.tmx", build_tmx(7, 7, &shop))]);
    let directory = &maps[0].places;
    let [spawn, counter] = ["shop", "counter"].map(|query| directory.find_place(query).unwrap().island);
    assert_eq!([counter, directory.entrances[0].target_island], [spawn; 2]);
    assert!(maps[1].terrain.is_free(Point::new(350, 350)));
}
