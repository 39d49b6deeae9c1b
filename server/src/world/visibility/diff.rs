//! Transposes the entities that each viewer gained and lost on a tick into the viewers that gained and lost each
//! entity.

use throng_share::protocol::EntityId;

use crate::world::entity_set::{DenseBitSet, EntityBlock, EntitySet};

/// The viewers that gained and lost one entity.
#[derive(Default)]
pub struct VisibilityDiff {
    pub gained: EntitySet,
    pub lost: EntitySet,
}

/// The part of a [`VisibilityDiff`] within one block of viewers.
#[derive(Clone, Copy, Default)]
struct BlockDiff {
    gained: u64,
    lost: u64,
}

/// Accumulates diffs for one block of viewers at a time, in ascending order of blocks. Until
/// [`DiffBuilder::commit_block`], a (viewer, entity) pair costs one bit.
#[derive(Default)]
pub struct DiffBuilder {
    /// Indexed by entity id. Covers the current block of viewers.
    pending: Vec<BlockDiff>,
    pending_ids: DenseBitSet,
    /// Indexed by entity id. Covers the committed blocks of viewers.
    committed: Vec<VisibilityDiff>,
    committed_ids: DenseBitSet,
}

impl DiffBuilder {
    /// Makes the ids below `id_count` addressable.
    pub fn grow_to(&mut self, id_count: usize) {
        self.pending.resize(id_count, BlockDiff::default());
        self.committed.resize_with(id_count, VisibilityDiff::default);
        self.pending_ids.grow_to(id_count);
        self.committed_ids.grow_to(id_count);
    }

    pub fn record_gained(&mut self, viewer: EntityId, entities: EntityBlock) {
        self.record_change(viewer, entities, |diff| &mut diff.gained);
    }

    pub fn record_lost(&mut self, viewer: EntityId, entities: EntityBlock) {
        self.record_change(viewer, entities, |diff| &mut diff.lost);
    }

    #[inline]
    fn record_change(
        &mut self,
        viewer: EntityId,
        entities: EntityBlock,
        select_field: impl Fn(&mut BlockDiff) -> &mut u64,
    ) {
        if entities.bits != 0 {
            for id in entities.iter_ids() {
                *select_field(&mut self.pending[id.index()]) |= EntityBlock::from_id(viewer).bits;
            }
            self.pending_ids.insert_block(entities);
        }
    }

    /// Commits the pending changes, whose viewers must all be in the block `index`.
    pub fn commit_block(&mut self, index: u32) {
        self.pending_ids.drain_blocks(|entities| {
            for id in entities.iter_ids() {
                let BlockDiff { gained, lost } = std::mem::take(&mut self.pending[id.index()]);
                let diff = &mut self.committed[id.index()];
                diff.gained.insert_block(EntityBlock { index, bits: gained });
                diff.lost.insert_block(EntityBlock { index, bits: lost });
            }
            self.committed_ids.insert_block(entities);
        });
    }

    /// Calls `visit` with each block of entities that have a committed diff, in ascending order, and with a function
    /// that takes the diff of an entity. `visit` must take each of them, which leaves the builder empty.
    pub fn drain_diffs(
        &mut self,
        mut visit: impl FnMut(EntityBlock, &mut dyn FnMut(EntityId) -> VisibilityDiff),
    ) {
        self.committed_ids.drain_blocks(|entities| {
            visit(entities, &mut |id| std::mem::take(&mut self.committed[id.index()]));
        });
    }
}
