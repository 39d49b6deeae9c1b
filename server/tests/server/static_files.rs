//! The headers, compression, caching and byte ranges of static files.

use std::fs;
use std::io::Read;

use flate2::read::GzDecoder;
use tempfile::TempDir;
use throng_server::maps::Maps;
use throng_share::scenery::SceneryIndex;

use crate::http_client::http_get;
use crate::player::{TestPlayer, build_guest_credential};
use crate::support::TestServer;

async fn fetch_scenery_path(server: &TestServer) -> String {
    format!(
        "/{}",
        TestPlayer::join(server, build_guest_credential("Ada"))
            .await
            .local_player()
            .map()
            .scenery_path
            .as_ref()
            .unwrap()
    )
}

#[tokio::test]
async fn map_files_allow_any_origin_and_are_cached_as_immutable() {
    let server = TestServer::start(&[]).await;
    let scenery = http_get(&server, &fetch_scenery_path(&server).await, &[]).await;
    let image_paths = SceneryIndex::decode_file(&scenery.body).unwrap().image_paths;
    let image = http_get(&server, &format!("/{}", image_paths[0]), &["Accept-Encoding: gzip"]).await;
    assert_eq!(image.body, include_bytes!("../../town/tiles.png"));
    assert_eq!(image.header("content-type"), Some("image/png"));
    for response in [scenery, image] {
        assert_eq!(response.header("access-control-allow-origin"), Some("*"));
        assert_eq!(response.header("cache-control"), Some("public, max-age=31536000, immutable"));
        assert_eq!(response.header("x-content-type-options"), Some("nosniff"));
    }
}

#[tokio::test]
async fn a_file_is_compressed_only_if_accept_encoding_allows_it() {
    let server = TestServer::start(&[]).await;
    let path = fetch_scenery_path(&server).await;
    let uncompressed = http_get(&server, &path, &["Accept-Encoding: br, gzip;q=0"]).await;
    let compressed = http_get(&server, &path, &["Accept-Encoding: br, gzip;q=0.5"]).await;
    assert_eq!(
        (uncompressed.header("content-encoding"), compressed.header("content-encoding")),
        (None, Some("gzip"))
    );
    assert_eq!(compressed.header("vary"), Some("Accept-Encoding"));
    for (accept_encoding, expected) in
        [("GZIP", Some("gzip")), ("gzip ; q=1", Some("gzip")), ("gzipped;q=1", None)]
    {
        let response = http_get(&server, &path, &[&format!("Accept-Encoding: {accept_encoding}")]).await;
        assert_eq!(response.header("content-encoding"), expected, "{accept_encoding}");
    }
    let mut decompressed_body = Vec::new();
    GzDecoder::new(&*compressed.body).read_to_end(&mut decompressed_body).unwrap();
    assert!(decompressed_body == uncompressed.body && compressed.body.len() < uncompressed.body.len());
}

#[tokio::test]
async fn a_matching_etag_returns_not_modified() {
    let server = TestServer::start(&[]).await;
    let path = fetch_scenery_path(&server).await;
    let etag = http_get(&server, &path, &[]).await.header("etag").unwrap().to_owned();
    let response = http_get(&server, &path, &[&format!("If-None-Match: \"other\", {etag}")]).await;
    assert_eq!((response.status, response.body.len()), (304, 0));
    assert_eq!(http_get(&server, &path, &["If-None-Match: \"other\""]).await.status, 200);
}

#[tokio::test]
async fn files_on_disk_are_not_served() {
    let server = TestServer::start(&["--map", concat!(env!("CARGO_MANIFEST_DIR"), "/town/town.tmx")]).await;
    let database_path = server.data_directory().join("throng.sqlite").display().to_string();
    for path in [
        "/town.tmx",
        "/maps/town.tmx",
        "/maps/",
        "/Cargo.toml",
        "/../Cargo.toml",
        "/maps/..%2fCargo.toml",
        &database_path,
    ] {
        assert_eq!(http_get(&server, path, &[]).await.status, 404, "{path}");
    }
}

/// Starts a server whose map has a `website` zone for `page.html`. Also returns the URL path of its directory.
async fn start_with_page() -> (TestServer, String, TempDir) {
    let directory = tempfile::tempdir().unwrap();
    let map = r#"<map version="1.10" orientation="orthogonal" width="4" height="4" tilewidth="1" tileheight="1">
        <objectgroup name="zones"><object name="booth" x="0" y="0" width="1" height="1">
        <properties><property name="website" value="page.html"/></properties></object></objectgroup></map>"#;
    let page = "<img src='é ü.svg'><a href=sub/></a><a href=talk.pdf></a><audio src=tune.mp3></audio>";
    let digits = "0123456789".repeat(100);
    fs::create_dir(directory.path().join("sub")).unwrap();
    for (name, content) in [("hall.tmx", map), ("page.html", page)].into_iter().chain(
        ["é ü.svg", "sub/index.html", "talk.pdf", "tune.mp3", "draft.html"].map(|name| (name, &*digits)),
    ) {
        fs::write(directory.path().join(name), content).unwrap();
    }
    let map_path = directory.path().join("hall.tmx");
    let maps = Maps::load_confined(&map_path, None).unwrap();
    let url_directory = maps[0].files.iter().find_map(|file| file.path.strip_suffix("/page.html")).unwrap();
    let server = TestServer::start(&["--map", map_path.to_str().unwrap()]).await;
    (server, format!("/{url_directory}"), directory)
}

#[tokio::test]
async fn local_files_are_sandboxed_and_compressed_by_type() {
    let (server, url_directory, _directory) = start_with_page().await;
    for (name, content_type, encoding) in [
        ("%C3%A9%20%c3%bc.svg", "image/svg+xml; charset=utf-8", Some("gzip")),
        ("sub/?query", "text/html; charset=utf-8", Some("gzip")),
        ("sub//index.html", "text/html; charset=utf-8", Some("gzip")),
        ("talk.pdf", "application/pdf", None),
        ("tune.mp3", "audio/mpeg", None),
    ] {
        let path = format!("{url_directory}/{name}");
        let response = http_get(&server, &path, &["Accept-Encoding: gzip"]).await;
        assert_eq!(response.header("content-type"), Some(content_type), "{name}");
        assert_eq!(response.header("content-encoding"), encoding, "{name}");
        let condition = format!("If-None-Match: {}", response.header("etag").unwrap());
        for response in [response, http_get(&server, &path, &[&condition]).await] {
            let policy = response.header("content-security-policy").unwrap();
            assert!(
                policy.starts_with("sandbox ") && !policy.contains("allow-same-origin"),
                "{name}: {policy}"
            );
            assert_eq!(response.header("x-content-type-options"), Some("nosniff"), "{name}");
        }
    }
    for name in ["", "draft.html", "hall.tmx", "../hall.tmx", "sub/%2e%2e/draft.html"] {
        assert_eq!(http_get(&server, &format!("{url_directory}/{name}"), &[]).await.status, 404, "{name}");
    }
}

#[tokio::test]
async fn audio_is_served_in_byte_ranges() {
    let (server, url_directory, _directory) = start_with_page().await;
    let path = format!("{url_directory}/tune.mp3");
    let whole = http_get(&server, &path, &[]).await;
    assert_eq!(whole.header("accept-ranges"), Some("bytes"));
    let matching_condition = format!("If-Range: {}", whole.header("etag").unwrap());
    for (range, status, content_range, body) in [
        ("0-1", 206, Some("bytes 0-1/1000"), "01"),
        ("997-", 206, Some("bytes 997-999/1000"), "789"),
        ("998-5000", 206, Some("bytes 998-999/1000"), "89"),
        ("-4", 206, Some("bytes 996-999/1000"), "6789"),
        ("-5000", 206, Some("bytes 0-999/1000"), whole.text()),
        ("1000-", 416, Some("bytes */1000"), ""),
        ("-0", 416, Some("bytes */1000"), ""),
        ("5-2", 200, None, whole.text()),
        ("0-1,4-5", 200, None, whole.text()),
        ("0-99999999999999999999", 200, None, whole.text()),
    ] {
        let response =
            http_get(&server, &path, &[&format!("Range: bytes={range}"), &matching_condition]).await;
        let actual = (response.status, response.header("content-range"), response.text());
        assert_eq!(actual, (status, content_range, body), "{range}");
    }
    assert_eq!(http_get(&server, &path, &["Range: bytes=0-1", "If-Range: \"other\""]).await.status, 200);
}
