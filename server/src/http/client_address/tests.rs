//! Client address resolution behind direct connections, proxies and CDNs.

use axum::http::HeaderValue;

use super::*;

const CLIENT: &str = "203.0.113.9";
/// The public address of a load balancer, or of a CDN's edge server.
const EDGE: &str = "198.51.100.1";
const LOOPBACK: &str = "127.0.0.1";

fn create_resolver(trusted_proxies: &[&str], header_name: Option<&str>) -> ClientAddressResolver {
    ClientAddressResolver::new(&Config {
        trusted_proxy: trusted_proxies.iter().map(|text| text.parse::<IpAddr>().unwrap().into()).collect(),
        client_address_header: header_name.map(|name| name.parse().unwrap()),
        ..Config::default()
    })
}

fn resolve_addr(resolver: &ClientAddressResolver, peer: &str, headers: &[(&str, &str)]) -> ClientAddr {
    let headers = headers
        .iter()
        .map(|(name, value)| (name.parse().unwrap(), HeaderValue::from_bytes(value.as_bytes()).unwrap()));
    resolver.resolve_client_addr(peer.parse().unwrap(), &headers.collect(), Time(0))
}

fn remote_addr(address: &str) -> ClientAddr {
    ClientAddr::Remote(address.parse().unwrap())
}

fn possible_proxy_addr(address: &str) -> ClientAddr {
    ClientAddr::PossibleProxy(address.parse().unwrap())
}

#[test]
fn only_a_direct_loopback_client_is_local() {
    let resolver = create_resolver(&[], None);
    let local_headers = [("host", "localhost")];
    assert_eq!(resolve_addr(&resolver, CLIENT, &local_headers), remote_addr(CLIENT));
    assert_eq!(resolve_addr(&resolver, LOOPBACK, &local_headers), ClientAddr::Local);
    assert_eq!(
        resolve_addr(&resolver, LOOPBACK, &[("cf-connecting-ip", CLIENT)]),
        possible_proxy_addr(LOOPBACK)
    );
    assert_eq!(
        resolve_addr(&resolver, LOOPBACK, &[("host", "world.example")]),
        possible_proxy_addr(LOOPBACK)
    );
    assert_eq!(resolve_addr(&resolver, LOOPBACK, &local_headers), possible_proxy_addr(LOOPBACK));
}

#[test]
fn an_untrusted_peer_with_a_proxy_header_is_a_possible_proxy() {
    let resolver = create_resolver(&[LOOPBACK], Some("x-visitor"));
    for name in ["x-forwarded-for", "x-forwarded-proto", "via", "forwarded", "cf-connecting-ip", "x-visitor"]
    {
        assert_eq!(resolve_addr(&resolver, EDGE, &[(name, CLIENT)]), possible_proxy_addr(EDGE), "{name}");
    }
    assert_eq!(
        resolve_addr(&resolver, "2001:db8::5", &[("via", "1.1 lb")]),
        possible_proxy_addr("2001:db8::")
    );
}

#[test]
fn a_trusted_proxy_that_reports_no_address_is_a_possible_proxy() {
    let resolver = create_resolver(&[EDGE], None);
    assert_eq!(resolve_addr(&resolver, EDGE, &[]), possible_proxy_addr(EDGE));
    for hops in ["", "unknown", "203.0.113.9, unknown", EDGE] {
        assert_eq!(
            resolve_addr(&resolver, EDGE, &[(X_FORWARDED_FOR, hops)]),
            possible_proxy_addr(EDGE),
            "{hops}"
        );
    }
}

#[test]
fn a_private_address_is_a_possible_proxy() {
    let resolver = create_resolver(&[LOOPBACK], None);
    for address in
        ["10.0.0.5", "172.17.0.1", "192.168.1.2", "100.64.0.1", "169.254.8.1", "fd00::", "64:ff9b::"]
    {
        assert_eq!(resolve_addr(&resolver, address, &[]), possible_proxy_addr(address));
        assert_eq!(
            resolve_addr(&resolver, LOOPBACK, &[(X_FORWARDED_FOR, address)]),
            possible_proxy_addr(address)
        );
    }
}

#[test]
fn a_second_hop_is_a_possible_proxy_until_it_is_trusted() {
    let one_line = [(X_FORWARDED_FOR, "203.0.113.9, 198.51.100.1")];
    let two_lines = [(X_FORWARDED_FOR, CLIENT), (X_FORWARDED_FOR, EDGE)];
    for headers in [&one_line[..], &two_lines] {
        assert_eq!(
            resolve_addr(&create_resolver(&[LOOPBACK], None), LOOPBACK, headers),
            possible_proxy_addr(EDGE)
        );
        assert_eq!(
            resolve_addr(&create_resolver(&[LOOPBACK, EDGE], None), LOOPBACK, headers),
            remote_addr(CLIENT)
        );
    }
}

#[test]
fn entries_from_the_client_do_not_change_its_address() {
    let resolver = create_resolver(&[LOOPBACK], None);
    for prefix in ["192.0.2.1", LOOPBACK, "unknown", "é", "\""] {
        let hops = format!("{prefix}, {CLIENT}");
        assert_eq!(
            resolve_addr(&resolver, LOOPBACK, &[(X_FORWARDED_FOR, &hops)]),
            possible_proxy_addr(CLIENT),
            "{hops}"
        );
    }
}

#[test]
fn a_cdn_in_front_of_a_proxy_that_replaces_the_header_is_a_possible_proxy() {
    let resolver = create_resolver(&[LOOPBACK], None);
    for cdn_header in [("cf-connecting-ip", CLIENT), ("forwarded", "for=203.0.113.9"), ("x-amz-cf-id", "abc")]
    {
        let headers = [(X_FORWARDED_FOR, EDGE), ("x-real-ip", EDGE), cdn_header];
        assert_eq!(resolve_addr(&resolver, LOOPBACK, &headers), possible_proxy_addr(EDGE), "{cdn_header:?}");
    }
}

#[test]
fn consistent_headers_from_trusted_proxies_identify_the_client() {
    let resolver = create_resolver(&[LOOPBACK, EDGE], None);
    for headers in [
        [(X_FORWARDED_FOR, "203.0.113.9:5000"), ("x-real-ip", CLIENT), ("via", "1.1 Caddy")],
        [(X_FORWARDED_FOR, "::ffff:203.0.113.9"), ("cf-connecting-ip", CLIENT), ("cdn-loop", "cloudflare")],
        [(X_FORWARDED_FOR, "203.0.113.9, 198.51.100.1"), ("x-real-ip", EDGE), ("x-amz-cf-id", "abc")],
    ] {
        assert_eq!(resolve_addr(&resolver, LOOPBACK, &headers), remote_addr(CLIENT), "{headers:?}");
    }
}

#[test]
fn the_configured_header_is_the_only_one_that_is_used() {
    for (name, value, expected) in [
        ("CF-Connecting-IP", CLIENT, CLIENT),
        ("Forwarded", "proto=https;For=203.0.113.9", CLIENT),
        ("Forwarded", r#"for="[2001:db8::1]:4711";proto=https"#, "2001:db8::"),
        ("Forwarded", r#"for="[2001:db8::1]""#, "2001:db8::"),
        ("CloudFront-Viewer-Address", "2001:db8::1:2:3:4:443", "2001:db8::"),
    ] {
        let resolver = create_resolver(&[LOOPBACK], Some(name));
        let headers = [(X_FORWARDED_FOR, EDGE), ("x-real-ip", EDGE), (name, value)];
        assert_eq!(resolve_addr(&resolver, LOOPBACK, &headers), remote_addr(expected), "{value}");
        assert_eq!(resolve_addr(&resolver, LOOPBACK, &headers[..2]), possible_proxy_addr(LOOPBACK), "{name}");
    }
}

#[test]
fn each_kind_of_evidence_is_logged_once_per_interval() {
    let resolver = create_resolver(&[], None);
    let is_due = |peer: &str, time_ms| {
        resolver.is_warning_due(&ProxyEvidence::UntrustedPeer { peer: peer.parse().unwrap() }, Time(time_ms))
    };
    assert!(is_due(EDGE, 0));
    assert!(!is_due(CLIENT, WARNING_INTERVAL_MS - 1));
    assert!(resolver.is_warning_due(&ProxyEvidence::UntrustedCdn { header: "cdn-loop" }, Time(1)));
    assert!(is_due(EDGE, WARNING_INTERVAL_MS));
}
