//! The file in the data directory that holds the token for `/admin`.

use std::fs::{DirBuilder, File};
use std::io::{self, Write};
use std::os::unix::fs::{DirBuilderExt, PermissionsExt};
use std::path::{Path, PathBuf};

use throng_share::protocol::Token;

use crate::encoding::read_text;
use crate::secret::generate_random_hex;

/// The name of the token's file in the data directory.
pub const ADMIN_TOKEN_FILE: &str = "admin-token";
/// Too long to guess, so login attempts need no rate limit, which could lock the admin out.
const MIN_TOKEN_CHARS: usize = 32;

/// Why the admin token file at `path` cannot be used.
#[derive(Debug, thiserror::Error)]
pub enum AdminTokenError {
    /// The file is missing and cannot be created.
    #[error("cannot write {path} (choose another directory with --data): {cause}")]
    Create { path: PathBuf, cause: io::Error },
    /// The file cannot be read as text.
    #[error("cannot read the admin token in {path}: {cause}")]
    Read { path: PathBuf, cause: io::Error },
    /// The token is too short, or has a character that is not printable ASCII.
    #[error(
        "{path} must hold one word of at least {MIN_TOKEN_CHARS} ASCII characters (the server creates one if the \
         file is deleted)"
    )]
    Malformed { path: PathBuf },
    /// The permissions give access to users outside the file's group.
    #[error(
        "other users can access {path}, which has mode {mode:03o} (delete it to get a new one, or chmod 600 it)"
    )]
    Exposed { path: PathBuf, mode: u32 },
}

/// Reads the token in `directory`, after generating it if its file does not exist.
pub fn load_or_create_admin_token(directory: &Path) -> Result<Token, AdminTokenError> {
    let path = directory.join(ADMIN_TOKEN_FILE);
    if !path.exists() {
        create_token_file(directory, &path)
            .map_err(|cause| AdminTokenError::Create { path: path.clone(), cause })?;
    }
    let token = read_admin_token(&path)?;
    let metadata = path.metadata().map_err(|cause| AdminTokenError::Read { path: path.clone(), cause })?;
    let mode = metadata.permissions().mode() & 0o777;
    if mode & 0o007 != 0 {
        return Err(AdminTokenError::Exposed { path, mode });
    }
    Ok(token)
}

/// Renames a temporary file, which has mode 600, so that a crash cannot leave a partial token at `path`.
fn create_token_file(directory: &Path, path: &Path) -> io::Result<()> {
    DirBuilder::new().recursive(true).mode(0o700).create(directory)?;
    let mut temporary = tempfile::NamedTempFile::new_in(directory)?;
    writeln!(temporary, "{}", generate_random_hex::<24>())?;
    temporary.as_file().sync_all()?;
    match temporary.persist_noclobber(path) {
        Ok(_) => tracing::debug!(path = %path.display(), "created the admin token"),
        // Another node that shares the directory has created it first.
        Err(_) if path.exists() => {}
        Err(error) => return Err(error.into()),
    }
    Ok(())
}

/// Reads and validates the token in the file at `path`.
pub fn read_admin_token(path: &Path) -> Result<Token, AdminTokenError> {
    let text = File::open(path)
        .and_then(read_text)
        .map_err(|cause| AdminTokenError::Read { path: path.into(), cause })?;
    let token = text.trim();
    if token.len() < MIN_TOKEN_CHARS || !token.bytes().all(|byte| byte.is_ascii_graphic()) {
        return Err(AdminTokenError::Malformed { path: path.into() });
    }
    Ok(Token(token.into()))
}
