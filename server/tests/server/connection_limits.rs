//! Origin checks, per-address limits behind proxies, and the player limit.

use futures_util::future::join_all;
use throng_share::protocol::DisconnectReason;

use crate::raw_socket::RawSocket;
use crate::support::TestServer;

/// Joins with `hops` as the `X-Forwarded-For` header.
async fn join_via_proxy(server: &TestServer, hops: &str) -> Result<RawSocket, DisconnectReason> {
    RawSocket::join_as_guest(server, "Ada", &[("X-Forwarded-For", hops)])
        .await
        .map_err(|close| close.reason())
}

#[tokio::test]
async fn only_the_servers_own_origin_and_allowed_origins_can_connect() {
    let server = TestServer::start(&["--allow-origin", "HTTPS://CDN.example:443/game/"]).await;
    for origin in [&server.url(), "https://cdn.example"] {
        assert!(RawSocket::join_as_guest(&server, "Ada", &[("Origin", origin)]).await.is_ok(), "{origin}");
    }
    for origin in ["http://cdn.example", "https://cdn.example.net", "http://127.0.0.1:1"] {
        let close = RawSocket::join_as_guest(&server, "Ada", &[("Origin", origin)]).await.err().unwrap();
        assert_eq!(close.reason(), DisconnectReason::OriginRejected);
        assert!(close.to_string().ends_with(&format!("--allow-origin {origin}")), "{close}");
    }
    let close = RawSocket::join_as_guest(&server, "Ada", &[("Origin", "null")]).await.err().unwrap();
    assert_eq!(close.reason(), DisconnectReason::OriginRejected);
    assert!(close.to_string().contains("sandboxed page"), "{close}");
}

#[tokio::test]
async fn forwarded_address_is_ignored_unless_the_proxy_is_trusted() {
    let server = TestServer::start(&["--max-per-address", "1"]).await;
    let _first = join_via_proxy(&server, "203.0.113.1").await.unwrap();
    assert_eq!(
        join_via_proxy(&server, "203.0.113.2").await.err(),
        Some(DisconnectReason::TooManyConnections)
    );
}

#[tokio::test]
async fn per_address_limit_behind_a_trusted_proxy_cannot_be_evaded_with_a_forged_header() {
    let server = TestServer::start(&["--max-per-address", "1", "--trusted-proxy", "127.0.0.1"]).await;
    let mut sockets = Vec::new();
    for hops in ["203.0.113.1", "203.0.113.2:5000", "2001:db8::1"] {
        sockets.push(join_via_proxy(&server, hops).await.unwrap());
    }
    for hops in ["203.0.113.2", "198.51.100.7, 203.0.113.1", "203.0.113.1, 127.0.0.1", "2001:db8::2"] {
        assert_eq!(
            join_via_proxy(&server, hops).await.err(),
            Some(DisconnectReason::TooManyConnections),
            "{hops}"
        );
    }
}

#[tokio::test]
async fn ban_behind_an_untrusted_second_proxy_spares_other_clients_and_the_log_names_the_flag() {
    let mut server = TestServer::start(&["--trusted-proxy", "127.0.0.1"]).await;
    let _banned = join_via_proxy(&server, "203.0.113.1, 198.51.100.1").await.unwrap();
    server.run_admin(&["ban", "1"]).await.unwrap();
    assert_eq!(join_via_proxy(&server, "203.0.113.2, 198.51.100.1").await.err(), None);
    server.stop().await;
    let log = server.process.output();
    assert_eq!(log.matches("add --trusted-proxy 198.51.100.1").count(), 1, "{log}");
}

#[tokio::test]
async fn with_the_client_address_header_a_ban_covers_only_the_clients_address() {
    let flags = ["--trusted-proxy", "127.0.0.1", "--client-address-header", "CF-Connecting-IP"];
    let server = TestServer::start(&flags).await;
    let join_from = async |address| {
        let headers = [("X-Forwarded-For", "198.51.100.1"), ("CF-Connecting-IP", address)];
        RawSocket::join_as_guest(&server, "Ada", &headers).await.map_err(|close| close.reason())
    };
    let _banned = join_from("203.0.113.1").await.unwrap();
    server.run_admin(&["ban", "1"]).await.unwrap();
    assert_eq!(join_from("203.0.113.1").await.err(), Some(DisconnectReason::Banned));
    assert_eq!(join_from("203.0.113.2").await.err(), None);
}

#[tokio::test]
async fn proxy_without_a_forwarding_header_is_logged() {
    let mut server = TestServer::start(&["--allow-origin", "https://world.example"]).await;
    RawSocket::join_as_guest(&server, "Ada", &[("Origin", "https://world.example")]).await.unwrap();
    server.process.wait_for_line("--trusted-proxy 127.0.0.1").await;
}

#[tokio::test]
async fn max_players_is_enforced_for_concurrent_logins() {
    let server = TestServer::start(&["--max-players", "5", "--max-per-address", "1"]).await;
    let results = join_all((0..30).map(|_| RawSocket::join_as_guest(&server, "Ada", &[]))).await;
    let rejections: Vec<_> =
        results.iter().filter_map(|result| Some(result.as_ref().err()?.reason())).collect();
    assert_eq!(rejections, [DisconnectReason::Full; 25]);
}
