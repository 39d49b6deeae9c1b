//! Loads Tiled maps into the model that the server runs on. `docs/maps.md` is the manual for map authors.
//!
//! - `report` describes a set of maps for `throng map check`.
//! - `collection` is [`Maps`], the entry point for loading.
//! - `loader` follows portals from the start map until every reachable map is loaded, with the results in
//!   `portal_report`. `map_source` pairs a Tiled map with its `.wam` file.
//! - `map_root` confines their files to a directory, whose default excludes `shared_directories`.
//! - `attachments` publishes the local pages and sounds that zones name.
//! - `build` turns one map's layers into terrain, spawn points, areas, zones and scenery.
//! - `parse` reads one map's files, in XML or JSON, and rejects what is malformed.
//! - `places` and `scenery_files` create the `published_file`s that clients download.
//! - `map`, `spawn`, `portal`, `zones`, `region` and `file_position` are the model that the running server queries.
//! - `error`, [`limits`] and `memory_budget` define why a map is rejected, and `warnings` what is ignored.
//! - `reference` is the syntax of URLs and paths in properties.

mod attachments;
mod build;
mod collection;
mod error;
mod file_position;
pub mod limits;
mod loader;
mod map;
mod map_root;
mod map_source;
mod memory_budget;
mod parse;
mod places;
mod portal;
mod portal_report;
mod published_file;
mod reference;
mod region;
mod report;
mod scenery_files;
mod shared_directories;
mod spawn;
mod warnings;
mod zones;

pub use self::collection::Maps;
pub use self::error::{MapError, MapErrorKind};
pub use self::file_position::FilePosition;
pub use self::map::{Area, Map, MapImage, SpawnPoint};
pub use self::parse::FileReader;
pub use self::portal::Portal;
pub use self::portal_report::{BrokenPortal, WorkingPortal};
pub use self::published_file::{PublishedFile, hash_content};
pub use self::report::{MapReport, ZoneSummary, check_map};
pub use self::zones::{ZoneMap, ZoneSetId};
