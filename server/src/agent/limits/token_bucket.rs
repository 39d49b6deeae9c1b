//! Token buckets, implemented with the generic cell rate algorithm (GCRA).

use std::collections::HashMap;
use std::hash::Hash;

use throng_share::Time;

/// A bucket holds `burst` tokens, and regains one every `interval_ms`.
#[derive(Clone, Copy)]
pub struct Quota {
    pub burst: i64,
    pub interval_ms: i64,
}

#[derive(Clone, Copy, Default)]
pub struct TokenBucket {
    full_at: Time,
}

impl TokenBucket {
    pub fn try_acquire(&mut self, quota: Quota, now: Time) -> bool {
        self.try_acquire_many(quota, 1, now)
    }

    /// Takes `token_count` tokens, or none if fewer are available.
    pub fn try_acquire_many(&mut self, quota: Quota, token_count: usize, now: Time) -> bool {
        let full_at = self.full_at.max(now) + quota.interval_ms * token_count as i64;
        let is_allowed = full_at - now <= quota.burst * quota.interval_ms;
        if is_allowed {
            self.full_at = full_at;
        }
        is_allowed
    }
}

/// One bucket for each key, all with the same quota. Clients choose the keys, so the map uses a keyed hash.
pub struct KeyedBuckets<K> {
    quota: Quota,
    buckets: HashMap<K, TokenBucket>,
}

impl<K: Eq + Hash> KeyedBuckets<K> {
    pub fn new(quota: Quota) -> KeyedBuckets<K> {
        KeyedBuckets { quota, buckets: HashMap::new() }
    }

    pub fn try_acquire(&mut self, key: K, now: Time) -> bool {
        self.try_acquire_many(key, 1, now)
    }

    pub fn try_acquire_many(&mut self, key: K, token_count: usize, now: Time) -> bool {
        self.buckets.entry(key).or_default().try_acquire_many(self.quota, token_count, now)
    }

    /// Whether [`KeyedBuckets::try_acquire`] would succeed.
    pub fn has_token(&self, key: &K, now: Time) -> bool {
        self.buckets.get(key).copied().is_none_or(|mut bucket| bucket.try_acquire(self.quota, now))
    }

    /// Removes the full buckets, which are equivalent to absent ones.
    pub fn prune_full(&mut self, now: Time) {
        self.buckets.retain(|_, bucket| bucket.full_at > now);
    }
}
