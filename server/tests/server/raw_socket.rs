//! A websocket without a `Replica`, for sending frames that a real client would not.

use futures_util::{SinkExt, StreamExt};
use throng_share::protocol::{Close, Hello, Notification, Request, TabId, decode_each, encode};
use tokio::net::{TcpSocket, TcpStream};
use tokio_tungstenite::tungstenite::{ClientRequestBuilder, Message};
use tokio_tungstenite::{WebSocketStream, client_async};

use crate::player::build_guest_credential;
use crate::support::{TestServer, WAIT_TIMEOUT};

pub struct RawSocket {
    pub stream: WebSocketStream<TcpStream>,
}

impl RawSocket {
    pub async fn connect(server: &TestServer, headers: &[(&str, &str)]) -> RawSocket {
        let socket = TcpSocket::new_v4().unwrap();
        // With a small buffer, the server's writes block soon after this socket stops reading.
        socket.set_recv_buffer_size(8192).unwrap();
        let request = ClientRequestBuilder::new(format!("ws://{}/ws", server.address()).parse().unwrap());
        let request =
            headers.iter().fold(request, |request, &(name, value)| request.with_header(name, value));
        let tcp_stream = socket.connect(server.address()).await.unwrap();
        let (stream, _) = client_async(request, tcp_stream).await.unwrap();
        RawSocket { stream }
    }

    /// Logs in as a new guest and waits for the `Welcome`. Returns the close reason if the login is rejected.
    pub async fn join_as_guest(
        server: &TestServer,
        name: &str,
        headers: &[(&str, &str)],
    ) -> Result<RawSocket, Close> {
        let mut socket = RawSocket::connect(server, headers).await;
        socket.send_message(Hello::encode_frame()).await;
        socket
            .send_message(encode(&Request::Login { tab: TabId(1), credential: build_guest_credential(name) }))
            .await;
        let is_welcome = |decoded| matches!(decoded, Ok((Notification::Welcome { .. }, _)));
        while !decode_each(&socket.receive_frame().await?).any(is_welcome) {}
        Ok(socket)
    }

    pub async fn send_message(&mut self, message: impl Into<Message>) {
        self.stream.send(message.into()).await.unwrap();
    }

    /// Panics if the connection ends without a close frame.
    pub async fn receive_frame(&mut self) -> Result<Vec<u8>, Close> {
        loop {
            match self.stream.next().await {
                Some(Ok(Message::Binary(frame))) => return Ok(frame.into()),
                Some(Ok(Message::Close(Some(close)))) => {
                    return Err(Close::from_close_frame(close.code.into(), &close.reason));
                }
                Some(Ok(Message::Ping(_))) => {}
                other => panic!("expected a binary frame or a close frame, got {other:?}"),
            }
        }
    }

    pub async fn wait_for_close(mut self) -> Close {
        let read_until_closed = async {
            loop {
                if let Err(close) = self.receive_frame().await {
                    return close;
                }
            }
        };
        tokio::time::timeout(WAIT_TIMEOUT, read_until_closed)
            .await
            .expect("the server should close the connection within WAIT_TIMEOUT")
    }
}
