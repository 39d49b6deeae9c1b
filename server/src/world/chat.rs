//! Routes chat by [`ChatScope::get_reach`], and keeps a message on its own side of a meeting's boundary.
//!
//! Near a boundary, a player's final and current positions can be in different scopes, and a late command may yet
//! confirm either. Such a listener hears only what both scopes would. Such a speaker's message is held until the
//! position is final.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use throng_share::Time;
use throng_share::protocol::{
    CHAT_RADIUS_CM, ChatScope, EntityId, MAX_REWIND_MS, MeetingId, Notice, Notification, Reach,
};

use super::entity::Id;
use super::entity_set::EntitySet;
use super::message::ChatRequest;
use super::state::WorldState;

/// A chat message whose origin has been resolved in the speaker's current map.
pub struct PendingChat {
    pub text: Arc<str>,
    pub sequence: u32,
    /// The meeting in which the message was written, or `None` for outside all. It is delivered nowhere else.
    meeting: Option<MeetingId>,
}

impl PendingChat {
    pub fn from_request(state: &WorldState, speaker: EntityId, request: ChatRequest) -> PendingChat {
        let ChatRequest { text, sequence, origin } = request;
        let zones = &state.map.zones;
        let epoch = state.entity(speaker).player.as_ref().map(|player| player.epoch);
        let meeting = match origin {
            None => get_scopes(state, speaker).into_iter().find_map(|scope| zones.get_meeting_id(scope)),
            Some(origin) if origin.meeting.is_none() && Some(origin.epoch) == epoch => {
                zones.get_meeting_id(zones.find_scope(origin.position))
            }
            // The position of an earlier epoch may refer to another map.
            Some(origin) => origin.meeting,
        };
        PendingChat { text, sequence, meeting }
    }

    /// Fails if player `speaker` is now on the other side of a meeting's boundary.
    pub fn check_meeting(&self, state: &WorldState, speaker: EntityId) -> Result<(), Notice> {
        let current_meeting = state.map.zones.get_meeting_id(state.entity(speaker).entity.scope);
        (self.meeting == current_meeting).ok_or(Notice::MeetingChanged)
    }
}

/// The messages of speakers who were crossing a boundary. The chat rate limit bounds their number.
#[derive(Default)]
pub struct HeldChat {
    /// Each message with its release time, oldest first. No queue is empty.
    queues: BTreeMap<Id, VecDeque<(Time, PendingChat)>>,
}

impl HeldChat {
    /// Returns `request` if it can be delivered now. Otherwise keeps it for [`HeldChat::take_due`].
    pub fn hold_if_crossing(
        &mut self,
        state: &WorldState,
        speaker: Id,
        request: PendingChat,
    ) -> Option<PendingChat> {
        let scopes = get_scopes(state, speaker.entity_id());
        if scopes[0] == scopes[1] && !self.queues.contains_key(&speaker) {
            return Some(request);
        }
        self.queues.entry(speaker).or_default().push_back((state.now + MAX_REWIND_MS, request));
        None
    }

    /// Removes the messages whose speaker's position at the time of speaking is final at `now`.
    pub fn take_due(&mut self, now: Time) -> Vec<(Id, PendingChat)> {
        let mut due = Vec::new();
        self.queues.retain(|&speaker, queue| {
            while let Some((_, request)) = queue.pop_front_if(|(release_time, _)| *release_time <= now) {
                due.push((speaker, request));
            }
            !queue.is_empty()
        });
        due
    }

    /// Removes the messages of `speaker`, who is leaving the world.
    pub fn take_all(&mut self, speaker: Id) -> impl Iterator<Item = PendingChat> + use<> {
        self.queues.remove(&speaker).into_iter().flatten().map(|(_, request)| request)
    }
}

/// Sends `text` from entity `id` to the players in earshot.
pub fn send_chat(state: &mut WorldState, id: EntityId, text: Arc<str>) -> Result<(), Notice> {
    let [scope, _] = get_scopes(state, id);
    if scope == ChatScope::Silent {
        return Err(Notice::SilentZone);
    }
    let new_observers = state.interest.reveal_nearby(id, CHAT_RADIUS_CM as i32);
    let speaker = state.entity(id).entity.clone();
    state.send_notification(new_observers, Notification::Enter { entity: speaker.clone() });

    let mut candidates = state.interest.observers(id).clone();
    for listeners in state.chat_groups.iter_distant_listeners(scope) {
        candidates.union_with(listeners);
    }
    let mut recipients: EntitySet =
        candidates.iter().filter(|&listener| can_hear(state, id, scope, listener)).collect();
    if speaker.character.is_some() {
        recipients.insert(id);
    }
    let notification = match scope.iter_distant_scopes().next() {
        Some(_) => {
            Notification::ZoneChat { id, character: speaker.character, name: speaker.name, text, scope }
        }
        None => Notification::Chat { id, text },
    };
    state.send_urgent_notification(recipients, notification);
    Ok(())
}

fn can_hear(state: &WorldState, speaker: EntityId, speaker_scope: ChatScope, listener: EntityId) -> bool {
    let is_near = state.interest.is_within_radius(CHAT_RADIUS_CM, speaker, listener);
    if state.map.zones.zones().is_empty() {
        // In a crowd, this avoids reading the state of each listener.
        return is_near;
    }
    // The observers may include a player who was removed on this tick.
    state.find_entity(listener).is_some()
        && get_scopes(state, listener).into_iter().all(|scope| match speaker_scope.get_reach(scope) {
            Reach::Blocked => false,
            Reach::Nearby => is_near,
            Reach::Unlimited => true,
        })
}

/// Returns the scopes at the final and at the current position of entity `id`. Only a player's can differ.
fn get_scopes(state: &WorldState, id: EntityId) -> [ChatScope; 2] {
    let current_scope = state.map.zones.find_scope(state.interest.position(id));
    let entity = &state.entity(id).entity;
    [if entity.character.is_some() { entity.scope } else { current_scope }, current_scope]
}
