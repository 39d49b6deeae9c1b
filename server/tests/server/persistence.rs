//! What a server on SQLite saves, deletes and never writes.

#[cfg(target_os = "linux")]
mod signals;

use std::fs;
use std::os::unix::fs::PermissionsExt;

use futures_util::future::join_all;
use throng_share::protocol::{Credential, DisconnectReason, Notice, Password};
use throng_share::replica::ConnectionStatus;

use crate::player::{OPEN_GROUND, TestPlayer, build_guest_credential, build_token_credential};
use crate::support::{TestServer, wait_until};

#[tokio::test]
async fn a_shutdown_leaves_the_position_in_one_private_file() {
    let mut server = TestServer::start(OPEN_GROUND).await;
    let mut ada = TestPlayer::join(&server, build_guest_credential("Ada")).await;
    let position = ada.walk_one_metre().await;
    let token = ada.token.clone();
    ada.client.close_connection().await;
    server.stop().await;
    for wal_file in ["throng.sqlite-wal", "throng.sqlite-shm"] {
        let _ = fs::remove_file(server.data_directory().join(wal_file));
    }
    server.restart().await;
    assert_eq!(TestPlayer::join(&server, build_token_credential(&token)).await.position(), position);
    assert_eq!(server.sqlite_path().metadata().unwrap().permissions().mode() & 0o777, 0o600);
}

#[tokio::test]
async fn sigterm_saves_the_position_of_every_moving_player_and_sends_a_close_frame() {
    let mut server = TestServer::start(OPEN_GROUND).await;
    let moving_players = join_all((0..20).map(async |_| {
        let mut player = TestPlayer::join(&server, build_guest_credential("Walker")).await;
        let walk = player.start_walk(15_000).await;
        player.run_until(|player| player.server_time() > walk.start_time() + 600).await;
        (player, walk)
    }))
    .await;
    let disconnects = join_all(moving_players.into_iter().map(|(mut player, walk)| {
        // Read outside the future, so that it precedes the signal.
        let signalled_at = player.server_time();
        async move {
            player.run_until(|player| !player.is_online()).await;
            let expected_status = ConnectionStatus::Reconnecting(DisconnectReason::ShuttingDown.into());
            assert_eq!(*player.client.replica().status(), expected_status);
            (player.token, walk, signalled_at)
        }
    }));
    let (interrupted_walks, ()) = tokio::join!(disconnects, server.stop());
    server.restart().await;
    join_all(interrupted_walks.iter().map(async |(token, walk, signalled_at)| {
        let restored = TestPlayer::join(&server, build_token_credential(token)).await.position();
        assert!(
            restored.y == walk.origin().y && restored != walk.destination(),
            "{restored} is not along {walk:?}"
        );
        let min_distance_cm = walk.origin().distance_cm(walk.position_at(*signalled_at - 200));
        assert!(
            walk.origin().distance_cm(restored) >= min_distance_cm,
            "{restored} is less than {min_distance_cm} cm along {walk:?}"
        );
    }))
    .await;
}

#[tokio::test]
async fn only_inactive_guests_are_deleted() {
    let mut server = TestServer::start(&["--forget-guests-after-days", "30"]).await;
    let mut tokens = Vec::new();
    for name in ["Inactive", "Recent", "Member"] {
        let mut player = TestPlayer::join(&server, build_guest_credential(name)).await;
        if name == "Member" {
            assert_eq!(player.set_password("open sesame").await, Notice::PasswordSet);
        }
        tokens.push(player.token);
    }
    server.stop().await;
    let add_guests_and_backdate = "
        WITH RECURSIVE numbers(n) AS (VALUES (1) UNION ALL SELECT n + 1 FROM numbers WHERE n < 2500)
        INSERT INTO characters (name, looks) SELECT 'Guest', 0 FROM numbers;
        UPDATE characters SET seen_unix_s = unixepoch() - 86400 * iif(name = 'Recent', 29, 31)";
    server.open_sqlite().execute_batch(add_guests_and_backdate).unwrap();
    server.restart().await;
    // The event may be logged before or after the line that `restart` waits for.
    let is_logged = async || server.process.output().contains("deleted inactive guests deleted_count=2501 ");
    wait_until("the deletion of 2501 guests is logged", is_logged).await;
    for (token, expected_reason) in tokens.iter().zip([Some(DisconnectReason::UnknownToken), None, None]) {
        let result = TestPlayer::try_join(&server.url(), build_token_credential(token)).await;
        assert_eq!(result.err().map(|close| close.reason()), expected_reason);
    }
}

#[tokio::test]
async fn a_guest_gets_a_free_number_when_hundreds_of_forms_of_its_name_are_reserved() {
    let server = TestServer::start(&[]).await;
    let insert_accounts = "
        WITH RECURSIVE numbers(n) AS (VALUES (2) UNION ALL SELECT n + 1 FROM numbers WHERE n < 900)
        INSERT INTO characters (name, looks, reserved_key, password_hash)
        SELECT 'Sam', 0, 'sam ' || n, '' FROM numbers WHERE n != 7 UNION ALL VALUES ('Sam', 0, 'sam', '')";
    server.open_sqlite().execute_batch(insert_accounts).unwrap();
    let mut online_guests = Vec::new();
    for expected_name in ["Sam 7", "Sam 901"] {
        let guest = TestPlayer::join(&server, build_guest_credential("Sam")).await;
        assert_eq!(&*guest.local_player().entity().name, expected_name);
        online_guests.push(guest);
    }
}

#[tokio::test]
async fn tokens_and_passwords_reach_neither_the_disk_nor_the_log() {
    let mut server = TestServer::start(&["--log", "trace", "--metrics-token", "metrics secret 123"]).await;
    let mut ada = TestPlayer::join(&server, build_guest_credential("Adalovelace")).await;
    assert_eq!(ada.set_password("open sesame").await, Notice::PasswordSet);
    let build_credential = |password: &str| Credential::Password {
        name: "Adalovelace".into(),
        password: Password(password.into()),
    };
    assert!(TestPlayer::try_join(&server.url(), build_credential("open barley")).await.is_err());
    let second_device = TestPlayer::join(&server, build_credential("open sesame")).await;
    server.kill().await;

    let mut written_bytes = Vec::new();
    for entry in fs::read_dir(server.data_directory()).unwrap() {
        written_bytes.extend(fs::read(entry.unwrap().path()).unwrap());
    }
    written_bytes.extend(server.process.output().into_bytes());
    let was_written = |bytes: &[u8]| written_bytes.windows(bytes.len()).any(|window| window == bytes);
    assert!(was_written(b"Adalovelace") && was_written(b"$argon2id$") && was_written(b"DEBUG"));
    for secret in ["open sesame", "open barley", "metrics secret", &ada.token.0, &second_device.token.0] {
        assert!(!was_written(secret.as_bytes()) && !was_written(hex::encode(secret).as_bytes()), "{secret}");
    }
    assert!(!was_written(&hex::decode(&ada.token.0).unwrap()));
}
