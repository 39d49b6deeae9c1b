//! The cluster's invariants, and the conditions for its convergence. Each client checks its own stream.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result, ensure};
use throng_server::store::MapPosition;
use throng_server::world::CharacterId;
use throng_share::Time;

use super::database::SimDatabase;
use super::machine::SimMachine;
use crate::harness::check_clients;
use crate::harness::{SimClient, SimSetup};

/// A gateway that can still write has a session only for the characters that it has claimed. A claim is unique, so
/// no character has two such sessions.
pub fn assert_sessions_are_claimed(
    machines: &[SimMachine],
    database: &SimDatabase,
    characters: &[CharacterId],
) {
    let registered_nodes = database.list_nodes();
    let claims = database.list_claims();
    for machine in machines {
        let (Some(gateway), Some(node_id)) = (machine.gateway(), machine.node_id()) else { continue };
        if registered_nodes.contains(&node_id) {
            for character in characters.iter().filter(|&&character| gateway.has_session(character)) {
                assert_eq!(
                    claims.get(character),
                    Some(&node_id),
                    "{character:?} has a session without a claim"
                );
            }
        }
    }
}

/// No two world nodes consider themselves the owner of one map, even if one of them is paused.
pub fn assert_owners_are_unique(machines: &[SimMachine]) {
    let map_sets: Vec<_> = machines.iter().filter_map(SimMachine::get_maps).collect();
    let entries = map_sets.iter().flat_map(|maps| maps.entries());
    for world_id in entries.map(|entry| entry.world_id).collect::<BTreeSet<_>>() {
        let contexts = machines.iter().filter_map(|machine| Some(&machine.lease()?.context));
        let owner_count =
            contexts.filter(|context| context.get_owner(world_id) == Some(context.node_id)).count();
        assert!(owner_count <= 1, "world {world_id} has {owner_count} owners");
    }
}

/// No fault changes the saved position of a character that is not being moved.
pub fn assert_positions_are_unchanged(
    expected: &BTreeMap<CharacterId, MapPosition>,
    saved: &BTreeMap<CharacterId, Option<MapPosition>>,
) {
    for (character, position) in expected {
        assert_eq!(
            saved[character].as_ref(),
            Some(position),
            "the save of the idle {character:?} has changed"
        );
    }
}

/// Checks that the clients, the worlds and the database agree, and that nothing is left of a failed node or link.
pub fn check_convergence(
    machines: &[SimMachine],
    clients: &[SimClient],
    database: &SimDatabase,
    setup: &SimSetup,
    now: Time,
) -> Result<()> {
    let world_nodes = || machines.iter().filter(|machine| machine.world_node().is_some());
    let maps = machines.iter().find_map(SimMachine::get_maps).context("no node is serving")?;
    for other_maps in machines.iter().filter_map(SimMachine::get_maps) {
        ensure!(other_maps.fingerprint() == maps.fingerprint(), "the nodes have different maps");
    }
    let mut entities = Vec::new();
    let mut owned_count = 0;
    for world_node in machines.iter().filter_map(SimMachine::world_node) {
        for shard in world_node.scheduler.iter_owned_shards() {
            owned_count += 1;
            let map = &**shard.world.map();
            let entry =
                maps.find_entry(&map.name).with_context(|| format!("{} is still running", map.name))?;
            ensure!(
                std::ptr::eq(map, &*entry.map) || map.compute_fingerprint() == entry.fingerprint,
                "{} is outdated",
                map.name
            );
            entities.extend(shard.world.iter_entities().map(|(character, entity)| (map, character, entity)));
        }
    }
    let map_count = maps.entries().len();
    ensure!(owned_count == map_count, "{owned_count} of {map_count} maps are running");
    let owner_count = database.count_owners();
    ensure!(owner_count == map_count, "the table has {owner_count} owners for {map_count} maps");

    let positions = check_clients(clients, &entities, now, setup.view_cap)?;
    let saved_positions = database.list_characters();
    let mut online_characters = BTreeSet::new();
    for (index, position) in positions {
        let character = clients[index].own_entity().character.expect("a player has a character");
        ensure!(online_characters.insert(character), "{character:?} is online on two clients");
        let saved = &saved_positions[&character];
        ensure!(
            saved.as_ref() == Some(&position),
            "client {index} is at {position:?}, but saved at {saved:?}"
        );
    }
    let player_count: i64 = world_nodes().map(|machine| machine.metrics.players.get()).sum();
    ensure!(player_count == online_characters.len() as i64, "the world nodes count {player_count} players");

    let claims = database.list_claims();
    ensure!(
        claims.keys().eq(&online_characters),
        "{online_characters:?} are online, with the claims {claims:?}"
    );
    let running_nodes: BTreeSet<_> = machines.iter().filter_map(SimMachine::node_id).collect();
    let registered_nodes = database.list_nodes();
    ensure!(
        registered_nodes == running_nodes,
        "{running_nodes:?} are running, and {registered_nodes:?} registered"
    );
    Ok(())
}
