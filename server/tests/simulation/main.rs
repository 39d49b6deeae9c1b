//! The real tick loop, agent, worlds, store and replicas on a virtual clock. See `docs/testing.md`.
//!
//! - `harness` connects them with simulated sockets, and injects faults.
//! - `checks` has the invariants, which the harness checks in every test.
//! - `chaos` applies random inputs and faults from a seed, `fuzzing` sends raw frames, and `scenarios`,
//!   `reload` and `tick_loop` cover one situation per test.
//! - `cluster` does the same for several gateways and world nodes.

mod chaos;
mod checks;
#[cfg(feature = "cluster")]
mod cluster;
mod fuzzing;
mod harness;
mod reload;
mod scenarios;
mod tick_loop;
