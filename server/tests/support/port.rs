//! Loopback ports for processes that a test starts.

use std::net::{Ipv4Addr, SocketAddr};

use tokio::net::TcpSocket;

/// Returns a free loopback address, and a socket that is bound to it but not listening. Other tests cannot get the
/// port until the socket is dropped.
pub fn reserve_port() -> (SocketAddr, Option<TcpSocket>) {
    let socket = TcpSocket::new_v4().unwrap();
    socket.set_reuseaddr(true).unwrap();
    socket.bind((Ipv4Addr::LOCALHOST, 0).into()).unwrap();
    // Only Linux lets a server bind the port while this socket exists.
    (socket.local_addr().unwrap(), cfg!(target_os = "linux").then_some(socket))
}
