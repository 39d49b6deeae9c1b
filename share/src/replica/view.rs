//! The client's copy of the entities in its area of interest.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::entity_diff::EntityDiff;
use super::event::ReplicaEvent;
use super::interpolation::{FADE_MS, InterpolatedEntity, InterpolationContext};
use super::pose::Pose;
use crate::protocol::{Entity, EntityId};
use crate::terrain::Terrain;
use crate::units::{Point, Time};
use crate::walk::Walk;

/// A notification is inconsistent with the view.
pub(super) struct DesyncError;

/// The entities that the server replicates to this client, excluding the local player.
#[derive(Default)]
pub struct View {
    entities: FxHashMap<EntityId, InterpolatedEntity>,
    /// Removed entities that are still fading out, oldest first, each with the time of its removal.
    fading_entities: VecDeque<(Time, InterpolatedEntity)>,
}

impl View {
    /// Returns the entity with `id`, if it is in the view.
    pub fn get(&self, id: EntityId) -> Option<&InterpolatedEntity> {
        self.entities.get(&id)
    }

    /// The latest state of every entity, in an unspecified order.
    pub fn entities(&self) -> impl ExactSizeIterator<Item = &Entity> {
        self.entities.values().map(InterpolatedEntity::entity)
    }

    /// The checksum to compare with a [`Digest`](crate::protocol::Notification::Digest).
    pub fn digest(&self) -> u32 {
        self.entities().map(Entity::fingerprint).fold(0, u32::wrapping_add)
    }

    pub(super) fn add_entity(
        &mut self,
        entity: Entity,
        context: InterpolationContext,
    ) -> Result<ReplicaEvent, DesyncError> {
        if self.entities.contains_key(&entity.id) {
            return Err(DesyncError);
        }
        self.entities.insert(entity.id, InterpolatedEntity::new(entity.clone(), context));
        Ok(ReplicaEvent::Entered(entity))
    }

    pub(super) fn remove_entity(&mut self, id: EntityId, now: Time) -> Result<ReplicaEvent, DesyncError> {
        let removed = self.entities.remove(&id).ok_or(DesyncError)?;
        let event = ReplicaEvent::Left(removed.entity().clone());
        self.prune_faded(now);
        self.fading_entities.push_back((now, removed));
        Ok(event)
    }

    /// Gives the entity `id` the walk that `build_walk` derives from its previous one.
    pub(super) fn update_walk(
        &mut self,
        id: EntityId,
        context: InterpolationContext,
        build_walk: impl FnOnce(&Walk) -> Walk,
    ) -> Result<ReplicaEvent, DesyncError> {
        let interpolated = self.entities.get_mut(&id).ok_or(DesyncError)?;
        let walk = build_walk(&interpolated.entity().walk);
        // Moves are deltas, so their sum can exceed the ranges that decoding enforces.
        Time::try_from(walk.start_time().0).or(Err(DesyncError))?;
        Point::try_from((walk.origin().x, walk.origin().y)).or(Err(DesyncError))?;
        interpolated.push_walk(walk, context);
        Ok(ReplicaEvent::Moved(interpolated.entity().clone()))
    }

    pub(super) fn update_entity(
        &mut self,
        entity: Entity,
        context: InterpolationContext,
    ) -> Result<ReplicaEvent, DesyncError> {
        self.entities.get_mut(&entity.id).ok_or(DesyncError)?.replace_entity(entity.clone(), context);
        Ok(ReplicaEvent::Changed(entity))
    }

    /// Replaces the view with `snapshot`, and returns the differences in order of ID.
    pub(super) fn apply_snapshot(
        &mut self,
        snapshot: Vec<Entity>,
        context: InterpolationContext,
    ) -> Vec<EntityDiff> {
        let mut old_entities = std::mem::take(&mut self.entities);
        let mut diffs = Vec::new();
        for entity in snapshot {
            let interpolated = match old_entities.remove(&entity.id) {
                Some(old) if *old.entity() == entity => old,
                mismatched => {
                    let client = mismatched.map(|old| old.entity().clone());
                    diffs.push(EntityDiff { id: entity.id, client, server: Some(entity.clone()) });
                    InterpolatedEntity::new(entity, context)
                }
            };
            self.entities.insert(interpolated.entity().id, interpolated);
        }
        for (&id, stale) in &old_entities {
            diffs.push(EntityDiff { id, client: Some(stale.entity().clone()), server: None });
        }
        // Every sort in the client uses this method with an `i64` key, so the wasm download has one instance.
        diffs.sort_by_cached_key(|diff| i64::from(diff.id.0));
        diffs
    }

    /// Returns the pose of every entity, followed by those that are fading out.
    pub(super) fn sample_poses<'a>(
        &'a mut self,
        context: InterpolationContext,
        terrain: &'a Terrain,
    ) -> impl Iterator<Item = (&'a Entity, Pose)> {
        self.prune_faded(context.now);
        let present = self.entities.values_mut().map(|interpolated| (1.0, interpolated));
        let fading = self.fading_entities.iter_mut().map(move |(removed_at, interpolated)| {
            (1.0 - (context.now - *removed_at) as f32 / FADE_MS as f32, interpolated)
        });
        present.chain(fading).map(move |(max_opacity, interpolated)| {
            let pose = interpolated.sample_pose(context, terrain);
            (interpolated.entity(), Pose { opacity: pose.opacity.min(max_opacity), ..pose })
        })
    }

    fn prune_faded(&mut self, now: Time) {
        while self.fading_entities.pop_front_if(|(removed_at, _)| now - *removed_at >= FADE_MS).is_some() {}
    }
}
