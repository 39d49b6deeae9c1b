//! Scripted scenarios, one per test. The invariant checks of the harness apply to all of them.

mod access;
mod accounts;
mod chat;
mod connections;
mod desyncs;
mod flooding;
mod games;
mod limits;
mod logins;
mod map_reload;
mod moderation;
mod movement;
mod names;
mod places;
mod portals_and_saves;
mod saved_positions;
mod visibility;
mod zones;
