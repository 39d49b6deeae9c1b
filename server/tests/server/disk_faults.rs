//! A SQLite database that is temporarily unwritable, because it is locked or the disk is full.

use throng_share::protocol::{DisconnectReason, Notice};

use crate::http_client::{get_metric, http_get};
use crate::player::{OPEN_GROUND, TestPlayer, build_guest_credential, build_token_credential};
use crate::support::{TestServer, wait_until};

async fn wait_for_health(server: &TestServer, expected_prefix: &str) {
    let has_prefix = async || http_get(server, "/healthz", &[]).await.text().starts_with(expected_prefix);
    wait_until(&format!("/healthz starts with {expected_prefix:?}"), has_prefix).await;
}

async fn assert_sign_up_fails(server: &TestServer) {
    let result = TestPlayer::try_join(&server.url(), build_guest_credential("Late")).await;
    assert_eq!(result.err().map(|close| close.reason()), Some(DisconnectReason::StoreFailed));
}

/// Asserts that play continues during a fault, and that it is saved afterwards. Returns the server's log.
///
/// `inject_fault` returns a function that ends the fault.
async fn assert_survives_fault<EndFault: FnOnce()>(
    mut server: TestServer,
    inject_fault: impl FnOnce(&TestServer) -> EndFault,
) -> String {
    let mut ada = TestPlayer::join(&server, build_guest_credential("Ada")).await;
    let offline_token = TestPlayer::join(&server, build_guest_credential("Bo")).await.token;
    let end_fault = inject_fault(&server);

    ada.walk_one_metre().await;
    wait_for_health(&server, "cannot save").await;
    assert_eq!(http_get(&server, "/healthz", &[]).await.status, 503);
    let (notice, (), _) = tokio::join!(
        ada.set_password("open sesame"),
        assert_sign_up_fails(&server),
        TestPlayer::join(&server, build_token_credential(&offline_token))
    );
    assert_eq!(notice, Notice::AccountChangeFailed);
    let position = ada.walk_one_metre().await;
    assert!(ada.was_never_disconnected());

    end_fault();
    wait_for_health(&server, "ok").await;
    let is_save_queue_empty = async || get_metric(&server, r#"queue_depth{queue="saves"}"#).await == 0.0;
    wait_until("the save queue is empty", is_save_queue_empty).await;
    server.kill().await;
    let log = server.process.output();
    server.restart().await;
    assert_eq!(TestPlayer::join(&server, build_token_credential(&ada.token)).await.position(), position);
    log
}

#[tokio::test]
async fn a_locked_database_does_not_interrupt_play() {
    let lock_database = |server: &TestServer| {
        let connection = server.open_sqlite();
        connection.execute_batch("BEGIN IMMEDIATE").unwrap();
        || drop(connection)
    };
    let log = assert_survives_fault(TestServer::start(OPEN_GROUND).await, lock_database).await;
    assert_eq!(
        log.matches("cannot save; the server keeps running and retries error=database is locked").count(),
        1,
        "{log}"
    );
    assert!(log.contains("saving works again"), "{log}");
}

/// Only Linux can change the resource limits of a running process.
#[cfg(target_os = "linux")]
mod full_disk {
    use rustix::process::{Resource, Rlimit, getrlimit, prlimit};

    use super::*;
    use crate::support::throng_command_with_prelude;

    /// Makes every file write of `server` fail. Returns a function that restores the limit.
    fn simulate_full_disk(server: &TestServer) -> impl FnOnce() + use<> {
        let pid = Some(server.process.pid());
        let original_limit = getrlimit(Resource::Fsize);
        prlimit(pid, Resource::Fsize, Rlimit { current: Some(0), ..original_limit }).unwrap();
        move || {
            prlimit(pid, Resource::Fsize, original_limit).unwrap();
        }
    }

    #[tokio::test]
    async fn does_not_interrupt_play_even_if_the_log_is_unwritable() {
        let command = throng_command_with_prelude("exec 2>/dev/full");
        let server = TestServer::start_with_command(command, OPEN_GROUND).await;
        assert_survives_fault(server, simulate_full_disk).await;
    }

    #[tokio::test]
    async fn clears_from_the_health_check_with_no_player_online() {
        let mut server = TestServer::start(OPEN_GROUND).await;
        let end_fault = simulate_full_disk(&server);
        assert_sign_up_fails(&server).await;
        server.process.wait_for_line("cannot save").await;
        wait_for_health(&server, "cannot save").await;
        end_fault();
        wait_for_health(&server, "ok").await;
    }
}
