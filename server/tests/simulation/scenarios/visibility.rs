//! Interest management: which entities a client receives, and when.

use throng_share::protocol::Notification;
use throng_share::replica::Input;

use crate::harness::{ClientIndex, SimSetup, Simulation};

#[test]
fn leaving_and_reentering_the_view_sends_one_leave_and_one_enter() {
    let mut sim = Simulation::with_open_map();
    let ada = sim.join_guest_at("Ada", 10.0, 10.0);
    let bo = sim.join_guest_at("Bo", 20.0, 10.0);
    sim.walk_to(bo, 53.9, 10.0);
    assert_eq!(sim[ada].list_visible_names(), ["Bo"]);
    sim.walk_to(bo, 54.1, 10.0);
    sim.walk_to(bo, 50.1, 10.0);
    assert!(sim[ada].list_visible_names().is_empty());
    sim.walk_to(bo, 49.9, 10.0);
    assert_eq!(
        sim[ada].stream.list_message_kinds(sim[bo].own_entity().id),
        ["move", "move", "leave", "enter"]
    );
}

#[test]
fn entity_that_enters_the_view_mid_walk_is_rendered_moving() {
    let mut sim = Simulation::with_open_map();
    let ada = sim.join_guest_at("Ada", 10.0, 10.0);
    let bo = sim.join_guest_at("Bo", 70.0, 10.0);
    sim[bo].click_at(20.0, 10.0);
    sim.wait_until(|sim| sim[ada].list_visible_names() == ["Bo"]);
    let actual = sim[bo].own_entity().clone();
    assert_eq!(sim[ada].replica.view().get(actual.id).unwrap().entity(), &actual);
    let pose = sim[ada].get_rendered_pose(actual.id);
    let behind_m = pose.position.metres()[0] - sim[bo].get_location().1[0];
    assert!(pose.is_moving && (0.0..2.5).contains(&behind_m), "{pose:?}");
}

#[test]
fn join_and_leave_within_one_tick_sends_no_notification() {
    let mut sim = Simulation::with_village();
    let ada = sim.join_guest("Ada");
    let bo = sim.open_guest("Bo");
    // The world is delayed, so that it receives the join and leave commands in one batch.
    sim.server.late_ticks = 20;
    sim.wait_until(|sim| sim[bo].login.is_some());
    sim[bo].close_tab();
    sim.run_until_converged();
    assert_eq!(sim.server.get_saved_position(sim[bo].login.clone().unwrap().0).unwrap().map.as_ref(), "town");
    let is_enter_or_leave = |(_, notification): &_| {
        matches!(notification, Notification::Enter { .. } | Notification::Leave { .. })
    };
    assert!(!sim[ada].stream.log.iter().any(is_enter_or_leave));
}

#[test]
fn logout_is_sent_only_to_observers() {
    let mut sim = Simulation::with_open_map();
    let near = sim.join_guest_at("Near", 15.0, 10.0);
    let far = sim.join_guest_at("Far", 100.0, 100.0);
    let ada = sim.join_guest_at("Ada", 10.0, 10.0);
    sim[ada].close_tab();
    assert!(sim.wait_until(|sim| sim[near].list_visible_names().is_empty()) <= 20 + 50 + 20);
    sim.run_until_converged();
    assert!(sim[far].stream.list_message_kinds(sim[ada].own_entity().id).is_empty());
}

#[test]
fn full_view_holds_the_nearest_entities_with_hysteresis() {
    let mut sim = Simulation::new(SimSetup { view_cap: 1, ..SimSetup::default() });
    let ada = sim.join_guest_at("Ada", 50.0, 50.0);
    let bo = sim.join_guest_at("Bo", 60.0, 50.0);
    let cy = sim.join_guest_at("Cy", 30.0, 50.0);
    for x in [41.5, 38.5].repeat(5) {
        sim.walk_to(cy, x, 50.0);
    }
    assert!(sim[ada].stream.list_message_kinds(sim[bo].own_entity().id).is_empty());
    sim.walk_to(cy, 45.0, 50.0);
    assert_eq!(sim[ada].list_visible_names(), ["Cy"]);
    assert_eq!(sim[bo].list_visible_names(), ["Ada"]);
}

/// Returns the maximum time, over 20 moves, from a click by `mover` until `viewer` receives the update.
fn measure_max_update_delay_ms(sim: &mut Simulation, mover: ClientIndex, viewer: ClientIndex) -> i64 {
    let delays = (0..20).map(|round| {
        sim.advance(1013);
        sim[viewer].clear_logs();
        let [x, y] = sim[mover].get_location().1;
        sim[mover].click_at(x, y + f64::from(round % 2) - 0.5);
        sim.wait_until(|sim| !sim[viewer].stream.list_message_kinds(sim[mover].own_entity().id).is_empty())
    });
    delays.max().unwrap()
}

#[test]
fn near_updates_are_sent_on_the_next_tick_and_far_updates_within_200_ms_more() {
    let mut sim = Simulation::with_open_map();
    let near = sim.join_guest_at("Near", 19.9, 10.0);
    let far = sim.join_guest_at("Far", 22.0, 10.0);
    let ada = sim.join_guest_at("Ada", 10.0, 10.0);
    assert!((40..=95).contains(&measure_max_update_delay_ms(&mut sim, ada, near)));
    assert!((240..=295).contains(&measure_max_update_delay_ms(&mut sim, ada, far)));
}

#[test]
fn client_receives_at_most_one_frame_per_tick() {
    let mut sim = Simulation::with_open_map();
    let ada = sim.join_guest_at("Ada", 10.0, 10.0);
    let bo = sim.join_guest_at("Bo", 11.0, 10.0);
    let frames_before = sim[ada].replica.stats().frame_count;
    for step in 0..100 {
        sim[bo].send_input(Input::Steer([1, -1][step % 2], 0));
        sim[ada].send_input(Input::Steer(0, [1, -1][step % 2]));
        sim.advance(10);
    }
    assert!((19..=21).contains(&(sim[ada].replica.stats().frame_count - frames_before)));
}
