//! Builds the directory of places from all maps, once their portals are resolved.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use throng_share::Point;
use throng_share::places::{IslandId, Place, PlaceDirectory, PortalEntrance};

use super::map::{Map, to_spawn_key};
use super::published_file::PublishedFile;
use super::region::{Tile, tile_centre};
use super::spawn::SpawnFinder;

const NO_ISLAND: IslandId = IslandId::MAX;

/// Gives each of `maps` the directory and its file. No portal of `maps` may be broken.
pub fn publish_places(maps: &mut [Map]) {
    let directory = Arc::new(build_directory(maps));
    let file = PublishedFile::from_content(directory.encode_file(), PublishedFile::BINARY_TYPE);
    for map in maps {
        map.places = directory.clone();
        map.places_path = Some(file.path.clone());
        map.files.push(file.clone());
    }
}

fn build_directory(maps: &[Map]) -> PlaceDirectory {
    let mut directory = PlaceDirectory {
        map_names: maps.iter().map(|map| map.name.clone()).collect(),
        map_keys: maps.iter().map(|map| to_spawn_key(&map.name)).collect(),
        ..PlaceDirectory::default()
    };
    // Keyed by map name and spawn key. The empty key is a map's default spawn.
    let mut arrival_islands = BTreeMap::new();
    let mut entrance_portals = Vec::new();
    for (map_index, map) in (0..).zip(maps) {
        let mut islands = IslandLabels::new(map, &mut directory.island_count);
        let spawn_areas = std::iter::once(("", &map.spawns[0].spawn_area))
            .chain(map.named_spawn_areas.iter().map(|(key, area)| (key.as_str(), area)));
        for (key, spawn_area) in spawn_areas {
            arrival_islands.insert((map.name.as_str(), key), islands.find_main_island(spawn_area.tiles()));
        }
        directory.places.extend(list_places(map_index, map, &mut islands));

        // A portal needs one entrance for each island beside it. The most central is used.
        for (portal, tiles) in map.portals.iter().zip(map.portal_index.list_tiles(map.portals.len())) {
            let centre = tiles.find_centre().unwrap_or_default();
            let finder = map.spawn_finder();
            let mut walkable_tiles: Vec<_> =
                tiles.tiles().iter().copied().filter(|&tile| finder.is_free(tile)).collect();
            walkable_tiles.sort_by_key(|&tile| tile_centre(tile).distance_squared(centre));
            let mut entrances = BTreeMap::new();
            for inside @ (column, row) in walkable_tiles {
                directory.portal_tiles.push([map_index, column, row]);
                for outside in finder.iter_neighbours(inside).filter(|&tile| finder.is_spawnable(tile)) {
                    entrances
                        .entry(islands.get_or_label(outside))
                        .or_insert([outside, inside].map(tile_centre));
                }
            }
            for (island, [outside, inside]) in entrances {
                directory.entrances.push(PortalEntrance {
                    map: map_index,
                    outside,
                    inside,
                    island,
                    target_island: NO_ISLAND,
                });
                entrance_portals.push(portal);
            }
        }
    }
    for (entrance, portal) in directory.entrances.iter_mut().zip(entrance_portals) {
        let key = to_spawn_key(portal.spawn.as_deref().unwrap_or_default());
        entrance.target_island = arrival_islands[&(&*portal.map, key.as_str())];
    }
    directory
}

/// Returns the default spawn and the areas of `map` that are linkable, sorted by key.
fn list_places(map_index: u16, map: &Map, islands: &mut IslandLabels) -> Vec<Place> {
    let mut create_place = |name: &str, key, is_listed, tiles: &[Tile], centre: Point, bounds| {
        let island = islands.find_main_island(tiles);
        let tiles = tiles.iter().copied().filter(|&tile| islands.get_or_label(tile) == island);
        let nearest = tiles.min_by_key(|&tile| tile_centre(tile).distance_squared(centre));
        let tile = nearest.expect("the main island has one of the tiles");
        Place {
            map: map_index,
            name: name.trim().into(),
            key,
            is_listed,
            position: tile_centre(tile),
            bounds,
            island,
        }
    };
    let spawn = &map.spawns[0];
    let spawn_bounds = [map.terrain.clamp_point(spawn.position); 2];
    let mut places = Vec::new();
    if spawn.is_linkable {
        places.push(create_place(
            "",
            String::new(),
            true,
            spawn.spawn_area.tiles(),
            spawn.position,
            spawn_bounds,
        ));
    }
    // Of several areas with one name, only the first is a destination.
    let mut areas = BTreeMap::new();
    for area in &map.areas {
        areas.entry(to_spawn_key(&area.name)).or_insert(area);
    }
    for (key, area) in areas {
        if let Some(spawn_area) =
            map.named_spawn_areas.get(&key).filter(|_| area.is_linkable && !key.is_empty())
        {
            let bounds = area.region.find_bounds().unwrap_or([map.terrain.clamp_point(area.centre); 2]);
            places.push(create_place(
                &area.name,
                key,
                area.is_listed,
                spawn_area.tiles(),
                area.centre,
                bounds,
            ));
        }
    }
    places
}

/// Labels the islands of one map, each by a flood fill when one of its tiles is first queried.
struct IslandLabels<'a> {
    finder: SpawnFinder<'a>,
    /// In row-major order.
    labels: Vec<IslandId>,
    island_count: &'a mut u32,
}

impl<'a> IslandLabels<'a> {
    fn new(map: &'a Map, island_count: &'a mut u32) -> IslandLabels<'a> {
        let tile_count = (map.terrain.width() * map.terrain.height()) as usize;
        IslandLabels { finder: map.spawn_finder(), labels: vec![NO_ISLAND; tile_count], island_count }
    }

    /// Returns the island with the most of `tiles`, which are a spawn area. Others may be enclosed, as behind a counter.
    fn find_main_island(&mut self, tiles: &[Tile]) -> IslandId {
        let mut tile_counts = BTreeMap::<IslandId, usize>::new();
        for &tile in tiles {
            *tile_counts.entry(self.get_or_label(tile)).or_default() += 1;
        }
        tile_counts.into_iter().max_by_key(|&(_, count)| count).expect("a spawn area is never empty").0
    }

    /// `seed` must be walkable, and outside every portal.
    fn get_or_label(&mut self, seed: Tile) -> IslandId {
        let width = self.finder.terrain.width() as usize;
        let to_index = |(column, row): Tile| usize::from(row) * width + usize::from(column);
        if self.labels[to_index(seed)] == NO_ISLAND {
            let island = *self.island_count;
            *self.island_count += 1;
            self.labels[to_index(seed)] = island;
            let mut frontier = VecDeque::from([seed]);
            while let Some(tile) = frontier.pop_front() {
                for neighbour in self.finder.iter_neighbours(tile) {
                    let label = &mut self.labels[to_index(neighbour)];
                    if *label == NO_ISLAND && self.finder.is_spawnable(neighbour) {
                        *label = island;
                        frontier.push_back(neighbour);
                    }
                }
            }
        }
        self.labels[to_index(seed)]
    }
}
