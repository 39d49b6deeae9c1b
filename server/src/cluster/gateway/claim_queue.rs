//! Holds each login, after the store has loaded its character and before the agent admits it, until this gateway
//! has claimed that character. Also releases the claims on characters that have left and been saved.

use std::sync::mpsc::SyncSender;

use rustc_hash::FxHashSet;
use throng_share::Time;
use throng_share::protocol::{DisconnectReason, Token};

use crate::agent::{Agent, ConnectionId, FrameSink};
use crate::cluster::claims::{CharacterClaim, ClaimRequest, ClaimResult, ClaimResults};
use crate::cluster::membership::NodeId;
use crate::store::sql::SqlResult;
use crate::store::{StoreResponse, StoredCharacter};
use crate::world::CharacterId;

/// The interval between attempts to claim a character that another gateway holds.
const RETRY_INTERVAL_MS: i64 = 200;
const RELEASE_INTERVAL_MS: i64 = 200;

/// A login for a character that the gateway `holder` has claimed.
pub struct ClaimConflict {
    pub connection_id: ConnectionId,
    pub character: CharacterId,
    pub holder: NodeId,
}

struct QueuedLogin {
    connection_id: ConnectionId,
    character: StoredCharacter,
    new_token: Option<Token>,
    next_attempt_at: Time,
}

impl QueuedLogin {
    fn pass_to_agent(self, agent: &mut Agent<impl FrameSink>) {
        let result = Ok((self.character, self.new_token));
        agent.handle_store_response(StoreResponse::Loaded { connection_id: self.connection_id, result });
    }

    fn reject_with(self, reason: DisconnectReason, agent: &mut Agent<impl FrameSink>) {
        let result = Err(reason.into());
        agent.handle_store_response(StoreResponse::Loaded { connection_id: self.connection_id, result });
    }
}

struct InFlightClaims {
    logins: Vec<QueuedLogin>,
    releases: Vec<CharacterId>,
}

pub struct ClaimQueue {
    request_tx: SyncSender<ClaimRequest>,
    /// Bounded by the agent's `MAX_LOGINS_IN_FLIGHT`.
    queued_logins: Vec<QueuedLogin>,
    /// At most one request is in flight, so a claim and a release of one character cannot be reordered.
    in_flight: Option<InFlightClaims>,
    /// A superset of the characters that this gateway has claimed in the database.
    claimed: FxHashSet<CharacterId>,
    next_release_at: Time,
}

impl ClaimQueue {
    pub fn new(request_tx: SyncSender<ClaimRequest>) -> ClaimQueue {
        ClaimQueue {
            request_tx,
            queued_logins: Vec::new(),
            in_flight: None,
            claimed: FxHashSet::default(),
            next_release_at: Time(0),
        }
    }

    pub fn enqueue_login(
        &mut self,
        connection_id: ConnectionId,
        character: StoredCharacter,
        new_token: Option<Token>,
    ) {
        self.queued_logins.push(QueuedLogin {
            connection_id,
            character,
            new_token,
            next_attempt_at: Time(0),
        });
    }

    /// Sends the claims and releases that are due, unless a request is in flight.
    pub fn send_claims(&mut self, now: Time, agent: &mut Agent<impl FrameSink>) {
        let mut logins = Vec::new();
        for login in std::mem::take(&mut self.queued_logins) {
            let id = login.character.id;
            if agent.get_pending_login(login.connection_id).is_none()
                || agent.get_character_state(id).is_some()
            {
                // No claim is needed: the connection is not logging in, or the character is online on this gateway.
                login.pass_to_agent(agent);
            } else if self.in_flight.is_some() || now < login.next_attempt_at || agent.holds_character(id) {
                self.queued_logins.push(login);
            } else {
                logins.push(login);
            }
        }
        let mut releases = Vec::new();
        if self.in_flight.is_none() && now >= self.next_release_at {
            self.next_release_at = now + RELEASE_INTERVAL_MS;
            releases.extend(self.claimed.extract_if(|&id| !agent.holds_character(id)));
        }
        if logins.is_empty() && releases.is_empty() {
            return;
        }
        let to_claim = |login: &QueuedLogin| CharacterClaim {
            character: login.character.clone(),
            is_token_new: login.new_token.is_some(),
        };
        let request =
            ClaimRequest { releases: releases.clone(), claims: logins.iter().map(to_claim).collect() };
        self.request_tx.send(request).expect("the receiver of claim requests outlives the gateway");
        self.in_flight = Some(InFlightClaims { logins, releases });
    }

    /// Completes the request in flight. The logins in the returned conflicts stay queued, and are retried.
    pub fn handle_claim_results(
        &mut self,
        results: SqlResult<ClaimResults>,
        now: Time,
        agent: &mut Agent<impl FrameSink>,
    ) -> Vec<ClaimConflict> {
        let InFlightClaims { logins, releases } =
            self.in_flight.take().expect("each claim request has exactly one result");
        let results = match results {
            Ok(results) => results,
            Err(error) => {
                tracing::warn!(%error, login_count = logins.len(), "cannot claim characters");
                // The transaction may have committed although its acknowledgement was lost.
                self.claimed.extend(releases);
                for login in logins {
                    self.claimed.insert(login.character.id);
                    login.reject_with(DisconnectReason::StoreFailed, agent);
                }
                return Vec::new();
            }
        };
        let mut conflicts = Vec::new();
        for mut login in logins {
            let character = login.character.id;
            match results[&character].clone() {
                ClaimResult::Granted { claimed_name, stored_name, state } => {
                    tracing::debug!(character = character.0, "claimed a character");
                    self.claimed.insert(character);
                    login.character.claimed_name = Some(claimed_name);
                    login.character.name = stored_name;
                    login.character.state = state;
                    login.pass_to_agent(agent);
                }
                ClaimResult::HeldBy(holder) => {
                    tracing::debug!(
                        character = character.0,
                        holder = holder.0,
                        "another gateway holds a character"
                    );
                    conflicts.push(ClaimConflict { connection_id: login.connection_id, character, holder });
                    login.next_attempt_at = now + RETRY_INTERVAL_MS;
                    self.queued_logins.push(login);
                }
                ClaimResult::ClusterFull => login.reject_with(DisconnectReason::Full, agent),
                ClaimResult::CharacterDeleted => login.reject_with(DisconnectReason::UnknownToken, agent),
            }
        }
        conflicts
    }
}
