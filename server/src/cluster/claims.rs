//! Queries on the `claims` table, which assigns each online character to one gateway. One advisory lock
//! serializes all claim transactions, so display names are unique and the player limit is exact.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::lease_table::fence_transaction;
use super::membership::NodeId;
use crate::store::sql::{Sql, SqlResult, params};
use crate::store::{self, AdvisoryLock, CharacterState, NameKey, SaveBatch, StoredCharacter};
use crate::world::CharacterId;

/// One transaction's changes to a gateway's claims. `releases` are applied first.
pub struct ClaimRequest {
    pub releases: Vec<CharacterId>,
    pub claims: Vec<CharacterClaim>,
}

pub struct CharacterClaim {
    pub character: StoredCharacter,
    /// Whether this login created the character's token, which the client has not received yet.
    pub is_token_new: bool,
}

#[derive(Clone, Debug)]
pub enum ClaimResult {
    /// `stored_name` and `state` are read under the lock, so they include the previous holder's last save.
    Granted {
        claimed_name: String,
        stored_name: String,
        state: CharacterState,
    },
    HeldBy(NodeId),
    ClusterFull,
    CharacterDeleted,
}

pub type ClaimResults = FxHashMap<CharacterId, ClaimResult>;

/// The final state of a player whose link failed, which the world node saves on behalf of `gateway`.
#[derive(Debug)]
pub struct OrphanedSave {
    pub character: CharacterId,
    pub gateway: NodeId,
    pub state: CharacterState,
}

struct ClaimRow {
    holder: NodeId,
    claimed_name: String,
}

/// Applies `request` for the gateway `node_id`. `max_players` limits the claims of the whole cluster.
pub fn apply_claims(
    db: &dyn Sql,
    node_id: NodeId,
    request: &ClaimRequest,
    max_players: Option<u32>,
) -> SqlResult<ClaimResults> {
    fence_transaction(db, node_id)?;
    AdvisoryLock::Claims.acquire(db)?;
    let releases = request.releases.iter().map(|id| params![id.0, node_id.0]).collect();
    db.execute_many("DELETE FROM claims WHERE character = $1 AND node = $2", releases)?;

    let ids: Vec<_> = request.claims.iter().map(|claim| claim.character.id).collect();
    let existing_claims = read_claims(db, &ids)?;
    let stored_states = store::load_states(db, &ids)?;
    let mut free_slots = match max_players {
        Some(max_players) if !ids.is_empty() => i64::from(max_players) - count_claims(db)?,
        _ => i64::MAX,
    };
    let mut results = ClaimResults::default();
    let mut pending_inserts = Vec::new();
    let mut rejected_sign_ups = Vec::new();
    for ((claim, existing), stored) in request.claims.iter().zip(existing_claims).zip(stored_states) {
        let character = &claim.character;
        let Entry::Vacant(entry) = results.entry(character.id) else { continue };
        let Some((state, stored_name)) = stored else {
            entry.insert(ClaimResult::CharacterDeleted);
            continue;
        };
        entry.insert(match existing {
            Some(ClaimRow { holder, claimed_name }) if holder == node_id => {
                ClaimResult::Granted { claimed_name, stored_name, state }
            }
            Some(ClaimRow { holder, .. }) => ClaimResult::HeldBy(holder),
            None if free_slots > 0 => {
                free_slots -= 1;
                pending_inserts.push((character.id, character.name_options.list_candidates(&stored_name)));
                ClaimResult::Granted { claimed_name: String::new(), stored_name, state }
            }
            None => {
                if claim.is_token_new && character.state.login == 0 {
                    rejected_sign_ups.push(params![character.id.0]);
                }
                ClaimResult::ClusterFull
            }
        });
    }
    // Their tokens are never sent to a client, so nobody could log in to these characters.
    db.execute_many("DELETE FROM characters WHERE id = $1", rejected_sign_ups)?;
    insert_claims(db, node_id, pending_inserts, &mut results)?;
    Ok(results)
}

/// Saves each of `orphans` whose character is still claimed by its gateway. Otherwise another session may have
/// loaded the character already.
pub fn save_orphans(db: &dyn Sql, node_id: NodeId, orphans: &[OrphanedSave]) -> SqlResult<()> {
    fence_transaction(db, node_id)?;
    AdvisoryLock::Claims.acquire(db)?;
    let ids: Vec<_> = orphans.iter().map(|orphan| orphan.character).collect();
    let mut batch = SaveBatch::default();
    for (orphan, claim) in orphans.iter().zip(read_claims(db, &ids)?) {
        if claim.is_some_and(|claim| claim.holder == orphan.gateway) {
            batch.insert(orphan.character, orphan.state.clone());
        }
    }
    store::save_states(db, &batch)
}

/// Inserts each of `pending` under its first free candidate name, and sets that as `claimed_name` in `results`.
/// Each round trip tries the next candidate of every character that is still pending.
fn insert_claims(
    db: &dyn Sql,
    node_id: NodeId,
    mut pending: Vec<(CharacterId, impl Iterator<Item = String>)>,
    results: &mut ClaimResults,
) -> SqlResult<()> {
    let insert = "INSERT INTO claims VALUES ($1, $2, $3, $4)
        ON CONFLICT (name_key) DO NOTHING RETURNING character, name";
    while !pending.is_empty() {
        let attempts = pending.iter_mut().map(|(id, candidates)| {
            let name = candidates.next().expect("the sequence of candidate names is unbounded");
            params![id.0, node_id.0, name, NameKey::from_name(&name).0]
        });
        for row in db.execute_many(insert, attempts.collect())?.iter().flatten() {
            let inserted_id = CharacterId(row.get("character")?);
            pending.retain(|(id, _)| *id != inserted_id);
            if let Some(ClaimResult::Granted { claimed_name, .. }) = results.get_mut(&inserted_id) {
                *claimed_name = row.get("name")?;
            }
        }
    }
    Ok(())
}

fn count_claims(db: &dyn Sql) -> SqlResult<i64> {
    db.query_one("SELECT count(*) AS claim_count FROM claims", params![])?.get("claim_count")
}

/// Returns the claim on each of `characters`, in order.
fn read_claims(db: &dyn Sql, characters: &[CharacterId]) -> SqlResult<Vec<Option<ClaimRow>>> {
    let batch = characters.iter().map(|id| params![id.0]).collect();
    let mut claims = Vec::with_capacity(characters.len());
    for rows in db.execute_many("SELECT node, name FROM claims WHERE character = $1", batch)? {
        claims.push(match rows.first() {
            Some(row) => Some(ClaimRow { holder: NodeId(row.get("node")?), claimed_name: row.get("name")? }),
            None => None,
        });
    }
    Ok(claims)
}
