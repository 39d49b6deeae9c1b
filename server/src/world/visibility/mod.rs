//! Interest management: which entities each player sees.
//!
//! - `interest_management` holds the views, and schedules their refreshes.
//! - `spatial_grid` finds the entities in range of a position.
//! - `view_cap` selects the nearest entities when too many are in range.
//! - `diff` groups a tick's view changes by entity, so that each notification is encoded once.

mod diff;
mod interest_management;
mod spatial_grid;
mod view_cap;

pub use self::interest_management::InterestManager;
