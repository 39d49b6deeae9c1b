//! The state of one online character.

use std::sync::Arc;

use throng_share::protocol::{EntityId, Looks};

use crate::maps::Portal;
use crate::store::{CharacterState, ConnectionId};
use crate::world::{CommandKind, SpawnTarget, WorldId};

/// An entity in a particular world.
#[derive(Clone, Copy)]
pub struct EntityRef {
    pub world: WorldId,
    pub entity: EntityId,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SessionPhase {
    /// `Join` was sent, and `Joined` is pending.
    Joining,
    Playing(EntityId),
    /// The connection closed and `Leave` was sent. `Left` is pending.
    Leaving,
}

pub struct PlayerSession {
    pub name: Arc<str>,
    pub avatar: Looks,
    pub state: CharacterState,
    pub world: WorldId,
    /// Where the character would spawn if it had to join `world` again.
    pub spawn_target: SpawnTarget,
    /// The place that the latest login asked for. It overrides the destination of the next join.
    pub arrival: Option<Portal>,
    pub epoch: u32,
    pub phase: SessionPhase,
    /// `None` from the disconnect until the session ends or another connection resumes it.
    pub connection_id: Option<ConnectionId>,
}

impl PlayerSession {
    /// `None` unless the phase is `Playing`.
    pub fn entity_ref(&self) -> Option<EntityRef> {
        let SessionPhase::Playing(entity) = self.phase else { return None };
        Some(EntityRef { world: self.world, entity })
    }

    /// Enters the `Joining` phase with a new epoch, and returns the command to send to `world`.
    pub fn start_join(&mut self, world: WorldId, spawn_target: SpawnTarget) -> CommandKind {
        self.world = world;
        self.spawn_target = spawn_target.clone();
        self.epoch = self.epoch.wrapping_add(1);
        self.phase = SessionPhase::Joining;
        CommandKind::Join {
            name: self.name.clone(),
            looks: self.avatar,
            epoch: self.epoch,
            spawn_target,
            data: self.state.data.clone(),
        }
    }
}
