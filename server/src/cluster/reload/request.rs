//! The requester's side of one reload: it collects the votes, commits, and awaits the confirmations.

use std::collections::BTreeMap;
use std::task::Poll;
use std::time::Duration;

use throng_share::Time;

use super::table::{self, NodeMapsRow};
use crate::reload::{APPLY_TIMEOUT, ReloadError};
use crate::store::Store;
use crate::store::sql::{Sql, SqlError, SqlResult};

/// Allows for loading the largest maps, and for the revocation of a crashed node's lease.
const VOTE_TIMEOUT: Duration = Duration::from_secs(30);

#[derive(Debug, thiserror::Error)]
enum VoteError {
    #[error("{node}: {message}")]
    NodeFailed { node: String, message: String },
    #[error("the nodes have different map files: {groups}")]
    Disagreement { groups: String },
    #[error("no response within {VOTE_TIMEOUT:?} from {nodes}")]
    Timeout { nodes: String },
    #[error("cannot start the reload in the database: {0}")]
    Database(SqlError),
}

#[derive(Debug, thiserror::Error)]
enum ConfirmationError {
    #[error("the new maps are committed, but after {APPLY_TIMEOUT:?} they are not yet running on {nodes}")]
    Timeout { nodes: String },
    #[error("the database failed, so either all nodes get the new maps or none does: {0}")]
    Database(SqlError),
}

enum VoteResult {
    /// With the labels of the nodes that have not voted.
    Incomplete(String),
    Rejected(VoteError),
    Unanimous(String),
}

#[derive(Clone, Copy)]
enum ReloadPhase {
    Voting { deadline: Time },
    Applying { deadline: Time },
}

/// A reload in progress. The requester must also keep polling its own `ReloadParticipant`.
pub struct ClusterReload {
    phase: ReloadPhase,
}

impl ClusterReload {
    /// Asks every node to load its files.
    pub fn start(store: &mut Store, now: Time) -> Result<ClusterReload, ReloadError> {
        store.run_write(table::request_votes).map_err(VoteError::Database)?;
        Ok(ClusterReload { phase: ReloadPhase::Voting { deadline: now + VOTE_TIMEOUT.as_millis() as i64 } })
    }

    /// Call this until it is ready. It succeeds once every node runs the maps in its files.
    pub fn poll_result(&mut self, store: &mut Store, now: Time) -> Poll<Result<(), ReloadError>> {
        match self.phase {
            ReloadPhase::Voting { deadline } => match store.run_write(commit_if_unanimous) {
                Ok(VoteResult::Unanimous(_)) => {
                    self.phase = ReloadPhase::Applying { deadline: now + APPLY_TIMEOUT.as_millis() as i64 };
                }
                Ok(VoteResult::Rejected(error)) => Err(error)?,
                _ if now < deadline => {}
                Ok(VoteResult::Incomplete(nodes)) => Err(VoteError::Timeout { nodes })?,
                Err(error) => Err(ConfirmationError::Database(error))?,
            },
            // Unlike a read, a write fails if this node's own row is missing.
            ReloadPhase::Applying { deadline } => match store.run_write(table::list_rows) {
                Ok(rows) if rows.iter().all(|row| row.is_running_committed) => return Poll::Ready(Ok(())),
                _ if now < deadline => {}
                Ok(rows) => {
                    let nodes = join_labels(rows.iter().filter(|row| !row.is_running_committed));
                    Err(ConfirmationError::Timeout { nodes })?;
                }
                Err(error) => Err(ConfirmationError::Database(error))?,
            },
        }
        Poll::Pending
    }
}

fn commit_if_unanimous(db: &dyn Sql) -> SqlResult<VoteResult> {
    let result = count_votes(&table::lock_and_list_votes(db)?);
    if let VoteResult::Unanimous(fingerprint) = &result {
        table::commit_maps(db, fingerprint)?;
    }
    Ok(result)
}

fn count_votes(rows: &[NodeMapsRow]) -> VoteResult {
    let mut rows_by_fingerprint = BTreeMap::<_, Vec<_>>::new();
    for row in rows {
        match &row.vote {
            Some(Ok(fingerprint)) => rows_by_fingerprint.entry(fingerprint).or_default().push(row),
            Some(Err(message)) => {
                let error = VoteError::NodeFailed { node: row.label.clone(), message: message.clone() };
                return VoteResult::Rejected(error);
            }
            None => {}
        }
    }
    if rows.iter().any(|row| row.vote.is_none()) {
        return VoteResult::Incomplete(join_labels(rows.iter().filter(|row| row.vote.is_none())));
    }
    if let [fingerprint] = rows_by_fingerprint.keys().collect::<Vec<_>>()[..] {
        return VoteResult::Unanimous(fingerprint.to_string());
    }
    let groups = rows_by_fingerprint.into_iter().map(|(fingerprint, rows)| {
        let version = if *fingerprint == rows[0].committed { "the current maps" } else { "the new maps" };
        format!("{version} {fingerprint} on {}", join_labels(rows))
    });
    VoteResult::Rejected(VoteError::Disagreement { groups: groups.collect::<Vec<_>>().join("; ") })
}

fn join_labels<'a>(rows: impl IntoIterator<Item = &'a NodeMapsRow>) -> String {
    rows.into_iter().map(|row| row.label.as_str()).collect::<Vec<_>>().join(", ")
}

impl From<VoteError> for ReloadError {
    fn from(error: VoteError) -> ReloadError {
        ReloadError::Rejected(error.into())
    }
}

impl From<ConfirmationError> for ReloadError {
    fn from(error: ConfirmationError) -> ReloadError {
        ReloadError::Unconfirmed(error.into())
    }
}
