//! Checks that the clients, the worlds and the store agree once movement and faults have stopped.

use anyhow::{Context, Result, bail, ensure};
use throng_server::maps::Map;
use throng_server::store::MapPosition;
use throng_share::Time;
use throng_share::protocol::{
    CHAT_RADIUS_CM, CharacterId, DisconnectReason, ENTER_CM, Entity, LEAVE_CM, Reach,
};
use throng_share::replica::ConnectionStatus;

use super::client::SimClient;
use super::server::SimServer;

/// An entity on the server, with its map and, for a player, its character.
type ServerEntity<'a> = (&'a Map, Option<CharacterId>, &'a Entity);

/// Runs [`check_clients`], and checks that the position of each online player is saved.
pub fn check_convergence(server: &mut SimServer, clients: &[SimClient], now: i64) -> Result<()> {
    let entities: Vec<_> = server.iter_entities().collect();
    let now = server.to_server_time(now);
    for (tab, position) in check_clients(clients, &entities, now, server.setup.view_cap)? {
        let saved = server.get_saved_position(clients[tab].login.clone().unwrap().0);
        ensure!(saved.as_ref() == Some(&position), "tab {tab} is at {position:?} and saved at {saved:?}");
    }
    Ok(())
}

/// Checks that `entities` are stationary at `now`, and that each client's player and view match them. Returns
/// the index and position of each online client.
pub fn check_clients(
    clients: &[SimClient],
    entities: &[ServerEntity],
    now: Time,
    view_cap: usize,
) -> Result<Vec<(usize, MapPosition)>> {
    let mut positions = Vec::new();
    for (tab, client) in clients.iter().enumerate().filter(|(_, client)| !client.has_quit) {
        match client.replica.status() {
            ConnectionStatus::Online => {
                let position =
                    check_player(client, entities, view_cap).with_context(|| format!("tab {tab}"))?;
                positions.push((tab, position));
            }
            ConnectionStatus::Closed(close)
                if client.shares_character && is_login_conflict(close.reason()) => {}
            status => bail!("tab {tab} is {status:?}"),
        }
    }
    let player_count = entities.iter().filter(|(_, character, _)| character.is_some()).count();
    let online_count = positions.len();
    ensure!(player_count == online_count, "{player_count} player entities for {online_count} online clients");
    ensure!(entities.iter().all(|(.., entity)| entity.walk.end_time() <= now), "an entity is still moving");
    Ok(positions)
}

fn is_login_conflict(reason: DisconnectReason) -> bool {
    matches!(reason, DisconnectReason::Replaced | DisconnectReason::InUse)
}

fn check_player(client: &SimClient, entities: &[ServerEntity], view_cap: usize) -> Result<MapPosition> {
    let own_entity = client.own_entity();
    let map = &client.replica.local_player().unwrap().map().name;
    let map_entities = entities.iter().filter(|(other, ..)| other.name == **map).map(|&(.., entity)| entity);
    let (actual, others): (Vec<_>, Vec<_>) = map_entities.partition(|entity| entity.id == own_entity.id);
    let actual = *actual.first().context("the player has no entity on the server")?;
    ensure!(
        client.has_cheated || actual == own_entity,
        "the client predicts {own_entity:?}, but the server has {actual:?}"
    );
    check_view(client, actual, &others, view_cap)?;
    let (server_map, ..) = entities.iter().find(|(other, ..)| other.name == **map).unwrap();
    check_zones(client, server_map, actual, &others)?;
    Ok(MapPosition { map: map.clone(), point: actual.walk.destination() })
}

/// Checks that the client has the server's version of `map`, the zones at its position and its number of listeners.
fn check_zones(client: &SimClient, map: &Map, own_entity: &Entity, others: &[&Entity]) -> Result<()> {
    let replica = &client.replica;
    ensure!(
        *replica.local_player().unwrap().map() == map.to_info(),
        "the client has another version of the map"
    );
    let position = own_entity.walk.destination();
    let zones = map.zones.list_zones(map.zones.find_set(position));
    ensure!(replica.zones() == zones, "the client is in {:?}, but stands in {zones:?}", replica.zones());
    let is_listener = |other: &&&Entity| {
        let other_position = other.walk.destination();
        match map.zones.find_scope(position).get_reach(map.zones.find_scope(other_position)) {
            Reach::Blocked => false,
            Reach::Nearby => {
                replica.view().get(other.id).is_some()
                    && position.distance_cm(other_position) <= CHAT_RADIUS_CM
            }
            Reach::Unlimited => true,
        }
    };
    let expected_count = others.iter().filter(|other| other.character.is_some()).filter(is_listener).count();
    let listener_count = replica.count_listeners(client.local_ms());
    ensure!(
        client.has_cheated || listener_count == expected_count,
        "the client counts {listener_count} of {expected_count} listeners"
    );
    Ok(())
}

/// Checks the view by brute force. An entity within the hysteresis margin, of the view radius or of the
/// farthest entity in a full view, may be either present or absent.
fn check_view(client: &SimClient, own_entity: &Entity, others: &[&Entity], cap: usize) -> Result<()> {
    let view = client.replica.view();
    let distance_cm = |other: &Entity| other.walk.destination().distance_cm(own_entity.walk.destination());
    assert!(client.stream.max_view_size <= cap, "a view exceeded the cap of {cap} entities");
    for visible in view.entities() {
        ensure!(
            others.contains(&visible) && distance_cm(visible) <= LEAVE_CM,
            "the view has a stale entity: {visible:?}"
        );
    }
    let farthest_cm = view.entities().map(distance_cm).max().filter(|_| view.entities().len() == cap);
    let required_radius_cm = farthest_cm.map_or(ENTER_CM, |cm| cm - (LEAVE_CM - ENTER_CM) - 2);
    let missing =
        others.iter().find(|other| distance_cm(other) <= required_radius_cm && view.get(other.id).is_none());
    ensure!(missing.is_none(), "the view lacks {missing:?}");
    Ok(())
}
