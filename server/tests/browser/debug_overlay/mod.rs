//! The debug overlay.

mod desyncs;
mod following;
mod link_conditioner;
mod log;
mod privacy;
mod side_by_side;
