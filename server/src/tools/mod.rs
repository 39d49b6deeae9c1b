//! The client programs behind `throng admin`, `bench`, `bots`, `console` and `replay`.

pub mod admin_api;
#[cfg(target_os = "linux")]
pub mod bench;
pub mod bots;
pub mod client;
pub mod console;
pub mod replay;
