//! Password hashing with Argon2id.

use argon2::Argon2;
use argon2::password_hash::phc::PasswordHash;
use argon2::password_hash::{PasswordHasher, PasswordVerifier};
use throng_share::protocol::Password;
use unicode_normalization::UnicodeNormalization;

use super::sql::{SqlError, SqlResult};

/// Returns a PHC string with a new random salt.
pub fn hash_password(password: &Password) -> String {
    Argon2::default()
        .hash_password(&normalize_password(password))
        .expect("the default Argon2 parameters are valid")
        .to_string()
}

/// Fails if `stored_hash` is not a PHC string.
pub fn verify_password(password: &Password, stored_hash: &str) -> SqlResult<bool> {
    let hash = PasswordHash::new(stored_hash)
        .map_err(|cause| SqlError::InvalidValue { column: "password_hash".into(), cause: cause.into() })?;
    Ok(Argon2::default().verify_password(&normalize_password(password), &hash).is_ok())
}

/// Applies NFKC, because keyboards produce different code points for the same accented letter.
fn normalize_password(password: &Password) -> Vec<u8> {
    password.0.nfkc().collect::<String>().into_bytes()
}
