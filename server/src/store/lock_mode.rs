//! The modes in which a process locks a PostgreSQL database.

/// The advisory lock that a PostgreSQL connection holds until it closes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LockMode {
    /// A standalone server, which excludes every other process.
    Exclusive,
    /// A cluster node, which excludes standalone servers.
    Shared,
    /// No lock and no migration, because another connection of this process has done both.
    None,
}
