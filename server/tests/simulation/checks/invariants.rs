//! Tracks the authoritative position of each player from world events, and checks it after every step.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use throng_server::maps::{FilePosition, Map};
use throng_server::world::{CharacterId, EntitySet, WorldEvent, WorldId};
use throng_share::protocol::{Entity, EntityId, MAX_LEAD_MS, MAX_REWIND_MS, Notification};
use throng_share::{Point, Time, Walk};

use super::position_history::PositionHistory;

/// Checks that players keep to their speed, stay out of walls, use each portal that they enter, and rejoin
/// where they left, and that no chat message crosses the boundary of a meeting.
#[derive(Default)]
pub struct InvariantChecker {
    /// The maps that are being served.
    pub maps: Vec<Arc<Map>>,
    pub portal_use_count: usize,
    /// The players who disconnect in the current step, and whose last position is therefore final at once.
    disconnecting_ids: Vec<EntityId>,
    /// The number of times that a chat message in a meeting reached someone besides its sender.
    pub meeting_message_count: usize,
    /// Disables the check that a player rejoins where it left.
    pub has_place_links: bool,
    /// The maps that a reload has ever removed. Their players may have rejoined in the start map.
    removed_map_names: BTreeSet<String>,
    /// The time of the previous step of each world.
    step_times: BTreeMap<WorldId, Time>,
    entities: BTreeMap<CharacterId, (WorldId, EntityId)>,
    histories: BTreeMap<(WorldId, EntityId), PositionHistory>,
    /// For each character that is in no world, the map that it must rejoin, and the position unless it spawns.
    expected_locations: BTreeMap<CharacterId, (String, Option<FilePosition>)>,
}

/// The step whose events are being checked.
#[derive(Clone, Copy)]
struct CheckedStep<'a> {
    world: WorldId,
    map: &'a Map,
    previous_time: Time,
    now: Time,
}

impl InvariantChecker {
    pub fn new(maps: Vec<Arc<Map>>) -> InvariantChecker {
        InvariantChecker { maps, ..InvariantChecker::default() }
    }

    pub fn restart(&mut self, maps: Vec<Arc<Map>>) {
        self.record_reload(maps);
        self.step_times.clear();
        self.entities.clear();
        self.histories.clear();
    }

    pub fn record_reload(&mut self, maps: Vec<Arc<Map>>) {
        let removed_maps = self.maps.iter().filter(|old_map| maps.iter().all(|map| map.name != old_map.name));
        self.removed_map_names.extend(removed_maps.map(|map| map.name.clone()));
        self.maps = maps;
    }

    /// Call this after a crash, which may lose the latest saves, or when a changed map invalidates them.
    pub fn clear_expected_positions(&mut self) {
        self.expected_locations.clear();
    }

    /// `map` is the one that `world` has after the step.
    pub fn check_step(&mut self, now: Time, world: WorldId, map: &Map, events: &[WorldEvent]) {
        let previous_time = self.step_times.insert(world, now).unwrap_or(now);
        let find_disconnecting_id = |event: &WorldEvent| match event {
            WorldEvent::Left { character, portal: None, .. } => {
                self.entities.get(character).map(|&(_, id)| id)
            }
            _ => None,
        };
        self.disconnecting_ids = events.iter().filter_map(find_disconnecting_id).collect();
        for event in events {
            self.handle_event(CheckedStep { world, map, previous_time, now }, event);
        }
        for (&(_, id), history) in self.histories.range((world, EntityId(0))..=(world, EntityId(u32::MAX))) {
            let walk = history.0.last().unwrap();
            assert!(map.terrain.is_free(history.position_at(now)), "{id} is in a wall: {walk:?}");
            assert_within_speed(walk, walk.position_at(now), now.max(walk.start_time()));
            let finalized_time = now - MAX_REWIND_MS;
            assert!(
                finalized_time < history.0[0].start_time()
                    || !history.enters_portal(map, finalized_time, finalized_time),
                "{id} was in a portal at {finalized_time:?} and was not transferred"
            );
        }
    }

    fn handle_event(&mut self, step: CheckedStep, event: &WorldEvent) {
        let CheckedStep { world, map, previous_time, now } = step;
        match event {
            &WorldEvent::Joined { character, id } => {
                assert_eq!(
                    self.entities.insert(character, (world, id)),
                    None,
                    "{character:?} joined while it was already in a world"
                );
            }
            WorldEvent::Notify(_, Notification::Welcome { me, .. }) => self.handle_welcome(step, me),
            WorldEvent::Notify(recipients, Notification::ForceMove { walk, is_teleport: true, .. }) => {
                self.histories
                    .insert((world, recipients.iter().next().unwrap()), PositionHistory(vec![walk.clone()]));
            }
            WorldEvent::Notify(
                recipients,
                Notification::MoveAck { walk, .. } | Notification::ForceMove { walk, .. },
            ) => self.record_walk(step, recipients.iter().next().unwrap(), walk),
            &WorldEvent::Notify(
                ref recipients,
                Notification::Chat { id, .. } | Notification::ZoneChat { id, .. },
            ) => {
                self.check_chat(step, id, recipients);
            }
            &WorldEvent::Left { character, position, ref portal, .. } => {
                let history = self.histories.remove(&self.entities.remove(&character).unwrap()).unwrap();
                let entered_portal = history.enters_portal(map, previous_time - MAX_REWIND_MS, now);
                // The `leave` hook may teleport the player, which resets the history but causes no transfer.
                if history.0[0].start_time() < now {
                    assert_eq!(
                        portal.is_some(),
                        entered_portal,
                        "a player must leave by a portal exactly if it entered one"
                    );
                }
                self.portal_use_count += usize::from(entered_portal);
                let location = match portal {
                    Some(portal) => (portal.map.to_string(), None),
                    None => (map.name.clone(), Some(position)),
                };
                self.expected_locations.insert(character, location);
            }
            WorldEvent::HookPanicked(panic) => assert!(panic.contains("crash"), "{panic}"),
            _ => {}
        }
    }

    fn handle_welcome(&mut self, CheckedStep { world, map, .. }: CheckedStep, player: &Entity) {
        if let Some((map_name, position)) = self.expected_locations.remove(&player.character.unwrap())
            && !self.has_place_links
            && !self.removed_map_names.contains(&map_name)
        {
            // A reload may have put a wall there.
            let position = position.map(|position| position.to_point(map.origin));
            let position = position.filter(|&position| map.terrain.is_free(position));
            assert_eq!(
                (&map.name, player.walk.origin()),
                (&map_name, position.unwrap_or(player.walk.origin())),
                "the player did not rejoin at its last position"
            );
        }
        self.histories.insert((world, player.id), PositionHistory(vec![player.walk.clone()]));
    }

    fn record_walk(&mut self, step: CheckedStep, id: EntityId, walk: &Walk) {
        let PositionHistory(walks) = self.histories.get_mut(&(step.world, id)).unwrap();
        let last = walks.last().unwrap();
        if walk != last {
            let allowed =
                (step.previous_time - MAX_REWIND_MS).max(last.start_time())..=step.now + MAX_LEAD_MS;
            assert!(allowed.contains(&walk.start_time()), "the start time is outside {allowed:?}: {walk:?}");
            assert_within_speed(last, walk.origin(), walk.start_time());
            walks.push(walk.clone());
        }
    }

    /// The speaker and every listener must be in one meeting, or all outside any. For a listener that must hold
    /// both at a position that no late command can change, and at the current one.
    fn check_chat(&mut self, step: CheckedStep, speaker: EntityId, recipients: &EntitySet) {
        let CheckedStep { world, map, previous_time, now } = step;
        // The speaker is an NPC.
        let Some(speaker_history) = self.histories.get(&(world, speaker)) else { return };
        let final_times = [previous_time - MAX_REWIND_MS, now - MAX_REWIND_MS];
        let list_final_meetings =
            |history: &PositionHistory| final_times.map(|time| history.find_meeting(map, time));
        for listener in recipients.iter().filter(|&listener| listener != speaker) {
            // An observer that has left on this tick has no connection to deliver to.
            let Some(history) = self.histories.get(&(world, listener)) else { continue };
            let meeting = history.find_meeting(map, now);
            assert!(
                list_final_meetings(history).contains(&meeting) || self.disconnecting_ids.contains(&listener),
                "{listener} heard {speaker} from {meeting:?}, where a late command may undo its position"
            );
            // The last position of a speaker who disconnects is final at once.
            assert!(
                list_final_meetings(speaker_history).contains(&meeting)
                    || speaker_history.find_meeting(map, now) == meeting,
                "{listener} heard {speaker} across the boundary of a meeting, from {meeting:?}"
            );
            self.meeting_message_count += usize::from(meeting.is_some());
        }
    }
}

fn assert_within_speed(walk: &Walk, reached: Point, time: Time) {
    let max_cm_ms = i128::from(walk.speed().get()) * i128::from(time - walk.start_time());
    let moved_squared = i128::from(walk.origin().distance_squared(reached));
    assert!(
        moved_squared * 1_000_000 <= max_cm_ms.pow(2),
        "speed limit exceeded: {reached} at {time:?} on {walk:?}"
    );
}
