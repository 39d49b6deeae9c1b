//! The SQL that issues and revokes login tokens. Only the SHA-256 hash of a token is stored.

use sha2::{Digest, Sha256};
use throng_share::protocol::Token;

use super::messages::ClientIdentity;
use super::sql::{Sql, SqlResult, params};
use crate::secret::generate_random_hex;
use crate::world::CharacterId;

/// Each device that signs in gets one token. Beyond this count the oldest is deleted.
const MAX_TOKENS_PER_CHARACTER: u32 = 32;

/// The character that a new token is for, and the client that receives it.
pub struct TokenOwner<'a> {
    pub character: CharacterId,
    pub identity: &'a ClientIdentity,
}

pub fn hash_token(token: &Token) -> [u8; 32] {
    Sha256::digest(&token.0).into()
}

/// Returns a new token for each of `owners`, in order.
pub fn insert_tokens(db: &dyn Sql, owners: &[TokenOwner]) -> SqlResult<Vec<Token>> {
    let tokens: Vec<_> = owners.iter().map(|_| Token(generate_random_hex::<24>())).collect();
    let rows = (tokens.iter().zip(owners))
        .map(|(token, owner)| params![hash_token(token), owner.character.0, owner.identity.browser]);
    db.execute_many("INSERT INTO tokens (sha256, character, browser) VALUES ($1, $2, $3)", rows.collect())?;
    Ok(tokens)
}

/// Keeps the newest [`MAX_TOKENS_PER_CHARACTER`] tokens of each of `characters`.
pub fn prune_tokens(db: &dyn Sql, characters: impl IntoIterator<Item = CharacterId>) -> SqlResult<()> {
    let delete = "DELETE FROM tokens WHERE character = $1
         AND id NOT IN (SELECT id FROM tokens WHERE character = $1 ORDER BY id DESC LIMIT $2)";
    let batch = characters.into_iter().map(|character| params![character.0, MAX_TOKENS_PER_CHARACTER]);
    db.execute_many(delete, batch.collect())?;
    Ok(())
}

pub fn issue_token(db: &dyn Sql, character: CharacterId, identity: &ClientIdentity) -> SqlResult<Token> {
    let token = insert_tokens(db, &[TokenOwner { character, identity }])?.remove(0);
    prune_tokens(db, [character])?;
    Ok(token)
}

/// Deletes every token of `character` except `retained_token`.
pub fn revoke_tokens(db: &dyn Sql, character: CharacterId, retained_token: &Token) -> SqlResult<()> {
    let delete = "DELETE FROM tokens WHERE character = $1 AND sha256 != $2";
    db.query(delete, params![character.0, hash_token(retained_token)])?;
    Ok(())
}
