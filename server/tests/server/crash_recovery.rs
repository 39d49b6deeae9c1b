//! `kill -9` under load. `KILLS=20` runs the full check, and `SEED` reproduces the timing of a run.

use futures_util::future::join_all;
use throng_server::tools::client;
use throng_share::protocol::Token;
use throng_share::{Point, Time, Walk};

use crate::bots;
use crate::player::{OPEN_GROUND, TestPlayer, build_guest_credential, build_token_credential};
use crate::support::TestServer;

/// A stop that is at least this old survives a crash.
const MAX_STOP_SAVE_DELAY_MS: i64 = 1000;
/// A crash loses at most this much of a walk in progress.
const MAX_WALK_SAVE_DELAY_MS: i64 = 6000;

/// The walks that the server confirmed to one player, all in one direction along one row.
struct RecordedWalks {
    player: TestPlayer,
    walks: Vec<Walk>,
    /// Server time minus client time.
    clock_offset_ms: i64,
}

impl RecordedWalks {
    /// Alternates walks of `step_cm` and random pauses until the player is disconnected.
    async fn record_until_killed(
        mut player: TestPlayer,
        step_cm: i32,
        mut rng: fastrand::Rng,
    ) -> RecordedWalks {
        let mut walks =
            vec![player.local_player().confirmed_walk().clone(), player.start_walk(step_cm).await];
        let step = walks[1].destination() - walks[1].origin();
        loop {
            let last_walk = walks.last().unwrap();
            let pause_end = last_walk.end_time() + rng.i64(100..1500);
            let next_destination = last_walk.destination() + step;
            player.run_until(|player| player.server_time() > pause_end || !player.is_online()).await;
            if !player.is_online() {
                let clock_offset_ms = player.server_time().0 - client::now_ms();
                return RecordedWalks { player, walks, clock_offset_ms };
            }
            walks.push(player.move_to(next_destination).await);
        }
    }

    /// Asserts that `restored_position` is no older than the save delays allow. `killed_at_ms` is in client time.
    fn check_restored_position(&self, restored_position: Point, killed_at_ms: i64) {
        let killed_at = Time(killed_at_ms + self.clock_offset_ms);
        let stop_cutoff = killed_at - MAX_STOP_SAVE_DELAY_MS;
        let walk_cutoff = killed_at - MAX_WALK_SAVE_DELAY_MS;
        let walks = &self.walks;
        let origin = walks[0].origin();
        let saved_stops = walks.iter().filter(|walk| walk.end_time() <= stop_cutoff).map(Walk::destination);
        let saved_walk_positions = walks
            .iter()
            .filter(|walk| walk.start_time() <= walk_cutoff)
            .map(|walk| walk.position_at(walk_cutoff));
        let min_distance_cm = saved_stops
            .chain(saved_walk_positions)
            .map(|position| origin.distance_cm(position))
            .max()
            .expect("the player joined before stop_cutoff");
        assert!(
            restored_position.y == origin.y && origin.distance_cm(restored_position) >= min_distance_cm,
            "restored at {restored_position}, expected at least {min_distance_cm} cm from {origin}, after a kill \
             at {killed_at:?} during {walks:?}"
        );
    }
}

async fn sign_up_until_killed(url: &str) -> Vec<Token> {
    let mut tokens = Vec::new();
    while let Ok(player) = TestPlayer::try_join(url, build_guest_credential("Newcomer")).await {
        tokens.push(player.token);
    }
    tokens
}

#[tokio::test]
async fn sigkill_loses_no_sign_up_and_only_the_most_recent_movement() {
    let read_variable = |name| std::env::var(name).ok().map(|number| number.parse().unwrap());
    let kill_count = read_variable("KILLS").unwrap_or(3);
    let seed = read_variable("SEED").unwrap_or(1);
    let mut rng = fastrand::Rng::with_seed(seed);
    let mut server = TestServer::start(OPEN_GROUND).await;
    let url = server.url();
    for round in 0..kill_count {
        let bot_process = bots::start_bot_load(&server).await;
        let players =
            join_all((0..20).map(|_| TestPlayer::join(&server, build_guest_credential("Walker")))).await;
        // Only a round longer than `MAX_WALK_SAVE_DELAY_MS` tests that limit.
        let round_ms = if round % 3 == 0 { rng.i64(6500..8000) } else { rng.i64(1200..2500) };
        let steps_cm = [50, 100, 150, 15_000].into_iter().cycle();
        let recorders = (players.into_iter().zip(steps_cm))
            .map(|(player, step_cm)| RecordedWalks::record_until_killed(player, step_cm, rng.fork()));
        let sign_ups = (0..3).map(|_| sign_up_until_killed(&url));
        let kill_after_round = async {
            tokio::time::sleep_until(client::to_instant(client::now_ms() + round_ms)).await;
            let killed_at_ms = client::now_ms();
            server.kill().await;
            killed_at_ms
        };
        let (recordings, new_tokens, killed_at_ms) =
            tokio::join!(join_all(recorders), join_all(sign_ups), kill_after_round);
        drop(bot_process);
        server.restart().await;

        let new_tokens = new_tokens.concat();
        println!(
            "round {round} of seed {seed}: killed after {round_ms} ms and {} sign-ups",
            new_tokens.len()
        );
        assert!(!new_tokens.is_empty());
        join_all(new_tokens.iter().map(|token| TestPlayer::join(&server, build_token_credential(token))))
            .await;
        join_all(recordings.iter().map(async |recording| {
            let player = TestPlayer::join(&server, build_token_credential(&recording.player.token)).await;
            recording.check_restored_position(player.position(), killed_at_ms);
        }))
        .await;
    }
}
