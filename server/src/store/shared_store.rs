//! One database connection that several threads take turns to use.

use std::sync::{Arc, Mutex, MutexGuard};

use super::Store;

/// Its clones refer to the same connection.
#[derive(Clone)]
pub struct SharedStore(Arc<Mutex<Store>>);

impl SharedStore {
    pub fn new(store: Store) -> SharedStore {
        SharedStore(Arc::new(Mutex::new(store)))
    }

    /// Blocks while another thread uses the connection.
    pub fn lock(&self) -> MutexGuard<'_, Store> {
        self.0.lock().expect("the store mutex is not poisoned")
    }
}
