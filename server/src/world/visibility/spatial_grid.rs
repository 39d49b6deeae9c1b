//! A uniform grid of all entity positions, rebuilt on each tick.

use std::hint::select_unpredictable;
use std::ops::{Range, RangeInclusive};

use throng_share::protocol::{CELL_CM, ENTER_CM, EntityId, LEAVE_CM};
use throng_share::units::TILE_CM;
use throng_share::{Point, Terrain};

use crate::world::entity_set::{DenseBitSet, EntityBlock, EntitySet};

/// A cell with at least this many members is added to a view as one bitset, if all of them are in range.
const MIN_DENSE_CELL_MEMBERS: usize = 32;
/// With more unsorted ids than this, a rebuild is cheaper than scanning them in each query.
const MAX_UNSORTED_IDS: usize = 1024;

#[derive(Clone, Copy)]
struct GridEntry {
    id: EntityId,
    position: Point,
}

/// The members of a cell as a bitset, and their bounding box.
struct DenseCell {
    members: EntitySet,
    top_left: Point,
    bottom_right: Point,
}

impl DenseCell {
    fn from_entries(entries: &[GridEntry]) -> DenseCell {
        let find_corner = |select: fn(i32, i32) -> i32| {
            entries.iter().fold(entries[0].position, |corner, GridEntry { position, .. }| {
                Point::new(select(corner.x, position.x), select(corner.y, position.y))
            })
        };
        DenseCell {
            members: entries.iter().map(|entry| entry.id).collect(),
            top_left: find_corner(i32::min),
            bottom_right: find_corner(i32::max),
        }
    }

    /// Whether the whole bounding box is within `radius_cm` of `centre`.
    fn is_within_radius(&self, radius_cm: i64, centre: Point) -> bool {
        let from_top_left = centre - self.top_left;
        let to_bottom_right = self.bottom_right - centre;
        let max_offset =
            Point::new(from_top_left.x.max(to_bottom_right.x), from_top_left.y.max(to_bottom_right.y));
        max_offset.distance_squared(Point::default()) <= radius_cm.pow(2)
    }
}

#[derive(Default)]
pub struct SpatialGrid {
    column_count: usize,
    row_count: usize,
    /// Sorted by cell, so that adjacent cells in a row are one slice.
    entries: Vec<GridEntry>,
    /// The index in `entries` at which each cell starts, followed by the length of `entries`.
    cell_offsets: Vec<u32>,
    dense_cells: Vec<Option<Box<DenseCell>>>,
    /// For each cell, the last tick on which an entity moved within, into or out of it.
    last_changed_ticks: Vec<u64>,
    /// The entities that were added or have changed cells since the last rebuild.
    unsorted_ids: Vec<EntityId>,
}

impl SpatialGrid {
    /// Adds cells to cover `terrain`, and marks all as changed on `tick`. The grid is then empty until it is rebuilt.
    pub fn grow_to(&mut self, terrain: &Terrain, tick: u64) {
        let count_cells = |tile_count: i32| (tile_count * TILE_CM / CELL_CM + 1) as usize;
        self.column_count = self.column_count.max(count_cells(terrain.width()));
        self.row_count = self.row_count.max(count_cells(terrain.height()));
        let cell_count = self.column_count * self.row_count;
        self.cell_offsets = vec![0; cell_count + 1];
        self.dense_cells = std::iter::repeat_with(|| None).take(cell_count).collect();
        self.last_changed_ticks = vec![tick; cell_count];
    }

    fn cell_index(&self, position: Point) -> usize {
        (position.y / CELL_CM) as usize * self.column_count + (position.x / CELL_CM) as usize
    }

    pub fn mark_dirty(&mut self, position: Point, tick: u64) {
        let cell = self.cell_index(position);
        self.last_changed_ticks[cell] = tick;
    }

    pub fn add_entity(&mut self, id: EntityId, position: Point, tick: u64) {
        self.mark_dirty(position, tick);
        self.unsorted_ids.push(id);
    }

    pub fn move_entity(&mut self, id: EntityId, from: Point, to: Point, tick: u64) {
        let from_cell = self.cell_index(from);
        let to_cell = self.cell_index(to);
        self.last_changed_ticks[from_cell] = tick;
        self.last_changed_ticks[to_cell] = tick;
        if from_cell != to_cell {
            self.unsorted_ids.push(id);
        }
    }

    pub fn needs_rebuild(&self) -> bool {
        self.unsorted_ids.len() > MAX_UNSORTED_IDS
    }

    /// Iterates over a superset of the entities within `radius_cm` of `centre`. It may contain duplicates.
    pub fn iter_candidates(&self, centre: Point, radius_cm: i32) -> impl Iterator<Item = EntityId> {
        let rows = self.iter_rows(centre, radius_cm);
        let entries = rows.flat_map(|cells| self.get_entries(*cells.start()..cells.end() + 1));
        entries.map(|entry| entry.id).chain(self.unsorted_ids.iter().copied())
    }

    /// Whether a cell within `LEAVE_CM` of `centre` has changed after `tick`.
    pub fn has_changed_since(&self, tick: u64, centre: Point) -> bool {
        self.iter_rows(centre, LEAVE_CM as i32)
            .any(|cells| self.last_changed_ticks[cells].iter().any(|&changed_tick| changed_tick > tick))
    }

    /// Sorts `entities` by cell with a counting sort. `positions` is indexed by entity id.
    pub fn rebuild_cells(&mut self, entities: &EntitySet, positions: &[Point]) {
        self.unsorted_ids.clear();
        self.cell_offsets.fill(0);
        for id in entities.iter() {
            let cell = self.cell_index(positions[id.index()]);
            self.cell_offsets[cell + 1] += 1;
        }
        let mut entry_count = 0;
        for offset in &mut self.cell_offsets {
            entry_count += std::mem::replace(offset, entry_count);
        }
        self.entries.resize(entry_count as usize, GridEntry { id: EntityId(0), position: Point::default() });
        for id in entities.iter() {
            let position = positions[id.index()];
            let cell = self.cell_index(position);
            self.entries[self.cell_offsets[cell + 1] as usize] = GridEntry { id, position };
            self.cell_offsets[cell + 1] += 1;
        }
        for cell in 0..self.dense_cells.len() {
            let entries = self.get_entries(cell..cell + 1);
            self.dense_cells[cell] =
                (entries.len() >= MIN_DENSE_CELL_MEMBERS).then(|| Box::new(DenseCell::from_entries(entries)));
        }
    }

    /// Adds to `view` every entity within `ENTER_CM` of `centre`, and those of `currently_visible` within `LEAVE_CM`.
    pub fn collect_visible(&self, centre: Point, currently_visible: &DenseBitSet, view: &mut DenseBitSet) {
        for cells in self.iter_rows(centre, LEAVE_CM as i32) {
            let mut first_unscanned = *cells.start();
            for cell in cells.clone() {
                if let Some(dense_cell) = &self.dense_cells[cell]
                    && dense_cell.is_within_radius(ENTER_CM, centre)
                {
                    self.scan_cells(first_unscanned..cell, centre, currently_visible, view);
                    first_unscanned = cell + 1;
                    view.union_with(&dense_cell.members);
                }
            }
            self.scan_cells(first_unscanned..cells.end() + 1, centre, currently_visible, view);
        }
    }

    /// Applies the range test of [`SpatialGrid::collect_visible`] to each entry of `cells`.
    fn scan_cells(
        &self,
        cells: Range<usize>,
        centre: Point,
        currently_visible: &DenseBitSet,
        view: &mut DenseBitSet,
    ) {
        for &GridEntry { id, position } in self.get_entries(cells) {
            let EntityBlock { index, bits } = EntityBlock::from_id(id);
            let distance_squared = position.distance_squared(centre);
            let bits_within =
                |radius_cm: i64| select_unpredictable(distance_squared <= radius_cm.pow(2), bits, 0);
            let bits = bits_within(ENTER_CM) | (bits_within(LEAVE_CM) & currently_visible.get_word(index));
            view.insert_block(EntityBlock { index, bits });
        }
    }

    fn get_entries(&self, cells: Range<usize>) -> &[GridEntry] {
        &self.entries[self.cell_offsets[cells.start] as usize..self.cell_offsets[cells.end] as usize]
    }

    /// Iterates over the cells that the circle's bounding box overlaps, as one range of cell indices per row.
    fn iter_rows(&self, centre: Point, radius_cm: i32) -> impl Iterator<Item = RangeInclusive<usize>> {
        let find_span = |centre_cm: i32, cell_count: usize| {
            let to_cell =
                |coordinate_cm: i32| ((coordinate_cm.max(0) / CELL_CM) as usize).min(cell_count - 1);
            (to_cell(centre_cm - radius_cm), to_cell(centre_cm + radius_cm))
        };
        let (left, right) = find_span(centre.x, self.column_count);
        let (top, bottom) = find_span(centre.y, self.row_count);
        (top..bottom + 1).map(move |row| row * self.column_count + left..=row * self.column_count + right)
    }
}
