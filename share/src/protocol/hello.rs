//! The version handshake.

use serde::{Deserialize, Serialize};

use super::codec::{decode, encode};

/// The protocol version of this build. Peers with different versions close the connection.
pub const PROTOCOL_VERSION: u32 = 2;

const PRODUCT_NAME: &str = "throng";

/// The first frame in each direction: `["throng", version]`.
///
/// This format must never change, because a CDN may serve a client of any earlier version.
#[derive(Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Hello(String, u32);

impl Hello {
    /// Encodes the handshake frame for [`PROTOCOL_VERSION`].
    pub fn encode_frame() -> Vec<u8> {
        encode(&Hello(PRODUCT_NAME.into(), PROTOCOL_VERSION))
    }

    /// Returns the version in `frame`, or `None` if it is not a handshake frame.
    pub fn parse_version(frame: &[u8]) -> Option<u32> {
        decode(frame).ok().and_then(|Hello(product, version)| (product == PRODUCT_NAME).then_some(version))
    }
}
