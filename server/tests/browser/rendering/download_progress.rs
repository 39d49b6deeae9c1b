//! On a slow connection, a large map shows a progress bar, and placeholder walls until its scenery has loaded.

use std::net::SocketAddr;

use tempfile::TempDir;
use throng_share::scenery::REGION_SIDE_TILES;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::watch;

use super::palette::{build_swatch_bitmap, read_colour_codes};
use super::test_map::build_tile_layer;
use crate::harness::{Browser, Cdn, Tab};
use crate::support::{TestServer, wait_until};

const SIDE_TILES: usize = 768;
/// Enough random layers to make one region exceed [`PAUSE_AFTER_BYTES`].
const NOISE_LAYER_COUNT: usize = 6;
/// Larger than one fragment, and smaller than each of the `Welcome`, the first compressed region and the image.
const PAUSE_AFTER_BYTES: usize = 40_000;
const IMAGE_BYTES: usize = 160_000;
const WALL_POSITION: [f64; 2] = [102.5, 100.5];
const GROUND_POSITION: [f64; 2] = [98.5, 100.5];

/// Records when the first frame of the websocket arrives, and when the progress bar first appears.
const RECORD_TIMES_SCRIPT: &str = "
    window.WebSocket = class extends WebSocket {
        constructor(url) { super(url); this.onmessage = () => window.firstFrameMs ??= performance.now(); }
    };
    new MutationObserver(() => {
        if (document.getElementById('map-progress')?.hidden === false) window.shownMs ??= performance.now();
    }).observe(document, { subtree: true, attributeFilter: ['hidden'] });";

/// In the order in which a client downloads them.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum DownloadPhase {
    Welcome,
    Images,
    /// The regions. The index comes before the images, but is too small to be paused.
    Scenery,
    Done,
}

/// Generates a map of white ground with cyan walls, which are random so that they compress poorly.
/// Around the spawn the only wall is at [`WALL_POSITION`].
fn generate_map() -> String {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut cells = Vec::new();
    for row in 0..SIDE_TILES {
        for column in 0..SIDE_TILES {
            let is_near_spawn = column.abs_diff(100).max(row.abs_diff(100)) < 4;
            let is_wall = if is_near_spawn { (column, row) == (102, 100) } else { rng.u8(..4) == 0 };
            cells.push(if is_wall { "3" } else { "2" });
        }
    }
    let mut noise_layers = String::new();
    for _ in 0..NOISE_LAYER_COUNT {
        noise_layers +=
            &build_tile_layer("", [REGION_SIDE_TILES.into(); 2], |_, _| rng.u32(..8) << 29 | rng.u32(1..3));
    }
    format!(
        r#"<map version="1.10" orientation="orthogonal" width="{SIDE_TILES}" height="{SIDE_TILES}" tilewidth="16" tileheight="16">
 <tileset firstgid="1" name="swatches" tilewidth="16" tileheight="16" margin="1" spacing="2" tilecount="4" columns="4">
  <image source="swatches.bmp" width="72" height="18"/>
  <tile id="2"><properties><property name="collides" type="bool" value="true"/></properties></tile>
 </tileset>
 {noise_layers}
 <layer name="ground" width="{SIDE_TILES}" height="{SIDE_TILES}"><data encoding="csv">{}</data></layer>
 <objectgroup name="spawns"><object id="1" name="start" x="1600" y="1584" width="16" height="32"/></objectgroup>
</map>"#,
        cells.join(",")
    )
}

/// Starts a proxy that pauses each response after [`PAUSE_AFTER_BYTES`], until `phase` is past the response's phase.
async fn start_proxy(server: SocketAddr, phase: watch::Receiver<DownloadPhase>) -> SocketAddr {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let address = listener.local_addr().unwrap();
    tokio::spawn(async move {
        while let Ok((client, _)) = listener.accept().await {
            tokio::spawn(proxy_connection(client, server, phase.clone()));
        }
    });
    address
}

async fn proxy_connection(
    client: TcpStream,
    server: SocketAddr,
    mut phase: watch::Receiver<DownloadPhase>,
) -> Option<()> {
    let (mut from_client, mut to_client) = client.into_split();
    let (mut from_server, mut to_server) = TcpStream::connect(server).await.ok()?.into_split();
    tokio::spawn(async move { tokio::io::copy(&mut from_client, &mut to_server).await });
    let mut buffer = [0; 4096];
    let mut response_phase = DownloadPhase::Welcome;
    let mut response_bytes = 0;
    loop {
        let length = from_server.read(&mut buffer).await.ok().filter(|length| *length > 0)?;
        if buffer.starts_with(b"HTTP/1.1 200") {
            let is_image = String::from_utf8_lossy(&buffer[..length]).contains("content-type: image/");
            response_phase = if is_image { DownloadPhase::Images } else { DownloadPhase::Scenery };
            response_bytes = 0;
        }
        if response_bytes > PAUSE_AFTER_BYTES {
            phase.wait_for(|phase| *phase > response_phase).await.ok()?;
        }
        response_bytes += length;
        to_client.write_all(&buffer[..length]).await.ok()?;
    }
}

/// Waits until the bar shows `label` and at least 30 kB. Returns its fraction, which is -1 if it is indeterminate.
async fn wait_for_progress(tab: &Tab, label: &str) -> f64 {
    let progress = "document.getElementById('map-progress')?.checkVisibility() && [
        document.querySelector('#map-progress label').innerText,
        Number(document.getElementById('map-progress-kb').innerText),
        document.getElementById('map-progress-bar').position]";
    tab.wait_for_expression(progress, |(text, kilobytes, _): &(String, u32, f64)| {
        text == label && *kilobytes >= 30
    })
    .await
    .2
}

#[tokio::test]
async fn each_download_phase_shows_progress_on_a_phone_from_another_origin() {
    let directory = TempDir::new().unwrap();
    let map_path = directory.path().join("large.tmx");
    let mut image = build_swatch_bitmap();
    // The padding is random, because the server compresses BMP files.
    let mut rng = fastrand::Rng::with_seed(1);
    image.resize_with(IMAGE_BYTES, || rng.u8(..));
    std::fs::write(&map_path, generate_map()).unwrap();
    std::fs::write(directory.path().join("swatches.bmp"), image).unwrap();
    let cdn = Cdn::start_http().await;
    let flags = ["--map", map_path.to_str().unwrap(), "--allow-origin", &cdn.origin];
    let (server, browser) = tokio::join!(TestServer::start(&flags), Browser::start_chromium());
    let phase = watch::Sender::new(DownloadPhase::Welcome);
    let proxy = start_proxy(server.address(), phase.subscribe()).await;
    let ada = browser.new_tab().await;
    ada.set_viewport([360, 640], 1.0).await;
    ada.preload_script(RECORD_TIMES_SCRIPT).await;
    let client_url = cdn.export_client(&format!("ws://{proxy}/ws"));
    ada.navigate_to(&format!("{client_url}/?name=Ada")).await;

    let fraction = wait_for_progress(&ada, "Loading the map…").await;
    assert!((0.2..0.8).contains(&fraction), "the welcome's fraction is {fraction}");
    let delay_ms: f64 = ada.eval("shownMs - firstFrameMs").await;
    assert!(
        delay_ms >= 990.0,
        "the bar appeared after {delay_ms} ms, so it would flash on a fast connection"
    );

    phase.send_replace(DownloadPhase::Images);
    ada.wait_until_online().await;
    let fraction = wait_for_progress(&ada, "Loading the images…").await;
    assert!((0.15..0.35).contains(&fraction), "the image's fraction is {fraction}");
    // `g` and `s` are the placeholder's ground and solid tiles.
    assert_eq!(read_colour_codes(&ada, [GROUND_POSITION, WALL_POSITION]).await, "gs");

    phase.send_replace(DownloadPhase::Scenery);
    let fraction = wait_for_progress(&ada, "Loading the scenery…").await;
    assert_eq!(fraction, -1.0, "the size of a compressed file is unknown");
    assert_eq!(read_colour_codes(&ada, [GROUND_POSITION, WALL_POSITION]).await, "gs");
    let overlapped_ids: Vec<String> = ada
        .eval(
            "['status', 'minimap', 'nearby', 'open-invite', 'chat-log', 'chat-form'].filter(id => {
                const [bar, other] = ['map-progress', id].map(id => document.getElementById(id).getBoundingClientRect());
                return bar.left < other.right && other.left < bar.right && bar.top < other.bottom && other.top < bar.bottom;
            })",
        )
        .await;
    assert_eq!(overlapped_ids, [""; 0]);

    phase.send_replace(DownloadPhase::Done);
    wait_until("the map's images are drawn", async || {
        read_colour_codes(&ada, [GROUND_POSITION, WALL_POSITION]).await == "WC"
    })
    .await;
    assert_eq!(ada.get_text("#map-progress").await, "");

    ada.navigate_to(&format!("{client_url}/?name=Grace&debug")).await;
    let log = ada.wait_for_text("#debug-lines", "Welcome").await;
    assert!(log.contains("Fragment\n32768 of ") && log.contains("name: \"Grace\", kind"), "{log}");
}
