//! Playtests of the example game.

use throng_server::game::Playtest;

use super::*;

fn join_with_coins(coin_count: u32) -> (Playtest, Id) {
    let mut town = Playtest::in_town(Coins::default());
    let ada = town.join("Ada");
    carry(&mut town.world(), ada, coin_count);
    (town, ada)
}

#[test]
fn banked_coins_persist_across_sessions() {
    let (mut town, ada) = join_with_coins(3);
    town.world().teleport(ada, CHEST);
    town.wait(0.1);
    let score = banked(&town.world(), ada);
    assert!(score >= 9);

    town.leave(ada);
    let ada = town.join("Ada");
    assert_eq!(town.messages(ada).last().map(|(_, data)| &data["banked"]), Some(&json!(score)));
}

#[test]
fn the_guard_catches_a_stationary_thief() {
    let (mut town, ada) = join_with_coins(1);
    town.world().teleport(ada, Point::new(7400, 5600));
    town.wait(10.0);
    assert_eq!(town.world().position(ada), Some(JAIL));
    assert_eq!(carried(&town.world(), ada), 0);
}
