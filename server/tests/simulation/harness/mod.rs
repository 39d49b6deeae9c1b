//! A simulated server, clients and sockets.

mod client;
mod convergence;
mod fuzz_game;
mod listener;
pub mod maps;
mod server;
mod setup;
mod simulation;
mod socket;
pub mod venues;

pub use self::client::SimClient;
pub use self::convergence::check_clients;
pub use self::listener::SimListener;
pub use self::setup::SimSetup;
pub use self::simulation::{
    ClientIndex, SIXTY_DAYS_MS, Simulation, WAIT_TIMEOUT_MS, create_guest_credential,
    create_password_credential,
};
pub use self::socket::{Packet, SimSocket};
