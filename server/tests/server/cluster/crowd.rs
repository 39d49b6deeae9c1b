//! Clients on both gateways that keep running during a fault. Half move at random, and half are stationary.

use std::time::Duration;

use futures_util::future::join_all;
use throng_share::Point;
use throng_share::protocol::Entity;
use throng_share::replica::Input;
use tokio::time::{Instant, timeout};

use crate::http_client::get_metric;
use crate::player::{TestPlayer, build_guest_credential};
use crate::support::{TestCluster, WAIT_TIMEOUT, wait_until};

const PLAYER_COUNT: usize = 40;
const MOVING_COUNT: usize = PLAYER_COUNT / 2;
const POLL_DURATION: Duration = Duration::from_millis(50);

pub struct Crowd {
    /// Those with an even index are on the first gateway.
    pub players: Vec<TestPlayer>,
    /// The positions of the stationary players, as last verified in the database.
    saved_positions: Vec<Point>,
    rng: fastrand::Rng,
}

impl Crowd {
    pub async fn join(cluster: &TestCluster) -> Crowd {
        let join = async |index: usize| {
            TestPlayer::join(&cluster.gateways[index % 2], build_guest_credential(&format!("P{index}"))).await
        };
        let players = join_all((0..PLAYER_COUNT).map(join)).await;
        let mut crowd = Crowd { players, saved_positions: Vec::new(), rng: fastrand::Rng::with_seed(1) };
        crowd.wait_for_recovery(cluster).await;
        crowd
    }

    /// Runs the clients until `future` resolves.
    pub async fn run_during<T>(&mut self, future: impl Future<Output = T>) -> T {
        tokio::select! {
            output = future => output,
            () = self.run_until(|_| false) => unreachable!(),
        }
    }

    pub async fn run_until(&mut self, condition: impl Fn(&[TestPlayer]) -> bool) {
        let deadline = Instant::now() + WAIT_TIMEOUT;
        while !condition(&self.players) {
            assert!(Instant::now() < deadline, "the condition is still false after {WAIT_TIMEOUT:?}");
            let index = self.rng.usize(..MOVING_COUNT);
            let goal = self.pick_position();
            self.players[index].handle_input(&Input::MoveTo(goal));
            self.poll_clients().await;
        }
    }

    /// Returns the instant at which all views were correct again. Also checks the saves, claims and metrics.
    pub async fn wait_for_recovery(&mut self, cluster: &TestCluster) -> Instant {
        let goals: Vec<_> = (0..MOVING_COUNT).map(|_| self.pick_position()).collect();
        self.wait_for_convergence([goals, self.saved_positions.clone()].concat(), MOVING_COUNT).await;
        let recovered_at = Instant::now();

        // Every player moves, so that the next fault could lose a save that is newer than the last one checked.
        let goals: Vec<_> =
            self.players.iter().map(|player| player.local_player().confirmed_walk().destination()).collect();
        let step = |position: Point| position + Point::new(if position.x < 1250 { 50 } else { -50 }, 0);
        let goals: Vec<_> = goals.into_iter().map(step).collect();
        self.wait_for_convergence(goals.clone(), PLAYER_COUNT).await;
        self.saved_positions = goals[MOVING_COUNT..].to_vec();
        let rows: Vec<_> = (MOVING_COUNT..PLAYER_COUNT)
            .map(|index| format!("P{index}|{}|{}", goals[index].x, goals[index].y))
            .collect();
        let query = "SELECT name, x_cm, y_cm FROM characters";
        self.run_during(wait_until("the stationary players are saved", async || {
            let stored = cluster.postgres.query(query).await;
            stored.lines().count() == PLAYER_COUNT
                && rows.iter().all(|row| stored.lines().any(|line| line == row))
        }))
        .await;
        assert_eq!(cluster.postgres.query("SELECT count(*) FROM claims").await, PLAYER_COUNT.to_string());
        let counts = join_all(cluster.gateways.iter().map(|gateway| get_metric(gateway, "players"))).await;
        assert_eq!(counts, [PLAYER_COUNT as f64 / 2.0; 2]);
        assert!(self.players.iter().all(|player| player.client.replica().stats().desync_count == 0));
        recovered_at
    }

    /// Moves the first `mover_count` players to their `goals`. Waits until each confirmed walk ends at its goal, and
    /// each view contains exactly the other players with their confirmed walks.
    async fn wait_for_convergence(&mut self, goals: Vec<Point>, mover_count: usize) {
        let deadline = Instant::now() + WAIT_TIMEOUT;
        while let Some(index) = (0..PLAYER_COUNT).find(|&index| !self.has_converged(index, goals.get(index)))
        {
            let replica = self.players[index].client.replica();
            assert!(
                Instant::now() < deadline,
                "P{index} is {:?} and sees {:?}",
                replica.status(),
                super::list_visible_names(&self.players[index])
            );
            for (player, &goal) in self.players.iter_mut().zip(&goals).take(mover_count) {
                if player.is_online() && player.local_player().entity().walk.destination() != goal {
                    player.handle_input(&Input::MoveTo(goal));
                }
            }
            self.poll_clients().await;
        }
    }

    fn has_converged(&self, index: usize, goal: Option<&Point>) -> bool {
        let player = &self.players[index];
        let view = player.client.replica().view();
        let is_seen = |other: &TestPlayer| {
            let matches = |seen: &Entity| {
                seen.name == other.local_player().entity().name
                    && seen.walk.destination() == other.local_player().confirmed_walk().destination()
            };
            other.is_online()
                && view.get(other.local_player().entity().id).is_some_and(|seen| matches(seen.entity()))
        };
        player.is_online()
            && goal.is_none_or(|&goal| player.local_player().confirmed_walk().destination() == goal)
            && view.entities().len() == PLAYER_COUNT - 1
            && self.players.iter().filter(|other| is_seen(other)).count() == PLAYER_COUNT - 1
    }

    async fn poll_clients(&mut self) {
        let pollers = self.players.iter_mut().map(async |player| {
            loop {
                player.client.next_event().await;
            }
        });
        let _ = timeout(POLL_DURATION, join_all(pollers)).await;
    }

    fn pick_position(&mut self) -> Point {
        Point::new(self.rng.i32(200..2300), self.rng.i32(200..2300))
    }
}
