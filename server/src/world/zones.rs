//! Zone membership, and the notifications that tell clients about it.
//!
//! A player is a member of the zones at its *final* position, which no late command can change. That position is
//! up to the rewind limit behind the current one, except after a join or a teleport.

use throng_share::protocol::{ChatScope, EntityId, Notification};

use super::entity_set::EntitySet;
use super::state::WorldState;
use crate::maps::ZoneSetId;

/// Makes player `id` a member of exactly the zones of `set`, and tells it so.
pub fn set_zones(state: &mut WorldState, id: EntityId, set: ZoneSetId) {
    state.player_mut(id).zone_set = set;
    let scope = state.map.zones.get_scope(set);
    let entity = &mut state.entity_mut(id).entity;
    let previous_scope = std::mem::replace(&mut entity.scope, scope);
    if previous_scope != scope {
        let changed = Notification::Changed { entity: entity.clone() };
        state.chat_groups.move_player(id, previous_scope, scope);
        state.send_notification(state.interest.observers(id).clone(), changed);
    }
    send_zones(state, id);
}

/// Applies the zones at the current position of player `id`, who has just joined or been teleported.
pub fn apply_current_zones(state: &mut WorldState, id: EntityId) {
    let set = state.map.zones.find_set(state.interest.position(id));
    if set != state.player_mut(id).zone_set {
        set_zones(state, id, set);
    }
}

/// Repeats what player `id` has been told about its zones, as a snapshot replaces lost updates.
pub fn resend_zones(state: &mut WorldState, id: EntityId) {
    send_zones(state, id);
    send_group_size(state, state.entity(id).entity.scope, EntitySet::from_id(id));
}

/// Tells the members of each meeting and stage its size, if that has changed on this tick.
pub fn send_group_sizes(state: &mut WorldState) {
    for scope in state.chat_groups.take_resized() {
        send_group_size(state, scope, state.chat_groups.get_members(scope));
    }
}

fn send_zones(state: &mut WorldState, id: EntityId) {
    let set = state.player_mut(id).zone_set;
    let zone_map = &state.map.zones;
    let scope = zone_map.get_scope(set);
    let zones = Notification::Zones {
        zones: zone_map.list_zones(set),
        scope,
        meeting: zone_map.get_meeting_id(scope),
    };
    state.send_urgent_notification(EntitySet::from_id(id), zones);
}

fn send_group_size(state: &mut WorldState, scope: ChatScope, recipients: EntitySet) {
    let player_count =
        state.chat_groups.iter_distant_listeners(scope).map(EntitySet::len).sum::<usize>() as u32;
    if player_count > 0 {
        state.send_notification(recipients, Notification::GroupSize { player_count });
    }
}
