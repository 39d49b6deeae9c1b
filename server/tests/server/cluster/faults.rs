//! Recovery from killed, paused and stopped nodes, and from outages of NATS and PostgreSQL.

use std::time::Duration;

use rustix::process::Signal;
use throng_share::Point;
use throng_share::protocol::{DisconnectReason, Notice};
use throng_share::replica::ConnectionStatus;
use tokio::time::Instant;

use super::crowd::Crowd;
use super::{SMALL_MAP, list_visible_names};
use crate::http_client::{get_metric, http_get};
use crate::player::{OPEN_GROUND, TestPlayer, build_guest_credential, build_token_credential};
use crate::support::{TestCluster, wait_for_value, wait_until};

/// This bounds timeouts, not speed: nearly all of a recovery is the wait for a lease to expire.
const MAX_RECOVERY_TIME: Duration = Duration::from_secs(10);

/// Returns the index of the world node that owns the only map.
async fn wait_for_owner(cluster: &TestCluster) -> usize {
    wait_for_value("one node owns the map", async || {
        let owned = [
            get_metric(&cluster.world_nodes[0], "maps").await,
            get_metric(&cluster.world_nodes[1], "maps").await,
        ];
        owned.iter().position(|&maps| maps == 1.0).filter(|&owner| owned[1 - owner] == 0.0)
    })
    .await
}

async fn assert_recovers(crowd: &mut Crowd, cluster: &TestCluster, fault: &str) {
    let started_at = Instant::now();
    let elapsed = crowd.wait_for_recovery(cluster).await - started_at;
    println!("{elapsed:.1?} after {fault}");
    assert!(elapsed < MAX_RECOVERY_TIME, "recovery took {elapsed:?} after {fault}");
}

#[tokio::test]
async fn players_recover_after_each_component_fails_in_turn() {
    let mut cluster = TestCluster::start(SMALL_MAP).await;
    let crowd = &mut Crowd::join(&cluster).await;

    crowd.run_during(cluster.gateways[0].kill()).await;
    crowd.run_during(cluster.gateways[0].restart()).await;
    assert_recovers(crowd, &cluster, "kill -9 of a gateway").await;

    let first_owner = wait_for_owner(&cluster).await;
    crowd.run_during(cluster.world_nodes[first_owner].kill()).await;
    assert_recovers(crowd, &cluster, "kill -9 of the owner").await;
    crowd.run_during(cluster.world_nodes[first_owner].restart()).await;

    cluster.world_nodes[1 - first_owner].process.send_signal(Signal::STOP);
    assert_recovers(crowd, &cluster, "SIGSTOP of the owner").await;
    cluster.world_nodes[1 - first_owner].process.send_signal(Signal::CONT);
    crowd
        .run_during(cluster.world_nodes[1 - first_owner].process.wait_for_line("other nodes have taken over"))
        .await;
    assert_recovers(crowd, &cluster, "SIGCONT of the former owner").await;
    assert_eq!(wait_for_owner(&cluster).await, first_owner);

    cluster.nats.kill().await;
    let is_empty = async || get_metric(&cluster.world_nodes[first_owner], "players").await == 0.0;
    crowd.run_during(wait_until("the world node has closed its links", is_empty)).await;
    crowd.run_during(cluster.nats.restart()).await;
    assert_recovers(crowd, &cluster, "a restart of NATS").await;

    crowd.run_during(cluster.postgres.stop_immediately()).await;
    let has_expired = async || get_metric(&cluster.world_nodes[first_owner], "maps").await == 0.0;
    crowd.run_during(wait_until("the leases have expired", has_expired)).await;
    crowd.run_during(cluster.postgres.restart()).await;
    assert_recovers(crowd, &cluster, "a restart of PostgreSQL").await;
    assert_eq!(
        get_metric(&cluster.world_nodes[wait_for_owner(&cluster).await], "players").await,
        crowd.players.len() as f64
    );
    assert_eq!(http_get(&cluster.gateways[0], "/healthz", &[]).await.status, 200);
}

#[tokio::test]
async fn every_connection_of_a_cluster_recovers_after_postgres_was_read_only() {
    let mut cluster = TestCluster::start(SMALL_MAP).await;
    let mut ada = TestPlayer::join(&cluster.gateways[0], build_guest_credential("Ada")).await;
    let bo_token = TestPlayer::join(&cluster.gateways[1], build_guest_credential("Bo")).await.token;
    cluster.postgres.begin_read_only().await;
    for node in cluster.gateways.iter_mut().chain(&mut cluster.world_nodes) {
        node.process.wait_for_line("cannot renew the lease").await;
    }
    // Leaves the hashing, admin and claims connections on read-only sessions.
    let gateway = &cluster.gateways[0];
    for _ in 0..2 {
        assert_eq!(ada.set_password("open sesame").await, Notice::AccountChangeFailed);
        gateway.run_admin(&["mute", "1"]).await.unwrap_err();
        let close =
            TestPlayer::try_join(&gateway.url(), build_token_credential(&bo_token)).await.err().unwrap();
        assert_eq!(close.reason(), DisconnectReason::StoreFailed);
    }
    let token = ada.token.clone();
    ada.client.close_connection().await;
    let has_no_owner = async || {
        get_metric(&cluster.world_nodes[0], "maps").await + get_metric(&cluster.world_nodes[1], "maps").await
            == 0.0
    };
    wait_until("the leases have expired", has_no_owner).await;
    cluster.postgres.end_read_only().await;

    wait_for_owner(&cluster).await;
    let join = async || TestPlayer::try_join(&gateway.url(), build_token_credential(&token)).await.ok();
    let mut ada = wait_for_value("the gateway admits Ada", join).await;
    assert_eq!(ada.set_password("open sesame").await, Notice::PasswordSet);
    let step = Point::new(if ada.position().x < 1250 { 100 } else { -100 }, 0);
    let expected_x = ada.move_to(ada.position() + step).await.destination().x.to_string();
    let is_saved =
        async || cluster.postgres.query("SELECT x_cm FROM characters WHERE id = 1").await == expected_x;
    wait_until("Ada's position is saved", is_saved).await;
    gateway.run_admin(&["mute", "1"]).await.unwrap();
    TestPlayer::join(&cluster.gateways[1], build_guest_credential("Cy")).await;
}

#[tokio::test]
async fn players_of_a_paused_gateway_are_saved_and_not_overwritten_when_it_resumes() {
    let mut cluster = TestCluster::start(SMALL_MAP).await;
    let mut ada = TestPlayer::join(&cluster.gateways[0], build_guest_credential("Ada")).await;
    let mut bo = TestPlayer::join(&cluster.gateways[1], build_guest_credential("Bo")).await;
    bo.run_until(|bo| list_visible_names(bo) == ["Ada"]).await;
    let origin = ada.position();
    let goal =
        ada.move_to(origin + Point::new(if origin.x < 1250 { 400 } else { -400 }, 0)).await.destination();
    cluster.gateways[0].process.send_signal(Signal::STOP);
    bo.run_until(|bo| list_visible_names(bo).is_empty()).await;

    let mut second_session = TestPlayer::join(&cluster.gateways[1], build_token_credential(&ada.token)).await;
    assert_eq!(second_session.position(), goal);
    let position = second_session.walk_one_metre().await;
    cluster.gateways[0].process.send_signal(Signal::CONT);
    cluster.gateways[0].process.wait_for_line("other nodes have taken over").await;
    ada.run_until(|ada| {
        *ada.client.replica().status() == ConnectionStatus::Closed(DisconnectReason::Replaced.into())
    })
    .await;
    let read_saved_x =
        async || cluster.postgres.query("SELECT x_cm FROM characters WHERE name = 'Ada'").await;
    wait_until("Ada's new position is saved", async || read_saved_x().await == position.x.to_string()).await;
    bo.run_until(|bo| list_visible_names(bo) == ["Ada"]).await;
    assert!(second_session.was_never_disconnected());
}

#[tokio::test]
async fn graceful_shutdown_of_a_node_keeps_the_position_of_a_moving_player() {
    let mut cluster = TestCluster::start(OPEN_GROUND).await;
    let mut ada = TestPlayer::join(&cluster.gateways[0], build_guest_credential("Ada")).await;
    for is_gateway in [false, true] {
        let walk = ada.start_walk(15_000).await;
        ada.run_until(|ada| ada.server_time() > walk.start_time() + 600).await;
        let min_position = walk.position_at(ada.server_time() - 200);
        if is_gateway {
            cluster.gateways[0].stop().await;
            ada.run_until(|ada| {
                *ada.client.replica().status()
                    == ConnectionStatus::Reconnecting(DisconnectReason::ShuttingDown.into())
            })
            .await;
            assert_eq!(cluster.postgres.query("SELECT count(*) FROM claims").await, "0");
            ada = TestPlayer::join(&cluster.gateways[1], build_token_credential(&ada.token)).await;
        } else {
            let owner = wait_for_owner(&cluster).await;
            cluster.world_nodes[owner].stop().await;
            ada.run_until(|ada| ada.local_player().confirmed_walk().is_stationary()).await;
            assert!(ada.was_never_disconnected());
        }
        let walked_cm = |position| walk.origin().distance_cm(position);
        assert!(
            walked_cm(ada.position()) >= walked_cm(min_position),
            "{} is behind on {walk:?}",
            ada.position()
        );
    }
}
