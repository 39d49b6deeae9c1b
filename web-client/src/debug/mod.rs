//! The network debugging overlay. It compares confirmed, predicted and rendered state, within a tab and across tabs.
//!
//! - `overlay` opens and closes it, `controls` emits its DOM events, and `debugger` is its state while it is open.
//! - `world_gizmos` draws over the world. `lagometer`, `message_log` and `desync_reports` fill the dock.
//! - `traffic_inspector` intercepts messages, `rtt_probe` measures the round trip, and `follow_target` identifies
//!   the followed entity.
//! - `peer_channel` collects an `entity_sample` from each tab, and `comparison_table` displays them.
//! - `panes` is the side-by-side view, and `url_parameters` parses the query parameters.

mod comparison_table;
mod context;
mod controls;
mod debug_draw;
mod debugger;
mod desync_reports;
mod entity_sample;
mod follow_target;
mod lagometer;
mod message_log;
mod overlay;
mod panes;
mod peer_channel;
mod rtt_probe;
mod traffic_inspector;
mod url_parameters;
mod world_gizmos;

pub use self::context::DebugContext;
pub use self::controls::DebugEvent;
pub use self::overlay::DebugOverlay;
