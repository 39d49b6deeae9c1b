//! Properties of the encoding and of the replica, for valid and for malformed frames.

mod codec;
mod deserializer;
mod message_strategies;
mod replica;
#[path = "../strategies/mod.rs"]
#[expect(dead_code, reason = "the movement and pathfinding tests use the other items")]
mod strategies;
