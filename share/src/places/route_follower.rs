//! A walk to a place in any map: one path after another, through the fewest portals and around all others.

use super::directory::{Place, PlaceDirectory, PortalEntrance};
use crate::pathfinding::Navigator;
use crate::protocol::MapInfo;
use crate::replica::{Input, LocalMs, Replica};
use crate::units::{MAX_WAYPOINTS, Path, Point};

/// Ends a route that a game keeps diverting, or that a portal with several destinations sends in circles.
const MAX_PATH_COUNT: u32 = 1000;
/// Keeps a route that is diverted on every tick within the rate limit for moves.
const MIN_PLAN_INTERVAL_MS: i64 = 200;
const UNREACHABLE: u32 = u32::MAX;

/// The result of [`RouteFollower::poll_step`].
#[derive(Debug, PartialEq, Eq)]
pub enum RouteStep {
    /// Pass this to the replica.
    Move(Input),
    /// The player is walking, changing maps or reconnecting.
    Wait,
    /// The route has ended at the place.
    Arrived,
    /// The route has ended, because no route leads to the place.
    Unreachable,
}

/// The progress of one walk to a place. Drop it to cancel the walks that follow the current one.
pub struct RouteFollower {
    place: Place,
    /// For each island, the fewest portals between it and `place`.
    portal_counts: Vec<u32>,
    /// A map, and its path finder in which portals are walls.
    navigator: Option<(MapInfo, Navigator)>,
    /// The end of the latest path.
    destination: Option<Point>,
    path_count: u32,
    next_plan_at: LocalMs,
}

impl RouteFollower {
    /// Starts a route to `place`, which is from `directory`.
    pub fn new(directory: &PlaceDirectory, place: &Place) -> RouteFollower {
        RouteFollower {
            place: place.clone(),
            portal_counts: count_portals(directory, place),
            navigator: None,
            destination: None,
            path_count: 0,
            next_plan_at: LocalMs::MIN,
        }
    }

    /// The destination.
    pub fn place(&self) -> &Place {
        &self.place
    }

    /// Call this regularly, such as on each animation frame and after each frame from the server, with the
    /// `directory` that was passed to [`RouteFollower::new`].
    pub fn poll_step(&mut self, directory: &PlaceDirectory, replica: &Replica, now: LocalMs) -> RouteStep {
        let Some(player) = replica.local_player().filter(|_| replica.is_online()) else {
            return RouteStep::Wait;
        };
        let walk = &player.entity().walk;
        let server_time = replica.clock().server_time(now);
        let is_walking = server_time < walk.end_time() && Some(walk.destination()) == self.destination;
        if is_walking || now < self.next_plan_at {
            return RouteStep::Wait;
        }
        let Some(map) = directory.find_map(&player.map().name) else { return RouteStep::Unreachable };
        self.navigator.take_if(|(map_info, _)| map_info != player.map());
        let (_, navigator) = self.navigator.get_or_insert_with(|| {
            let mut terrain = player.navigator().terrain().clone();
            for &[_, column, row] in directory.portal_tiles.iter().filter(|tile| tile[0] == map) {
                terrain.set_solid(column.into(), row.into());
            }
            (player.map().clone(), Navigator::new(terrain))
        });

        let position = walk.position_at(server_time);
        if !navigator.terrain().is_free(position) {
            // The player is in a portal.
            return RouteStep::Wait;
        }
        let path = if self.place.map == map && navigator.is_reachable(position, self.place.position) {
            if position == self.place.position {
                return RouteStep::Arrived;
            }
            navigator.find_path(position, self.place.position)
        } else {
            let get_portal_count =
                |entrance: &PortalEntrance| get_count(&self.portal_counts, entrance.target_island);
            let entrances = directory.entrances.iter().filter(|entrance| {
                entrance.map == map
                    && get_portal_count(entrance) != UNREACHABLE
                    && navigator.is_reachable(position, entrance.outside)
            });
            let best = entrances.min_by_key(|entrance| {
                (get_portal_count(entrance), position.distance_squared(entrance.outside))
            });
            best.map_or_default(|entrance| find_path_into_portal(navigator, position, entrance))
        };

        self.path_count += 1;
        if path.is_empty() || self.path_count > MAX_PATH_COUNT {
            return RouteStep::Unreachable;
        }
        self.destination = path.last().copied();
        self.next_plan_at = now + MIN_PLAN_INTERVAL_MS;
        RouteStep::Move(Input::MoveAlong(path))
    }
}

fn find_path_into_portal(navigator: &Navigator, from: Point, entrance: &PortalEntrance) -> Path {
    let mut path = navigator.find_path(from, entrance.outside);
    if path.len() < MAX_WAYPOINTS {
        path.0.push(entrance.inside);
    }
    path
}

/// A breadth-first search backward from `place`, with one pass over the entrances for each distance.
fn count_portals(directory: &PlaceDirectory, place: &Place) -> Vec<u32> {
    let get_initial_count = |island| if island == place.island { 0 } else { UNREACHABLE };
    let mut counts: Vec<u32> = (0..directory.island_count).map(get_initial_count).collect();
    for distance in 0..MAX_PATH_COUNT {
        let mut has_grown = false;
        for entrance in &directory.entrances {
            if get_count(&counts, entrance.target_island) == distance
                && let Some(count @ &mut UNREACHABLE) = counts.get_mut(entrance.island as usize)
            {
                *count = distance + 1;
                has_grown = true;
            }
        }
        if !has_grown {
            break;
        }
    }
    counts
}

fn get_count(portal_counts: &[u32], island: u32) -> u32 {
    portal_counts.get(island as usize).copied().unwrap_or(UNREACHABLE)
}
