//! `window.throng`, the JavaScript API for page scripts and the browser console. `throng.d.ts` declares its types.

mod listeners;
mod methods;
mod promise;
mod state;

pub use self::listeners::ScriptListeners;
pub use self::methods::{ApiCall, install_global};
pub use self::promise::ScriptPromise;
pub use self::state::create_state_object;
