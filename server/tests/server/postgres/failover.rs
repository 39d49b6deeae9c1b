//! A database that is temporarily read-only, as during a failover.

use throng_share::protocol::Notice;

use super::startup::assert_database_is_locked;
use crate::http_client::http_get;
use crate::player::{TestPlayer, build_guest_credential, build_token_credential};
use crate::support::{PostgresServer, TestServer, wait_until};

#[tokio::test]
async fn every_connection_recovers_after_postgres_was_read_only() {
    let postgres = PostgresServer::start().await;
    let mut server = TestServer::start(&["--open-ground", "400", "--database", &postgres.url()]).await;
    let mut ada = TestPlayer::join(&server, build_guest_credential("Ada")).await;
    let offline_token = TestPlayer::join(&server, build_guest_credential("Bo")).await.token;

    postgres.begin_read_only().await;
    let position = ada.walk_one_metre().await;
    wait_until("the health check fails", async || {
        http_get(&server, "/healthz", &[]).await.text().contains("read-only")
    })
    .await;
    assert_eq!(ada.set_password("open sesame").await, Notice::AccountChangeFailed);
    assert!(server.run_admin(&["mute", "2"]).await.unwrap_err().contains("read-only"));
    TestPlayer::join(&server, build_token_credential(&offline_token)).await;

    postgres.end_read_only().await;
    let query = "SELECT x_cm FROM characters WHERE name = 'Ada'";
    wait_until("the position is saved", async || postgres.query(query).await == position.x.to_string()).await;
    // The hashing and admin connections have been idle and read-only. Their first write must succeed.
    assert_eq!(ada.set_password("open sesame").await, Notice::PasswordSet);
    server.run_admin(&["mute", "2"]).await.unwrap();
    wait_until("the health check passes", async || http_get(&server, "/healthz", &[]).await.status == 200)
        .await;
    assert!(ada.was_never_disconnected());
    assert_database_is_locked(&postgres.url()).await;

    // A demoted primary: open sessions become read-only without being closed, and new ones are writable.
    postgres.query("ALTER DATABASE postgres SET default_transaction_read_only = off").await;
    postgres.query("ALTER SYSTEM SET default_transaction_read_only = on").await;
    let get_load_time = async || postgres.query("SELECT pg_conf_load_time()").await;
    let previous_load_time = get_load_time().await;
    postgres.query("SELECT pg_reload_conf()").await;
    wait_until("the configuration is reloaded", async || get_load_time().await != previous_load_time).await;
    server.run_admin(&["unmute", "2"]).await.unwrap();
    TestPlayer::join(&server, build_guest_credential("Cy")).await;
    server.stop().await;
}

#[tokio::test]
async fn a_url_with_several_hosts_connects_to_the_writable_one() {
    let (standby, primary) = tokio::join!(PostgresServer::start(), PostgresServer::start());
    standby.begin_read_only().await;
    let url = primary.url().replace('@', &format!("@localhost:{},", standby.port()));
    let server = TestServer::start(&["--database", &url]).await;
    TestPlayer::join(&server, build_guest_credential("Ada")).await;
    assert_eq!(primary.query("SELECT name FROM characters").await, "Ada");
}
