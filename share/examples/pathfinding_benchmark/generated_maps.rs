//! Seeded generators for maps that are hard cases for pathfinding, and for clicks on them.

use fastrand::Rng;
use throng_share::{Point, Terrain};

pub type MapGenerator = fn(&mut TerrainBuilder);

pub const MAP_GENERATORS: [(&str, MapGenerator); 10] = [
    ("open", |_| {}),
    ("town", add_town),
    ("noise 20%", |builder| add_noise(builder, 20)),
    ("noise 35%", |builder| add_noise(builder, 35)),
    ("rooms and doors", add_rooms),
    ("rivers", add_rivers),
    ("town with rivers", |builder| {
        add_town(builder);
        add_rivers(builder);
    }),
    ("woods with rivers", |builder| {
        add_noise(builder, 3);
        add_rivers(builder);
    }),
    ("perfect maze", add_maze),
    ("maze with loops", |builder| {
        add_maze(builder);
        builder.set_random_tiles(builder.side * builder.side / 200, false);
    }),
];

pub fn generate_terrain(generator: MapGenerator, side: u16, seed: u64) -> Terrain {
    let solid = vec![false; usize::from(side).pow(2)];
    let mut builder = TerrainBuilder { side: side.into(), solid, rng: Rng::with_seed(seed) };
    generator(&mut builder);
    let mut terrain = Terrain::new_open(side, side);
    for index in (0..builder.side.pow(2)).filter(|&index| builder.solid[index as usize]) {
        terrain.set_solid(index % builder.side, index / builder.side);
    }
    terrain
}

/// Returns a free start, and a target within 40 m that may be free, solid, enclosed or off the map.
pub fn generate_click(terrain: &Terrain, rng: &mut Rng) -> (Point, Point) {
    loop {
        let from = Point::new(rng.i32(0..terrain.width() * 100), rng.i32(0..terrain.height() * 100));
        let to = from + Point::new(rng.i32(-4000..=4000), rng.i32(-4000..=4000));
        if terrain.is_free(from) && from.distance_cm(to) <= 4000 {
            return (from, to);
        }
    }
}

/// A tile grid in which, unlike in a `Terrain`, a solid tile can be made free again.
pub struct TerrainBuilder {
    side: i32,
    solid: Vec<bool>,
    rng: Rng,
}

impl TerrainBuilder {
    fn fill_rect(&mut self, (left, top): (i32, i32), (width, height): (i32, i32), solid: bool) {
        for row in top.max(0)..self.side.min(top + height) {
            for column in left.max(0)..self.side.min(left + width) {
                self.solid[(row * self.side + column) as usize] = solid;
            }
        }
    }

    fn set_random_tiles(&mut self, count: i32, solid: bool) {
        for _ in 0..count {
            let tile = (self.rng.i32(0..self.side), self.rng.i32(0..self.side));
            self.fill_rect(tile, (1, 1), solid);
        }
    }

    /// Returns the top left tile of each cell of a square grid.
    fn list_cell_origins(&self, cell_tiles: usize) -> impl Iterator<Item = (i32, i32)> + use<> {
        let starts = (0..self.side).step_by(cell_tiles);
        starts.clone().flat_map(move |top| starts.clone().map(move |left| (left, top)))
    }
}

fn add_noise(builder: &mut TerrainBuilder, percent: u32) {
    builder.solid.fill_with(|| builder.rng.u32(0..100) < percent);
}

/// Scattered single tiles, and hollow buildings of which one in four has no door.
fn add_town(builder: &mut TerrainBuilder) {
    add_noise(builder, 1);
    for (left, top) in builder.list_cell_origins(21) {
        let left = left + builder.rng.i32(0..4);
        let top = top + builder.rng.i32(0..4);
        let width = builder.rng.i32(6..17);
        let height = builder.rng.i32(6..17);
        builder.fill_rect((left, top), (width, height), true);
        builder.fill_rect((left + 1, top + 1), (width - 2, height - 2), false);
        let is_sealed = builder.rng.u32(0..4) == 0;
        builder.fill_rect((left + width / 2, top + height - 1), (1, 1), is_sealed);
    }
}

/// A grid of rooms in which 30% of the walls have no door.
fn add_rooms(builder: &mut TerrainBuilder) {
    for (left, top) in builder.list_cell_origins(11) {
        builder.fill_rect((left, top), (11, 1), true);
        builder.fill_rect((left, top), (1, 11), true);
        for door in [(left + builder.rng.i32(1..11), top), (left, top + builder.rng.i32(1..11))] {
            let is_missing = builder.rng.u32(0..10) < 3;
            builder.fill_rect(door, (1, 1), is_missing);
        }
    }
}

/// Four rivers across the whole map, each with one bridge.
fn add_rivers(builder: &mut TerrainBuilder) {
    let side = builder.side;
    for top in (1..5).map(|river| river * side / 5) {
        builder.fill_rect((0, top), (side, 4), true);
        let bridge = builder.rng.i32(0..side - 3);
        builder.fill_rect((bridge, top - 10), (3, 24), false);
    }
}

/// A perfect maze from a depth-first search, which gives the longest paths.
fn add_maze(builder: &mut TerrainBuilder) {
    let side = builder.side;
    builder.solid.fill(true);
    builder.fill_rect((1, 1), (1, 1), false);
    let mut stack = vec![(1, 1)];
    while let Some(&(x, y)) = stack.last() {
        let mut unvisited = vec![(x - 2, y), (x + 2, y), (x, y - 2), (x, y + 2)];
        unvisited.retain(|&(x, y)| x.min(y) > 0 && x.max(y) < side && builder.solid[(y * side + x) as usize]);
        if unvisited.is_empty() {
            stack.pop();
        } else {
            let next = unvisited[builder.rng.u32(0..unvisited.len() as u32) as usize];
            builder.fill_rect(((x + next.0) / 2, (y + next.1) / 2), (1, 1), false);
            builder.fill_rect(next, (1, 1), false);
            stack.push(next);
        }
    }
}
