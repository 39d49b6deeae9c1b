//! Compatibility with release b7a8f6e: what it stored still opens, and its public names still exist.
//!
//! Additions pass. A removal or a rename fails. `fixtures/README.md` describes the files.

#[path = "../support/mod.rs"]
mod support;

mod harness;

mod command_line;
mod databases;
mod json_output;
mod metrics;
mod protocol;
mod recording;
