//! A data directory whose world is in PostgreSQL.

use std::fs;

use crate::player::{TestPlayer, build_guest_credential, build_token_credential};
use crate::support::{PASSWORD, PostgresServer, TestServer, run_throng};

/// Asserts that every command that uses the SQLite database of `server` fails and names the marker file.
async fn assert_sqlite_is_rejected(server: &TestServer, backup_path: &str) {
    let data_directory = server.data_directory().display().to_string();
    let new_backup = server.temp_directory().join("stale.sqlite");
    for command in [
        &["backup", new_backup.to_str().unwrap()][..],
        &["restore", backup_path],
        &["serve", "--listen", "127.0.0.1:0"],
    ] {
        let error = run_throng(&[command, &["--data", &data_directory]].concat()).await.unwrap_err();
        assert!(error.contains("PostgreSQL") && error.contains("world-in-postgres"), "{command:?}: {error}");
    }
    assert!(!new_backup.exists());
    assert!(
        !fs::read_to_string(server.data_directory().join("world-in-postgres")).unwrap().contains(PASSWORD)
    );
}

#[tokio::test]
async fn sqlite_is_not_used_once_the_world_is_in_postgres_until_the_marker_is_deleted() {
    let (postgres, mut sqlite_server) = tokio::join!(PostgresServer::start(), TestServer::start(&[]));
    let url = postgres.url();
    let data_directory = sqlite_server.data_directory().display().to_string();
    let backup_path = sqlite_server.temp_directory().join("backup.sqlite").display().to_string();
    let token = TestPlayer::join(&sqlite_server, build_guest_credential("Ada")).await.token;
    sqlite_server.stop().await;

    // A failed start or copy leaves the directory usable.
    let wrong_url = url.replace(PASSWORD, "wrong");
    for command in [&["serve", "--listen", "127.0.0.1:0"][..], &["copy-to-postgres"]] {
        run_throng(&[command, &["--data", &data_directory, "--database", &wrong_url]].concat())
            .await
            .unwrap_err();
    }
    run_throng(&["backup", &backup_path, "--data", &data_directory]).await.unwrap();

    let mut postgres_server = TestServer::start(&["--database", &url]).await;
    postgres_server.stop().await;
    // The state in which version 0.1.0 left a directory after a copy.
    fs::copy(&backup_path, postgres_server.sqlite_path()).unwrap();
    assert_sqlite_is_rejected(&postgres_server, &backup_path).await;

    // Rows of other tables do not count as a world, and are replaced.
    let create_table = "CREATE TABLE notes (title TEXT PRIMARY KEY); INSERT INTO notes VALUES ('both')";
    sqlite_server.open_sqlite().execute_batch(create_table).unwrap();
    postgres.query(&format!("{create_table}, ('only in PostgreSQL')")).await;
    let copy_to = async |url: &str| {
        run_throng(&["copy-to-postgres", "--data", &data_directory, "--database", url]).await
    };
    copy_to(&url).await.unwrap();
    assert_eq!(postgres.query("TABLE notes").await, "both");
    assert_sqlite_is_rejected(&sqlite_server, &backup_path).await;

    postgres.query("CREATE DATABASE second").await;
    let error = copy_to(&format!("{}second", url.strip_suffix("postgres").unwrap())).await.unwrap_err();
    assert!(error.contains("world-in-postgres"), "{error}");

    fs::remove_file(sqlite_server.data_directory().join("world-in-postgres")).unwrap();
    sqlite_server.restart().await;
    TestPlayer::join(&sqlite_server, build_token_credential(&token)).await;
}

#[tokio::test]
async fn a_restored_world_without_characters_can_be_copied_to_postgres() {
    let (postgres, mut server) = tokio::join!(PostgresServer::start(), TestServer::start(&[]));
    let data_directory = server.data_directory().display().to_string();
    let backup_path = server.temp_directory().join("backup.sqlite").display().to_string();
    server.stop().await;
    run_throng(&["backup", &backup_path, "--data", &data_directory]).await.unwrap();
    run_throng(&["restore", &backup_path, "--data", &data_directory]).await.unwrap();
    run_throng(&["copy-to-postgres", "--data", &data_directory, "--database", &postgres.url()])
        .await
        .unwrap();
}
