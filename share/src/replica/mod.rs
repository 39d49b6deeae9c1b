//! The client state machine. The browser client, the console, the bots and the simulation all use it.
//!
//! A [`Replica`] does no I/O and reads no clock. Its *driver* owns the websocket and a timer, passes each
//! [`Input`] to [`Replica::handle_input`], and then performs every [`Output`] from [`Replica::poll_output`].
//!
//! ```
//! use throng_share::protocol::{Credential, Hello, Looks, TabId};
//! use throng_share::replica::{Input, NavigatorCache, Output, Replica};
//!
//! let credential = Credential::Guest { name: "Ada".into(), looks: Looks(0) };
//! let tab = TabId(7); // A real client generates this at random.
//! let mut replica = Replica::new(tab, credential, NavigatorCache::default());
//!
//! // The first timer is due immediately.
//! replica.handle_input(0, &Input::Timer);
//! assert_eq!(replica.poll_output(), Some(Output::Connect));
//!
//! // The driver opens the websocket, and reports that 20 ms later.
//! replica.handle_input(20, &Input::Opened);
//! assert_eq!(replica.poll_output(), Some(Output::Send(Hello::encode_frame())));
//! ```

mod clock_sync;
mod entity_diff;
mod event;
mod input;
mod interpolation;
mod login_state;
mod movement_goal;
mod navigator_cache;
mod output;
mod pending_requests;
mod pose;
mod prediction;
mod reconnect;
mod state_machine;
mod view;
mod zone_membership;

pub use self::clock_sync::{ClockSync, LocalMs};
pub use self::entity_diff::EntityDiff;
pub use self::event::ReplicaEvent;
pub use self::input::Input;
pub use self::interpolation::InterpolatedEntity;
pub use self::navigator_cache::NavigatorCache;
pub use self::output::Output;
pub use self::pose::Pose;
pub use self::prediction::PredictedPlayer;
pub use self::reconnect::ConnectionStatus;
pub use self::state_machine::{Replica, ReplicaStats};
pub use self::view::View;
