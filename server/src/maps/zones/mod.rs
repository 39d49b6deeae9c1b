//! A map's zones, and the lookup of those at a position.
//!
//! - `builder` rasterizes the zones, and decides which applies to chat where several overlap.
//! - `zone_map` is the result, and `grid` its storage.

mod builder;
mod grid;
mod zone_map;

pub use self::builder::{ZoneSource, build_zone_map};
pub use self::zone_map::{ZoneMap, ZoneSetId};
