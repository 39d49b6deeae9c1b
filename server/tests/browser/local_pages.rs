//! A page from a map's directory works, and reaches neither the client's storage nor `/admin`.

use std::fs;

use serde_json::json;
use throng_server::maps::Maps;

use crate::harness::Browser;
use crate::support::TestServer;

const MAP: &str = r#"<map version="1.10" orientation="orthogonal" width="4" height="4" tilewidth="1" tileheight="1">
    <objectgroup name="zones"><object name="booth" x="0" y="0" width="1" height="1">
    <properties><property name="website" value="booth/page.html"/></properties></object></objectgroup></map>"#;
/// In Windows-1252.
const PAGE: &[u8] = b"<meta charset=windows-1252><link rel=stylesheet href=../site.css><h1>Caf\xe9</h1>
    <img src='caf\xe9 logo.svg'><script type=module src=report.js></script>";
/// Stores in `window.report`, and posts to the parent frame, what the page displays and what it can access.
const REPORT_SCRIPT: &str = r#"
    const isAllowed = async access => { try { return Boolean(await access()) } catch { return false } };
    await document.images[0].decode();
    const heading = document.querySelector('h1');
    window.report = {
        content: [heading.textContent, getComputedStyle(heading).color, document.images[0].naturalWidth],
        origin: window.origin,
        storage: await isAllowed(() => localStorage),
        parent: await isAllowed(() => parent != window && parent.document),
        admin: await isAllowed(async () => (await fetch('/admin/live', {credentials: 'include'})).ok),
    };
    parent.postMessage(window.report, '*');"#;

#[tokio::test]
async fn a_local_page_runs_in_an_opaque_origin_in_a_frame_and_in_a_tab() {
    let directory = tempfile::tempdir().unwrap();
    fs::create_dir(directory.path().join("booth")).unwrap();
    for (name, content) in [
        ("hall.tmx", MAP.as_bytes()),
        ("site.css", b"h1 { color: rgb(1, 2, 3) }"),
        ("booth/page.html", PAGE),
        ("booth/report.js", REPORT_SCRIPT.as_bytes()),
        ("booth/café logo.svg", b"<svg xmlns='http://www.w3.org/2000/svg' width='7' height='7'/>"),
    ] {
        fs::write(directory.path().join(name), content).unwrap();
    }
    let map_path = directory.path().join("hall.tmx");
    let flags = ["--map", map_path.to_str().unwrap()];
    let (server, browser) = tokio::join!(TestServer::start(&flags), Browser::start_chromium());
    let map = Maps::load_confined(&map_path, None).unwrap().into_start_map();
    let get_url = |suffix| {
        format!(
            "{}/{}",
            server.url(),
            map.files.iter().find(|file| file.path.ends_with(suffix)).unwrap().path
        )
    };

    let tab = browser.open_tab(&format!("{}/admin/", server.url())).await;
    tab.submit("input[type=password]", &server.admin_token()).await;
    tab.wait_until("document.querySelector('[name=csrf]')").await;
    tab.join_world(&server.url(), "Ada").await;
    assert!(tab.eval::<bool>("localStorage.length > 0 && (await fetch('/admin/live')).ok").await);

    let expected_report = json!({"content": ["Café", "rgb(1, 2, 3)", 7], "origin": "null",
        "storage": false, "parent": false, "admin": false});
    // The frame has no `sandbox` attribute, so only the response header isolates the page.
    let framed_report = tab
        .run_script(&format!(
            "document.body.append(Object.assign(document.createElement('iframe'), {{src: {:?}}}));
             return new Promise(resolve => addEventListener('message', event => resolve(event.data)))",
            get_url(".html")
        ))
        .await;
    assert_eq!(framed_report, expected_report);

    tab.navigate_to(&get_url(".html")).await;
    tab.wait_until("window.report").await;
    assert_eq!(tab.run_script("return report").await, expected_report);
    tab.navigate_to(&get_url(".svg")).await;
    assert_eq!(tab.eval::<String>("window.origin").await, "null");
}
