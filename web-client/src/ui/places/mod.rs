//! The named places of the server's maps: the Places dialog, and walking to a place.

mod dialog;
mod directory_cache;
mod events;
mod labels;
mod navigator;

pub use self::events::PlaceEvent;
pub use self::navigator::PlaceNavigator;
