//! Restricts logins to clients with an invite code or a JWT.
//!
//! Every login must present the access token, so a session token from before the restriction grants no access.

use std::ops::RangeInclusive;

use throng_share::protocol::{Close, DisconnectReason, Token};

#[cfg(feature = "jwt")]
use super::jwt::JwtVerifier;
use crate::config::Config;
use crate::secret::SecretHash;

const INVITE_CODE_CHARS: RangeInclusive<usize> = 8..=64;
#[cfg(feature = "jwt")]
const MIN_JWT_SECRET_BYTES: usize = 32;

/// Which access token a login must present.
#[derive(Clone, Default)]
pub enum AccessPolicy {
    /// No access token is required.
    #[default]
    Open,
    /// The configured `invite_code`.
    InviteCode(SecretHash),
    /// A JWT that is signed with `jwt_secret`, for `jwt_audience`.
    #[cfg(feature = "jwt")]
    Jwt(Box<JwtVerifier>),
}

/// An invalid combination or value of `invite_code`, `jwt_secret` and `jwt_audience`. It never contains a secret.
#[derive(Debug, thiserror::Error)]
pub enum AccessConfigError {
    /// `invite_code` has an invalid length, or a character that a URL would have to escape.
    #[error(
        "invite_code needs {} to {} characters, of a-z, A-Z, 0-9, - and _",
        INVITE_CODE_CHARS.start(),
        INVITE_CODE_CHARS.end()
    )]
    InvalidInviteCode,
    /// An invite code and a JWT setting are both configured.
    #[error("invite_code is set together with jwt_secret or jwt_audience: choose one access method")]
    ConflictingMethods,
    /// Only one of the two JWT settings is configured.
    #[cfg(feature = "jwt")]
    #[error("jwt_secret and jwt_audience must be set together")]
    IncompleteJwtSettings,
    /// `jwt_secret` is too short for HS256.
    #[cfg(feature = "jwt")]
    #[error("jwt_secret needs at least {MIN_JWT_SECRET_BYTES} characters")]
    JwtSecretTooShort,
    /// The JWT library rejected `jwt_secret`.
    #[cfg(feature = "jwt")]
    #[error("jwt_secret is not a usable HS256 key")]
    InvalidJwtSecret(#[source] jsonwebtoken::errors::Error),
    /// A JWT setting is configured, but JWT support is not compiled in.
    #[cfg(not(feature = "jwt"))]
    #[error("jwt_secret or jwt_audience is set, but this server was built without the Cargo feature `jwt`")]
    JwtFeatureDisabled,
}

/// What a valid access token asserts about the client. Only a JWT asserts anything.
#[derive(Default)]
pub struct AccessGrant {
    pub subject: Option<String>,
    /// A valid player name, which overrides the one in a guest's credential.
    pub name: Option<String>,
}

impl AccessPolicy {
    /// Validates the access settings. The argument parser does not, because its errors would quote the secret.
    pub fn from_config(config: &Config) -> Result<AccessPolicy, AccessConfigError> {
        match (&config.invite_code, &config.jwt_secret, &config.jwt_audience) {
            (None, None, None) => Ok(AccessPolicy::Open),
            (Some(code), None, None) => {
                let is_url_safe =
                    code.0.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte));
                if !is_url_safe || !INVITE_CODE_CHARS.contains(&code.0.len()) {
                    return Err(AccessConfigError::InvalidInviteCode);
                }
                Ok(AccessPolicy::InviteCode(SecretHash::from_secret(&code.0)))
            }
            (Some(_), ..) => Err(AccessConfigError::ConflictingMethods),
            #[cfg(feature = "jwt")]
            (None, Some(secret), Some(audience)) => {
                if secret.0.len() < MIN_JWT_SECRET_BYTES {
                    return Err(AccessConfigError::JwtSecretTooShort);
                }
                let verifier =
                    JwtVerifier::new(&secret.0, audience).map_err(AccessConfigError::InvalidJwtSecret)?;
                Ok(AccessPolicy::Jwt(Box::new(verifier)))
            }
            #[cfg(feature = "jwt")]
            (None, ..) => Err(AccessConfigError::IncompleteJwtSettings),
            #[cfg(not(feature = "jwt"))]
            (None, ..) => Err(AccessConfigError::JwtFeatureDisabled),
        }
    }

    pub(super) fn verify_token(&self, access_token: &Token) -> Result<AccessGrant, Close> {
        match self {
            AccessPolicy::Open => Ok(AccessGrant::default()),
            AccessPolicy::InviteCode(code) if code.matches_secret(&access_token.0) => {
                Ok(AccessGrant::default())
            }
            AccessPolicy::InviteCode(_) if access_token.0.is_empty() => {
                Err(DisconnectReason::InviteCodeRequired.into())
            }
            AccessPolicy::InviteCode(_) => {
                Err(DisconnectReason::InviteCodeRequired
                    .with_detail("this code is wrong, or has been changed"))
            }
            #[cfg(feature = "jwt")]
            AccessPolicy::Jwt(_) if access_token.0.is_empty() => Err(DisconnectReason::InvalidJwt.into()),
            #[cfg(feature = "jwt")]
            AccessPolicy::Jwt(verifier) => match verifier.verify_jwt(&access_token.0) {
                Ok(claims) => Ok(AccessGrant { subject: Some(claims.subject), name: claims.name }),
                Err(error) => Err(DisconnectReason::InvalidJwt.with_detail(error)),
            },
        }
    }
}
