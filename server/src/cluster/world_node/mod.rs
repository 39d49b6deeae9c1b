//! A world node has every map loaded, and runs those that it owns.

mod driver;
mod routes;
mod scheduler;
mod shard;

pub use self::driver::WorldNode;
#[cfg(feature = "internals")]
pub use self::{
    scheduler::{ShardEvent, ShardScheduler},
    shard::MapShard,
};
