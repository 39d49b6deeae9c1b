//! Loading Tiled maps, from small files that each test generates.

mod attachments;
mod check_report;
mod errors;
mod fixtures;
mod formats;
mod map_root;
mod portals;
mod saved_cases;
mod scenery;
mod scenery_files;
mod spawning;
mod text_objects;
mod town;
mod walls;
mod wam_files;
mod warnings;
mod zones;
