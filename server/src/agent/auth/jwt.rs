//! Verifies the JWTs that an external site issues to its users.

use jsonwebtoken::errors::ErrorKind;
use jsonwebtoken::{Algorithm, DecodingKey, Validation};
use serde::Deserialize;
use serde_json::Value;
use throng_share::protocol::MAX_FIELD_CHARS;

use crate::text::shorten_name;

/// The tolerated clock skew between the issuer and this server.
const LEEWAY_S: u64 = 60;

pub struct JwtClaims {
    pub subject: String,
    /// The `name` claim, shortened to a valid player name.
    pub name: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct RawClaims {
    sub: Value,
    name: Value,
}

/// Why a JWT was rejected. Rejections are logged, so unlike the library's errors it never quotes the JWT.
#[derive(Debug, thiserror::Error)]
pub enum JwtError {
    #[error("the JWT has expired")]
    Expired,
    #[error("the JWT is not valid yet")]
    NotYetValid,
    #[error("the JWT is for another audience")]
    InvalidAudience,
    #[error("the JWT has a wrong signature")]
    InvalidSignature,
    #[error("the JWT's {claim} claim is missing or has the wrong type")]
    InvalidClaim { claim: String },
    #[error("the access token is not an HS256 JWT with exp, aud and sub")]
    Malformed,
    #[error("the JWT's sub claim is a number, and must be a string")]
    NumericSubject,
    #[error("the JWT's sub claim is missing or is not a string")]
    MissingSubject,
    #[error("the JWT's sub claim needs 1 to {MAX_FIELD_CHARS} printable characters")]
    InvalidSubject,
}

impl From<jsonwebtoken::errors::Error> for JwtError {
    fn from(error: jsonwebtoken::errors::Error) -> JwtError {
        match error.kind() {
            ErrorKind::ExpiredSignature => JwtError::Expired,
            ErrorKind::ImmatureSignature => JwtError::NotYetValid,
            ErrorKind::InvalidAudience => JwtError::InvalidAudience,
            ErrorKind::InvalidSignature => JwtError::InvalidSignature,
            ErrorKind::MissingRequiredClaim(claim) | ErrorKind::InvalidClaimFormat(claim) => {
                JwtError::InvalidClaim { claim: claim.to_string() }
            }
            _ => JwtError::Malformed,
        }
    }
}

/// Verifies HS256 JWTs for one secret and audience.
#[derive(Clone)]
pub struct JwtVerifier {
    key: DecodingKey,
    validation: Validation,
}

impl JwtVerifier {
    pub(super) fn new(secret: &str, audience: &str) -> Result<JwtVerifier, jsonwebtoken::errors::Error> {
        let mut validation = Validation::new(Algorithm::HS256);
        validation.set_audience(&[audience]);
        validation.set_required_spec_claims(&["exp", "aud"]);
        validation.validate_nbf = true;
        validation.leeway = LEEWAY_S;
        Ok(JwtVerifier { key: DecodingKey::from_secret(secret.as_bytes())?, validation })
    }

    pub(super) fn verify_jwt(&self, jwt: &str) -> Result<JwtClaims, JwtError> {
        let RawClaims { sub, name } = jsonwebtoken::decode(jwt, &self.key, &self.validation)?.claims;
        let subject = match sub {
            Value::String(subject) => subject,
            // Many JSON serializers round large numbers, which would map two users to one character.
            Value::Number(_) => return Err(JwtError::NumericSubject),
            _ => return Err(JwtError::MissingSubject),
        };
        if !(1..=MAX_FIELD_CHARS).contains(&subject.chars().count()) || subject.contains(char::is_control) {
            return Err(JwtError::InvalidSubject);
        }
        // The player cannot edit the `name` claim, so an invalid one must not reject the login.
        Ok(JwtClaims { subject, name: name.as_str().and_then(shorten_name) })
    }
}
