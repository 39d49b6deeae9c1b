//! The named places of a server's maps, and walking to one of them through portals.

mod directory;
mod route_follower;

pub use self::directory::{IslandId, Place, PlaceDirectory, PortalEntrance};
pub use self::route_follower::{RouteFollower, RouteStep};
