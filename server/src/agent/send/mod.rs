//! The send path, from a world's `(targets, notification)` to one frame per client and tick.
//!
//! The [`Broadcaster`] encodes a notification once and appends it to the `batch` of each addressed block of 64
//! entities. `routes` dispatches each batch to the `outbox` of its recipients, and `writer` writes the outboxes
//! that are due to their [`FrameSink`].

mod batch;
mod broadcaster;
mod frame_sink;
mod outbox;
mod routes;
mod writer;

pub use self::broadcaster::Broadcaster;
pub use self::frame_sink::FrameSink;
pub use self::routes::OutboxId;
pub use self::writer::FlushLimits;
