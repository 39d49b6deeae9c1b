//! Wrappers for browser APIs: the DOM, event listeners, storage, downloads and URLs.

pub mod dom;
pub mod events;
mod fetch;
mod fragment;
pub mod js;
mod page_url;
mod pane;
mod storage;
mod web_url;

pub use self::fetch::fetch_bytes;
pub use self::fragment::append_place;
pub use self::page_url::PageUrl;
pub use self::pane::{PANE_NAME_PREFIX, get_pane_name};
pub use self::storage::ScopedStorage;
pub use self::web_url::WebUrl;
