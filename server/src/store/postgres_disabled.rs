//! Replaces the PostgreSQL entry points in a build without the Cargo feature `postgres`.

use std::path::Path;

use crate::config::SecretUrl;

/// A database URL is configured, but this build cannot connect to it.
#[derive(Debug, thiserror::Error)]
#[error(
    "--database is set, but this build has no PostgreSQL support (enable the Cargo feature `postgres` of \
     throng-server, or unset --database to use SQLite)"
)]
pub struct PostgresDisabled;

/// Always fails, and changes nothing.
pub fn copy_to_postgres(
    _directory: &Path,
    _url: &SecretUrl,
) -> Result<Vec<(String, usize)>, PostgresDisabled> {
    Err(PostgresDisabled)
}

#[cfg(test)]
mod tests {
    use crate::config::Config;
    use crate::store::Database;

    #[test]
    fn a_database_url_is_rejected_with_the_name_of_the_feature() {
        let directory = tempfile::tempdir().unwrap();
        let data = directory.path().join("data");
        let database = Some("postgres://ada:secret@localhost/throng".into());
        let result = Database::from_config(&Config { data: data.clone(), database, ..Config::default() });
        let message = result.err().expect("the build has no PostgreSQL support").to_string();
        assert!(message.contains("feature `postgres`") && !message.contains("secret"), "{message}");
        assert!(!data.exists(), "the server fell back to SQLite");
    }
}
