//! The machines of a cluster and its clients, on a clock that only [`ClusterSimulation::advance`] moves.

use std::collections::BTreeMap;
use std::ops::{Index, IndexMut};
use std::sync::Arc;

use throng_server::config::Role;
use throng_server::maps::Map;
use throng_server::reload::MapSet;
use throng_server::store::MapPosition;
use throng_server::world::{CharacterId, WorldId};
use throng_share::Time;
use throng_share::protocol::{Credential, DisconnectReason, LoginIntent, TabId};
use throng_share::replica::{NavigatorCache, Replica};
use throng_share::units::TICK_MS;

use super::checks;
use super::clock::VirtualClock;
use super::database::SimDatabase;
use super::lease::Infrastructure;
use super::machine::SimMachine;
use super::network::SimNetwork;
use crate::harness::{
    ClientIndex, Packet, SimClient, SimSetup, SimSocket, WAIT_TIMEOUT_MS, create_guest_credential,
};

/// The resolution of virtual time. It divides the tick and the nodes' timeouts within a tick.
const TIME_STEP_MS: i64 = 5;

pub struct ClusterSetup {
    pub gateway_count: usize,
    pub world_node_count: usize,
    /// The configuration of every node.
    pub node: SimSetup,
}

impl Default for ClusterSetup {
    fn default() -> ClusterSetup {
        ClusterSetup { gateway_count: 2, world_node_count: 2, node: SimSetup::default() }
    }
}

pub struct ClusterSimulation {
    /// The gateways, and then the world nodes.
    pub machines: Vec<SimMachine>,
    pub clients: Vec<SimClient>,
    pub network: SimNetwork,
    /// Access without faults, for the checks.
    pub database: SimDatabase,
    /// Characters that get no input, with the saved position that each must keep.
    pub idle_characters: BTreeMap<CharacterId, MapPosition>,
    /// For each client, the index of the gateway that it connects to if that is serving.
    pub preferred_gateways: Vec<Option<usize>>,
    setup: SimSetup,
    clock: Arc<VirtualClock>,
    navigators: NavigatorCache,
    rng: fastrand::Rng,
}

impl ClusterSimulation {
    /// Returns once every gateway is serving and every map has an owner.
    pub fn start(setup: ClusterSetup) -> ClusterSimulation {
        let ClusterSetup { gateway_count, world_node_count, node: setup } = setup;
        // The store draws character nonces from the thread's generator, and their size affects the traffic.
        fastrand::seed(setup.seed);
        let mut rng = fastrand::Rng::with_seed(setup.seed);
        let clock = Arc::new(VirtualClock::new());
        let network = SimNetwork::new(clock.clone(), rng.fork());
        let database = SimDatabase::new(clock.clone());
        let maps = Arc::new(MapSet::new(setup.maps.clone()));
        let mut machines = Vec::new();
        for index in 0..gateway_count + world_node_count {
            let role = if index < gateway_count { Role::Gateway } else { Role::World };
            let infrastructure = Infrastructure {
                clock: clock.clone(),
                network: network.clone(),
                database: database.add_machine(),
            };
            machines.push(SimMachine::new(role, maps.clone(), infrastructure, rng.fork()));
        }
        let mut sim = ClusterSimulation {
            machines,
            clients: Vec::new(),
            network,
            database,
            idle_characters: BTreeMap::new(),
            preferred_gateways: Vec::new(),
            setup,
            clock,
            navigators: NavigatorCache::default(),
            rng,
        };
        sim.run_until_converged();
        sim
    }

    pub fn now(&self) -> i64 {
        self.clock.now_ms()
    }

    /// Runs for `duration_ms`, rounded up to [`TIME_STEP_MS`], and checks the invariants on every tick.
    pub fn advance(&mut self, duration_ms: i64) {
        let end = self.now() + duration_ms;
        while self.now() < end {
            self.clock.advance(TIME_STEP_MS);
            let now = self.now();
            for index in 0..self.clients.len() {
                self.clients[index].run_until(now);
                for socket in self.clients[index].take_new_sockets() {
                    self.route_socket(socket, self.preferred_gateways[index]);
                }
            }
            for machine in &mut self.machines {
                machine.run_process(&self.setup);
            }
            if now % TICK_MS == 0 {
                self.assert_invariants();
            }
        }
    }

    /// Returns the elapsed time in milliseconds.
    #[track_caller]
    pub fn wait_until(&mut self, condition: impl Fn(&ClusterSimulation) -> bool) -> i64 {
        let start = self.now();
        while !condition(self) {
            assert!(
                self.now() - start < WAIT_TIMEOUT_MS,
                "the condition is false after {WAIT_TIMEOUT_MS} ms"
            );
            self.advance(TIME_STEP_MS);
        }
        self.now() - start
    }

    /// Runs until the clients, the worlds and the database have agreed for 1.5 s.
    #[track_caller]
    pub fn run_until_converged(&mut self) {
        let start = self.now();
        let mut converged_ms = 0;
        while converged_ms < 1500 {
            self.advance(500);
            let now = self.now();
            match checks::check_convergence(
                &self.machines,
                &self.clients,
                &self.database,
                &self.setup,
                Time(now),
            ) {
                Ok(()) => converged_ms += 500,
                Err(error) if now - start > WAIT_TIMEOUT_MS => {
                    panic!("the cluster did not converge: {error:#}")
                }
                Err(_) => converged_ms = 0,
            }
        }
    }

    /// Adds a client, which connects when time advances. Without a `gateway`, each connection picks one at random.
    pub fn open_guest(&mut self, name: &str, gateway: Option<usize>) -> ClientIndex {
        self.open_client(create_guest_credential(name), gateway)
    }

    /// Adds a client that logs in with the token of the client `other`.
    pub fn open_client_as(
        &mut self,
        other: ClientIndex,
        intent: LoginIntent,
        gateway: Option<usize>,
    ) -> ClientIndex {
        let (token, _) = self[other].login.clone().expect("the other client has logged in");
        let index = self.open_client(Credential::Token { token, intent }, gateway);
        self[other].shares_character = true;
        self[index].shares_character = true;
        index
    }

    /// Joins through `gateway`, walks to (`x`, `y`) in metres, and waits for convergence.
    #[track_caller]
    pub fn join_guest_at(&mut self, name: &str, gateway: usize, x: f64, y: f64) -> ClientIndex {
        let index = self.open_guest(name, Some(gateway));
        self.wait_until(|sim| sim[index].replica.is_online());
        self[index].click_at(x, y);
        self.run_until_converged();
        self[index].clear_logs();
        index
    }

    /// Writes `maps` to the files of every machine.
    pub fn write_map_files(&mut self, maps: Vec<Arc<Map>>) {
        let maps = Arc::new(MapSet::new(maps));
        for machine in &mut self.machines {
            machine.map_files = Ok(maps.clone());
        }
    }

    /// Requests a reload on the machine `index`, and waits for its result.
    #[track_caller]
    pub fn reload_maps(&mut self, index: usize) -> Result<(), String> {
        self.machines[index].request_reload();
        self.wait_until(|sim| sim.machines[index].get_reload_result().is_some());
        self.machines[index].get_reload_result().unwrap()
    }

    /// Returns the index of the machine that considers itself the owner of `world_id`.
    pub fn find_owner(&self, world_id: WorldId) -> Option<usize> {
        self.machines.iter().position(|machine| {
            machine
                .lease()
                .is_some_and(|lease| lease.context.get_owner(world_id) == Some(lease.context.node_id))
        })
    }

    fn open_client(&mut self, credential: Credential, gateway: Option<usize>) -> ClientIndex {
        let index = self.clients.len();
        let replica = Replica::new(TabId(index as u32 + 1), credential, self.navigators.clone());
        let mut client = SimClient::new(replica, self.now(), self.rng.fork());
        // A cluster fault can delay any command beyond the rewind limit.
        client.is_within_rewind_limit = false;
        self.clients.push(client);
        self.preferred_gateways.push(gateway);
        index
    }

    /// Acts as the load balancer, which does not notice that a gateway is paused.
    fn route_socket(&mut self, socket: SimSocket, preferred_gateway: Option<usize>) {
        let serving: Vec<_> =
            (0..self.machines.len()).filter(|&index| self.machines[index].gateway().is_some()).collect();
        let chosen =
            preferred_gateway.filter(|index| serving.contains(index)).or_else(|| self.rng.choice(serving));
        match chosen.and_then(|index| self.machines[index].gateway_mut()) {
            Some(gateway) => gateway.listener.accept_socket(socket),
            None => socket.lock_state().send_down(Packet::Close(DisconnectReason::Lost.into())),
        }
    }

    fn assert_invariants(&self) {
        let saved_positions = self.database.list_characters();
        let characters: Vec<_> = saved_positions.keys().copied().collect();
        checks::assert_sessions_are_claimed(&self.machines, &self.database, &characters);
        checks::assert_owners_are_unique(&self.machines);
        checks::assert_positions_are_unchanged(&self.idle_characters, &saved_positions);
    }
}

impl Index<ClientIndex> for ClusterSimulation {
    type Output = SimClient;

    fn index(&self, index: ClientIndex) -> &SimClient {
        &self.clients[index]
    }
}

impl IndexMut<ClientIndex> for ClusterSimulation {
    fn index_mut(&mut self, index: ClientIndex) -> &mut SimClient {
        &mut self.clients[index]
    }
}
