//! A spatial hash of a map's areas, to find those that contain a position without testing every area.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use throng_share::Point;

use crate::maps::Area;

const BUCKET_SIDE_TILES: i32 = 8;

pub struct AreaIndex {
    /// For each bucket, the ascending indices of the areas that overlap it.
    buckets: FxHashMap<(i32, i32), Vec<usize>>,
}

impl AreaIndex {
    pub fn new(areas: &[Area]) -> AreaIndex {
        let mut buckets = FxHashMap::<_, Vec<_>>::default();
        for (index, area) in areas.iter().enumerate() {
            for position in area.places() {
                let candidates = buckets.entry(to_bucket(position)).or_default();
                if candidates.last() != Some(&index) {
                    candidates.push(index);
                }
            }
        }
        AreaIndex { buckets }
    }

    /// Returns the indices of the areas that contain `position`. `areas` is the slice passed to [`AreaIndex::new`].
    pub fn find_areas(&self, areas: &[Area], position: Point) -> SmallVec<usize, 2> {
        let candidates = self.buckets.get(&to_bucket(position)).into_iter().flatten().copied();
        candidates.filter(|&index| areas[index].contains(position)).collect()
    }
}

fn to_bucket(position: Point) -> (i32, i32) {
    let (column, row) = position.tile();
    (column / BUCKET_SIDE_TILES, row / BUCKET_SIDE_TILES)
}
