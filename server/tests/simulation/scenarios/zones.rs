//! Who hears whom in and around zones. [`conference_maps`] describes the layout.

use throng_server::agent::AdminRequest;
use throng_share::protocol::{ChatScope, MoveCommand, Notice, Notification, Request};
use throng_share::replica::{Input, ReplicaEvent};
use throng_share::{Path, Point};

use crate::harness::venues::conference_maps;
use crate::harness::{ClientIndex, SimSetup, Simulation};

fn start_conference() -> Simulation {
    Simulation::new(SimSetup { maps: conference_maps(), ..SimSetup::default() })
}

/// Joins a guest at each of `positions`, in metres.
fn join_guests<const N: usize>(sim: &mut Simulation, positions: [[f64; 2]; N]) -> [ClientIndex; N] {
    let clients = positions.map(|_| sim.join_guest("Guest"));
    for (client, [x, y]) in clients.into_iter().zip(positions) {
        sim[client].click_at(x, y);
    }
    sim.run_until_converged();
    clients
}

/// Returns the clients that have received `text`.
fn list_recipients(sim: &Simulation, text: &str) -> Vec<ClientIndex> {
    let has_received =
        |&client: &ClientIndex| sim[client].list_chat_lines().iter().any(|line| line.ends_with(text));
    (0..sim.clients.len()).filter(has_received).collect()
}

/// Sends a message from `speaker`, and returns its recipients. Checks that the client counted them correctly.
fn send_and_list_recipients(sim: &mut Simulation, speaker: ClientIndex) -> Vec<ClientIndex> {
    let text = format!("at {} ms", sim.now);
    let listener_count = sim[speaker].replica.count_listeners(sim[speaker].local_ms());
    sim[speaker].send_chat(&text);
    sim.run_until_converged();
    let recipients = list_recipients(sim, &text);
    assert_eq!(recipients.iter().filter(|&&client| client != speaker).count(), listener_count);
    recipients
}

/// Sends a move to (`x`, `y`) that claims to have started `age_ms` ago.
fn forge_late_move(sim: &mut Simulation, client: ClientIndex, age_ms: i64, [x, y]: [f64; 2]) {
    let command = MoveCommand {
        epoch: sim[client].stream.epoch,
        sequence: u32::MAX,
        time: sim[client].server_time() - age_ms,
        waypoints: Path::from_iter([Point::from_metres(x, y)]),
    };
    sim[client].forge_request(&Request::Move { command });
}

#[test]
fn meeting_is_heard_at_any_distance_and_nothing_passes_in_or_out() {
    let mut sim = start_conference();
    let [near, far, outside, next_door] =
        join_guests(&mut sim, [[10.0, 9.99], [109.99, 5.0], [10.0, 10.0], [110.0, 5.0]]);
    assert_eq!(send_and_list_recipients(&mut sim, near), [near, far]);
    assert_eq!(send_and_list_recipients(&mut sim, far), [near, far]);
    assert_eq!(send_and_list_recipients(&mut sim, outside), [outside]);
    assert_eq!(send_and_list_recipients(&mut sim, next_door), [next_door]);

    let speaker = sim[near].own_entity().clone();
    assert!(sim[far].events.iter().any(|event| matches!(
        event,
        ReplicaEvent::Chat { id: None, scope: ChatScope::Meeting(_), character, name, .. }
            if *character == speaker.character && *name == speaker.name
    )));
    assert_eq!(&*sim[near].replica.zones()[0].name, "boardroom");
}

#[test]
fn meeting_reaches_members_that_the_view_cap_hides() {
    let mut sim = Simulation::new(SimSetup { maps: conference_maps(), view_cap: 1, ..SimSetup::default() });
    let members = join_guests(&mut sim, [[20.0, 5.0], [21.0, 5.0], [30.0, 5.0], [31.0, 5.0]]);
    assert_eq!(send_and_list_recipients(&mut sim, members[0]), members);
}

#[test]
fn silent_zone_blocks_chat_both_ways_but_not_whispers_or_announcements() {
    let mut sim = start_conference();
    let [reader, other_reader, outside] = join_guests(&mut sim, [[20.5, 15.0], [21.5, 15.0], [19.5, 15.0]]);
    assert_eq!(send_and_list_recipients(&mut sim, outside), [outside]);
    assert!(send_and_list_recipients(&mut sim, reader).is_empty());
    assert_eq!(sim[reader].list_notices(), [Notice::SilentZone]);

    let character = sim[other_reader].own_entity().character.unwrap();
    sim[reader].send_input(Input::WhisperTo { character, text: "psst".into() });
    sim.server.send_admin_request(&AdminRequest::Announce { text: "Lunch".into() });
    sim.run_until_converged();
    assert_eq!(list_recipients(&sim, "psst"), [reader, other_reader]);
    assert!(sim[reader].events.contains(&ReplicaEvent::SystemMessage("Lunch".into())));
}

#[test]
fn stage_reaches_its_whole_audience_which_talks_only_to_its_neighbours() {
    let mut sim = start_conference();
    let positions = [
        [2.0, 25.0],
        [3.0, 25.0],
        [100.0, 25.0],
        [102.0, 25.0],
        [50.0, 25.0],
        [2.0, 18.0],
        [100.0, 35.0],
        [115.0, 25.0],
    ];
    let [speaker, panellist, back_row, neighbour, middle_row, passer_by, other_audience, beyond_seats] =
        join_guests(&mut sim, positions);
    assert_eq!(
        send_and_list_recipients(&mut sim, speaker),
        [speaker, panellist, back_row, neighbour, middle_row, passer_by]
    );
    assert_eq!(
        send_and_list_recipients(&mut sim, back_row),
        [back_row, neighbour, other_audience, beyond_seats]
    );
    sim[middle_row].close_tab();
    sim.run_until_converged();
    assert_eq!(
        send_and_list_recipients(&mut sim, speaker),
        [speaker, panellist, back_row, neighbour, passer_by]
    );
}

#[test]
fn message_sent_just_after_walking_in_stays_in_the_meeting() {
    // The speaker crosses the boundary after 200 ms.
    for delay_ms in (210..700).step_by(35) {
        let mut sim = start_conference();
        let [speaker, member, _outsider] = join_guests(&mut sim, [[15.0, 11.0], [17.0, 5.0], [17.0, 11.0]]);
        sim[speaker].click_at(15.0, 8.0);
        sim.advance(delay_ms);
        sim[speaker].send_chat("first");
        sim[speaker].send_chat("second");
        sim.run_until_converged();
        assert_eq!(list_recipients(&sim, "first"), [speaker, member], "{delay_ms} ms");
        assert_eq!(sim[member].list_chat_lines(), ["Guest: first", "Guest: second"], "{delay_ms} ms");
    }
}

#[test]
fn message_written_in_a_meeting_is_returned_if_it_arrives_after_its_sender_has_left() {
    for [start, destination] in
        [[[15.0, 2.0], [15.0, 14.0]], [[105.0, 5.0], [115.0, 5.0]], [[42.0, 0.5], [50.5, 0.5]]]
    {
        let mut sim = start_conference();
        let [speaker, ..] =
            join_guests(&mut sim, [start, [17.0, 5.0], [17.0, 11.0], [116.0, 5.0], [50.5, 0.5]]);
        sim[speaker].click_at(destination[0], destination[1]);
        let end_time = sim[speaker].own_entity().walk.end_time();
        sim.wait_until(|sim| sim[speaker].server_time() > end_time - 1500);
        sim[speaker].stall_network(2500);
        sim[speaker].send_chat("secret");
        sim.run_until_converged();
        assert!(list_recipients(&sim, "secret").is_empty(), "{destination:?}");
        let failure =
            ReplicaEvent::ChatFailed { input: Input::Say("secret".into()), notice: Notice::MeetingChanged };
        assert!(sim[speaker].events.contains(&failure), "{destination:?}");
    }
}

#[test]
fn message_written_just_across_a_boundary_during_a_stall_does_not_cross_it() {
    // The speaker crosses the boundary 600 ms after the click.
    for is_written_inside in [true, false] {
        let mut sim = start_conference();
        let [speaker, ..] = join_guests(&mut sim, [[15.0, 13.0], [17.0, 5.0], [17.0, 11.0]]);
        if is_written_inside {
            sim[speaker].stall_network(2500);
            sim[speaker].click_at(15.0, 7.0);
            sim.advance(2000);
        } else {
            sim[speaker].click_at(15.0, 7.0);
            sim.advance(200);
            sim[speaker].stall_network(2500);
        }
        sim[speaker].send_chat("secret");
        sim.run_until_converged();
        assert!(list_recipients(&sim, "secret").is_empty(), "{is_written_inside}");
        assert_eq!(sim[speaker].list_notices(), [Notice::MeetingChanged], "{is_written_inside}");
    }
}

#[test]
fn listener_who_steps_in_and_rewinds_the_step_hears_nothing() {
    let mut sim = start_conference();
    let [member, spy] = join_guests(&mut sim, [[15.0, 5.0], [15.0, 10.05]]);
    sim[spy].clear_logs();
    forge_late_move(&mut sim, spy, 0, [15.0, 5.0]);
    sim.advance(100);
    sim[member].send_chat("secret");
    sim.advance(100);
    forge_late_move(&mut sim, spy, 200, [15.0, 12.0]);
    sim.run_until_converged();
    assert_eq!(list_recipients(&sim, "secret"), [member]);
    assert!(!sim[spy].events.contains(&ReplicaEvent::ZonesChanged));
}

#[test]
fn speaker_who_steps_out_and_rewinds_the_step_is_heard_only_in_the_meeting() {
    let mut sim = start_conference();
    let [speaker, member, _outsider] = join_guests(&mut sim, [[15.0, 9.95], [17.0, 5.0], [17.0, 11.0]]);
    forge_late_move(&mut sim, speaker, 0, [15.0, 15.0]);
    sim.advance(100);
    // Like a client that does not name its meeting.
    sim[speaker].forge_request(&Request::Say { text: "secret".into(), sequence: 9, origin: None });
    sim.advance(100);
    forge_late_move(&mut sim, speaker, 200, [15.0, 8.0]);
    sim.run_until_converged();
    assert_eq!(list_recipients(&sim, "secret"), [speaker, member]);
}

#[test]
fn zones_apply_from_the_first_frame_after_a_restart() {
    let mut sim = start_conference();
    let [member, _outsider] = join_guests(&mut sim, [[15.0, 9.0], [15.0, 11.0]]);
    sim.server.restart_process();
    sim.wait_until(|sim| !sim[member].replica.is_online());
    sim.wait_until_online(member);
    assert_eq!(sim[member].replica.zones().len(), 1);
    sim[member].send_chat("secret");
    sim.run_until_converged();
    assert_eq!(list_recipients(&sim, "secret"), [member]);
}

#[test]
fn snapshot_restores_lost_zones() {
    let mut sim = start_conference();
    let [late, member] = join_guests(&mut sim, [[15.0, 11.0], [15.0, 5.0]]);
    sim[late].drop_filter = Some(|notification| matches!(notification, Notification::Zones { .. }));
    sim[late].click_at(15.0, 9.0);
    sim.advance(2000);
    assert_eq!(sim[late].replica.zones(), []);
    sim[late].forge_request(&Request::Resync {});
    sim.run_until_converged();
    assert_eq!(send_and_list_recipients(&mut sim, late), [late, member]);
}
