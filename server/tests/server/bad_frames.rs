//! Protocol violations, each of which closes only its own connection and reports a reason.

use throng_share::protocol::{
    DisconnectReason, Hello, MAX_REQUEST_BYTES, PROTOCOL_VERSION, Request, TabId, encode,
};
use tokio::io::AsyncWriteExt;
use tokio_tungstenite::tungstenite::Message;

use crate::http_client::http_get;
use crate::player::{OPEN_GROUND, TestPlayer, build_guest_credential};
use crate::raw_socket::RawSocket;
use crate::support::TestServer;

#[tokio::test]
async fn version_mismatch_is_reported_with_both_versions_after_the_hello() {
    let server = TestServer::start(&[]).await;
    let mut socket = RawSocket::connect(&server, &[]).await;
    assert_eq!(Hello::parse_version(&socket.receive_frame().await.unwrap()), Some(PROTOCOL_VERSION));
    socket.send_message(encode(&("throng", 999))).await;
    let close = socket.wait_for_close().await;
    assert_eq!(close.reason(), DisconnectReason::VersionMismatch);
    assert!(close.to_string().contains(&format!("999 and {PROTOCOL_VERSION}")), "{close}");
}

#[tokio::test]
async fn request_before_the_hello_or_the_login_is_rejected() {
    let server = TestServer::start(&[]).await;
    let say = encode(&Request::Say { text: "hello".into(), sequence: 0, origin: None });
    for (frames, expected_detail) in
        [(vec![say.clone()], "the first frame must be"), (vec![Hello::encode_frame(), say], "log in first")]
    {
        let mut socket = RawSocket::connect(&server, &[]).await;
        for frame in frames {
            socket.send_message(frame).await;
        }
        let close = socket.wait_for_close().await;
        assert!(
            close.reason() == DisconnectReason::Malformed && close.to_string().contains(expected_detail),
            "{close}"
        );
    }
}

#[tokio::test]
async fn malformed_frame_closes_only_its_own_connection_with_a_reason() {
    let server = TestServer::start(OPEN_GROUND).await;
    let mut other_player = TestPlayer::join(&server, build_guest_credential("Ada")).await;
    let cases: [(Message, _); 8] = [
        (Message::text("hello"), DisconnectReason::Malformed),
        (vec![].into(), DisconnectReason::Malformed),
        (vec![0xc1].into(), DisconnectReason::Malformed),
        ([encode(&Request::Resync {}), vec![0]].concat().into(), DisconnectReason::Malformed),
        (
            encode(&Request::Login { tab: TabId(1), credential: build_guest_credential("Twice") }).into(),
            DisconnectReason::Malformed,
        ),
        (vec![0x91; MAX_REQUEST_BYTES].into(), DisconnectReason::Malformed),
        (vec![0x91; MAX_REQUEST_BYTES + 1].into(), DisconnectReason::TooLarge),
        (vec![0; 1 << 20].into(), DisconnectReason::TooLarge),
    ];
    for (message, reason) in cases {
        let mut socket = RawSocket::join_as_guest(&server, "Bo", &[]).await.unwrap();
        let byte_count = message.len();
        socket.send_message(message).await;
        assert_eq!(socket.wait_for_close().await.reason(), reason, "frame of {byte_count} bytes");
    }
    other_player.walk_one_metre().await;
    assert!(other_player.was_never_disconnected());
}

#[tokio::test]
async fn invalid_websocket_framing_is_closed_with_a_reason() {
    let server = TestServer::start(&[]).await;
    let unmasked_frame: &[u8] = &[0x82, 0x01, 0x00];
    let terabyte_header = &[0x82, 0xff, 0, 0, 1, 0, 0, 0, 0, 0, 1, 2, 3, 4];
    for (bytes, reason) in
        [(unmasked_frame, DisconnectReason::Malformed), (terabyte_header, DisconnectReason::TooLarge)]
    {
        let mut socket = RawSocket::connect(&server, &[]).await;
        socket.stream.get_mut().write_all(bytes).await.unwrap();
        assert_eq!(socket.wait_for_close().await.reason(), reason);
    }
}

#[tokio::test]
async fn plain_http_request_to_the_websocket_path_gets_an_explanation() {
    let response = http_get(&TestServer::start(&[]).await, "/ws", &[]).await;
    assert!(response.status == 400 && response.text().contains("websocket"), "{}", response.text());
}
