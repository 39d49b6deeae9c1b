//! Every quota, and the rate limiters that enforce them per connection and across connections.

use std::collections::HashMap;

use throng_share::protocol::DisconnectReason;
use throng_share::terrain::MAX_SIDE_TILES;
use throng_share::units::TILE_CM;
use throng_share::{Point, Time};

use super::client_addr::ClientAddr;
use super::token_bucket::{KeyedBuckets, Quota, TokenBucket};
use crate::agent::players::PlayerSelector;
use crate::text::NameKey;
use crate::world::CharacterId;

/// Frames of any type. Exceeding it closes the connection.
const FRAMES: Quota = Quota { burst: 1000, interval_ms: 5 };
/// Exceeding it rejects the move. Tapping four keys quickly produces about 20 moves per second.
const MOVES: Quota = Quota { burst: 200, interval_ms: 25 };
/// The world checks each tile of a path for walls, so a long path costs several tokens.
const TILES_PER_MOVE_TOKEN: u32 = 256;
/// Below the burst of [`MOVES`], so that the longest path can be accepted.
const MAX_TOKENS_PER_MOVE: u32 = 100;
/// Clicks on entities, and custom messages.
const GAME_INPUTS: Quota = Quota { burst: 200, interval_ms: 25 };
const CHAT_MESSAGES: Quota = Quota { burst: 8, interval_ms: 1000 };
const PLAYER_SEARCHES: Quota = Quota { burst: 20, interval_ms: 200 };
/// Whispers to one player from all senders, at a rate that a slow link can transfer.
const WHISPERS_PER_RECIPIENT: Quota = Quota { burst: 256, interval_ms: 50 };
/// Whispers to one player from one address, so that it cannot exhaust [`WHISPERS_PER_RECIPIENT`].
const WHISPERS_PER_ADDRESS: Quota = Quota { burst: 100, interval_ms: 250 };
const BYTES_PER_WHISPER_TOKEN: usize = 256;
/// Lower than [`PASSWORDS_PER_NAME`], so that guesses from one address cannot lock out the account's owner.
const PASSWORDS_PER_ADDRESS_AND_NAME: Quota = Quota { burst: 10, interval_ms: 6000 };
const PASSWORDS_PER_NAME: Quota = Quota { burst: 200, interval_ms: 600 };
const PASSWORDS_PER_ADDRESS: Quota = Quota { burst: 1000, interval_ms: 1000 };
/// A password change verifies the current password, so it has the same quota as a sign-in.
const ACCOUNT_CHANGES_PER_CHARACTER: Quota = PASSWORDS_PER_ADDRESS_AND_NAME;
const INVALID_ACCESS_TOKENS_PER_ADDRESS: Quota = Quota { burst: 200, interval_ms: 1000 };
const SIGN_UP_INTERVAL_MS: i64 = 2000;

/// The rate limits of one connection. Each method returns whether the action is allowed.
#[derive(Default)]
pub struct ConnectionRateLimiter {
    frames: TokenBucket,
    moves: TokenBucket,
    game_inputs: TokenBucket,
    chat_messages: TokenBucket,
    player_searches: TokenBucket,
    incoming_whispers: TokenBucket,
}

impl ConnectionRateLimiter {
    pub fn try_acquire_frame(&mut self, now: Time) -> bool {
        self.frames.try_acquire(FRAMES, now)
    }

    pub fn try_acquire_move(&mut self, waypoints: &[Point], now: Time) -> bool {
        self.moves.try_acquire_many(MOVES, count_move_tokens(waypoints), now)
    }

    pub fn try_acquire_game_input(&mut self, now: Time) -> bool {
        self.game_inputs.try_acquire(GAME_INPUTS, now)
    }

    pub fn try_acquire_chat_message(&mut self, now: Time) -> bool {
        self.chat_messages.try_acquire(CHAT_MESSAGES, now)
    }

    pub fn try_acquire_player_search(&mut self, now: Time) -> bool {
        self.player_searches.try_acquire(PLAYER_SEARCHES, now)
    }

    pub fn try_acquire_incoming_whisper(&mut self, byte_count: usize, now: Time) -> bool {
        self.incoming_whispers.try_acquire_many(WHISPERS_PER_RECIPIENT, count_whisper_tokens(byte_count), now)
    }
}

/// The limits that span connections, keyed by address, name or character.
pub struct RateLimiter {
    max_connections_per_address: usize,
    connection_counts: HashMap<ClientAddr, usize>,
    sign_ups: KeyedBuckets<ClientAddr>,
    passwords_by_address: KeyedBuckets<ClientAddr>,
    passwords_by_address_and_name: KeyedBuckets<(ClientAddr, NameKey)>,
    passwords_by_name: KeyedBuckets<NameKey>,
    account_changes: KeyedBuckets<CharacterId>,
    invalid_access_tokens: KeyedBuckets<ClientAddr>,
    whispers: KeyedBuckets<(ClientAddr, PlayerSelector)>,
}

impl RateLimiter {
    pub fn new(max_connections_per_address: usize) -> RateLimiter {
        let sign_up_quota =
            Quota { burst: 2 * max_connections_per_address as i64, interval_ms: SIGN_UP_INTERVAL_MS };
        RateLimiter {
            max_connections_per_address,
            connection_counts: HashMap::new(),
            sign_ups: KeyedBuckets::new(sign_up_quota),
            passwords_by_address: KeyedBuckets::new(PASSWORDS_PER_ADDRESS),
            passwords_by_address_and_name: KeyedBuckets::new(PASSWORDS_PER_ADDRESS_AND_NAME),
            passwords_by_name: KeyedBuckets::new(PASSWORDS_PER_NAME),
            account_changes: KeyedBuckets::new(ACCOUNT_CHANGES_PER_CHARACTER),
            invalid_access_tokens: KeyedBuckets::new(INVALID_ACCESS_TOKENS_PER_ADDRESS),
            whispers: KeyedBuckets::new(WHISPERS_PER_ADDRESS),
        }
    }

    /// Counts the connection even if it returns an error, so each call needs one [`RateLimiter::remove_connection`].
    pub fn add_connection(&mut self, address: ClientAddr) -> Result<(), DisconnectReason> {
        let count = self.connection_counts.entry(address.to_limit_key()).or_default();
        *count += 1;
        let is_allowed = address == ClientAddr::Local || *count <= self.max_connections_per_address;
        is_allowed.ok_or(DisconnectReason::TooManyConnections)
    }

    pub fn remove_connection(&mut self, address: ClientAddr) {
        if let Some(count) = self.connection_counts.get_mut(&address.to_limit_key()) {
            *count -= 1;
        }
    }

    pub fn try_acquire_sign_up(&mut self, address: ClientAddr, now: Time) -> Result<(), DisconnectReason> {
        let is_allowed =
            address == ClientAddr::Local || self.sign_ups.try_acquire(address.to_limit_key(), now);
        is_allowed.ok_or(DisconnectReason::TooManySignUps)
    }

    pub fn try_acquire_password_attempt(
        &mut self,
        address: ClientAddr,
        name: NameKey,
        now: Time,
    ) -> Result<(), DisconnectReason> {
        let address = address.to_limit_key();
        let is_allowed = self.passwords_by_address.try_acquire(address, now)
            && self.passwords_by_address_and_name.try_acquire((address, name.clone()), now)
            && self.passwords_by_name.try_acquire(name, now);
        is_allowed.ok_or(DisconnectReason::TooManyAttempts)
    }

    pub fn try_acquire_account_change(
        &mut self,
        address: ClientAddr,
        character: CharacterId,
        now: Time,
    ) -> bool {
        self.passwords_by_address.try_acquire(address.to_limit_key(), now)
            && self.account_changes.try_acquire(character, now)
    }

    /// Only an invalid access token uses quota. With the quota exhausted a valid one is rejected too, because
    /// the response would otherwise still reveal a correct guess.
    pub fn try_acquire_access_token_attempt(
        &mut self,
        address: ClientAddr,
        is_valid: bool,
        now: Time,
    ) -> Result<(), DisconnectReason> {
        let address = address.to_limit_key();
        let is_allowed = if is_valid {
            self.invalid_access_tokens.has_token(&address, now)
        } else {
            self.invalid_access_tokens.try_acquire(address, now)
        };
        is_allowed.ok_or(DisconnectReason::TooManyAttempts)
    }

    pub fn try_acquire_whisper(
        &mut self,
        address: ClientAddr,
        recipient: &PlayerSelector,
        byte_count: usize,
        now: Time,
    ) -> bool {
        let key = (address.to_limit_key(), recipient.clone());
        address == ClientAddr::Local
            || self.whispers.try_acquire_many(key, count_whisper_tokens(byte_count), now)
    }

    /// Removes the entries that no longer affect any limit.
    pub fn prune_idle(&mut self, now: Time) {
        self.connection_counts.retain(|_, count| *count > 0);
        self.sign_ups.prune_full(now);
        self.passwords_by_address.prune_full(now);
        self.passwords_by_address_and_name.prune_full(now);
        self.passwords_by_name.prune_full(now);
        self.account_changes.prune_full(now);
        self.invalid_access_tokens.prune_full(now);
        self.whispers.prune_full(now);
    }
}

fn count_move_tokens(waypoints: &[Point]) -> usize {
    // The world clips each segment at the edge of the map.
    let count_tiles = |distance_cm: i32| (distance_cm / TILE_CM).unsigned_abs().min(MAX_SIDE_TILES.into());
    let offsets = waypoints.array_windows().map(|&[from, to]| to - from);
    let tile_count: u32 = offsets.map(|offset| count_tiles(offset.x) + count_tiles(offset.y)).sum();
    (1 + tile_count / TILES_PER_MOVE_TOKEN).min(MAX_TOKENS_PER_MOVE) as usize
}

fn count_whisper_tokens(byte_count: usize) -> usize {
    byte_count.div_ceil(BYTES_PER_WHISPER_TOKEN)
}
