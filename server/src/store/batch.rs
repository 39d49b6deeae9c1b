//! Executes a batch of [`StoreRequest`]s with one transaction and a few round trips, whatever its size.

use throng_share::protocol::{DisconnectReason, Token};

use super::characters::{self, NewCharacter, TokenLogin};
use super::fenced_connection::FencedConnection;
use super::messages::{LoginResult, StoreRequest, StoreResponse, StoredCharacter};
use super::sanctions::{self, SanctionQuery};
use super::saves;
use super::sql::{Sql, SqlResult};

/// Returns one response for each request, in order.
pub fn execute_batch(connection: &mut FencedConnection, requests: Vec<StoreRequest>) -> Vec<StoreResponse> {
    let has_writes = requests.iter().any(|request| !matches!(request, StoreRequest::Load { .. }));
    // The caller reports a failure through `Store::last_error`.
    let issued_tokens =
        if has_writes { connection.run_write(|db| execute_writes(db, &requests)).ok() } else { None };
    let is_committed = issued_tokens.is_some();
    let issued_tokens = issued_tokens.unwrap_or_default();

    let sign_up_logins = issued_tokens.iter().zip(iter_sign_ups(&requests)).filter_map(|(token, sign_up)| {
        Some(TokenLogin { token: token.as_ref().ok()?, identity: sign_up.identity })
    });
    let mut sign_up_results = load_characters(connection, sign_up_logins.collect()).into_iter();
    let token_logins = requests.iter().filter_map(|request| match request {
        StoreRequest::Load { token, identity, .. } => Some(TokenLogin { token, identity }),
        _ => None,
    });
    let mut load_results = load_characters(connection, token_logins.collect()).into_iter();

    let mut issued_tokens = issued_tokens.into_iter();
    let responses = requests.into_iter().map(|request| match request {
        StoreRequest::SignUp { connection_id, .. } => {
            let token = issued_tokens.next().unwrap_or_else(|| Err(DisconnectReason::StoreFailed.into()));
            let result = token.and_then(|token| {
                let character = sign_up_results.next().expect("each issued token has a load result")?;
                Ok((character, Some(token)))
            });
            StoreResponse::Loaded { connection_id, result }
        }
        StoreRequest::Load { connection_id, .. } => {
            let result = load_results.next().expect("each load request has a result");
            StoreResponse::Loaded { connection_id, result: result.map(|character| (character, None)) }
        }
        StoreRequest::Save(_) => StoreResponse::Saved { succeeded: is_committed },
    });
    responses.collect()
}

fn iter_sign_ups(requests: &[StoreRequest]) -> impl Iterator<Item = NewCharacter<'_>> {
    requests.iter().filter_map(|request| match request {
        StoreRequest::SignUp { name, avatar, identity, .. } => {
            Some(NewCharacter { name, avatar: *avatar, identity })
        }
        _ => None,
    })
}

/// Executes the saves and then the sign-ups. Returns the token or the rejection of each sign-up, in order.
fn execute_writes(db: &dyn Sql, requests: &[StoreRequest]) -> SqlResult<Vec<LoginResult<Token>>> {
    for request in requests {
        if let StoreRequest::Save(states) = request {
            saves::save_states(db, states)?;
        }
    }
    let sanction_queries = iter_sign_ups(requests).map(|sign_up| SanctionQuery {
        character: None,
        token_browser: None,
        identity: sign_up.identity.clone(),
    });
    let sanction_results = sanctions::check_sanctions(db, &sanction_queries.collect::<Vec<_>>())?;
    let accepted = iter_sign_ups(requests)
        .zip(&sanction_results)
        .filter_map(|(sign_up, result)| result.is_ok().then_some(sign_up));
    let mut tokens = characters::create_characters(db, &accepted.collect::<Vec<_>>())?.into_iter();
    let results = sanction_results
        .into_iter()
        .map(|result| result.map(|_| tokens.next().expect("each accepted sign-up has a token")));
    Ok(results.collect())
}

/// A database error fails all `logins` with [`DisconnectReason::StoreFailed`].
fn load_characters(
    connection: &mut FencedConnection,
    logins: Vec<TokenLogin>,
) -> Vec<LoginResult<StoredCharacter>> {
    if logins.is_empty() {
        return Vec::new();
    }
    connection.run_read(|db| characters::load_characters(db, &logins)).unwrap_or_else(|error| {
        tracing::error!(%error, login_count = logins.len(), "cannot load characters");
        vec![Err(DisconnectReason::StoreFailed.into()); logins.len()]
    })
}
