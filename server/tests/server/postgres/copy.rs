//! `throng copy-to-postgres`.

use throng_share::protocol::{Credential, Notice, Password};

use crate::player::{TestPlayer, build_guest_credential, build_token_credential};
use crate::support::{PostgresServer, TestServer, run_throng};

#[tokio::test]
async fn a_world_is_copied_to_postgres_atomically() {
    let postgres = PostgresServer::start().await;
    let url = postgres.url();
    let mut sqlite_server = TestServer::start(&["--open-ground", "400"]).await;
    let mut ada = TestPlayer::join(&sqlite_server, build_guest_credential("Ada")).await;
    assert_eq!(ada.set_password("open sesame").await, Notice::PasswordSet);
    let position = ada.walk_one_metre().await;
    let data_directory = sqlite_server.data_directory().display().to_string();
    let run_copy =
        async || run_throng(&["copy-to-postgres", "--data", &data_directory, "--database", &url]).await;
    assert!(run_copy().await.unwrap_err().contains("another server is using the data directory"));
    sqlite_server.stop().await;

    // The extra column fails the copy of `tokens`, after that of `characters` has succeeded.
    let add_characters_and_column = "
        WITH RECURSIVE numbers(n) AS (VALUES (1) UNION ALL SELECT n + 1 FROM numbers WHERE n < 4500)
        INSERT INTO characters (name, looks) SELECT 'Guest', 0 FROM numbers;
        DELETE FROM characters WHERE id > 4400; ALTER TABLE tokens ADD extra_column TEXT";
    sqlite_server.open_sqlite().execute_batch(add_characters_and_column).unwrap();
    assert!(run_copy().await.unwrap_err().contains("extra_column"));
    assert_eq!(postgres.query("SELECT count(*) FROM characters").await, "0");
    sqlite_server.open_sqlite().execute_batch("ALTER TABLE tokens DROP extra_column").unwrap();
    assert!(run_copy().await.unwrap().contains("Copied 4400 characters"));
    assert!(run_copy().await.unwrap_err().contains("holds a world already"));

    let server = TestServer::start(&["--open-ground", "400", "--database", &url]).await;
    assert_eq!(TestPlayer::join(&server, build_token_credential(&ada.token)).await.position(), position);
    let credential = Credential::Password { name: "ada".into(), password: Password("open sesame".into()) };
    TestPlayer::join(&server, credential).await;
    TestPlayer::join(&server, build_guest_credential("Bo")).await;
    assert_eq!(postgres.query("SELECT id FROM characters WHERE name = 'Bo'").await, "4502");
}
