//! Saved positions persist when the set of served maps changes.

use std::sync::Arc;

use throng_server::maps::Map;

use crate::harness::maps::{self, INN_PORTAL};
use crate::harness::{SimSetup, Simulation};

fn restart_with_maps(sim: &mut Simulation, maps: Vec<Arc<Map>>) {
    sim.server.setup.maps = maps;
    sim.server.kill_process(sim.now);
    sim.run_until_converged();
}

#[test]
fn run_with_other_maps_does_not_overwrite_positions() {
    let mut sim = Simulation::with_village();
    let in_inn = sim.join_guest_at("Ada", INN_PORTAL[0], INN_PORTAL[1]);
    let in_town = sim.join_guest_at("Bo", 18.5, 11.5);
    sim.walk_to(in_inn, 3.5, 3.25);
    // The built-in maps have the same names as the village's.
    for other_maps in [maps::built_in_town(), maps::open_map()] {
        restart_with_maps(&mut sim, other_maps);
        for tab in [in_inn, in_town] {
            let [x, y] = sim[tab].get_location().1;
            sim.walk_to(tab, x + 1.0, y);
        }
    }
    let open_map_position = sim[in_town].get_location().1;
    restart_with_maps(&mut sim, maps::village_maps());
    assert_eq!(
        [in_inn, in_town].map(|tab| sim[tab].get_location()),
        [("inn", [3.5, 3.25]), ("town", [18.5, 11.5])]
    );
    restart_with_maps(&mut sim, maps::open_map());
    assert_eq!(sim[in_town].get_location(), ("open-ground", open_map_position));
}

#[test]
fn growing_an_infinite_map_left_and_up_preserves_positions() {
    let mut sim = Simulation::new(SimSetup { maps: maps::infinite_map(0), ..SimSetup::default() });
    let ada = sim.join_guest_at("Ada", 2.5, 3.5);
    for (first_tile, expected) in [(-3, [5.5, 6.5]), (1, [1.5, 2.5]), (0, [2.5, 3.5])] {
        restart_with_maps(&mut sim, maps::infinite_map(first_tile));
        assert_eq!(sim[ada].get_location().1, expected);
    }
}

#[test]
fn temporary_start_map_does_not_overwrite_positions() {
    let mut sim =
        Simulation::new(SimSetup { maps: maps::lobby_and_cave("lobby.tmx"), ..SimSetup::default() });
    let ada = sim.join_guest_at("Ada", 2.5, 3.5);
    restart_with_maps(&mut sim, maps::lobby_and_cave("cave.tmx"));
    assert_eq!(sim[ada].get_location().0, "cave");
    restart_with_maps(&mut sim, maps::lobby_and_cave("lobby.tmx"));
    assert_eq!(sim[ada].get_location(), ("lobby", [2.5, 3.5]));
}
