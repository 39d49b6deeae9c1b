//! `throng console`: a text client that reads commands from standard input, and prints the events it receives.

mod command;
mod output;
mod session;
mod token_store;

pub use self::session::run_console;
