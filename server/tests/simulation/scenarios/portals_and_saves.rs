//! Portal transfers, and the saving of positions across restarts and crashes.

use throng_share::protocol::LoginIntent;
use throng_share::replica::Input;

use crate::harness::maps::{INN_PORTAL, rebuilt_village_maps};
use crate::harness::{ClientIndex, Simulation};

fn join_and_enter_the_inn(sim: &mut Simulation) -> ClientIndex {
    let tab = sim.join_guest_at("Ada", INN_PORTAL[0], INN_PORTAL[1]);
    assert_eq!(sim[tab].get_location().0, "inn");
    tab
}

#[test]
fn player_resumes_at_the_saved_map_and_position() {
    let mut sim = Simulation::with_village();
    let ada = join_and_enter_the_inn(&mut sim);
    sim.walk_to(ada, 3.5, 3.25);
    sim[ada].close_tab();
    sim.server.restart_process();
    let reconnected = sim.open_client_as(ada, LoginIntent::IfFree);
    sim.run_until_converged();
    assert_eq!(sim[reconnected].get_location(), ("inn", [3.5, 3.25]));
}

#[test]
fn player_spawns_anew_if_the_saved_position_no_longer_exists() {
    let mut sim = Simulation::with_village();
    let in_the_inn = join_and_enter_the_inn(&mut sim);
    let walled_in = sim.join_guest_at("Bo", 2.5, 1.5);
    let off_the_map = sim.join_guest_at("Cy", 19.5, 11.5);
    sim.server.setup.maps = rebuilt_village_maps();
    sim.server.kill_process(sim.now);
    sim.run_until_converged();
    for tab in [in_the_inn, walled_in, off_the_map] {
        assert_eq!((sim[tab].get_location().0, sim[tab].own_entity().walk.origin().tile()), ("town", (0, 0)));
    }
}

#[test]
fn late_stop_before_a_portal_prevents_the_transfer() {
    let mut sim = Simulation::with_village();
    let ada = sim.join_guest_at("Ada", 2.0, 5.5);
    sim[ada].configure_network(|network| network.delay_ms = 240);
    sim[ada].click_at(INN_PORTAL[0], INN_PORTAL[1]);
    sim.advance(190);
    sim[ada].send_input(Input::STOP);
    sim.run_until_converged();
    assert_eq!(sim[ada].get_location(), ("town", [1.05, 5.5]));
}

#[test]
fn disconnect_inside_a_portal_still_transfers_the_player() {
    let mut sim = Simulation::with_village();
    let ada = sim.join_guest_at("Ada", 2.0, 5.5);
    sim[ada].click_at(INN_PORTAL[0], INN_PORTAL[1]);
    sim.advance(250);
    sim[ada].close_tab();
    sim.run_until_converged();
    assert_eq!(&*sim.server.get_saved_position(sim[ada].login.clone().unwrap().0).unwrap().map, "inn");
}

#[test]
fn move_ack_from_the_previous_map_matches_no_command_in_the_next() {
    let mut sim = Simulation::with_village();
    let ada = sim.open_guest("Ada");
    sim[ada].configure_network(|network| network.delay_ms = 200);
    sim.wait_until_online(ada);
    sim[ada].click_at(INN_PORTAL[0], INN_PORTAL[1]);
    sim.wait_until(|sim| matches!(sim.list_positions()[..], [("inn", _)]));
    sim[ada].click_at(5.5, 5.5);
    sim.wait_until(|sim| sim[ada].get_location().0 == "inn");
    sim[ada].click_at(0.5, 0.5);
    sim[ada].click_at(3.5, 3.5);
    sim.run_until_converged();
    assert_eq!(sim.list_positions(), [("inn", throng_share::Point::new(350, 350))]);
}

#[test]
fn login_while_the_last_save_is_queued_uses_the_latest_position() {
    let mut sim = Simulation::with_open_map();
    let ada = sim.join_guest_at("Ada", 10.0, 10.0);
    sim.server.disk_is_full = true;
    sim[ada].click_at(12.0, 10.0);
    sim.advance(1000);
    sim[ada].close_tab();
    sim.wait_until(|sim| sim.list_positions().is_empty());
    let reconnected = sim.open_client_as(ada, LoginIntent::IfFree);
    sim.wait_until_online(reconnected);
    assert_eq!(sim[reconnected].get_location().1, [12.0, 10.0]);
    sim.server.disk_is_full = false;
    sim.run_until_converged();
}

#[test]
fn crash_keeps_stops_older_than_a_second_and_loses_under_six_seconds_of_a_walk() {
    let mut sim = Simulation::with_open_map();
    let walker = sim.join_guest_at("Ada", 1.0, 10.0);
    let stopper = sim.join_guest_at("Bo", 10.0, 20.0);
    sim[walker].click_at(119.0, 10.0);
    sim.advance(8900);
    sim[stopper].click_at(12.0, 20.0);
    sim.advance(400 + 1000);
    let x_at_crash = sim[walker].get_location().1[0];
    sim.server.kill_process(sim.now);
    sim.run_until_converged();
    assert_eq!(sim[stopper].get_location().1, [12.0, 20.0]);
    assert!((0.0..=30.0).contains(&(x_at_crash - sim[walker].get_location().1[0])));
}

#[test]
fn shutdown_saves_the_current_position_of_walking_players() {
    let mut sim = Simulation::with_open_map();
    let ada = sim.join_guest_at("Ada", 10.0, 10.0);
    sim[ada].click_at(100.0, 10.0);
    sim.advance(2000);
    sim.server.restart_process();
    sim.run_until_converged();
    assert_eq!(sim[ada].close_reasons[0], throng_share::protocol::DisconnectReason::ShuttingDown);
    assert!((20.0..=20.3).contains(&sim[ada].get_location().1[0]));
}
