//! `throng backup`.

mod restore;

use std::fs;

use rusqlite::Connection;

use crate::bots;
use crate::http_client::get_metric;
use crate::player::{OPEN_GROUND, TestPlayer, build_guest_credential, build_token_credential};
use crate::support::{TestServer, wait_until};

#[tokio::test]
async fn a_backup_created_under_load_is_consistent_and_restorable() {
    let mut server = TestServer::start(OPEN_GROUND).await;
    let mut ada = TestPlayer::join(&server, build_guest_credential("Ada")).await;
    let saved_position = ada.walk_one_metre().await;
    let is_save_queue_empty = async || get_metric(&server, r#"queue_depth{queue="saves"}"#).await == 0.0;
    wait_until("the save queue is empty", is_save_queue_empty).await;
    let bot_process = bots::spawn_bots(&server, 400, 60);
    wait_until("over 20 players are online", async || get_metric(&server, "players").await > 20.0).await;
    server.run_in_temp_directory(&["backup", "copy.sqlite", "--data", "data"]).await.unwrap();
    drop(bot_process);
    ada.walk_one_metre().await;
    server.kill().await;

    let backup_path = server.temp_directory().join("copy.sqlite");
    let backup = Connection::open(&backup_path).unwrap();
    let query_bool = |sql| backup.query_one(sql, [], |row| row.get::<_, bool>("result")).unwrap();
    assert!(query_bool("SELECT integrity_check = 'ok' AS result FROM pragma_integrity_check"));
    assert!(query_bool(
        "SELECT count(*) > 20 AND count(*) = (SELECT count(*) FROM tokens) AS result FROM characters"
    ));

    fs::remove_dir_all(server.data_directory()).unwrap();
    fs::create_dir(server.data_directory()).unwrap();
    fs::copy(backup_path, server.sqlite_path()).unwrap();
    server.restart().await;
    assert_eq!(
        TestPlayer::join(&server, build_token_credential(&ada.token)).await.position(),
        saved_position
    );
}

#[tokio::test]
async fn a_backup_reads_the_data_directory_from_the_config_file_and_overwrites_nothing() {
    let mut server = TestServer::start(&[]).await;
    server.stop().await;
    fs::create_dir(server.temp_directory().join("etc")).unwrap();
    fs::write(server.temp_directory().join("etc/throng.toml"), "data = '../data'\nview_cap = 50").unwrap();
    let error = server.run_in_temp_directory(&["backup", "copy.sqlite"]).await.unwrap_err();
    assert!(error.contains("there is no database"), "{error}");
    let arguments = ["backup", "copy.sqlite", "--config", "etc/throng.toml"];
    server.run_in_temp_directory(&arguments).await.unwrap();
    let error = server.run_in_temp_directory(&arguments).await.unwrap_err();
    assert!(error.contains("exists already"), "{error}");
}
