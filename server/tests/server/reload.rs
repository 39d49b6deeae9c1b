//! `throng admin reload`, the dashboard's reload button and `serve --watch`, in one process.

use std::fs;

use serde_json::{Value, json};

use crate::admin::{DashboardLogin, log_in};
use crate::http_client::{http_get, post_form};
use crate::player::{OPEN_GROUND, TestPlayer, build_guest_credential};
use crate::support::{MapFiles, TestServer, WALL_LAYER, build_portal_layer, run_throng, throng_command};

const IMAGE_LAYER: &str = r#"<imagelayer name="floor"><image source="floor.png"/></imagelayer>"#;

async fn start_with_player(files: &MapFiles, flags: &[&str]) -> (TestServer, TestPlayer) {
    let server = TestServer::start(&[&[&*files.to_flag()], flags].concat()).await;
    let player = TestPlayer::join(&server, build_guest_credential("Ada")).await;
    (server, player)
}

/// Returns only a PNG header, as the server parses nothing else.
fn build_png(side_px: u32) -> Vec<u8> {
    [&b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR"[..], &side_px.to_be_bytes(), &side_px.to_be_bytes(), &[8, 6, 0, 0, 0]]
        .concat()
}

fn get_scenery_url(player: &TestPlayer) -> String {
    format!("/{}", player.local_player().map().scenery_path.as_ref().unwrap())
}

#[tokio::test]
async fn a_reload_reports_changed_added_and_removed_maps_and_disconnects_nobody() {
    let files = MapFiles::create(&build_portal_layer("cave.tmx"));
    files.write_map("cave.tmx", "");
    let (server, mut cave_player) = start_with_player(&files, &[]).await;
    cave_player.enter_portal("cave").await;
    let mut lobby_player = TestPlayer::join(&server, build_guest_credential("Bo")).await;
    let position = lobby_player.position();
    assert!(server.run_admin(&["reload"]).await.unwrap().ends_with("No map has changed."));

    files.write_map("lobby.tmx", &(build_portal_layer("attic.tmx") + WALL_LAYER));
    files.write_map("attic.tmx", "");
    let output = server.run_admin(&["reload", "--json"]).await.unwrap();
    let result: Value = serde_json::from_str(&output).unwrap();
    assert_eq!(result["message"], "Reloaded the maps. Changed: lobby. Added: attic. Removed: cave.");
    for (key, name) in [("changed", "lobby"), ("added", "attic"), ("removed", "cave")] {
        assert_eq!(result["reload"][key], json!([name]));
    }
    lobby_player.run_until(TestPlayer::sees_wall).await;
    assert_eq!(lobby_player.position(), position);
    cave_player.run_until(|player| player.map_name() == "lobby").await;
    cave_player.enter_portal("attic").await;
    assert!(cave_player.was_never_disconnected() && lobby_player.was_never_disconnected());
    let select = "SELECT count(*) FROM map_origins WHERE map = 'attic'";
    assert_eq!(server.open_sqlite().query_one(select, [], |row| row.get(0)), Ok(1));

    // Every map has the list of all places, but only one has changed.
    files.write_map(
        "attic.tmx",
        r#"<objectgroup><object name="Window" x="4" y="4" width="2" height="2"/></objectgroup>"#,
    );
    assert!(server.run_admin(&["reload"]).await.unwrap().ends_with("Reloaded the maps. Changed: attic."));
}

#[tokio::test]
async fn an_error_in_one_map_leaves_all_maps_running_and_names_the_file() {
    let files = MapFiles::create(&build_portal_layer("cave.tmx"));
    files.write_map("cave.tmx", "");
    let (server, mut player) = start_with_player(&files, &[]).await;
    files.write_map("lobby.tmx", &(build_portal_layer("cave.tmx") + WALL_LAYER));
    files.write_file("cave.tmx", "<map");
    let error = server.run_admin(&["reload"]).await.unwrap_err();
    assert!(error.contains("cave.tmx") && error.contains("The current maps keep running"), "{error}");
    assert!(!TestPlayer::join(&server, build_guest_credential("Bo")).await.sees_wall());

    files.write_map("cave.tmx", "");
    server.run_admin(&["reload"]).await.unwrap();
    player.run_until(TestPlayer::sees_wall).await;
}

#[tokio::test]
async fn warnings_are_logged_at_start_up_and_both_logged_and_printed_at_a_reload() {
    const WARNING: &str = "this spawn has no walkable tile";
    let files = MapFiles::create(r#"<objectgroup><object name="start" x="900" y="0"/></objectgroup>"#);
    let mut server = TestServer::start(&[&files.to_flag()]).await;
    let output = server.run_admin(&["reload"]).await.unwrap();
    assert!(
        output.lines().any(|line| line.starts_with("warning: lobby.tmx: ") && line.contains(WARNING)),
        "{output}"
    );
    server.stop().await;
    assert_eq!(server.process.output().matches(WARNING).count(), 2);
}

#[tokio::test]
async fn built_in_maps_can_be_neither_reloaded_nor_watched() {
    for flags in [&[], OPEN_GROUND] {
        let error = TestServer::start(flags).await.run_admin(&["reload"]).await.unwrap_err();
        assert!(error.contains("there are no map files to reload"), "{error}");
        let error = run_throng(&[&["serve", "--listen", "127.0.0.1:0", "--watch"], flags].concat()).await;
        assert!(error.unwrap_err().contains("no map files to watch"));
    }
}

#[tokio::test]
async fn the_files_of_the_current_and_the_previous_maps_are_served_and_no_older_ones() {
    let files = MapFiles::create("");
    files.write_map("lobby.tmx", IMAGE_LAYER);
    files.write_file("floor.png", build_png(1));
    let (server, mut player) = start_with_player(&files, &[]).await;
    let mut urls = vec![get_scenery_url(&player)];
    for side_px in [2, 3] {
        files.write_file("floor.png", build_png(side_px));
        // The second reload changes nothing, so it must not drop a generation.
        for _ in 0..2 {
            server.run_admin(&["reload"]).await.unwrap();
        }
        player.run_until(|player| !urls.contains(&get_scenery_url(player))).await;
        urls.push(get_scenery_url(&player));
    }
    for (url, expected_status) in urls.iter().zip([404, 200, 200]) {
        assert_eq!(http_get(&server, url, &[]).await.status, expected_status, "{url}");
    }
}

#[tokio::test]
async fn the_dashboard_reloads_once_for_a_double_click_and_follows_the_maps() {
    let files = MapFiles::create("");
    let server = TestServer::start(&[&files.to_flag()]).await;
    let DashboardLogin { cookie, csrf_token } = log_in(&server).await;
    let get_page = async |path: &str| http_get(&server, path, &[&cookie]).await.text().to_owned();
    let submit_form = async |form_id: u32| {
        let body = format!("csrf={csrf_token}&action=reload&id={form_id}");
        assert_eq!(post_form(&server, "/admin/act", &[&cookie], &body).await.status, 303);
        get_page("/admin/").await
    };
    let get_image_url =
        |page: String| page.split('"').find(|text| text.starts_with("walls.png")).unwrap().to_owned();
    let old_image_url = get_image_url(get_page("/admin/live").await);

    files.write_map("lobby.tmx", &build_portal_layer("&lt;b&gt;.tmx"));
    files.write_map("<b>.tmx", "");
    for page in <[_; 2]>::from(tokio::join!(submit_form(1), submit_form(1))) {
        assert!(!page.contains("No map has changed") && !page.contains("<b>"), "{page}");
    }
    assert!(submit_form(2).await.contains("No map has changed"));
    let live_view = get_page("/admin/live").await;
    assert!(live_view.contains("live?map=%3Cb%3E"), "{live_view}");
    assert_ne!(get_image_url(live_view), old_image_url);
    assert!(get_page("/admin/live?map=removed").await.contains(r#"aria-current="page">lobby"#));

    files.write_file("lobby.tmx", "<map");
    assert!(submit_form(3).await.contains("Failed: lobby.tmx: "));
}

#[tokio::test]
async fn watch_survives_a_partial_write_and_a_missing_file_and_logs_each_result_once() {
    let files = MapFiles::create("");
    let (mut server, mut player) = start_with_player(&files, &["--watch"]).await;
    fs::write(files.get_path("lobby.tmx"), "<map version=").unwrap();
    server.process.wait_for_line("cannot reload: lobby.tmx").await;
    files.write_map("lobby.tmx", &(build_portal_layer("cave.tmx") + WALL_LAYER));
    assert!(server.process.wait_for_line("cannot reload").await.contains("cave.tmx"));
    files.write_map("cave.tmx", "");
    server.process.wait_for_line("Changed: lobby. Added: cave.").await;
    player.run_until(TestPlayer::sees_wall).await;

    files.write_file("floor.png", build_png(1));
    files.write_map("cave.tmx", IMAGE_LAYER);
    server.process.wait_for_line("Changed: cave.").await;
    files.write_file("floor.png", build_png(2));
    server.process.wait_for_line("Changed: cave.").await;
    let output = server.process.output();
    assert_eq!(
        ["cannot reload", "Reloaded", "No map has"].map(|text| output.matches(text).count()),
        [2, 3, 0],
        "{output}"
    );
    assert!(player.was_never_disconnected());
}

#[tokio::test]
async fn watch_is_also_a_config_key_and_a_variable() {
    let files = MapFiles::create("");
    files.write_file("throng.toml", "watch = true");
    for (name, value) in [("THRONG_CONFIG", files.get_path("throng.toml")), ("THRONG_WATCH", "1".into())] {
        files.write_map("lobby.tmx", "");
        let mut command = throng_command();
        command.env(name, value);
        let mut server = TestServer::start_with_command(command, &[&files.to_flag()]).await;
        files.write_map("lobby.tmx", WALL_LAYER);
        server.process.wait_for_line("Changed: lobby.").await;
    }
}
