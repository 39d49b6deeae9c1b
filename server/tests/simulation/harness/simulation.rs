//! A single-process server and its clients, on a clock that only [`Simulation::advance`] moves.

use std::ops::{Index, IndexMut};

use throng_server::agent::ClientAddr;
use throng_share::Point;
use throng_share::protocol::{Credential, DisconnectReason, LoginIntent, Looks, Password, TabId, Token};
use throng_share::replica::{ConnectionStatus, Input, NavigatorCache, Replica};
use throng_share::units::TICK_MS;

use super::client::SimClient;
use super::convergence::check_convergence;
use super::maps;
use super::server::SimServer;
use super::setup::SimSetup;

/// Longer than any timeout of the server or a client, with several retries.
pub const WAIT_TIMEOUT_MS: i64 = 90_000;
/// An uptime at which a millisecond count overflows 32 bits.
pub const SIXTY_DAYS_MS: i64 = 60 * 24 * 60 * 60 * 1000;

/// An index into [`Sim::clients`].
pub type ClientIndex = usize;

pub struct Simulation {
    /// The true time in milliseconds. The server's clock and each client's differ from it.
    pub now: i64,
    pub server: SimServer,
    pub clients: Vec<SimClient>,
    pub rng: fastrand::Rng,
    navigators: NavigatorCache,
}

impl Simulation {
    pub fn new(setup: SimSetup) -> Simulation {
        let rng = fastrand::Rng::with_seed(setup.seed);
        Simulation {
            now: 0,
            server: SimServer::new(setup),
            clients: Vec::new(),
            rng,
            navigators: NavigatorCache::default(),
        }
    }

    pub fn with_open_map() -> Simulation {
        Simulation::new(SimSetup::default())
    }

    pub fn with_village() -> Simulation {
        Simulation::new(SimSetup { maps: maps::village_maps(), ..SimSetup::default() })
    }

    /// Clients interact only through the server, so each runs independently up to the next tick.
    pub fn advance(&mut self, duration_ms: i64) {
        let end = self.now + duration_ms;
        while self.now < end {
            self.now = end.min((self.now / TICK_MS + 1) * TICK_MS);
            for client in &mut self.clients {
                client.run_until(self.now);
                for socket in client.take_new_sockets() {
                    self.server.listener.accept_socket(socket);
                }
            }
            if self.now % TICK_MS == 0 {
                self.server.run_tick(self.now);
            }
        }
    }

    /// Returns the elapsed time in milliseconds.
    #[track_caller]
    pub fn wait_until(&mut self, condition: impl Fn(&Simulation) -> bool) -> i64 {
        let start = self.now;
        while !condition(self) {
            assert!(self.now - start < WAIT_TIMEOUT_MS, "the condition is false after {WAIT_TIMEOUT_MS} ms");
            self.advance(5);
        }
        self.now - start
    }

    /// Runs until the clients, the worlds and the store have agreed for 1.5 s.
    #[track_caller]
    pub fn run_until_converged(&mut self) {
        let start = self.now;
        let mut converged_ms = 0;
        while converged_ms < 1500 {
            self.advance(500);
            match check_convergence(&mut self.server, &self.clients, self.now) {
                Ok(()) => converged_ms += 500,
                Err(error) if self.now - start > WAIT_TIMEOUT_MS => {
                    panic!("the simulation did not converge: {error:#}")
                }
                Err(_) => converged_ms = 0,
            }
        }
    }

    /// Adds a client, which connects when time advances.
    pub fn open_client(&mut self, credential: Credential) -> ClientIndex {
        self.add_client(self.create_replica(credential))
    }

    /// Adds a client with the ID `browser` and the IP `address`, which presents `access_token`.
    pub fn open_client_at(
        &mut self,
        (browser, address): (i64, &str),
        access_token: &str,
        credential: Credential,
    ) -> ClientIndex {
        let client = self.add_client(
            self.create_replica(credential).with_client_info(browser, Token(access_token.into())),
        );
        self[client].configure_network(|network| {
            network.client_addr = ClientAddr::from_remote_ip(address.parse().unwrap())
        });
        client
    }

    /// A credential that takes over the character of `client`.
    pub fn get_token_credential(&self, client: ClientIndex) -> Credential {
        Credential::Token {
            token: self[client].login.clone().expect("the client has logged in").0,
            intent: LoginIntent::TakeOver,
        }
    }

    pub fn open_guest(&mut self, name: &str) -> ClientIndex {
        self.open_client(create_guest_credential(name))
    }

    /// Adds a client that ignores updates about other entities, which keeps a large crowd cheap to simulate.
    pub fn open_viewless_client(&mut self, name: &str) -> ClientIndex {
        let client = self.add_client(self.create_replica(create_guest_credential(name)).without_view());
        self[client].stream.is_ignored = true;
        client
    }

    /// Adds a client that follows a link to `place`.
    pub fn open_client_with_link(&mut self, credential: Credential, place: &str) -> ClientIndex {
        self.server.invariant_checker.has_place_links = true;
        self.add_client(self.create_replica(credential).with_arrival_place(place))
    }

    fn create_replica(&self, credential: Credential) -> Replica {
        Replica::new(TabId(self.clients.len() as u32 + 1), credential, self.navigators.clone())
    }

    fn add_client(&mut self, replica: Replica) -> ClientIndex {
        self.clients.push(SimClient::new(replica, self.now, self.rng.fork()));
        self.clients.len() - 1
    }

    /// Waits until `client` is disconnected and does not reconnect, and returns the reason.
    #[track_caller]
    pub fn wait_for_rejection(&mut self, client: ClientIndex) -> DisconnectReason {
        let get_reason = |sim: &Simulation| match sim[client].replica.status() {
            ConnectionStatus::Closed(close) => Some(close.reason()),
            _ => None,
        };
        self.wait_until(|sim| get_reason(sim).is_some());
        get_reason(self).unwrap()
    }

    /// Adds a client that logs in with the token of the client `other`.
    pub fn open_client_as(&mut self, other: ClientIndex, intent: LoginIntent) -> ClientIndex {
        let token = self[other].login.clone().expect("the other client has logged in").0;
        let client = self.open_client(Credential::Token { token, intent });
        self[other].shares_character = true;
        self[client].shares_character = true;
        client
    }

    #[track_caller]
    pub fn wait_until_online(&mut self, client: ClientIndex) -> ClientIndex {
        self.wait_until(|sim| sim[client].replica.is_online());
        client
    }

    #[track_caller]
    pub fn join_guest(&mut self, name: &str) -> ClientIndex {
        let client = self.open_guest(name);
        self.wait_until_online(client)
    }

    /// Joins, walks to (`x`, `y`) in metres, and clears every client's logs.
    pub fn join_guest_at(&mut self, name: &str, x: f64, y: f64) -> ClientIndex {
        let client = self.join_guest(name);
        self.walk_to(client, x, y);
        for other in &mut self.clients {
            other.clear_logs();
        }
        client
    }

    /// Clicks on (`x`, `y`) in metres, and waits for convergence.
    #[track_caller]
    pub fn walk_to(&mut self, client: ClientIndex, x: f64, y: f64) {
        self[client].click_at(x, y);
        self.run_until_converged();
    }

    pub fn set_password(&mut self, client: ClientIndex, password: &str) {
        self.change_password(client, "", password);
    }

    pub fn change_password(&mut self, client: ClientIndex, current: &str, password: &str) {
        self[client].send_input(Input::SetPassword {
            current: Password(current.into()),
            password: Password(password.into()),
        });
        self.advance(500);
    }

    /// The map name and the position of every entity on the server.
    pub fn list_positions(&self) -> Vec<(&str, Point)> {
        let now = self.server.to_server_time(self.now);
        self.server
            .iter_entities()
            .map(|(map, _, entity)| (&*map.name, entity.walk.position_at(now)))
            .collect()
    }
}

pub fn create_password_credential(name: &str, password: &str) -> Credential {
    Credential::Password { name: name.into(), password: Password(password.into()) }
}

pub fn create_guest_credential(name: &str) -> Credential {
    Credential::Guest { name: name.into(), looks: Looks(0) }
}

impl Index<ClientIndex> for Simulation {
    type Output = SimClient;
    fn index(&self, client: ClientIndex) -> &SimClient {
        &self.clients[client]
    }
}

impl IndexMut<ClientIndex> for Simulation {
    fn index_mut(&mut self, client: ClientIndex) -> &mut SimClient {
        &mut self.clients[client]
    }
}
