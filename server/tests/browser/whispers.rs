//! A whisper reaches either the intended character or nobody.

use fantoccini::key::Key;
use serde_json::json;

use crate::harness::{Tab, start_with_ada};
use crate::support::{ConsoleProcess, TestServer};

const COMPLETION_OPTIONS: &str = "#chat-options [role=option]";

/// Logs in twice as "Fox", which the server names `Fox` and `Fox 2`.
async fn join_with_duplicate_names(server: &TestServer) -> [ConsoleProcess; 2] {
    [
        ConsoleProcess::spawn_and_log_in(server, "Fox").await,
        ConsoleProcess::spawn_and_log_in(server, "Fox").await,
    ]
}

/// Inserts all of `line` at once, and presses Enter.
async fn paste_and_submit(tab: &Tab, line: &str) {
    tab.run_script("document.getElementById('chat-text').select()").await;
    tab.call_devtools("Input.insertText", json!({ "text": line })).await;
    tab.press_key(Key::Enter).await;
}

#[tokio::test]
async fn pasted_whisper_goes_to_the_longest_matching_name_or_is_not_sent() {
    let (server, _, ada) = start_with_ada().await;
    let [mut fox, mut fox_2] = join_with_duplicate_names(&server).await;
    for (line, text) in [
        ("/w Fox 2 secret a", "secret a"),
        ("/w fox 2: secret: b", "secret: b"),
        ("／ｗ　Ｆｏｘ　２：secret c", "secret c"),
        ("\u{200F}\u{200B} /W FOX 2, secret d", "secret d"),
        ("・ｗ Fox 2 7 secrets", "7 secrets"),
    ] {
        paste_and_submit(&ada, line).await;
        fox_2.wait_for_line(&format!("Ada whispers to Fox 2: {text}")).await;
    }
    paste_and_submit(&ada, "/w Fox: 2 apples").await;
    fox.wait_for_line("Ada whispers to Fox: 2 apples").await;

    for (line, notice) in [
        ("／wisper Fox secret", "Commands:"),
        ("/w Fo secret", "nobody of that name"),
        ("/w Fox", "Commands:"),
        ("/w Fox 3 secret", "choose the recipient"),
        ("/w Fox Mulder: secret", "choose the recipient"),
    ] {
        paste_and_submit(&ada, line).await;
        ada.wait_for_text("#chat-log p:last-child", notice).await;
        ada.wait_for_field_value("#chat-text", line).await;
    }

    fox_2.wait_for_exit().await;
    ada.wait_for_state(|state| state.others.len() == 1).await;
    paste_and_submit(&ada, "/w Fox 2 secret e").await;
    ada.wait_for_field_value("#chat-text", "secret e").await;
    ada.wait_for_text("#chat-to", "Fox 2").await;

    ada.click("#chat-to").await;
    ada.submit("#chat-text", "・・・ done").await;
    fox.wait_for_line("Ada says: ・・・ done").await;
    assert!(!fox.wait_for_exit().await.contains("secret"));
}

#[tokio::test]
async fn completion_selects_a_character_by_key_click_or_tap() {
    let (server, _, ada) = start_with_ada().await;
    let [mut fox, mut fox_2] = join_with_duplicate_names(&server).await;

    ada.fill("#chat-text", "/w fo").await;
    ada.wait_for_texts(COMPLETION_OPTIONS, &["Fox", "Fox 2"]).await;
    ada.press_key(Key::Down).await;
    ada.press_key(Key::Down).await;
    let accessible_state =
        "(field => [field.role, field.ariaExpanded, field.ariaActiveDescendantElement.innerText])
        (document.activeElement)";
    assert_eq!(ada.eval::<[String; 3]>(accessible_state).await, ["combobox", "true", "Fox 2"]);
    ada.press_key(Key::Enter).await;
    ada.wait_for_texts(COMPLETION_OPTIONS, &[]).await;
    assert_eq!(ada.get_field_value("#chat-text").await, "");
    ada.submit("#chat-text", "by arrow").await;
    fox_2.wait_for_line("Ada whispers to Fox 2: by arrow").await;

    ada.fill("#chat-text", "/w Fox 2 by click").await;
    ada.wait_for_texts(COMPLETION_OPTIONS, &["Fox 2", "Fox"]).await;
    ada.click("#chat-option-1").await;
    ada.press_key(Key::Enter).await;
    fox.wait_for_line("Ada whispers to Fox: 2 by click").await;

    ada.fill("#chat-text", "/w Fox 2 by tab").await;
    ada.wait_for_texts(COMPLETION_OPTIONS, &["Fox 2", "Fox"]).await;
    ada.press_key(Key::Tab).await;
    ada.press_key(Key::Enter).await;
    fox_2.wait_for_line("Ada whispers to Fox 2: by tab").await;

    ada.set_viewport([360, 400], 1.0).await;
    ada.fill("#chat-text", "/w F").await;
    ada.wait_for_texts(COMPLETION_OPTIONS, &["Fox", "Fox 2"]).await;
    ada.tap("#chat-option-0").await;
    ada.wait_for_texts("#chat-to-name", &["Fox"]).await;
    assert_eq!(ada.get_focused_id().await, "chat-text");

    // The recipient is identified by character id, so a later character with the same name receives nothing.
    fox.wait_for_exit().await;
    ada.wait_for_state(|state| state.others.len() == 1).await;
    server.run_admin(&["delete", "2"]).await.unwrap();
    let mut new_fox = ConsoleProcess::spawn_and_log_in(&server, "Fox").await;
    ada.wait_for_state(|state| state.others.iter().any(|other| other.name == "Fox")).await;
    ada.submit("#chat-text", "secret").await;
    ada.wait_for_text("#chat-log", "that player is not online").await;
    ada.run_script("throng.say('done')").await;
    new_fox.wait_for_line("Ada says: done").await;
    assert!(!new_fox.wait_for_exit().await.contains("secret"));
}
