//! Rate limits and per-address limits. `docs/limits.md` lists their values.

mod client_addr;
mod rate_limit;
mod token_bucket;

pub use self::client_addr::ClientAddr;
pub use self::rate_limit::{ConnectionRateLimiter, RateLimiter};
