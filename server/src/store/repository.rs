//! [`Store`], the entry point for every database operation. The SQL is in the modules that it calls.

use std::path::Path;
use std::sync::Arc;

use throng_share::protocol::Password;

use super::accounts::{self, OnlineNameCheck, ResetPasswordError};
use super::batch;
use super::characters::{self, CleanupProgress};
use super::fenced_connection::FencedConnection;
use super::map_origins;
use super::messages::{PasswordRequest, StoreRequest, StoreResponse};
use super::records::{self, CharacterRecord};
use super::sanctions::{self, NewSanction, Sanction, SanctionKind};
use super::saved_map::SavedMap;
use super::sql::{Sql, SqlConnection, SqlResult};
use super::sqlite::SqliteConnection;
use crate::maps::Map;
use crate::text::NameKey;
use crate::world::CharacterId;

/// One blocking connection to a migrated database. A method that writes returns `Ok` only after the commit.
pub struct Store {
    connection: FencedConnection,
}

impl Store {
    /// Opens the SQLite database at `path`, creating or migrating it as needed.
    #[cfg(feature = "internals")]
    pub fn open(path: &Path) -> SqlResult<Store> {
        SqliteConnection::open(path).map(Store::from_connection)
    }

    /// Wraps a connection to a database that is already migrated.
    pub fn from_connection(connection: Box<dyn SqlConnection>) -> Store {
        Store { connection: FencedConnection::new(connection) }
    }

    /// Runs `fence` at the start of every write transaction. If it fails, the transaction is rolled back.
    pub fn with_fence(mut self, fence: impl Fn(&dyn Sql) -> SqlResult<()> + Send + 'static) -> Store {
        self.connection.set_fence(Box::new(fence));
        self
    }

    /// Runs a cluster's `operation` outside a transaction.
    #[cfg(feature = "cluster")]
    pub fn run_read<T>(&mut self, operation: impl FnOnce(&dyn Sql) -> SqlResult<T>) -> SqlResult<T> {
        self.connection.run_read(operation)
    }

    /// Runs the fence and a cluster's `operation` in one transaction.
    #[cfg(feature = "cluster")]
    pub fn run_write<T>(&mut self, operation: impl FnOnce(&dyn Sql) -> SqlResult<T>) -> SqlResult<T> {
        self.connection.run_write(operation)
    }

    /// The error message of the last write, or `None` if it succeeded.
    pub fn last_error(&self) -> Option<&str> {
        self.connection.last_error()
    }

    /// After a failed write or a lost connection, updates [`Store::last_error`] with a write that changes no data.
    pub fn check_health(&mut self) {
        self.connection.check_health();
    }

    /// Checkpoints the write-ahead log and closes the connection.
    pub fn close(self) {
        self.connection.checkpoint_wal();
    }

    /// Returns one response for each request, in order.
    ///
    /// All writes share one transaction. The reads follow outside it, so they succeed on a full disk too.
    pub fn execute_batch(&mut self, requests: Vec<StoreRequest>) -> Vec<StoreResponse> {
        batch::execute_batch(&mut self.connection, requests)
    }

    /// Signs in, sets a password or logs out. Hashing makes this much slower than a [`StoreRequest`].
    pub fn execute_password_request(&mut self, request: PasswordRequest) -> StoreResponse {
        accounts::execute_password_request(&mut self.connection, request)
    }

    /// Sets the password of `record` and revokes all its tokens. Returns the name to sign in with.
    ///
    /// An account keeps its name. A guest reserves `online_name` if it is online. An offline guest reserves its
    /// stored name, or a numbered form if that name is reserved, `is_in_use`, or was used more recently by another
    /// character.
    pub fn reset_password(
        &mut self,
        record: &CharacterRecord,
        password: &Password,
        online_name: Option<&str>,
        is_in_use: &mut OnlineNameCheck,
    ) -> Result<String, ResetPasswordError> {
        accounts::reset_password(&mut self.connection, record, password, online_name, is_in_use)
    }

    /// Returns a [`SavedMap`] for each of `maps`, and stores the origin of each that is served for the first time.
    pub fn register_maps(&mut self, maps: &[Arc<Map>]) -> SqlResult<Vec<SavedMap>> {
        map_origins::register_maps(&mut self.connection, maps)
    }

    /// Returns at most `limit` characters: exact matches of `name`, newest first, and then prefix matches.
    pub fn find_characters(&mut self, name: &NameKey, limit: usize) -> SqlResult<Vec<CharacterId>> {
        self.connection.run_read(|db| records::find_characters(db, name, limit))
    }

    /// Returns `None` if no character has this `id`.
    pub fn get_record(&mut self, id: CharacterId) -> SqlResult<Option<CharacterRecord>> {
        self.connection.run_read(|db| records::get_record(db, id))
    }

    /// Deletes a character and its tokens. Its sanctions stay in force.
    pub fn delete_character(&mut self, id: CharacterId) -> SqlResult<()> {
        self.connection.run_write(|db| characters::delete_character(db, id))?;
        // SQLite's write-ahead log still holds earlier versions of the row.
        self.connection.checkpoint_wal();
        Ok(())
    }

    /// Deletes the inactive guests among the next batch of characters after `previous_id`.
    pub(super) fn delete_inactive_guests(
        &mut self,
        max_inactive_days: u32,
        previous_id: CharacterId,
    ) -> SqlResult<CleanupProgress> {
        self.connection.run_write(|db| characters::delete_inactive_guests(db, max_inactive_days, previous_id))
    }

    /// Replaces any sanction of the same kind on `target`. Returns the existing characters that it applies to.
    pub fn add_sanction(
        &mut self,
        target: &CharacterRecord,
        sanction: &NewSanction,
    ) -> SqlResult<Vec<CharacterId>> {
        let subject = target.subject.as_deref();
        self.connection.run_write(|db| sanctions::add_sanction(db, target.id, subject, sanction))
    }

    /// Returns whether `character` had a sanction of this `kind`.
    pub fn remove_sanction(&mut self, character: CharacterId, kind: SanctionKind) -> SqlResult<bool> {
        self.connection.run_write(|db| sanctions::remove_sanction(db, character, kind))
    }

    /// Returns at most `limit` active sanctions, ordered by descending character ID.
    pub fn list_sanctions(&mut self, limit: usize) -> SqlResult<Vec<Sanction>> {
        self.connection.run_read(|db| sanctions::list_sanctions(db, limit))
    }

    /// Deletes expired sanctions, and with them the IP addresses that they hold.
    pub fn purge_sanctions(&mut self) -> SqlResult<()> {
        self.connection.run_write(sanctions::delete_expired_sanctions)
    }
}
