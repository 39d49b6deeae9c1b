//! Authentication: who may connect, which character a credential identifies, and password changes.

mod access_policy;
mod authenticator;
#[cfg(feature = "jwt")]
mod jwt;
mod login_queue;
mod revalidation;

pub use self::access_policy::{AccessConfigError, AccessPolicy};
pub use self::authenticator::Authenticator;
pub use self::login_queue::{MAX_LOGINS_IN_FLIGHT, MAX_PASSWORD_REQUESTS};
