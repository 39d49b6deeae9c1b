//! Queries on the `node_maps` table. The schema lock serializes registrations, requests and commits.

use crate::cluster::membership::NodeId;
use crate::store::AdvisoryLock;
use crate::store::sql::{Sql, SqlError, SqlResult, SqlRow, params};

/// A live node has other maps.
#[derive(Debug, thiserror::Error)]
#[error(
    "its nodes have the maps {cluster_fingerprint}, but this one has the maps {node_fingerprint}. Make them the \
     same, and run `throng admin reload` if this node's files are newer"
)]
pub struct MapMismatch {
    cluster_fingerprint: String,
    node_fingerprint: String,
}

impl MapMismatch {
    pub fn is_cause_of(error: &SqlError) -> bool {
        matches!(error, SqlError::Aborted(cause) if cause.is::<MapMismatch>())
    }
}

/// The fingerprint of the maps that a node has loaded, or the message of its error.
pub type Vote = Result<String, String>;

pub struct NodeMapsRow {
    pub label: String,
    /// The fingerprint of the cluster's maps.
    pub committed: String,
    /// Whether the node has confirmed that it runs `committed`.
    pub is_running_committed: bool,
    pub request_number: i64,
    /// `None` unless the node has voted on `request_number`.
    pub vote: Option<Vote>,
}

impl NodeMapsRow {
    fn from_row(row: &SqlRow) -> SqlResult<NodeMapsRow> {
        let committed: String = row.get("committed")?;
        let error: Option<String> = row.get("vote_error")?;
        let fingerprint: Option<String> = row.get("vote_fingerprint")?;
        Ok(NodeMapsRow {
            label: row.get("label")?,
            is_running_committed: row.get::<String>("running")? == committed,
            committed,
            request_number: row.get("request_number")?,
            vote: error.map(Err).or(fingerprint.map(Ok)),
        })
    }
}

/// Adds the row of a node with the maps `fingerprint`, unless a live node has others. `label` names it in errors.
/// Call this in the transaction of `register_node`.
pub fn register_node_maps(db: &dyn Sql, node_id: NodeId, label: &str, fingerprint: &str) -> SqlResult<()> {
    let delete = "DELETE FROM nodes
        WHERE expires < now() AND id IN (SELECT node FROM node_maps WHERE committed != $1)";
    db.query(delete, params![fingerprint])?;
    let select = "SELECT committed FROM node_maps WHERE committed != $1 LIMIT 1";
    if let Some(row) = db.query_opt(select, params![fingerprint])? {
        return Err(SqlError::aborted(MapMismatch {
            cluster_fingerprint: row.get("committed")?,
            node_fingerprint: fingerprint.into(),
        }));
    }
    let insert = "INSERT INTO node_maps (node, label, committed, running) VALUES ($1, $2, $3, $3)";
    db.query(insert, params![node_id.0, label, fingerprint])?;
    Ok(())
}

/// Returns `None` once the node's lease is revoked.
pub fn read_row(db: &dyn Sql, node_id: NodeId) -> SqlResult<Option<NodeMapsRow>> {
    let row = db.query_opt("SELECT * FROM node_maps WHERE node = $1", params![node_id.0])?;
    row.as_ref().map(NodeMapsRow::from_row).transpose()
}

pub fn list_rows(db: &dyn Sql) -> SqlResult<Vec<NodeMapsRow>> {
    db.query("SELECT * FROM node_maps ORDER BY node", params![])?.iter().map(NodeMapsRow::from_row).collect()
}

/// Discards all votes, and asks every node for a new one.
pub fn request_votes(db: &dyn Sql) -> SqlResult<()> {
    AdvisoryLock::Schema.acquire(db)?;
    let update = "UPDATE node_maps
        SET request_number = request_number + 1, vote_fingerprint = NULL, vote_error = NULL";
    db.query(update, params![])?;
    Ok(())
}

/// Also asks the nodes that have registered since the request. No node registers, and no vote is discarded, until
/// the transaction ends.
pub fn lock_and_list_votes(db: &dyn Sql) -> SqlResult<Vec<NodeMapsRow>> {
    AdvisoryLock::Schema.acquire(db)?;
    db.query("UPDATE node_maps SET request_number = 1 WHERE request_number = 0", params![])?;
    list_rows(db)
}

/// Does nothing if there is a later request than `request_number`.
pub fn write_vote(db: &dyn Sql, node_id: NodeId, request_number: i64, vote: &Vote) -> SqlResult<()> {
    let update =
        "UPDATE node_maps SET vote_fingerprint = $1, vote_error = $2 WHERE node = $3 AND request_number = $4";
    let fingerprint = vote.clone().ok();
    // PostgreSQL rejects text with a null character.
    let error = vote.as_ref().err().map(|message| message.replace(char::is_control, " "));
    db.query(update, params![fingerprint, error, node_id.0, request_number])?;
    Ok(())
}

/// Call this after [`lock_and_list_votes`], in the same transaction.
pub fn commit_maps(db: &dyn Sql, fingerprint: &str) -> SqlResult<()> {
    db.query("UPDATE node_maps SET committed = $1 WHERE committed != $1", params![fingerprint])?;
    Ok(())
}

pub fn confirm_running(db: &dyn Sql, node_id: NodeId, fingerprint: &str) -> SqlResult<()> {
    db.query("UPDATE node_maps SET running = $1 WHERE node = $2", params![fingerprint, node_id.0])?;
    Ok(())
}
