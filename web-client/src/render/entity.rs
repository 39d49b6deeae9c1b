//! The per-frame snapshot of an entity.

use std::sync::Arc;

use throng_share::Point;
use throng_share::protocol::{EntityId, EntityKind, Looks};
use throng_share::replica::Pose;

/// An entity as it is drawn in the current frame.
pub struct RenderEntity {
    pub id: EntityId,
    pub name: Arc<str>,
    pub kind: EntityKind,
    pub avatar: Looks,
    pub pose: Pose,
    /// The width and height of its bounding box. `pose.position` is the centre of the bottom edge.
    pub size_m: [f64; 2],
}

impl RenderEntity {
    pub fn contains_point(&self, point: Point) -> bool {
        let [x, y] = (point - self.pose.position).metres();
        let [width, height] = self.size_m;
        x.abs() <= width / 2.0 && (-height..=0.0).contains(&y)
    }
}

/// Returns the `max_count` entities nearest to the local player that satisfy `predicate`, in unspecified order.
/// The local player is `entities[0]`, and is excluded.
pub fn find_nearest_entities(
    entities: &[RenderEntity],
    max_count: usize,
    predicate: impl Fn(&RenderEntity) -> bool,
) -> Vec<&RenderEntity> {
    let Some((player, others)) = entities.split_first() else { return Vec::new() };
    let mut nearest: Vec<_> = others.iter().filter(|entity| predicate(entity)).collect();
    if nearest.len() > max_count {
        nearest.sort_by_cached_key(|entity| entity.pose.position.distance_squared(player.pose.position));
        nearest.truncate(max_count);
    }
    nearest
}
