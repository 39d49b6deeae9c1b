//! Selects the nearest entities for a view that exceeds the view cap.
//!
//! Such a view has thousands of candidates. They are ranked 64 at a time, in loops that compile to SIMD.

use throng_share::Point;
use throng_share::protocol::{ENTER_CM, LEAVE_CM};

use crate::world::entity_set::{DenseBitSet, EntityBlock};

/// Added to the distance of a candidate that is not currently visible. It equals the gap between the enter and
/// leave radii, so membership is as stable at the cap as at the edge of an uncapped view.
const HYSTERESIS_CM: i16 = (LEAVE_CM - ENTER_CM) as i16;
/// The rank of an id that is not a candidate. It is greater than any candidate's.
const UNRANKED: i16 = 8191;

/// Holds the buffers that are reused for each view. A rank is a distance in centimetres plus any hysteresis.
#[derive(Default)]
pub struct NearestSelector {
    block_indices: Vec<u32>,
    /// Parallel to `block_indices`.
    ranks: Vec<[i16; 64]>,
}

impl NearestSelector {
    /// Reduces `view` to the `view_cap` members of lowest rank. Ties go to the lowest ids. The length of
    /// `positions` must be a multiple of 64.
    ///
    /// Returns an upper bound, in centimetres, on the distance of the retained members from `centre`.
    pub fn retain_nearest(
        &mut self,
        view: &mut DenseBitSet,
        view_cap: usize,
        currently_visible: &DenseBitSet,
        centre: Point,
        positions: &[Point],
    ) -> i64 {
        self.block_indices.clear();
        self.ranks.clear();
        view.drain_blocks(|block| {
            let positions = &positions.as_chunks().0[block.index as usize];
            self.block_indices.push(block.index);
            self.ranks.push(rank_block(
                positions,
                centre,
                block.bits,
                currently_visible.get_word(block.index),
            ));
        });
        let (threshold, mut free_slots) = self.find_threshold(view_cap);
        for (&index, ranks) in self.block_indices.iter().zip(&self.ranks) {
            view.insert_block(EntityBlock { index, bits: build_mask(ranks, |rank| rank < threshold) });
            if free_slots > 0 {
                let ties = EntityBlock { index, bits: build_mask(ranks, |rank| rank == threshold) };
                for id in ties.iter_ids().take(free_slots) {
                    view.insert_block(EntityBlock::from_id(id));
                    free_slots -= 1;
                }
            }
        }
        threshold.into()
    }

    /// Finds, bit by bit, the highest threshold with at most `view_cap` ranks below it. Returns it, and `view_cap`
    /// minus the number of those ranks.
    fn find_threshold(&self, view_cap: usize) -> (i16, usize) {
        let mut threshold = 0;
        let mut free_slots = view_cap;
        for bit in (0..=UNRANKED.ilog2()).rev() {
            let candidate = threshold | 1 << bit;
            if let Some(remainder) = view_cap.checked_sub(self.count_below(candidate)) {
                threshold = candidate;
                free_slots = remainder;
            }
        }
        (threshold, free_slots)
    }

    fn count_below(&self, threshold: i16) -> usize {
        let count_chunk = |ranks: &[i16]| ranks.iter().map(|&rank| u16::from(rank < threshold)).sum::<u16>();
        self.ranks.as_flattened().chunks(u16::MAX.into()).map(count_chunk).map(usize::from).sum()
    }
}

fn rank_block(positions: &[Point; 64], centre: Point, candidate_bits: u64, visible_bits: u64) -> [i16; 64] {
    let mut ranks = [0; 64];
    for (rank, position) in ranks.iter_mut().zip(positions) {
        let x = (position.x - centre.x) as f32;
        let y = (position.y - centre.y) as f32;
        // Adding 2²³ leaves the rounded number in the low bits. A cast would saturate, one lane at a time.
        *rank = ((x * x + y * y).sqrt() + 8_388_608.0).to_bits() as i16;
    }
    for (quarter, ranks) in ranks.as_chunks_mut::<16>().0.iter_mut().enumerate() {
        let candidate_bits = (candidate_bits >> (16 * quarter)) as u16;
        let visible_bits = (visible_bits >> (16 * quarter)) as u16;
        for (lane, rank) in ranks.iter_mut().enumerate() {
            let hysteresis_cm = if visible_bits & 1 << lane == 0 { HYSTERESIS_CM } else { 0 };
            *rank = if candidate_bits & 1 << lane == 0 { UNRANKED } else { rank.wrapping_add(hysteresis_cm) };
        }
    }
    ranks
}

/// Returns a word whose bit `n` is `predicate(ranks[n])`.
fn build_mask(ranks: &[i16; 64], predicate: impl Fn(i16) -> bool) -> u64 {
    let mask_quarter =
        |ranks: &[i16; 16]| (0..16).fold(0, |bits, lane| bits | u16::from(predicate(ranks[lane])) << lane);
    ranks.as_chunks().0.iter().rev().fold(0, |bits, ranks| bits << 16 | u64::from(mask_quarter(ranks)))
}

#[cfg(test)]
mod tests {
    use throng_share::protocol::EntityId;

    use super::*;

    #[test]
    fn selection_matches_a_full_sort() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut selector = NearestSelector::default();
        for _ in 0..300 {
            // On the x axis every distance is an integer, and a small range produces ties.
            let max_distance_cm = [5, 500, LEAVE_CM as i32][rng.usize(..3)];
            let mut positions: Vec<_> =
                (0..320).map(|_| Point::new(rng.i32(0..=max_distance_cm), 0)).collect();
            let mut view = DenseBitSet::default();
            let mut currently_visible = DenseBitSet::default();
            view.grow_to(positions.len());
            currently_visible.grow_to(positions.len());
            let mut ranked_ids = Vec::new();
            for (id, position) in (0..).map(EntityId).zip(&mut positions) {
                let is_visible = rng.bool();
                if is_visible {
                    currently_visible.insert_block(EntityBlock::from_id(id));
                }
                if rng.u8(..4) == 0 {
                    position.x = rng.i32(0..400_000);
                } else {
                    view.insert_block(EntityBlock::from_id(id));
                    ranked_ids.push((position.x + if is_visible { 0 } else { HYSTERESIS_CM.into() }, id));
                }
            }
            let view_cap = rng.usize(..ranked_ids.len());
            ranked_ids.sort();
            let mut expected_ids: Vec<_> = ranked_ids[..view_cap].iter().map(|&(_, id)| id).collect();
            expected_ids.sort();

            selector.retain_nearest(&mut view, view_cap, &currently_visible, Point::default(), &positions);
            let mut retained_ids = Vec::new();
            view.drain_blocks(|block| retained_ids.extend(block.iter_ids()));
            assert_eq!(retained_ids, expected_ids);
        }
    }
}
