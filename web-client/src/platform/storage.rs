//! Web Storage, namespaced by server. If the browser blocks storage, reads find nothing and writes fail.

use js_sys::Object;

use super::dom;
use super::pane::get_pane_name;

/// The entries of a storage area whose keys start with one prefix.
pub struct ScopedStorage {
    area: Option<web_sys::Storage>,
    key_prefix: String,
}

impl ScopedStorage {
    /// Opens `namespace` in `localStorage`, which is persistent and shared by all tabs.
    /// Each side-by-side pane has separate keys, so that no tab resumes a pane's character.
    pub fn open_local(socket_url: &str, namespace: &str) -> ScopedStorage {
        let pane_name = get_pane_name().unwrap_or_default();
        ScopedStorage {
            area: dom::get_window().local_storage().ok().flatten(),
            key_prefix: format!("throng {socket_url} {pane_name}{namespace} "),
        }
    }

    /// Opens `sessionStorage`, which survives a reload. The iframes of a tab share it, so keys include the
    /// frame name.
    pub fn open_session(socket_url: &str) -> ScopedStorage {
        let frame_name = dom::get_window().name().unwrap_or_default();
        ScopedStorage {
            area: dom::get_window().session_storage().ok().flatten(),
            key_prefix: format!("throng {socket_url} {frame_name} "),
        }
    }

    pub fn get_item(&self, key: &str) -> Option<String> {
        self.area.as_ref()?.get_item(&self.prefix_key(key)).ok()?
    }

    /// Returns whether `value` was stored.
    pub fn set_item(&self, key: &str, value: &str) -> bool {
        self.area.as_ref().is_some_and(|area| area.set_item(&self.prefix_key(key), value).is_ok())
    }

    /// Returns the removed value.
    pub fn remove_item(&self, key: &str) -> Option<String> {
        let value = self.get_item(key);
        self.area.as_ref()?.remove_item(&self.prefix_key(key)).ok().and(value)
    }

    /// Returns the keys without their prefix.
    pub fn list_keys(&self) -> Vec<String> {
        let all_keys = self.area.iter().flat_map(|area| Object::keys(area).to_vec());
        all_keys.filter_map(|key| Some(key.as_string()?.strip_prefix(&self.key_prefix)?.to_owned())).collect()
    }

    fn prefix_key(&self, key: &str) -> String {
        self.key_prefix.clone() + key
    }
}
