//! Signals whose default action would terminate the server without saving.

use rustix::process::Signal;

use crate::player::{OPEN_GROUND, TestPlayer, build_guest_credential, build_token_credential};
use crate::support::{TestServer, throng_command_with_prelude};

#[tokio::test]
async fn terminating_signals_save_a_moving_player_even_if_the_log_is_unwritable() {
    // The test runner may itself have been started with signals ignored.
    let command = throng_command_with_prelude(r#"exec env --default-signal "$0" "$@" 2>/dev/full"#);
    let mut server = TestServer::start_with_command(command, OPEN_GROUND).await;
    let mut ada = TestPlayer::join(&server, build_guest_credential("Ada")).await;
    let signals = [Signal::HUP, Signal::INT, Signal::QUIT, Signal::USR1, Signal::USR2, Signal::ALARM];
    for signal in signals.into_iter().chain([Signal::XCPU, Signal::POWER]) {
        let walk = ada.start_walk(15_000).await;
        ada.run_until(|ada| ada.server_time() > walk.start_time() + 600).await;
        let min_position = walk.position_at(ada.server_time() - 200);
        server.process.send_signal(signal);
        let (status, ()) =
            tokio::join!(server.process.wait_for_exit(), ada.run_until(|ada| !ada.is_online()));
        assert!(status.success(), "{status} after {signal:?}");

        server.restart().await;
        ada = TestPlayer::join(&server, build_token_credential(&ada.token)).await;
        let get_distance_cm = |position| walk.origin().distance_cm(position);
        assert!(
            get_distance_cm(ada.position()) >= get_distance_cm(min_position),
            "{signal:?} lost part of {walk:?}"
        );
    }
}

#[tokio::test]
async fn a_server_started_under_nohup_ignores_sighup() {
    let mut server =
        TestServer::start_with_command(throng_command_with_prelude(r#"exec nohup "$0" "$@""#), OPEN_GROUND)
            .await;
    let mut ada = TestPlayer::join(&server, build_guest_credential("Ada")).await;
    server.process.send_signal(Signal::HUP);
    ada.walk_one_metre().await;
    ada.walk_one_metre().await;
    assert!(ada.was_never_disconnected() && server.process.is_running());
    server.stop().await;
}
