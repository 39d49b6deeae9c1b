//! Sets of entity ids as bitsets. A sparse set is small for few members, and holds up to 64 ids per word.

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use throng_share::protocol::EntityId;

/// A subset of the 64 ids that start at `index * 64`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct EntityBlock {
    /// The id of the first entity in the block, divided by 64.
    pub index: u32,
    /// Bit `n` is set if the id `index * 64 + n` is a member.
    pub bits: u64,
}

impl EntityBlock {
    /// Returns the block whose only member is `id`.
    pub fn from_id(id: EntityId) -> EntityBlock {
        EntityBlock { index: id.0 / 64, bits: 1 << (id.0 % 64) }
    }

    pub(super) fn subtract_set(self, excluded: &DenseBitSet) -> EntityBlock {
        EntityBlock { bits: self.bits & !excluded.get_word(self.index), ..self }
    }

    /// Iterates over the members in ascending order.
    pub fn iter_ids(self) -> impl Iterator<Item = EntityId> {
        iter_set_bits(self.bits).map(move |bit| EntityId(self.index * 64 + bit))
    }
}

/// Iterates over the indices of the set bits in `bits`, lowest first.
pub fn iter_set_bits(mut bits: u64) -> impl Iterator<Item = u32> + Clone {
    std::iter::from_fn(move || {
        let lowest = bits.lowest_one()?;
        bits &= bits - 1;
        Some(lowest)
    })
}

/// A sparse bitset: non-empty blocks in ascending order.
#[derive(Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct EntitySet(SmallVec<EntityBlock, 1>);

impl Clone for EntitySet {
    fn clone(&self) -> EntitySet {
        EntitySet(self.blocks().into())
    }
}

impl EntitySet {
    /// Returns the set whose only member is `id`.
    pub fn from_id(id: EntityId) -> EntitySet {
        EntitySet(SmallVec::from([EntityBlock::from_id(id)]))
    }

    /// The non-empty blocks, in ascending order.
    pub fn blocks(&self) -> &[EntityBlock] {
        &self.0
    }

    /// Loads the blocks into the CPU cache. The misses of consecutive calls overlap, unlike those of searches.
    #[inline]
    pub(super) fn prefetch_blocks(&self) {
        const BLOCKS_PER_CACHE_LINE: usize = 64 / size_of::<EntityBlock>();
        for block in self.0.iter().step_by(BLOCKS_PER_CACHE_LINE) {
            std::hint::black_box(block.index);
        }
    }

    /// Iterates over the members in ascending order.
    pub fn iter(&self) -> impl Iterator<Item = EntityId> {
        self.0.iter().flat_map(|block| block.iter_ids())
    }

    /// Counts the members, in time linear in the number of blocks.
    pub fn len(&self) -> usize {
        self.0.iter().map(|block| block.bits.count_ones() as usize).sum()
    }

    /// Whether the set has no members.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether `id` is a member.
    pub fn contains(&self, id: EntityId) -> bool {
        let EntityBlock { index, bits } = EntityBlock::from_id(id);
        self.find_block(index).is_ok_and(|offset| self.0[offset].bits & bits != 0)
    }

    /// Removes all members, and keeps the allocation.
    pub fn clear(&mut self) {
        self.0.clear();
    }

    /// Adds `id`. Takes constant time if it is not below the last block.
    pub fn insert(&mut self, id: EntityId) {
        self.insert_block(EntityBlock::from_id(id));
    }

    /// Adds the members of `block`. Takes constant time if it is not below the last block.
    #[inline(always)]
    pub fn insert_block(&mut self, block: EntityBlock) {
        match self.0.last_mut() {
            _ if block.bits == 0 => {}
            Some(last) if last.index == block.index => last.bits |= block.bits,
            Some(last) if last.index > block.index => self.merge_block(block),
            _ => self.0.push(block),
        }
    }

    fn merge_block(&mut self, block: EntityBlock) {
        match self.find_block(block.index) {
            Ok(offset) => self.0[offset].bits |= block.bits,
            Err(offset) => self.0.insert(offset, block),
        }
    }

    /// Adds the members of `other`.
    pub fn union_with(&mut self, other: &EntitySet) {
        for &block in other.blocks() {
            self.merge_block(block);
        }
    }

    /// Removes the members of `other`.
    pub fn difference_with(&mut self, other: &EntitySet) {
        for block in other.blocks() {
            if let Ok(offset) = self.find_block(block.index) {
                self.0[offset].bits &= !block.bits;
                if self.0[offset].bits == 0 {
                    self.0.remove(offset);
                }
            }
        }
    }

    pub(super) fn difference_with_dense(&mut self, excluded: &DenseBitSet) {
        self.0.retain_mut(|block| {
            *block = block.subtract_set(excluded);
            block.bits != 0
        });
    }

    fn find_block(&self, index: u32) -> Result<usize, usize> {
        self.0.binary_search_by_key(&index, |block| block.index)
    }
}

impl FromIterator<EntityId> for EntitySet {
    fn from_iter<I: IntoIterator<Item = EntityId>>(ids: I) -> EntitySet {
        // `fold` iterates a `flat_map`, such as another set's `iter`, faster than `for` does.
        ids.into_iter().fold(EntitySet::default(), |mut set, id| {
            set.insert(id);
            set
        })
    }
}

/// A dense bitset, for collecting ids in any order. Draining it visits only the words that were written.
#[derive(Default)]
pub struct DenseBitSet {
    words: Vec<u64>,
    /// One bit per element of `words`, set if a member was inserted there since the last drain.
    summary: Vec<u64>,
}

impl DenseBitSet {
    /// Makes the ids below `id_count` addressable.
    pub fn grow_to(&mut self, id_count: usize) {
        self.words.resize(id_count.div_ceil(64), 0);
        self.summary.resize(self.words.len().div_ceil(64), 0);
    }

    /// Branchless, since the range tests that decide whether `bits` is zero are unpredictable.
    #[inline]
    pub fn insert_block(&mut self, EntityBlock { index, bits }: EntityBlock) {
        self.words[index as usize] |= bits;
        self.summary[index as usize / 64] |= u64::from(bits != 0) << (index % 64);
    }

    #[inline]
    pub fn union_with(&mut self, other: &EntitySet) {
        for &block in other.blocks() {
            self.insert_block(block);
        }
    }

    pub fn remove_block(&mut self, EntityBlock { index, bits }: EntityBlock) {
        self.words[index as usize] &= !bits;
    }

    pub fn len(&self) -> usize {
        let groups = self.summary.iter().zip(self.words.chunks(64));
        let count_members = |(&summary, words): (&u64, &[u64])| {
            iter_set_bits(summary).map(|bit| words[bit as usize].count_ones() as usize).sum::<usize>()
        };
        groups.map(count_members).sum()
    }

    pub fn get_word(&self, block_index: u32) -> u64 {
        self.words[block_index as usize]
    }

    pub fn contains(&self, id: EntityId) -> bool {
        let EntityBlock { index, bits } = EntityBlock::from_id(id);
        self.get_word(index) & bits != 0
    }

    /// Calls `visit` with each written block in ascending order, and leaves the set empty.
    pub fn drain_blocks(&mut self, mut visit: impl FnMut(EntityBlock)) {
        for (group, summary) in (0..).zip(&mut self.summary) {
            for index in iter_set_bits(std::mem::take(summary)).map(|bit| group * 64 + bit) {
                visit(EntityBlock { index, bits: std::mem::take(&mut self.words[index as usize]) });
            }
        }
    }

    pub fn clear(&mut self) {
        self.drain_blocks(|_| ());
    }
}
