//! The browser's storage, and the "Play as" buttons that are built from it.

use std::collections::BTreeMap;

use serde_json::json;

use crate::harness::{Browser, Tab, start_open_map_server, start_with_ada};
use crate::support::{ConsoleProcess, TestServer};

const SAVED_NAMES: &str = "#join-saved bdi";

async fn read_storage(tab: &Tab, area: &str) -> BTreeMap<String, String> {
    tab.eval(&format!("{{ ...{area} }}")).await
}

/// Swaps the data directory with a spare one, which is initially empty, and restarts the server.
async fn swap_data_directory(server: &mut TestServer) {
    server.stop().await;
    let spare = server.temp_directory().join("spare");
    let temporary = server.temp_directory().join("temporary");
    std::fs::create_dir_all(&spare).unwrap();
    for (from, to) in
        [(&server.data_directory(), &temporary), (&spare, &server.data_directory()), (&temporary, &spare)]
    {
        std::fs::rename(from, to).unwrap();
    }
    server.restart().await;
}

async fn sign_up_with_fixed_avatar(tab: &Tab, name: &str) {
    tab.click("#join-looks [value='21']").await;
    tab.submit("#join-name", name).await;
    tab.wait_until_online().await;
}

/// These keys and formats persist in browsers across releases. Keys may be added, but not changed.
#[tokio::test]
async fn storage_format_is_stable_and_entries_of_version_0_1_0_load() {
    let (server, browser) = tokio::join!(
        TestServer::start(&["--open-ground", "4", "--invite-code", "open-sesame"]),
        Browser::start_chromium()
    );
    let prefix = format!("throng ws://{}/ws", server.address());
    let blank_page = server.url() + "/healthz";
    let link = server.url() + "/#code=open-sesame";
    let fox = browser.open_tab(&format!("{}/?name=Fox#code=open-sesame", server.url())).await;
    fox.wait_until_online().await;
    let tab = browser.open_tab(&blank_page).await;
    tab.run_script("localStorage.clear()").await;
    tab.navigate_to(&link).await;
    sign_up_with_fixed_avatar(&tab, "Ada King").await;
    tab.submit("#chat-text", "/mute Fox").await;
    tab.wait_for_text("#chat-log", "You no longer hear Fox").await;
    tab.navigate_to(&blank_page).await;

    let local = read_storage(&tab, "localStorage").await;
    let session = read_storage(&tab, "sessionStorage").await;
    let token = &session[&format!("{prefix}  token")];
    let tab_id: u32 = session[&format!("{prefix}  tab")].parse().unwrap();
    let browser_id: u64 = local[&format!("{prefix} entry browser")].parse().unwrap();
    let played_unix_ms: u64 = local[&format!("{prefix} character {token}")][..13].parse().unwrap();
    let nonce: u32 = rusqlite::Connection::open(server.data_directory().join("throng.sqlite"))
        .unwrap()
        .query_one("SELECT nonce FROM characters WHERE id = 2", [], |row| row.get(0))
        .unwrap();
    let expected_session = json!({
        format!("{prefix}  token"): token,
        format!("{prefix}  tab"): tab_id.to_string(),
        format!("{prefix}  pass"): "#code=open-sesame",
    });
    let expected_local = json!({
        format!("{prefix} character {token}"): format!("{played_unix_ms} 21 Ada King"),
        format!("{prefix} identity {token}"): format!("2-{nonce} Ada King"),
        format!("{prefix} mutes 2-{nonce}"): "1 Fox\n",
        format!("{prefix} entry browser"): browser_id.to_string(),
        format!("{prefix} entry pass"): "#code=open-sesame",
    });
    assert_eq!([json!(local), json!(session)], [expected_local, expected_session]);

    // The tab's own token takes precedence over a more recent one. Version 0.1.0 stores mutes by name, for the
    // whole browser.
    let old_local = json!({
        format!("{prefix} character {token}"): "1790000000000 21 Ada King",
        format!("{prefix} character 0123abcd"): "1790000000001 3 Grace",
        format!("{prefix} muted fox"): "",
        format!("{prefix} muted ada king"): "",
        format!("{prefix} muted linus"): "",
        format!("{prefix} entry browser"): "4503599627370497",
        format!("{prefix} entry pass"): "#code=open-sesame",
    });
    let old_session = json!({ format!("{prefix}  token"): token, format!("{prefix}  tab"): "7" });
    for (area, entries) in [("localStorage", old_local), ("sessionStorage", old_session)] {
        tab.run_script(&format!("{area}.clear(); Object.assign({area}, {entries})")).await;
    }
    tab.navigate_to(&server.url()).await;
    assert_eq!(tab.wait_for_state(|state| state.others.len() == 1).await.me().name, "Ada King");
    fox.submit("#chat-text", "noise").await;
    fox.wait_for_text("#chat-log", "noise").await;
    tab.submit("#chat-text", "my own line").await;
    assert!(!tab.wait_for_text("#chat-log", "my own line").await.contains("noise"));
    tab.submit("#chat-text", "/unmute Linus").await;
    tab.wait_for_text("#chat-log", "You hear linus again").await;
    tab.switch_character().await;
    tab.wait_for_texts(SAVED_NAMES, &["Ada King", "Grace"]).await;
    tab.click("#join-saved button:last-child").await;
    tab.wait_for_text("#join-problem", "no longer knows").await;

    let local = read_storage(&tab, "localStorage").await;
    for (key, expected) in [
        (&*format!("mutes 2-{nonce}"), "1 Fox\n"),
        ("rejected 0123abcd", ""),
        ("entry browser", "4503599627370497"),
    ] {
        assert_eq!(local[&format!("{prefix} {key}")], expected);
    }
}

#[tokio::test]
async fn renamed_character_is_notified_and_resumes_by_either_name() {
    let (server, browser) = tokio::join!(start_open_map_server(), Browser::start_chromium());
    let _fox = ConsoleProcess::spawn_and_log_in(&server, "Fox").await;
    let tab = browser.join_world(&server.url(), "Fox").await;
    tab.wait_for_text("#chat-log", "is taken, so you are \u{2068}Fox 2").await;
    tab.switch_character().await;
    tab.wait_for_texts(SAVED_NAMES, &["Fox 2"]).await;

    for name in ["Fox", "Fox 2"] {
        tab.join_world(&server.url(), name).await;
        assert_eq!(tab.eval::<i64>("throng.state().me.character").await, 2);
    }
}

#[tokio::test]
async fn character_has_one_button_and_none_after_logout() {
    let (server, _, tab) = start_with_ada().await;
    tab.set_password("analytical engine").await;
    tab.click("#switch").await;
    for _ in 0..2 {
        tab.sign_in("Ada", "analytical engine").await;
        tab.switch_character().await;
        tab.wait_for_texts(SAVED_NAMES, &["Ada"]).await;
    }

    // A password change from another client revokes all three tokens.
    let mut console = ConsoleProcess::spawn(&server);
    console.send_line("signin Ada: analytical engine");
    console.send_line("password difference engine");
    console.wait_for_line("Your password is set").await;
    console.wait_for_exit().await;
    tab.reload().await;
    tab.wait_for_text("#join-problem", "no longer knows").await;
    tab.wait_for_texts(SAVED_NAMES, &[]).await;

    tab.sign_in("Ada", "difference engine").await;
    tab.switch_character().await;
    tab.wait_for_texts("#join bdi", &["Ada"]).await;
    assert_eq!(tab.get_text("#join-unknown").await, "");
    tab.click("#join-saved button").await;
    tab.click("#open-account").await;
    tab.click("#log-out").await;
    tab.wait_for_text("#join-problem", "logged out").await;
    tab.wait_for_texts("#join bdi", &[]).await;
}

#[tokio::test]
async fn saved_characters_survive_a_server_on_the_wrong_data_directory() {
    let (mut server, browser) = tokio::join!(start_open_map_server(), Browser::start_chromium());
    let tab = browser.open_tab(&server.url()).await;
    sign_up_with_fixed_avatar(&tab, "Ada").await;
    tab.switch_character().await;
    sign_up_with_fixed_avatar(&tab, "Grace").await;

    swap_data_directory(&mut server).await;
    tab.wait_for_text("#join-problem", "no longer knows").await;
    tab.wait_for_texts(SAVED_NAMES, &["Ada"]).await;
    tab.click("#join-saved button").await;
    tab.wait_for_texts("#join-unknown summary, #join bdi", &["Characters that the server no longer knows"])
        .await;
    // Linus has the same character id and avatar as Ada.
    sign_up_with_fixed_avatar(&tab, "Linus").await;

    swap_data_directory(&mut server).await;
    tab.wait_for_text("#join-problem", "no longer knows").await;
    tab.reload().await;
    assert_eq!(tab.wait_until_online().await.me().name, "Grace");
    tab.switch_character().await;
    tab.click("#join-unknown summary").await;
    tab.wait_for_texts("#join-rejected bdi", &["Linus", "Ada"]).await;
    tab.click("#join-rejected button:last-child").await;
    assert_eq!(tab.wait_until_online().await.me().name, "Ada");
}

#[tokio::test]
async fn characters_with_one_id_in_two_databases_share_no_mute_and_no_logout() {
    let (mut server, browser) = tokio::join!(start_open_map_server(), Browser::start_chromium());
    let tab = browser.open_tab(&server.url()).await;
    sign_up_with_fixed_avatar(&tab, "Ada").await;
    let fox = ConsoleProcess::spawn_and_log_in(&server, "Fox").await;
    tab.submit("#chat-text", "/mute Fox").await;
    tab.wait_for_text("#chat-log", "You no longer hear Fox").await;
    fox.wait_for_exit().await;
    tab.switch_character().await;

    // This Ada has the same id, name and avatar as the first, and Wolf has the same id as Fox.
    swap_data_directory(&mut server).await;
    sign_up_with_fixed_avatar(&tab, "Ada").await;
    let mut wolf = ConsoleProcess::spawn_and_log_in(&server, "Wolf").await;
    wolf.send_line("say hello");
    tab.wait_for_text("#chat-log", "Wolf hello").await;
    wolf.wait_for_exit().await;
    tab.set_password("analytical engine").await;
    tab.click("#log-out").await;
    tab.wait_for_text("#join-problem", "logged out").await;
    tab.wait_for_texts(SAVED_NAMES, &["Ada"]).await;

    swap_data_directory(&mut server).await;
    tab.click("#join-saved button").await;
    tab.wait_until_online().await;
    tab.fill("#chat-text", "/unmute ").await;
    tab.wait_for_texts("#chat-options li", &["Fox"]).await;
}
