//! A TCP proxy between a browser and a server, which adds latency and can stall all traffic.

use std::net::SocketAddr;
use std::time::Duration;

use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::tcp::{OwnedReadHalf, OwnedWriteHalf};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::{mpsc, watch};
use tokio::time::{Instant, sleep_until};

use crate::support::TestServer;

pub struct LatencyProxy {
    address: SocketAddr,
    is_stalled: watch::Sender<bool>,
}

impl LatencyProxy {
    pub async fn start(server: &TestServer, round_trip: Duration) -> LatencyProxy {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let proxy =
            LatencyProxy { address: listener.local_addr().unwrap(), is_stalled: watch::Sender::new(false) };
        let server_address = server.address();
        let is_stalled = proxy.is_stalled.clone();
        tokio::spawn(async move {
            while let Ok((client_socket, _)) = listener.accept().await {
                let Ok(server_socket) = TcpStream::connect(server_address).await else { continue };
                let [(client_reader, client_writer), (server_reader, server_writer)] =
                    [client_socket, server_socket].map(|socket| {
                        socket.set_nodelay(true).unwrap();
                        socket.into_split()
                    });
                tokio::spawn(forward_with_delay(
                    client_reader,
                    server_writer,
                    round_trip / 2,
                    is_stalled.subscribe(),
                ));
                tokio::spawn(forward_with_delay(
                    server_reader,
                    client_writer,
                    round_trip / 2,
                    is_stalled.subscribe(),
                ));
            }
        });
        proxy
    }

    pub fn url(&self) -> String {
        format!("http://{}", self.address)
    }

    /// While `is_stalled` is true, the proxy forwards neither data nor the closing of a socket.
    pub fn set_stalled(&self, is_stalled: bool) {
        self.is_stalled.send_replace(is_stalled);
    }
}

async fn forward_with_delay(
    mut reader: OwnedReadHalf,
    mut writer: OwnedWriteHalf,
    delay: Duration,
    mut is_stalled: watch::Receiver<bool>,
) {
    let (sender, mut in_flight) = mpsc::unbounded_channel();
    tokio::spawn(async move {
        let mut buffer = vec![0; 1 << 16];
        while let Ok(length @ 1..) = reader.read(&mut buffer).await {
            let _ = sender.send((Instant::now() + delay, buffer[..length].to_vec()));
        }
    });
    loop {
        let packet = in_flight.recv().await;
        let _ = is_stalled.wait_for(|is_stalled| !is_stalled).await;
        let Some((delivery_time, bytes)) = packet else { return };
        sleep_until(delivery_time).await;
        let _ = writer.write_all(&bytes).await;
    }
}
