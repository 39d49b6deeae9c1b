//! Reloads the maps on all nodes or on none, with a two-phase commit in the table `node_maps`.
//!
//! 1. A [`ClusterReload`], on any node, increments every node's request number.
//! 2. Each node's [`ReloadParticipant`] loads that node's files, and votes with their fingerprint or an error.
//! 3. If all votes for the latest request are equal, the [`ClusterReload`] commits that fingerprint.
//! 4. Each participant applies the maps that it has voted for, and confirms that its worlds run them.
//!
//! The table has all the state, so a requester holds no lock between two polls and may crash at any time, and
//! concurrent reloads merge into one. A commit needs the vote of every registered node, so no node can be asked
//! to apply maps that it has not loaded.

mod participant;
mod request;
mod table;

pub use self::participant::{MapHost, ReloadParticipant};
pub use self::request::ClusterReload;
pub use self::table::{MapMismatch, register_node_maps};
