//! The HTML panels and dialogs. They fill in the elements and templates of `index.html`.

mod avatar;
mod chat;
mod chat_reach;
mod dialog;
pub mod invite_dialog;
mod login_dialog;
pub mod menu;
mod nearby_list;
mod places;
mod status;
mod zones;

pub use self::chat::{ChatEvent, ChatPanel, install_chat_listeners};
pub use self::chat_reach::render_chat_reach;
pub use self::dialog::install_dialog_listeners;
pub use self::login_dialog::{LoginDialog, LoginEvent, LoginFocus};
pub use self::menu::MenuEvent;
pub use self::nearby_list::NearbyList;
pub use self::places::{PlaceEvent, PlaceNavigator};
pub use self::status::{remove_loading_screen, render_status, show_fatal_error};
pub use self::zones::{ZoneEvent, ZoneOverlay};
