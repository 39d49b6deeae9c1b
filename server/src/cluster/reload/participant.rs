//! One node's part in every reload: it votes on each request, and applies each commit.

use super::table::{self, Vote};
use crate::cluster::lease_table;
use crate::cluster::membership::NodeId;
use crate::store::Store;
use crate::store::sql::SqlResult;

/// The maps and the worlds of one node.
pub trait MapHost {
    /// The fingerprint of the maps that were last applied.
    fn get_fingerprint(&self) -> String;

    /// Loads the node's files, and keeps the result until the next call. Returns its fingerprint, or the message of
    /// the error.
    fn prepare_vote(&mut self, store: &mut Store) -> Vote;

    /// Gives the maps of the last [`MapHost::prepare_vote`] to the worlds.
    fn apply_prepared_maps(&mut self);

    /// Whether the worlds run the maps that were last applied.
    fn is_update_complete(&self) -> bool;
}

pub struct ReloadParticipant {
    node_id: NodeId,
    /// With its request number. A write is retried with the same vote, as the first attempt may still succeed.
    last_vote: Option<(i64, Vote)>,
}

impl ReloadParticipant {
    pub fn new(node_id: NodeId) -> ReloadParticipant {
        ReloadParticipant { node_id, last_vote: None }
    }

    /// Does what the node's row asks for. Call this periodically, and again after an error.
    pub fn poll_table(&mut self, store: &mut Store, host: &mut impl MapHost) -> SqlResult<()> {
        let node_id = self.node_id;
        let Some(row) = store.run_read(|db| table::read_row(db, node_id))? else { return Ok(()) };
        // This precedes the next vote, which replaces the prepared maps.
        if row.committed != host.get_fingerprint() {
            if !matches!(&self.last_vote, Some((_, Ok(fingerprint))) if *fingerprint == row.committed) {
                // Only a database that has lost a transaction, as in a failover, causes this.
                tracing::error!(maps = row.committed, "the cluster has maps that this node has not loaded");
                return store.run_write(|db| lease_table::deregister_node(db, node_id));
            }
            host.apply_prepared_maps();
        }
        if !row.is_running_committed && host.is_update_complete() {
            store.run_write(|db| table::confirm_running(db, node_id, &row.committed))?;
        }
        if row.request_number > 0 && row.vote.is_none() {
            self.last_vote.take_if(|(request_number, _)| *request_number != row.request_number);
            let (_, vote) =
                self.last_vote.get_or_insert_with(|| (row.request_number, host.prepare_vote(store)));
            store.run_write(|db| table::write_vote(db, node_id, row.request_number, vote))?;
        }
        Ok(())
    }
}
