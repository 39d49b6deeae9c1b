//! A mute applies only to the character that set it, and refers to the muted character by id.

use fantoccini::key::Key;
use serde_json::{Value, json};

use crate::harness::{Tab, start_with_ada};
use crate::support::ConsoleProcess;

const RECORD_CHAT_SCRIPT: &str =
    "window.lines = []; throng.on('chat', line => lines.push([line.character, line.text]))";

/// Sends `text` as a chat message, and waits until the sender's chat log shows it.
async fn say_and_wait(tab: &Tab, text: &str) {
    tab.submit("#chat-text", text).await;
    tab.wait_for_text("#chat-log .said", text).await;
}

#[tokio::test]
async fn mute_survives_reload_and_rename_and_affects_no_other_character() {
    let (server, browser, ada) = start_with_ada().await;
    let fox = browser.join_world(&server.url(), "Fox").await;
    ada.submit("#chat-text", "/mute Fox").await;
    ada.wait_for_text("#chat-log", "You no longer hear Fox").await;
    say_and_wait(&fox, "noise 1").await;
    fox.submit("#chat-text", "/mute Fox").await;
    fox.wait_for_text("#chat-log", "You cannot mute yourself").await;

    // Another character reserves the name, so the muted character is renamed at its next login.
    fox.navigate_to("about:blank").await;
    ada.wait_for_others(&[]).await;
    let mut second_fox = ConsoleProcess::spawn_and_log_in(&server, "Fox").await;
    second_fox.send_line("password long enough");
    second_fox.wait_for_line("Your password is set").await;
    fox.join_world(&server.url(), "Fox").await;
    let name = fox.get_state().await.me().name.clone();
    ada.reload().await;
    ada.wait_for_state(|state| state.others.len() == 2).await;
    ada.run_script(RECORD_CHAT_SCRIPT).await;
    say_and_wait(&fox, "noise 2").await;
    fox.submit("#chat-text", "/w Ada noise 3").await;
    fox.wait_for_text("#chat-log .whisper", "noise 3").await;
    second_fox.send_line("say hello");
    ada.wait_for_text("#chat-log", "Fox hello").await;
    assert!(!ada.get_text("body").await.contains("noise"));
    assert_eq!(ada.eval::<Value>("lines").await, json!([[3, "hello"]]));
    let ids = "(({ me, others, drawn }) => [[me, ...others], drawn].map(entities => entities.map(entity => entity.character).sort()))";
    ada.wait_for_expression(&format!("{ids}(throng.state())"), |ids: &[[i64; 3]; 2]| *ids == [[1, 2, 3]; 2])
        .await;

    // The same browser's next character has no mutes.
    ada.switch_character().await;
    ada.submit("#join-name", "Grace").await;
    ada.wait_for_state(|state| state.others.len() == 2).await;
    say_and_wait(&fox, "noise 4").await;
    ada.wait_for_text("#chat-log", "noise 4").await;

    ada.switch_character().await;
    fox.navigate_to("about:blank").await;
    ada.run_script("[...document.querySelectorAll('#join-saved button')].find(button => button.innerText.includes('Ada')).click()")
        .await;
    ada.wait_for_state(|state| state.others.len() == 1).await;
    ada.fill("#chat-text", "/unmute ").await;
    ada.wait_for_texts("#chat-options li", &[&name]).await;
    ada.press_key(Key::Tab).await;
    ada.wait_for_text("#chat-log", &format!("You hear {name} again")).await;
    fox.join_world(&server.url(), "Fox").await;
    say_and_wait(&fox, "sorry").await;
    ada.wait_for_text("#chat-log", "sorry").await;
}
