//! Two gateways and two world nodes, with their own NATS and PostgreSQL servers.

use super::nats::NatsServer;
use super::postgres::PostgresServer;
use super::server::TestServer;

pub struct TestCluster {
    pub gateways: [TestServer; 2],
    pub world_nodes: [TestServer; 2],
    pub nats: NatsServer,
    pub postgres: PostgresServer,
}

impl TestCluster {
    /// Every node gets the same `flags`.
    pub async fn start(flags: &[&str]) -> TestCluster {
        let (nats, postgres) = tokio::join!(NatsServer::start_with_tls(false), PostgresServer::start());
        let nats_url = nats.url();
        let database_url = postgres.url();
        let start_node = async |role| {
            let cluster_flags = ["--role", role, "--nats", &nats_url, "--database", &database_url];
            TestServer::start(&[&cluster_flags, flags].concat()).await
        };
        let start_pair = async |role| <[_; 2]>::from(tokio::join!(start_node(role), start_node(role)));
        let (gateways, world_nodes) = tokio::join!(start_pair("gateway"), start_pair("world"));
        TestCluster { gateways, world_nodes, nats, postgres }
    }
}
