//! Adapts the entities of a running world to a new version of its map.

use std::sync::Arc;

use throng_share::protocol::{ChatScope, EntityId, Notification};
use throng_share::{Point, Terrain, Walk};

use super::area_index::AreaIndex;
use super::entity::Id;
use super::player::Trigger;
use super::state::WorldState;
use super::zones::set_zones;
use crate::maps::{FilePosition, Map};

/// Returns a [`Trigger::LeftArea`] for each area that a player is in, but is not in once `map` applies. The
/// caller must dispatch them, and then call [`replace_map`].
pub fn leave_missing_areas(state: &mut WorldState, map: &Map, area_index: &AreaIndex) -> Vec<(Id, Trigger)> {
    let old_map = state.map.clone();
    let mut triggers = Vec::new();
    for id in state.list_player_ids() {
        let player = state.entity(id).id();
        let mut new_areas =
            area_index.find_areas(&map.areas, convert_point(state.interest.position(id), &old_map, map));
        let current_areas = &mut state.player_mut(id).current_areas;
        for old_index in std::mem::take(current_areas) {
            match new_areas.iter().position(|&index| map.areas[index].name == old_map.areas[old_index].name) {
                Some(offset) => current_areas.push(new_areas.remove(offset)),
                None => triggers.push((player, Trigger::LeftArea(old_index))),
            }
        }
    }
    triggers
}

/// Makes `map` the world's map. An entity keeps its position and its walk, unless a wall is in the way.
pub fn replace_map(state: &mut WorldState, map: Arc<Map>) {
    let old_map = state.swap_map(map.clone());
    let players = state.list_player_ids();
    state.send_urgent_notification(
        players.iter().copied().collect(),
        Notification::MapChanged { map: map.to_info() },
    );
    let ids: Vec<_> = state.iter_entities().map(|entity| entity.entity.id).collect();
    for id in ids {
        state.refresh_sprite(id);
        let old_position = state.interest.position(id);
        let position = choose_position(state, id, &old_map);
        if position != old_position || map.origin != old_map.origin {
            move_entity(state, id, position, &old_map);
        } else if state.entity(id).iter_open_walks().any(|walk| is_blocked(walk, &map.terrain)) {
            state.clip_walk(id);
        }
    }
    for id in players {
        state.player_mut(id).has_seen_reload = true;
        // Every player is told, as the same set id may now stand for other zones.
        set_zones(state, id, map.zones.find_set(state.entity(id).get_final_position()));
        state.reopen_walk(id);
    }
}

fn choose_position(state: &mut WorldState, id: EntityId, old_map: &Map) -> Point {
    let old_position = state.interest.position(id);
    let is_player = state.entity(id).player.is_some();
    let WorldState { map, rng, .. } = state;
    let position = convert_point(old_position, old_map, map);
    if !is_player || map.terrain.is_free(position) {
        return map.terrain.clamp_point(position);
    }
    let get_meeting = |map: &Map, point| map.zones.get_meeting_id(map.zones.find_scope(point));
    // A new wall must not push a player into someone else's meeting.
    let is_allowed = |&point: &Point| {
        !matches!(map.zones.find_scope(point), ChatScope::Meeting(_))
            || get_meeting(map, point) == get_meeting(old_map, old_position)
    };
    map.find_nearest_free(position).filter(is_allowed).unwrap_or_else(|| map.random_spawn_position(None, rng))
}

/// An NPC resumes its walk, since its game waits for it to arrive.
fn move_entity(state: &mut WorldState, id: EntityId, position: Point, old_map: &Map) {
    let entity = state.entity(id);
    let goal = entity.goal.unwrap_or(entity.entity.walk.destination());
    let should_resume = entity.player.is_none() && entity.is_arrival_pending;
    state.teleport_entity(id, position);
    if should_resume {
        state.walk_to_goal(id, state.map.terrain.clamp_point(convert_point(goal, old_map, &state.map)));
    }
}

fn convert_point(point: Point, old_map: &Map, map: &Map) -> Point {
    FilePosition::from_point(point, old_map.origin).to_point(map.origin)
}

fn is_blocked(walk: &Walk, terrain: &Terrain) -> bool {
    let waypoints: Vec<_> = walk.waypoints_after(walk.start_time()).collect();
    !waypoints.is_empty()
        && (!terrain.is_free(walk.origin()) || *terrain.clip_path(walk.origin(), &waypoints) != *waypoints)
}
