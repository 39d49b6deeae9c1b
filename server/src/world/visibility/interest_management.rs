//! Maintains each player's view, the set of entities that it sees, and each entity's set of observers.

use throng_share::protocol::{EntityId, LEAVE_CM};
use throng_share::units::TICK_MS;
use throng_share::walk::DEFAULT_SPEED;
use throng_share::{Point, Terrain};

use super::diff::{DiffBuilder, VisibilityDiff};
use super::spatial_grid::SpatialGrid;
use super::view_cap::NearestSelector;
use crate::world::entity_set::{DenseBitSet, EntityBlock, EntitySet};

/// Each view is refreshed five times a second.
const REFRESH_TICKS: u64 = 4;
/// The refresh period of a capped view, which has thousands of candidates to rank and already holds the nearest.
const CAPPED_REFRESH_TICKS: u64 = 20;
/// How fast two entities separate when they walk in opposite directions at the default speed.
const SEPARATION_CM_PER_TICK: i64 = 2 * DEFAULT_SPEED.get() as i64 * TICK_MS / 1000;

#[derive(Default)]
struct Visibility {
    view: EntitySet,
    /// The viewers whose view contains this entity. The view cap makes visibility asymmetric.
    observers: EntitySet,
    refreshed_tick: u64,
    /// The tick on which the entity was added or last teleported.
    appeared_tick: u64,
    /// Until this tick no member of a capped view can be beyond `LEAVE_CM`. 0 if the view is not capped.
    in_range_until_tick: u64,
    /// Whether members may have been removed from `view` since its refresh. If not, a capped view is still full.
    may_have_shrunk: bool,
}

pub struct InterestManager {
    view_cap: usize,
    tick: u64,
    grid: SpatialGrid,
    entities: EntitySet,
    /// The players. NPCs and objects are visible, but have no view.
    viewers: EntitySet,
    /// The viewers to refresh on this tick, regardless of their schedule.
    pending_refresh: EntitySet,
    /// The entities that were removed on this tick.
    removed: DenseBitSet,
    /// The entities whose `view` or `observers` may still contain an id in `removed`.
    stale_sets: DenseBitSet,
    /// Indexed by entity id, and padded to a multiple of 64.
    positions: Vec<Point>,
    /// Indexed by entity id.
    visibilities: Vec<Visibility>,
    diffs: DiffBuilder,
    buffers: RefreshBuffers,
}

/// Reused by each view refresh. The sets are dense, as merging sparse sets mispredicts a branch per block.
#[derive(Default)]
struct RefreshBuffers {
    old_view: DenseBitSet,
    new_view: DenseBitSet,
    selector: NearestSelector,
}

impl InterestManager {
    pub fn new(terrain: &Terrain, view_cap: usize) -> InterestManager {
        let mut grid = SpatialGrid::default();
        grid.grow_to(terrain, 0);
        InterestManager {
            view_cap,
            tick: 1,
            grid,
            entities: EntitySet::default(),
            viewers: EntitySet::default(),
            pending_refresh: EntitySet::default(),
            removed: DenseBitSet::default(),
            stale_sets: DenseBitSet::default(),
            positions: Vec::new(),
            visibilities: Vec::new(),
            diffs: DiffBuilder::default(),
            buffers: RefreshBuffers::default(),
        }
    }

    pub fn viewers(&self) -> &EntitySet {
        &self.viewers
    }

    pub fn view(&self, id: EntityId) -> &EntitySet {
        &self.visibilities[id.index()].view
    }

    pub fn observers(&self, id: EntityId) -> &EntitySet {
        &self.visibilities[id.index()].observers
    }

    /// The entity's position on this tick.
    pub fn position(&self, id: EntityId) -> Point {
        self.positions[id.index()]
    }

    /// Makes every position in `terrain` valid, besides those that are valid already.
    pub fn grow_grid(&mut self, terrain: &Terrain) {
        self.grid.grow_to(terrain, self.tick);
        self.grid.rebuild_cells(&self.entities, &self.positions);
    }

    pub fn is_within_radius(&self, radius_cm: i64, first: EntityId, second: EntityId) -> bool {
        self.positions[first.index()].distance_squared(self.positions[second.index()]) <= radius_cm.pow(2)
    }

    /// Returns the entities within `radius_cm` of `centre`, nearest first. It may include those removed on this tick.
    pub fn find_nearby(&mut self, centre: Point, radius_cm: i32) -> Vec<EntityId> {
        if self.grid.needs_rebuild() {
            self.grid.rebuild_cells(&self.entities, &self.positions);
        }
        let mut matches: Vec<_> = self
            .grid
            .iter_candidates(centre, radius_cm)
            .map(|id| (self.positions[id.index()].distance_squared(centre), id))
            .filter(|(distance_squared, _)| *distance_squared <= i64::from(radius_cm).pow(2))
            .collect();
        matches.sort_unstable();
        matches.dedup();
        matches.into_iter().map(|(_, id)| id).collect()
    }

    /// A removed `id` may be added again only after the next [`InterestManager::refresh_views`].
    pub fn add_entity(&mut self, id: EntityId, position: Point, is_viewer: bool) {
        let id_count = self.visibilities.len().max(id.index() + 1);
        self.visibilities.resize_with(id_count, Visibility::default);
        self.diffs.grow_to(id_count);
        self.positions.resize(id_count.next_multiple_of(64), position);
        let RefreshBuffers { old_view, new_view, .. } = &mut self.buffers;
        for set in [&mut self.removed, &mut self.stale_sets, old_view, new_view] {
            set.grow_to(id_count);
        }
        self.positions[id.index()] = position;
        self.visibilities[id.index()].appeared_tick = self.tick;
        self.grid.add_entity(id, position, self.tick);
        self.entities.insert(id);
        if is_viewer {
            self.viewers.insert(id);
            self.pending_refresh.insert(id);
        }
    }

    /// Returns the entity's observers.
    pub fn remove_entity(&mut self, id: EntityId) -> EntitySet {
        let Visibility { view, observers, .. } = std::mem::take(&mut self.visibilities[id.index()]);
        self.stale_sets.union_with(&view);
        self.stale_sets.union_with(&observers);
        self.grid.mark_dirty(self.positions[id.index()], self.tick);
        self.removed.insert_block(EntityBlock::from_id(id));
        observers
    }

    /// Removes the entity from every view, before a teleport. Returns its former observers.
    pub fn hide_from_all(&mut self, id: EntityId) -> EntitySet {
        let visibility = &mut self.visibilities[id.index()];
        visibility.in_range_until_tick = 0;
        visibility.appeared_tick = self.tick;
        let observers = std::mem::take(&mut visibility.observers);
        let hidden = EntitySet::from_id(id);
        for observer in observers.iter() {
            let visibility = &mut self.visibilities[observer.index()];
            visibility.view.difference_with(&hidden);
            visibility.may_have_shrunk = true;
        }
        self.grid.mark_dirty(self.positions[id.index()], self.tick);
        if self.viewers.contains(id) {
            self.pending_refresh.insert(id);
        }
        observers
    }

    /// Adds an entity that appeared within the last [`CAPPED_REFRESH_TICKS`] to the views within `radius_cm` that
    /// are below the cap, before their scheduled refresh. Returns the new observers.
    pub fn reveal_nearby(&mut self, id: EntityId, radius_cm: i32) -> EntitySet {
        if self.tick - self.visibilities[id.index()].appeared_tick > CAPPED_REFRESH_TICKS {
            return EntitySet::default();
        }
        let nearby = self.find_nearby(self.positions[id.index()], radius_cm).into_iter();
        let is_viewer = |&other: &EntityId| self.viewers.contains(other) && !self.removed.contains(other);
        let can_gain_entity = |&viewer: &EntityId| {
            viewer != id && !self.view(viewer).contains(id) && self.view(viewer).len() < self.view_cap
        };
        let new_observers: EntitySet = nearby.filter(is_viewer).filter(can_gain_entity).collect();
        for observer in new_observers.iter() {
            self.visibilities[observer.index()].view.insert(id);
        }
        self.visibilities[id.index()].observers.union_with(&new_observers);
        new_observers
    }

    pub fn set_position(&mut self, id: EntityId, position: Point) {
        let previous = std::mem::replace(&mut self.positions[id.index()], position);
        if previous != position {
            self.grid.move_entity(id, previous, position, self.tick);
        }
    }

    /// Ends a tick: recomputes the views that are due, and calls `emit_diff` for each entity that entered or left any.
    pub fn refresh_views(&mut self, mut emit_diff: impl FnMut(EntityId, VisibilityDiff)) {
        self.prune_removed();
        self.grid.rebuild_cells(&self.entities, &self.positions);

        let mut due_viewers = std::mem::take(&mut self.pending_refresh);
        for &block in self.viewers.blocks() {
            if is_scheduled(block.index, self.tick, REFRESH_TICKS) {
                due_viewers.insert_block(block);
            }
        }
        for block in due_viewers.blocks() {
            let mut stale_viewers = EntityBlock { index: block.index, bits: 0 };
            for viewer in block.iter_ids().filter(|&viewer| self.needs_refresh(viewer)) {
                stale_viewers.bits |= EntityBlock::from_id(viewer).bits;
            }
            // Socket writes evict the sets from the cache between two ticks.
            for viewer in stale_viewers.iter_ids() {
                self.view(viewer).prefetch_blocks();
            }
            for viewer in stale_viewers.iter_ids() {
                self.refresh_view(viewer);
            }
            self.diffs.commit_block(block.index);
        }

        self.diffs.drain_diffs(|entities, take_diff| {
            for id in entities.iter_ids() {
                self.visibilities[id.index()].observers.prefetch_blocks();
            }
            for id in entities.iter_ids() {
                let diff = take_diff(id);
                let observers = &mut self.visibilities[id.index()].observers;
                observers.difference_with(&diff.lost);
                observers.union_with(&diff.gained);
                emit_diff(id, diff);
            }
        });
        self.tick += 1;
    }

    /// Runs once per tick, so that many removals cost one pass per affected set and not one per pair of entities.
    fn prune_removed(&mut self) {
        for set in [&mut self.entities, &mut self.viewers, &mut self.pending_refresh] {
            set.difference_with_dense(&self.removed);
        }
        self.stale_sets.drain_blocks(|block| {
            for id in block.iter_ids() {
                let visibility = &mut self.visibilities[id.index()];
                visibility.view.difference_with_dense(&self.removed);
                visibility.observers.difference_with_dense(&self.removed);
                visibility.may_have_shrunk = true;
            }
        });
        self.removed.clear();
    }

    fn needs_refresh(&self, viewer: EntityId) -> bool {
        let visibility = &self.visibilities[viewer.index()];
        // A capped view is deferred only while all its members are in range and it is at least 90% full.
        // `may_have_shrunk` avoids `len`, which reads every block of the view.
        let is_deferred = self.tick <= visibility.in_range_until_tick
            && !is_scheduled(EntityBlock::from_id(viewer).index, self.tick, CAPPED_REFRESH_TICKS)
            && (!visibility.may_have_shrunk || visibility.view.len() * 10 >= self.view_cap * 9);
        !is_deferred && self.grid.has_changed_since(visibility.refreshed_tick, self.positions[viewer.index()])
    }

    fn refresh_view(&mut self, viewer: EntityId) {
        let visibility = &mut self.visibilities[viewer.index()];
        let centre = self.positions[viewer.index()];
        let RefreshBuffers { old_view, new_view, selector } = &mut self.buffers;
        old_view.union_with(&visibility.view);
        self.grid.collect_visible(centre, old_view, new_view);
        new_view.remove_block(EntityBlock::from_id(viewer));
        visibility.refreshed_tick = self.tick;
        visibility.in_range_until_tick = 0;
        visibility.may_have_shrunk = false;
        if new_view.len() > self.view_cap {
            let radius_cm =
                selector.retain_nearest(new_view, self.view_cap, old_view, centre, &self.positions);
            visibility.in_range_until_tick =
                self.tick + ((LEAVE_CM - radius_cm).max(0) / SEPARATION_CM_PER_TICK) as u64;
        }

        for block in visibility.view.blocks() {
            self.diffs.record_lost(viewer, block.subtract_set(new_view));
        }
        visibility.view.clear();
        new_view.drain_blocks(|block| {
            self.diffs.record_gained(viewer, block.subtract_set(old_view));
            visibility.view.insert_block(block);
        });
        old_view.clear();
    }
}

/// Viewers are scheduled by block, which keeps the recipient sets of each tick dense.
fn is_scheduled(block_index: u32, tick: u64, period_ticks: u64) -> bool {
    u64::from(block_index) % period_ticks == tick % period_ticks
}
