//! The client address that limits and bans apply to.

use std::net::{IpAddr, Ipv6Addr};

/// The origin of a connection, for limits and bans.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ClientAddr {
    /// A direct loopback connection, such as the admin's own tabs and bots.
    Local,
    /// The address of one client.
    Remote(IpAddr),
    /// An address that may belong to a proxy, and so be shared by all clients. Limits apply to it; sanctions do not.
    PossibleProxy(IpAddr),
}

impl ClientAddr {
    /// Truncates an IPv6 `address` to its /64 prefix, because one subscriber controls the whole prefix.
    pub fn from_remote_ip(address: IpAddr) -> ClientAddr {
        ClientAddr::Remote(match address.to_canonical() {
            IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
            ipv4 => ipv4,
        })
    }

    /// The address that a ban may cover. Loopback is excluded: it is the admin, or every client behind an
    /// untrusted proxy.
    pub fn bannable_ip(self) -> Option<IpAddr> {
        match self {
            // The /64 prefix of `::1` is the unspecified address `::`.
            ClientAddr::Remote(address) if !address.is_loopback() && !address.is_unspecified() => {
                Some(address)
            }
            _ => None,
        }
    }

    /// A client can become a `PossibleProxy` by sending a header, so that variant shares the limits of `Remote`.
    pub(super) fn to_limit_key(self) -> ClientAddr {
        match self {
            ClientAddr::PossibleProxy(address) => ClientAddr::Remote(address),
            other => other,
        }
    }
}
