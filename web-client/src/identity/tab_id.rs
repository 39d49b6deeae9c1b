//! The id by which the server distinguishes a reconnecting tab from a second tab.
//!
//! The id is in session storage only between `pagehide` and the next load. A reloaded page therefore keeps its id,
//! and a duplicated tab, which copies session storage, generates a new one.

use throng_share::protocol::TabId;

use crate::platform::ScopedStorage;

const TAB_ID_KEY: &str = "tab";

pub struct TabIdStore {
    tab_id: TabId,
    storage: ScopedStorage,
}

impl TabIdStore {
    pub fn new(socket_url: &str) -> TabIdStore {
        let storage = ScopedStorage::open_session(socket_url);
        let stored_id = storage.remove_item(TAB_ID_KEY).and_then(|id| id.parse().ok());
        let id = stored_id.unwrap_or_else(|| (js_sys::Math::random() * f64::from(u32::MAX)) as u32);
        TabIdStore { tab_id: TabId(id), storage }
    }

    pub fn tab_id(&self) -> TabId {
        self.tab_id
    }

    /// Call on `pagehide`.
    pub fn save_id(&self) {
        self.storage.set_item(TAB_ID_KEY, &self.tab_id.0.to_string());
    }

    /// Call when the page is restored from the back/forward cache.
    pub fn remove_saved_id(&self) {
        self.storage.remove_item(TAB_ID_KEY);
    }
}
