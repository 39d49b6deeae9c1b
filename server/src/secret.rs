//! Generates secrets, and compares them in constant time.

use sha2::{Digest, Sha256};
use subtle::ConstantTimeEq;

/// Returns `BYTES` bytes from the operating system's secure random source, as hexadecimal digits.
pub fn generate_random_hex<const BYTES: usize>() -> String {
    let mut secret = [0; BYTES];
    getrandom::fill(&mut secret).expect("the operating system has a random source");
    hex::encode(secret)
}

/// The SHA-256 hash of a secret. The time that a comparison takes reveals neither its length nor its content.
#[derive(Clone, Copy)]
pub struct SecretHash([u8; 32]);

impl SecretHash {
    pub fn from_secret(secret: &str) -> SecretHash {
        SecretHash(Sha256::digest(secret).into())
    }

    pub fn matches_secret(&self, candidate: &str) -> bool {
        self.0[..].ct_eq(&SecretHash::from_secret(candidate).0).into()
    }
}
