//! `throng restore`.

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::{MetadataExt, chown};
use std::path::{Path, PathBuf};

use rusqlite::Connection;

use crate::player::{TestPlayer, build_guest_credential, build_token_credential};
use crate::support::TestServer;

async fn create_backup(server: &TestServer, file: &str) -> Result<String, String> {
    server.run_in_temp_directory(&["backup", file, "--data", "data"]).await
}

async fn restore_backup(server: &TestServer, file: &str) -> Result<String, String> {
    server.run_in_temp_directory(&["restore", file, "--data", "data"]).await
}

/// Returns a killed server with Ada in `backup.sqlite`, and Bo only in the write-ahead log.
async fn create_crashed_server() -> TestServer {
    let mut server = TestServer::start(&[]).await;
    TestPlayer::join(&server, build_guest_credential("Ada")).await;
    create_backup(&server, "backup.sqlite").await.unwrap();
    TestPlayer::join(&server, build_guest_credential("Bo")).await;
    let error = restore_backup(&server, "backup.sqlite").await.unwrap_err();
    assert!(error.contains("another server is using"), "{error}");
    let error = server
        .run_in_temp_directory(&["restore", "data/throng.sqlite", "--data", "other"])
        .await
        .unwrap_err();
    assert!(error.contains("throng backup"), "{error}");
    server.kill().await;
    assert!(server.data_directory().join("throng.sqlite-wal").metadata().unwrap().len() > 0);
    server
}

/// Asserts that the database is intact, and returns its character names, comma-separated in order of ID.
fn query_names(connection: &Connection) -> String {
    let integrity: String =
        connection.query_one("PRAGMA integrity_check", [], |row| row.get("integrity_check")).unwrap();
    assert_eq!(integrity, "ok");
    connection
        .query_one("SELECT group_concat(name ORDER BY id) AS names FROM characters", [], |row| {
            row.get("names")
        })
        .unwrap()
}

fn read_directory(directory: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let paths = fs::read_dir(directory).unwrap().map(|entry| entry.unwrap().path());
    paths.map(|path| (path.clone(), fs::read(path).unwrap())).collect()
}

/// The path of the replaced database, which ends both the output of `throng restore` and the recovery log event.
fn parse_replaced_path(output: &str) -> &str {
    output.rsplit([' ', '=']).next().unwrap()
}

#[tokio::test]
async fn a_restore_beside_an_old_wal_is_intact_and_can_be_undone() {
    let mut server = create_crashed_server().await;
    let backup = fs::read(server.temp_directory().join("backup.sqlite")).unwrap();
    // An unrelated WAL beside the backup must not be applied either.
    fs::copy(
        server.data_directory().join("throng.sqlite-wal"),
        server.temp_directory().join("backup.sqlite-wal"),
    )
    .unwrap();
    if rustix::process::geteuid().is_root() {
        chown(server.sqlite_path(), Some(65534), None).unwrap();
    }
    let owner_uid = server.sqlite_path().metadata().unwrap().uid();

    let output = restore_backup(&server, "backup.sqlite").await.unwrap();
    let replaced_path = parse_replaced_path(&output);
    let replaced_directory = server.temp_directory().join(replaced_path).with_file_name("");
    for (path, expected_mode) in [(server.sqlite_path(), 0o600), (replaced_directory.clone(), 0o700)] {
        let metadata = path.metadata().unwrap();
        assert_eq!((metadata.mode() & 0o777, metadata.uid()), (expected_mode, owner_uid), "{path:?}");
    }
    assert_eq!(fs::read(server.temp_directory().join("backup.sqlite")).unwrap(), backup);
    server.restart().await;
    let token = TestPlayer::join(&server, build_guest_credential("Cy")).await.token;
    server.stop().await;
    assert_eq!(query_names(&server.open_sqlite()), "Ada,Cy");

    let replaced_files = read_directory(&replaced_directory);
    let output = restore_backup(&server, replaced_path).await.unwrap();
    assert_eq!(query_names(&server.open_sqlite()), "Ada,Bo");
    assert!(read_directory(&replaced_directory) == replaced_files);
    restore_backup(&server, parse_replaced_path(&output)).await.unwrap();
    server.restart().await;
    TestPlayer::join(&server, build_token_credential(&token)).await;
}

/// Browsers store mutes by character ID, and a game may store IDs outside the database.
#[tokio::test]
async fn a_restore_never_reuses_a_character_id_of_the_replaced_database() {
    let mut server = create_crashed_server().await;
    for (name, expected_ids) in [("Cy", "1,3"), ("Di", "1,4")] {
        restore_backup(&server, "backup.sqlite").await.unwrap();
        server.restart().await;
        TestPlayer::join(&server, build_guest_credential(name)).await;
        server.stop().await;
        let query = "SELECT group_concat(id ORDER BY id) AS ids FROM characters";
        let ids: String = server.open_sqlite().query_one(query, [], |row| row.get("ids")).unwrap();
        assert_eq!(ids, expected_ids);
    }

    let empty_server = TestServer::start(&[]).await;
    let empty_backup = server.temp_directory().join("empty.sqlite");
    create_backup(&empty_server, empty_backup.to_str().unwrap()).await.unwrap();
    restore_backup(&server, "empty.sqlite").await.unwrap();
    server.restart().await;
    TestPlayer::join(&server, build_guest_credential("Ed")).await;
    assert_eq!(server.open_sqlite().query_one("SELECT id FROM characters", [], |row| row.get("id")), Ok(5));
}

#[tokio::test]
async fn a_restore_rejects_anything_but_a_complete_throng_database() {
    let server = create_crashed_server().await;
    let backup = fs::read(server.temp_directory().join("backup.sqlite")).unwrap();
    let candidate = server.temp_directory().join("candidate");
    let apply_sql = |content: &[u8], sql: &str| {
        fs::write(&candidate, content).unwrap();
        Connection::open(&candidate).unwrap().execute_batch(sql).unwrap();
        fs::read(&candidate).unwrap()
    };
    let mut overwritten = backup.clone();
    overwritten[backup.len() - 4096..].fill(0xff);
    let original_files = read_directory(&server.data_directory());
    for (content, expected_error) in [
        (Vec::new(), "not a Throng database"),
        (b"-- PostgreSQL database dump\n".repeat(200), "not a database"),
        (backup[..backup.len() - 4096].to_vec(), "malformed"),
        (backup[..backup.len() - 1].to_vec(), "truncated"),
        (overwritten, "malformed"),
        (apply_sql(&[], "CREATE TABLE posts (id)"), "not a Throng database"),
        (apply_sql(&[], "CREATE TABLE posts (id); PRAGMA user_version = 1"), "not a Throng database"),
        (apply_sql(&backup, "ALTER TABLE characters DROP looks"), "not a Throng database"),
        (apply_sql(&backup, "PRAGMA user_version = 999"), "newer Throng"),
    ] {
        fs::write(&candidate, &content).unwrap();
        let error = restore_backup(&server, "candidate").await.unwrap_err();
        assert!(
            error.contains("candidate") && error.contains(expected_error),
            "no {expected_error:?} in {error}"
        );
        assert!(fs::read(&candidate).unwrap() == content);
    }
    for (file, expected_error) in
        [("missing", "No such file"), ("data", "not a file"), ("data/throng.sqlite", "current database")]
    {
        let error = restore_backup(&server, file).await.unwrap_err();
        assert!(error.contains(expected_error), "no {expected_error:?} in {error}");
    }
    assert!(read_directory(&server.data_directory()) == original_files);
}

#[tokio::test]
async fn a_restore_replaces_a_corrupt_database_and_creates_a_configured_directory() {
    let server = create_crashed_server().await;
    fs::write(server.sqlite_path(), "corrupt").unwrap();
    let output = restore_backup(&server, "backup.sqlite").await.unwrap();
    assert_eq!(fs::read(server.temp_directory().join(parse_replaced_path(&output))).unwrap(), b"corrupt");
    assert_eq!(query_names(&server.open_sqlite()), "Ada");

    let arguments = ["restore", "backup.sqlite", "--config", "throng.toml"];
    fs::write(server.temp_directory().join("throng.toml"), "data = 'new/data'").unwrap();
    assert!(!server.run_in_temp_directory(&arguments).await.unwrap().contains("replaced"));
    let new_database = Connection::open(server.temp_directory().join("new/data/throng.sqlite")).unwrap();
    assert_eq!(query_names(&new_database), "Ada");
    fs::write(server.temp_directory().join("throng.toml"), "database = 'postgres://localhost/throng'")
        .unwrap();
    assert!(server.run_in_temp_directory(&arguments).await.unwrap_err().contains("PostgreSQL"));
}

#[tokio::test]
async fn a_restore_that_was_interrupted_after_any_step_is_completed_at_startup() {
    let renames = [
        ("throng.sqlite", "restore-pending/throng.sqlite"),
        ("throng.sqlite-wal", "restore-pending/throng.sqlite-wal"),
        ("throng.sqlite-shm", "restore-pending/throng.sqlite-shm"),
        ("restore-pending/restored.sqlite", "throng.sqlite"),
    ];
    for completed_count in 0..=renames.len() {
        let mut server = create_crashed_server().await;
        let data_directory = server.data_directory();
        fs::create_dir(data_directory.join("restore-pending")).unwrap();
        fs::copy(
            server.temp_directory().join("backup.sqlite"),
            data_directory.join("restore-pending/restored.sqlite"),
        )
        .unwrap();
        for (source, destination) in &renames[..completed_count] {
            fs::rename(data_directory.join(source), data_directory.join(destination)).unwrap();
        }
        let error = create_backup(&server, "partial.sqlite").await.unwrap_err();
        assert!(error.contains("restore"), "{error}");

        server.restart().await;
        assert_eq!(query_names(&server.open_sqlite()), "Ada");
        let log = server.process.output();
        let recovery_line = log.lines().find(|line| line.contains("interrupted restore")).unwrap();
        assert_eq!(query_names(&Connection::open(parse_replaced_path(recovery_line)).unwrap()), "Ada,Bo");
    }
}

#[tokio::test]
async fn a_backup_that_was_copied_beside_an_old_wal_is_not_opened() {
    let server = create_crashed_server().await;
    fs::copy(server.temp_directory().join("backup.sqlite"), server.sqlite_path()).unwrap();
    let original_files = read_directory(&server.data_directory());
    for command in [&["serve", "--listen", "127.0.0.1:0"][..], &["backup", "second.sqlite"]] {
        let error = server.run_in_temp_directory(&[command, &["--data", "data"]].concat()).await.unwrap_err();
        assert!(error.contains("throng.sqlite-wal") && error.contains("throng restore"), "{error}");
    }
    assert!(read_directory(&server.data_directory()) == original_files);
    restore_backup(&server, "backup.sqlite").await.unwrap();
    assert_eq!(query_names(&server.open_sqlite()), "Ada");
}
